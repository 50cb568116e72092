package io.freshet.flink;

import io.freshet.database.cluster.JobSpec;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.core.execution.RecoveryClaimMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/**
 * What the JobManager runs when the server submits the jar: {@code run URL TOKEN} starts a view's
 * job, and {@code discard HOME} deletes the checkpoints of one that has been dropped.
 */
public final class Main {
  /** How long a part of a network buffer waits for more. A tick passes through several. */
  private static final Duration BUFFER_TIMEOUT = Duration.ofMillis(10);

  /** A large write is taken whole between two checkpoints. */
  private static final Duration CHECKPOINT_TIMEOUT = Duration.ofHours(1);

  private Main() {}

  public static void main(String[] arguments) throws Exception {
    StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
    Configuration cluster = Configuration.fromMap(environment.getConfiguration().toMap());
    if (arguments[0].equals("discard")) {
      Checkpoints.of(cluster, arguments[1]).deleteAll();
      // Flink takes a program without a job for a failure.
      environment.setParallelism(1).fromSequence(0, 0).sinkTo(new DiscardingSink<>());
      environment.executeAsync("freshet: a view was dropped");
      return;
    }
    Server server = new Server(arguments[1], arguments[2]);
    byte[] json;
    try (InputStream answer = server.call("spec", List.of())) {
      json = answer.readAllBytes();
    } catch (IOException failure) {
      throw new IOException(
          "the cluster cannot reach the server at " + server.url() + ": " + failure.getMessage());
    }
    JobSpec spec = JobSpec.read(json);
    Checkpoints checkpoints = Checkpoints.of(cluster, spec.home());
    environment.configure(settings(spec, checkpoints));
    new Graph(spec, json, server, checkpoints).addTo(environment);
    environment.executeAsync("freshet: " + spec.name());
  }

  private static Configuration settings(JobSpec spec, Checkpoints checkpoints) throws IOException {
    Duration interval = Duration.ofMillis(spec.checkpointMillis());
    Configuration settings =
        new Configuration()
            .set(CoreOptions.DEFAULT_PARALLELISM, spec.parallelism())
            .set(PipelineOptions.MAX_PARALLELISM, spec.cluster().shards())
            .set(PipelineOptions.OBJECT_REUSE, true)
            .set(PipelineOptions.AUTO_WATERMARK_INTERVAL, Duration.ZERO)
            .set(ExecutionOptions.BUFFER_TIMEOUT, BUFFER_TIMEOUT)
            .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, interval)
            .set(
                CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE)
            .set(CheckpointingOptions.ENABLE_UNALIGNED, false)
            .set(CheckpointingOptions.MAX_CONCURRENT_CHECKPOINTS, 1)
            .set(CheckpointingOptions.CHECKPOINTING_TIMEOUT, CHECKPOINT_TIMEOUT)
            .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, checkpoints.directory(spec.attempt()))
            .set(CheckpointingOptions.SAVEPOINT_DIRECTORY, checkpoints.directory(spec.attempt()))
            .set(
                CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
                ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION)
            .set(StateRecoveryOptions.RESTORE_MODE, RecoveryClaimMode.NO_CLAIM)
            .set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay")
            .set(
                RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF,
                Duration.ofSeconds(15));
    checkpoints
        .newestBefore(spec.attempt())
        .ifPresent(path -> settings.set(StateRecoveryOptions.SAVEPOINT_PATH, path));
    return settings;
  }
}
