package io.freshet.bench.flink;

import io.freshet.bench.Job;
import io.freshet.bench.Outcome;
import io.freshet.bench.Rows;
import io.freshet.bench.Run;
import io.freshet.bench.WindowTask;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * Runs a query as a streaming job. Its source starts the stopwatch and its sink stops it, so
 * planning, deployment and shutdown are outside the span.
 */
public final class FlinkTrials {
  static final Map<String, String> TUNING =
      Map.of(
          "pipeline.object-reuse", "true",
          "state.backend.type", "hashmap",
          "table.exec.mini-batch.enabled", "true",
          "table.exec.mini-batch.allow-latency", "2 s",
          "table.exec.mini-batch.size", "1000000",
          "table.optimizer.agg-phase-strategy", "TWO_PHASE");

  private FlinkTrials() {}

  public static void main(String[] arguments) throws Exception {
    Job.serve(
        arguments,
        job ->
            new Outcome(
                switch (job.workload()) {
                  case "window" -> windows(job);
                  case "feeds" -> fromKafka(job);
                  default -> rollup(job);
                }));
  }

  private static List<Run> rollup(Job job) throws Exception {
    Tables tables = new Tables(job.bids().textKeys());
    Rows rows = job.files().isEmpty() ? new Rows(job.bids()) : null;
    String source =
        rows == null
            ? tables.bidsFromJson(directory(job))
            : tables.bids("'connector' = '" + MemoryConnector.NAME + "'");
    List<String> statements = List.of(source, tables.totals(MemoryConnector.NAME), Tables.INSERT);
    return repeat(job, statements, rows);
  }

  /** The job's one query is the broker's address. */
  private static List<Run> fromKafka(Job job) throws Exception {
    Tables tables = new Tables(job.bids().textKeys());
    String source = tables.bidsFromKafka(job.queries().get(0));
    return repeat(job, List.of(source, tables.totals(MemoryConnector.NAME), Tables.INSERT), null);
  }

  /** Tasks that are the same query to Flink share their runs. It has no sketch for streams. */
  private static List<Run> windows(Job job) throws Exception {
    Map<List<String>, List<Run>> done = new HashMap<>();
    List<Run> runs = new ArrayList<>();
    for (String name : job.queries()) {
      WindowTask task = WindowTask.named(name).exact();
      List<String> statements = new Tables(job.bids().textKeys()).windows(task, directory(job));
      if (!done.containsKey(statements)) {
        done.put(statements, repeat(job, statements, null));
      }
      runs.addAll(done.get(statements));
    }
    return runs;
  }

  private static List<Run> repeat(Job job, List<String> statements, @Nullable Rows rows)
      throws Exception {
    return job.repeat(
        stopwatch -> {
          CurrentRun run = CurrentRun.begin(stopwatch, rows);
          TableEnvironment flink = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
          flink.getConfig().addConfiguration(cluster(job.threads()));
          flink.getConfig().setLocalTimeZone(ZoneId.of("UTC"));
          TUNING.forEach(flink.getConfig()::set);
          for (String statement : statements) {
            flink.executeSql(statement).await();
          }
          return run.answer();
        });
  }

  private static String directory(Job job) {
    return TimedFiles.SCHEME + "://" + job.files().get(0).getParent();
  }

  /** A mini-cluster that listens on loopback only. */
  static Configuration cluster(int parallelism) {
    return Configuration.fromMap(
        Map.of(
            "parallelism.default", Integer.toString(parallelism),
            "rest.bind-address", "localhost",
            "jobmanager.bind-host", "localhost",
            "taskmanager.bind-host", "localhost"));
  }
}
