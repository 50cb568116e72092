package io.freshet;

import io.freshet.core.SqlState;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The Flink cluster that runs the views created {@code WITH (runs_on = 'cluster')}.
 *
 * @param flink the JobManager's REST address
 * @param jar the job's code, {@code freshet-flink.jar}
 * @param listen where jobs pull their input and deliver their results
 * @param advertised the URL by which the cluster reaches that, or null if it is the address itself
 * @param checkpointInterval about how far a view trails its input
 */
public record ClusterSettings(
    URI flink,
    Path jar,
    InetSocketAddress listen,
    @Nullable URI advertised,
    Duration checkpointInterval) {
  public static final int PORT = 2526;

  public ClusterSettings {
    for (URI url : Arrays.asList(flink, advertised)) {
      if (url != null
          && (url.getHost() == null || !String.valueOf(url.getScheme()).matches("https?"))) {
        throw SqlState.INVALID_PARAMETER_VALUE.error(
            "\"" + url + "\" is not an HTTP URL, such as http://host:8081");
      }
    }
    if (advertised == null && listen.getAddress().isAnyLocalAddress()) {
      throw SqlState.INVALID_PARAMETER_VALUE.error(
          "listening for jobs on all addresses needs a URL to advertise to them");
    }
    if (checkpointInterval.toMillis() < 10) {
      throw SqlState.INVALID_PARAMETER_VALUE.error("the checkpoint interval is at least 10 ms");
    }
  }

  /** For a cluster on this machine, with a checkpoint each second. */
  public static ClusterSettings of(URI flink, Path jar) {
    InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), PORT);
    return new ClusterSettings(flink, jar, loopback, null, Duration.ofSeconds(1));
  }
}
