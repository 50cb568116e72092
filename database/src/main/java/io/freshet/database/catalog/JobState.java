package io.freshet.database.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.freshet.core.catalog.Lateness;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the server keeps of the job of a view that runs on the cluster.
 *
 * @param home names the job's checkpoints on the cluster
 * @param token by which the job is known; it is a secret
 * @param attempt counts the times that it was submitted. Only the last is heard.
 * @param server the URL that the last was given
 * @param delivered what the view's rows stand for
 */
public record JobState(
    UUID home, String token, int parallelism, int attempt, String server, Delivered delivered) {
  /**
   * The results that have been applied.
   *
   * @param sequence counts their consignments
   * @param checkpoint Flink's id of the one that completed the last
   * @param tick through which they cover the server's inputs; zero until they cover their past
   * @param rows how many changes to those inputs that is
   * @param externals by the streams' ids
   */
  public record Delivered(
      long sequence, long checkpoint, long tick, long rows, Map<Long, External> externals) {}

  /**
   * How far a job is in an external stream.
   *
   * @param newest the latest event time that it has seen
   * @param idleMicros for how long it has been up to date since
   * @param watermark by those, as it was last worked out; it never goes back
   */
  public record External(
      Map<String, String> positions, long lag, long newest, long idleMicros, long watermark) {
    public static External at(Map<String, String> start) {
      return new External(start, 0, Long.MIN_VALUE, 0, Long.MIN_VALUE);
    }

    public External after(Reach reach, @Nullable Lateness lateness) {
      long latest = Math.max(newest, reach.newest());
      long idle = reach.newest() >= newest ? 0 : idleMicros + reach.idleMicros();
      long ceiling = requireNonNullElse(reach.hold(), Long.MAX_VALUE);
      long reached =
          lateness == null
              ? watermark
              : new Watermark(watermark, latest, 0, Long.MAX_VALUE, ceiling).at(idle, lateness);
      return new External(reach.positions(), reach.lag(), latest, idle, reached);
    }
  }

  /** Flink's id of the last attempt's job. */
  public String jobId() {
    return UUID.nameUUIDFromBytes((home + "/" + attempt).getBytes(UTF_8))
        .toString()
        .replace("-", "");
  }

  public boolean isFilled() {
    return delivered.tick() > 0;
  }

  public JobState nextAttempt(int tasks, String url) {
    return new JobState(home, token, tasks, attempt + 1, url, delivered);
  }

  public JobState with(Delivered more) {
    return new JobState(home, token, parallelism, attempt, server, more);
  }

  @Override
  public String toString() {
    return "job " + jobId();
  }
}
