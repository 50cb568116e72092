package io.freshet.database.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.core.catalog.Lateness;
import io.freshet.core.type.DateTimes;
import java.util.Map;
import java.util.OptionalLong;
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
   * @param heard the clock's time when it last told
   */
  public record External(Map<String, String> positions, long lag, Watermark watermark, long heard) {
    /** A longer silence means that the job was not running, and does not count as idle. */
    private static final long LONGEST_SILENCE_MICROS = 5 * DateTimes.MICROS_PER_SECOND;

    public static External at(Map<String, String> start) {
      return new External(start, 0, Watermark.NONE, Long.MIN_VALUE);
    }

    /** It moves only when the job tells. */
    public long watermarkFor(@Nullable Lateness lateness) {
      return lateness == null || heard == Long.MIN_VALUE
          ? Long.MIN_VALUE
          : watermark.at(heard, lateness);
    }

    /**
     * What it is once the job has told of a reach.
     *
     * @param manual whether the clock moves only when it is set
     */
    public External after(Reach reach, @Nullable Lateness lateness, long now, boolean manual) {
      if (lateness == null) {
        return new External(reach.positions(), reach.lag(), Watermark.NONE, Long.MIN_VALUE);
      }
      long silence = manual || heard == Long.MIN_VALUE ? 0 : now - heard;
      Watermark moved = watermark.skipping(silence > LONGEST_SILENCE_MICROS ? silence : 0);
      Long hold = reach.hold();
      moved =
          moved.held(now, hold == null ? OptionalLong.empty() : OptionalLong.of(hold), lateness);
      if (reach.newest() > moved.newest()) {
        moved = moved.after(reach.newest(), now, lateness);
      }
      return new External(reach.positions(), reach.lag(), moved, now);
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
