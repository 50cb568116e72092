package io.freshet.bench.harness;

import static java.util.Objects.requireNonNull;

import io.freshet.bench.Bids;
import io.freshet.bench.Digest;
import io.freshet.bench.Job;
import io.freshet.bench.Outcome;
import io.freshet.bench.Parallel;
import io.freshet.bench.Rollup;
import io.freshet.bench.Run;
import io.freshet.bench.Trial;
import io.freshet.bench.harness.Suite.Goal;
import io.freshet.bench.harness.Suite.Task;
import io.freshet.testbed.KafkaBroker;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The feeds workload: JSON bids from Kafka into a view, and {@link Upserts} into a large table. */
final class Feeds {
  private static final String KAFKA = "kafka";
  private static final String UPSERTS = "upserts";
  private static final String TOPIC = "bids";
  private static final int PARTITIONS = 2;

  private final Options options;
  private final Bids bids;
  private final Upserts upserts;

  private Feeds(Options options) {
    this.options = options;
    bids = options.bids();
    upserts = new Upserts(options);
  }

  static Suite suite(Options options) {
    Feeds feeds = new Feeds(options);
    List<Task> tasks =
        Options.select(
            "--tasks",
            options.tasks,
            List.of(
                new Task(KAFKA, feeds.bids.count(), "events", "flink"),
                new Task(UPSERTS, feeds.upserts.count(), "rows", "postgres")),
            Task::name);
    List<Contestant> contestants = new ArrayList<>();
    contestants.add(new Contestant(Suite.FRESHET, workspace -> feeds.freshet(workspace, tasks)));
    for (Task task : tasks) {
      contestants.add(
          new Contestant(
              requireNonNull(task.peer()),
              task.name().equals(KAFKA) ? feeds::flink : feeds.upserts::postgres));
    }
    return new Suite(
        "feeds",
        Report.describe(feeds.bids) + " rows=" + feeds.upserts.rows(),
        tasks,
        contestants,
        tasks.stream().map(task -> new Goal(requireNonNull(task.peer()), task.name(), 2)).toList());
  }

  private Outcome freshet(Workspace workspace, List<Task> tasks) throws Exception {
    List<Run> runs = new ArrayList<>();
    for (Task task : tasks) {
      runs.addAll(task.name().equals(KAFKA) ? feed(workspace) : upserts.freshet(workspace));
      workspace.stopProcesses();
    }
    return new Outcome(runs);
  }

  private List<Run> feed(Workspace workspace) throws Exception {
    FreshetServer server = FreshetServer.start(workspace, options.freshetFlags);
    try (SqlClient sql = server.connect();
        KafkaBroker broker = broker(workspace)) {
      fill(broker);
      Trial trial =
          stopwatch -> {
            sql.execute(
                "DROP STREAM IF EXISTS bids CASCADE",
                Rollup.createTransientStream(bids),
                Rollup.CREATE_VIEW,
                "CREATE FEED f INTO bids FROM " + SqlClient.literal(broker.url(TOPIC)));
            stopwatch.start();
            sql.execute("BEGIN FEED f");
            awaitAll(sql);
            stopwatch.stop();
            return sql.digest(Rollup.READ);
          };
      return checked(trial.repeat(options.allRuns(), workspace::processes));
    }
  }

  /** A feed that meets any trouble ends the wait too, and its answer is then wrong. */
  private void awaitAll(SqlClient sql) throws SQLException, InterruptedException {
    String done =
        "SELECT name FROM freshet.feeds WHERE error IS NOT NULL OR rejected > 0 OR accepted >= "
            + bids.count();
    while (sql.digest(done).groups() == 0) {
      Thread.sleep(10);
    }
  }

  private Outcome flink(Workspace workspace) throws Exception {
    try (KafkaBroker broker = broker(workspace)) {
      fill(broker);
      Job job =
          new Job(
              "feeds", bids, List.of(), PARTITIONS, options.allRuns(), List.of(broker.address()));
      return new Outcome(checked(Jvm.FLINK.run(workspace, job).runs()));
    }
  }

  static KafkaBroker broker(Workspace workspace) throws IOException {
    // It syncs as it writes, so that no pages are being written back while it is read.
    return new KafkaBroker(
        workspace.directory(), List.of(), Map.of("log.flush.interval.messages", "100000"));
  }

  private void fill(KafkaBroker broker) throws Exception {
    broker.createTopic(TOPIC, PARTITIONS);
    Parallel.forEach(
        PARTITIONS,
        part ->
            broker.send(
                TOPIC,
                part,
                IntStream.range(bids.start(part, PARTITIONS), bids.start(part + 1, PARTITIONS))
                    .mapToObj(index -> bids.get(index).toJson())));
  }

  private List<Run> checked(List<Run> runs) {
    Digest expected = Rollup.expected(bids);
    runs.forEach(run -> run.answer().check(expected));
    return runs;
  }
}
