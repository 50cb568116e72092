package io.freshet.bench.harness;

import io.freshet.bench.ClusterJob;
import io.freshet.bench.Digest;
import io.freshet.bench.Nexmark;
import io.freshet.bench.NexmarkQuery;
import io.freshet.bench.NexmarkTable;
import io.freshet.bench.Outcome;
import io.freshet.bench.Run;
import io.freshet.bench.Stopwatch;
import io.freshet.bench.harness.Suite.Goal;
import io.freshet.bench.harness.Suite.Task;
import io.freshet.testbed.FlinkCluster;
import io.freshet.testbed.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * The cluster workload: Nexmark's queries from Kafka, one job at a time, on a JobManager and two
 * TaskManagers. A span begins when the broker first sends events, so it leaves out planning and
 * deployment alike for both engines.
 */
final class Cluster {
  private static final int EVENTS = 3_000_000;

  /**
   * Bids are most of the events, so a query without them reads a sequence so many times as long.
   */
  private static final int LONGER_WITHOUT_BIDS = 5;

  private static final String SHARED_CLASSES =
      "classloader.parent-first-patterns.additional=io.freshet.";

  /** One run: of all its processes, of the TaskManagers, and of Freshet's server. */
  private record Costs(Run all, Run tasks, Run server, long bytesRead, long bytesExchanged) {}

  private final Options options;
  private final List<NexmarkQuery> queries;

  private Cluster(Options options) {
    this.options = options;
    queries =
        Options.select(
            "--tasks", options.tasks, List.of(NexmarkQuery.values()), NexmarkQuery::task);
  }

  static Suite suite(Options options) {
    Cluster cluster = new Cluster(options);
    return new Suite(
        "cluster",
        "events=" + options.scaled(EVENTS) + " seed=" + options.seed,
        cluster.queries.stream()
            .map(query -> new Task(query.task(), cluster.eventsRead(query), "events"))
            .toList(),
        List.of(
            new Contestant(
                Suite.FRESHET,
                workspace ->
                    cluster.run(workspace, FreshetOnCluster::start, cluster.jobJar(workspace))),
            new Contestant(
                "flink",
                workspace ->
                    cluster.run(workspace, FlinkSqlOnCluster::new, Repository.classPath("flink")))),
        List.of(new Goal("flink", "", 2)));
  }

  /**
   * The job's code, to be on the cluster's class path as Flink SQL's is, unless an option says not.
   */
  private String jobJar(Workspace workspace) throws IOException, InterruptedException {
    // The launcher builds the jar for any command that names a cluster.
    workspace.run(
        new ProcessBuilder(
                Repository.LAUNCHER.toString(), "serve", "--flink=http://localhost", "--help")
            .redirectOutput(ProcessBuilder.Redirect.DISCARD));
    return options.uploadOnly
        ? ""
        : Repository.ROOT.resolve("server/target/run/freshet-flink.jar").toString();
  }

  private Nexmark events(NexmarkQuery query) {
    int times = query.tables().contains(NexmarkTable.BID) ? 1 : LONGER_WITHOUT_BIDS;
    return new Nexmark(options.seed, options.scaled(EVENTS * times));
  }

  private long eventsRead(NexmarkQuery query) {
    return query.tables().stream().mapToLong(events(query)::count).sum();
  }

  /** Each query has new processes, so that their peak memory is its own. */
  private Outcome run(Workspace shared, ClusterEngine.Starter starter, String classPath)
      throws Exception {
    List<Run> runs = new ArrayList<>();
    Map<String, Double> figures = new HashMap<>();
    try (KafkaBroker broker = Feeds.broker(shared)) {
      NexmarkTopics topics = new NexmarkTopics(broker);
      for (NexmarkQuery query : queries) {
        Map<NexmarkTable, String> names = topics.of(events(query), query.tables());
        List<Costs> costs = new ArrayList<>();
        try (Workspace workspace = new Workspace();
            FlinkCluster cluster = start(workspace, classPath)) {
          var results = Files.createTempDirectory(workspace.directory(), "results-").toFile();
          ClusterJob job = new ClusterJob(cluster.url(), topics.address(), query, names, results);
          try (ClusterEngine engine = starter.start(workspace, job, options)) {
            while (costs.size() < options.allRuns()) {
              costs.add(measure(engine, cluster, topics));
            }
          }
        }
        costs.forEach(cost -> runs.add(cost.all()));
        figures.putAll(figures(query, costs.subList(options.warmUps, costs.size())));
      }
    }
    return new Outcome(runs, figures);
  }

  private FlinkCluster start(Workspace workspace, String classPath) throws IOException {
    FlinkCluster cluster =
        new FlinkCluster(
            Repository.ROOT,
            workspace.directory().resolve("flink"),
            Map.of(
                "FLINK_SLOTS",
                "1",
                "FLINK_HEAP",
                "4096",
                "FLINK_CLASSPATH",
                classPath,
                "FLINK_OPTIONS",
                SHARED_CLASSES + " " + String.join(" ", options.flink)));
    workspace.adopt(cluster.processes(""));
    return cluster;
  }

  private static Costs measure(ClusterEngine engine, FlinkCluster cluster, NexmarkTopics topics)
      throws Exception {
    List<ProcessHandle> taskManagers = cluster.processes("taskmanager");
    List<ProcessHandle> processes =
        Stream.concat(cluster.processes("").stream(), engine.servers().stream()).toList();
    Stopwatch all = new Stopwatch(() -> processes);
    Stopwatch tasks = new Stopwatch(() -> taskManagers);
    Stopwatch server = new Stopwatch(engine::servers);
    long readBefore = topics.bytesRead();
    FutureTask<Boolean> work =
        new FutureTask<>(
            () -> {
              engine.run();
              return true;
            });
    new Thread(work, "engine").start();
    topics.awaitReadBeyond(readBefore, work);
    List.of(all, tasks, server).forEach(Stopwatch::start);
    work.get();
    List.of(all, tasks, server).forEach(Stopwatch::stop);
    ClusterEngine.Result result = engine.collect();
    return new Costs(
        all.toRun(result.answer()),
        tasks.toRun(Digest.EMPTY),
        server.toRun(Digest.EMPTY),
        topics.bytesRead() - readBefore,
        new FlinkJobs(cluster.url()).bytesExchanged(result.job()));
  }

  private Map<String, Double> figures(NexmarkQuery query, List<Costs> costs) {
    double events = (double) eventsRead(query);
    Map<String, ToDoubleFunction<Costs>> measures =
        Map.of(
            "TaskManagers' CPU s", cost -> cost.tasks().cpuSeconds(),
            "TaskManagers' CPU ns an event", cost -> cost.tasks().cpuSeconds() * 1e9 / events,
            "TaskManagers' peak MiB", cost -> cost.tasks().peakBytes() / (double) (1 << 20),
            "server's CPU s", cost -> cost.server().cpuSeconds(),
            "server's CPU ns an event", cost -> cost.server().cpuSeconds() * 1e9 / events,
            "server's peak MiB", cost -> cost.server().peakBytes() / (double) (1 << 20),
            "bytes exchanged an event", cost -> cost.bytesExchanged() / events,
            "bytes read an event", cost -> cost.bytesRead() / events,
            "result rows", cost -> (double) cost.all().answer().groups());
    boolean hasServer = costs.get(0).server().peakBytes() > 0;
    Map<String, Double> figures = new HashMap<>();
    measures.forEach(
        (name, measure) -> {
          if (hasServer || !name.startsWith("server")) {
            double[] sorted = costs.stream().mapToDouble(measure).sorted().toArray();
            figures.put("%3s %s".formatted(query.task(), name), Report.median(sorted));
          }
        });
    return figures;
  }
}
