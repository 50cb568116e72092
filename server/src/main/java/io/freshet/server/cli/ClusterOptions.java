package io.freshet.server.cli;

import io.freshet.ClusterSettings;
import io.freshet.Settings;
import io.freshet.core.SqlState;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a Flink cluster. */
final class ClusterOptions {
  private static final String JAR = "freshet-flink.jar";

  @Option(
      names = "--flink",
      paramLabel = "URL",
      description = "The JobManager that runs views WITH (runs_on = 'cluster').")
  private @Nullable URI flink;

  @Option(
      names = "--flink-jar",
      paramLabel = "FILE",
      description = "The job's code (default: " + JAR + " beside freshet.jar).")
  private @Nullable Path jar;

  @Option(
      names = "--job-listen",
      paramLabel = "ADDR",
      description = "The address on which jobs reach the server (default: 127.0.0.1).")
  private InetAddress address = InetAddress.getLoopbackAddress();

  @Option(
      names = "--job-port",
      paramLabel = "N",
      description = "Their port; 0 picks a free one (default: ${DEFAULT-VALUE}).")
  private int port = ClusterSettings.PORT;

  @Option(
      names = "--job-url",
      paramLabel = "URL",
      description = "How the cluster reaches that port, if not by its address.")
  private @Nullable URI advertised;

  @Option(
      names = "--job-checkpoint-ms",
      paramLabel = "N",
      description = "About how far a view trails its input (default: ${DEFAULT-VALUE}).")
  private long checkpointMillis = 1000;

  Settings addTo(Settings settings) {
    if (flink == null) {
      return settings;
    }
    Path code =
        jar != null ? jar : Path.of(System.getProperty("java.class.path")).resolveSibling(JAR);
    if (!Files.isRegularFile(code)) {
      throw SqlState.UNDEFINED_FILE
          .error("there is no file " + code)
          .withHint("Name the job's jar with --flink-jar.");
    } else if (port < 0 || port > 0xffff) {
      throw SqlState.INVALID_PARAMETER_VALUE.error("--job-port must be from 0 to 65535");
    }
    return settings.withCluster(
        new ClusterSettings(
            flink,
            code,
            new InetSocketAddress(address, port),
            advertised,
            Duration.ofMillis(checkpointMillis)));
  }
}
