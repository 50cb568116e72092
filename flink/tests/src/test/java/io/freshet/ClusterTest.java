package io.freshet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.testbed.FlinkCluster;
import io.freshet.testbed.KafkaBroker;
import io.freshet.testbed.Loopback;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A server, a Kafka broker and a cluster of three processes, of which each may die. */
@Tag("slow")
@Timeout(400)
class ClusterTest {
  private static final String ON_CLUSTER = " WITH (runs_on = 'cluster', parallelism = 2) AS ";
  private static final int PARTITIONS = 3;
  private static final int EVENTS_PER_ROUND = 50;

  /** Of {@code e}, which is external or a copy, the stream {@code s} and the table {@code t}. */
  private static final List<String> QUERIES =
      List.of(
          "SELECT n, k FROM e",
          "SELECT t.label, count(*), sum(e.n), approx_count_distinct(e.n % 5000) FROM e JOIN t USING (k) GROUP BY 1",
          "SELECT count(*), sum(s.n) FROM s LEFT JOIN t ON edit_distance(s.n::text, t.label) <= 1 WHERE s.n % 10 = 0");

  @TempDir static Path shared;
  private static FlinkCluster cluster;
  private static KafkaBroker broker;

  @TempDir Path directory;
  private ServerProcess server;

  @BeforeAll
  static void startCluster() throws Exception {
    String state = "state.backend.type=rocksdb execution.checkpointing.incremental=true";
    cluster =
        new FlinkCluster(
            ServerProcess.ROOT,
            shared.resolve("flink"),
            Map.of("FLINK_SLOTS", "10", "FLINK_OPTIONS", state));
    broker = new KafkaBroker(shared);
  }

  @AfterAll
  static void stopCluster() throws Exception {
    cluster.close();
    broker.close();
  }

  @BeforeEach
  void startServer() throws IOException {
    server = new ServerProcess(directory, cluster.url());
  }

  @AfterEach
  void stopServer() throws InterruptedException {
    for (int tries = 0; tries < 300 && hasCheckpoints(); tries++) {
      Thread.sleep(100);
    }
    server.close();
    assertThat(hasCheckpoints()).as("checkpoints of dropped views").isFalse();
  }

  @Test
  void viewsStayExactWhateverDies() throws Exception {
    broker.createTopic("numbers", PARTITIONS);
    server.sql(
        "CREATE EXTERNAL STREAM e (n bigint, k int) FROM '" + broker.url("numbers") + "'",
        "CREATE STREAM s (n bigint) WITH (retention = 'none')",
        "CREATE TABLE t (k int PRIMARY KEY, label text)",
        "INSERT INTO t SELECT k, k * 7 FROM generate_series(0, 99) k");
    for (int view = 0; view < QUERIES.size(); view++) {
      server.sql("CREATE MATERIALIZED VIEW v" + view + ON_CLUSTER + QUERIES.get(view));
    }
    server.sql(
        "CREATE MATERIALIZED VIEW local AS " + QUERIES.get(2),
        "CREATE MATERIALIZED VIEW total AS SELECT count(*) FROM v0");
    AtomicBoolean writing = new AtomicBoolean(true);
    FutureTask<Long> writer = new FutureTask<>(() -> write(writing));
    new Thread(writer).start();
    try {
      breakThings();
    } finally {
      writing.set(false);
    }
    long count = writer.get();
    assertThat(server.sql("FLUSH", "TABLE total")).containsExactly(Long.toString(count));
    String copy =
        "WITH e AS (SELECT n, (n %% 120)::int AS k FROM generate_series(0, %d) n) "
            .formatted(count - 1);
    assertThat(server.sql("TABLE v0")).isEqualTo(server.sql(copy + QUERIES.get(0)));
    assertThat(server.sql("TABLE v1")).isEqualTo(server.sql(copy + QUERIES.get(1)));
    assertThat(server.sql("TABLE v2")).isEqualTo(server.sql("TABLE local"));
    assertThat(
            server.sql(
                "SELECT name, parallelism, lag FROM freshet.views WHERE runs_on = 'cluster'"))
        .containsExactly("v0|1|0", "v1|3|0", "v2|4|0");
    assertThat(server.sql("SELECT accepted FROM freshet.streams WHERE name = 'e'"))
        .containsExactly("0");
    server.sql("DROP STREAM e, s CASCADE");
  }

  private void breakThings() throws Exception {
    awaitProgress();
    cluster.run("kill", "taskmanager-1");
    awaitProgress();
    cluster.run("start", "taskmanager-1");
    server.close();
    Thread.sleep(1000);
    server.start();
    awaitProgress();
    server.sql(
        "ALTER MATERIALIZED VIEW v0 SET (parallelism = 1)",
        "ALTER MATERIALIZED VIEW v1 SET (parallelism = 3)",
        "ALTER MATERIALIZED VIEW v2 SET (parallelism = 4)");
    awaitProgress();
    cluster.run("kill", "jobmanager");
    server.await("SELECT DISTINCT state FROM freshet.views WHERE runs_on = 'cluster'", "retrying");
    assertThatThrownBy(() -> server.sql("FLUSH"))
        .hasMessageContaining("cannot reach the Flink cluster");
    assertThatThrownBy(() -> server.sql("CREATE MATERIALIZED VIEW w" + ON_CLUSTER + "TABLE t"))
        .hasMessageContaining("cannot reach the Flink cluster");
    server.sql("CHECKPOINT");
    server.close();
    cluster.run("start", "jobmanager");
    server.start();
    awaitProgress();
  }

  /** Waits until every view has delivered something that was written from now on. */
  private void awaitProgress() throws Exception {
    for (String measure : List.of("TABLE total", "SELECT sum(count) FROM v1", "TABLE v2")) {
      server.sql("FLUSH");
      for (List<String> before = server.sql(measure); server.sql(measure).equals(before); ) {
        Thread.sleep(50);
      }
    }
  }

  /**
   * Returns how many events Kafka has. The server's own writes may fail; a local view has those.
   */
  private long write(AtomicBoolean goOn) throws Exception {
    long count = 0;
    try (Producer<String, String> producer = broker.producer(Map.of())) {
      for (int round = 0; goOn.get(); round++, count += EVENTS_PER_ROUND) {
        KafkaBroker.send(
            producer,
            "numbers",
            round % PARTITIONS,
            LongStream.range(count, count + EVENTS_PER_ROUND)
                .mapToObj(n -> "{\"n\":%d,\"k\":%d}".formatted(n, n % 120)));
        try {
          server.sql(
              "INSERT INTO s SELECT generate_series(%d, %d)"
                  .formatted(count, count + EVENTS_PER_ROUND),
              "UPDATE t SET label = %d WHERE k = %d".formatted(count % 999, round % 100));
        } catch (SQLException down) {
          Thread.sleep(50);
        }
        Thread.sleep(20);
      }
    }
    return count;
  }

  private static boolean hasCheckpoints() {
    return Objects.requireNonNull(shared.resolve("flink/checkpoints/freshet").toFile().list())
            .length
        > 0;
  }

  @Test
  void anExternalStreamGivesTheSameRowsHereAndThere() throws Exception {
    broker.createTopic("edits", PARTITIONS);
    Instant start = Instant.now().minusSeconds(3600).truncatedTo(ChronoUnit.MINUTES);
    IntFunction<String> edit =
        n -> "{\"at\":\"%s\",\"n\":%d}".formatted(start.plusSeconds(n), n % 7);
    String query =
        "SELECT window_start, count(*), sum(tripled(m)), sum(6 / n) AS parts FROM tumble(e, at, interval '1 minute') GROUP BY 1 EMIT ON WINDOW CLOSE";
    try (Producer<String, String> producer = broker.producer(Map.of())) {
      for (int partition = 0; partition < PARTITIONS; partition++) {
        KafkaBroker.send(producer, "edits", partition, IntStream.range(0, 200).mapToObj(edit));
      }
      KafkaBroker.send(producer, "edits", 1, Stream.of("{\"at\":\"never\"}"));
      server.sql(
          "CREATE EXTERNAL STREAM e (at timestamptz, n int, m int GENERATED ALWAYS AS (n + 1) STORED) FROM '"
              + broker.url("edits")
              + "' WITH (event_time = 'at', lateness = '5 seconds', close_when_idle = false)",
          "CREATE FUNCTION tripled(n bigint) RETURNS bigint IMMUTABLE LANGUAGE java AS '%s', 'Functions.tripled'"
              .formatted(jar()),
          "CREATE MATERIALIZED VIEW there" + ON_CLUSTER + query);
      assertThat(server.sql("SELECT state, accepted FROM freshet.feeds")).containsExactly("idle|0");
      server.sql("CREATE MATERIALIZED VIEW here AS " + query, "FLUSH");
      server.await("SELECT count(*) FROM here UNION ALL SELECT count(*) FROM there", "3", "3");
      KafkaBroker.send(producer, "edits", 0, Stream.of(edit.apply(1)));
    }
    assertThat(server.sql("FLUSH", "TABLE there")).isEqualTo(server.sql("TABLE here"));
    assertThat(
            server.sql(
                "SELECT relation, substring(reason FROM 'late event|division|never'), count(*) FROM freshet.rejects GROUP BY 1, 2"))
        .containsExactly(
            "e|late event|1",
            "e|never|1",
            "here|division|87",
            "there|division|87",
            "there|late event|1",
            "there|never|1");
    assertThatThrownBy(() -> server.sql("INSERT INTO e VALUES (now(), 1)"))
        .hasMessageContaining("cannot change external stream");
    assertThatThrownBy(() -> server.sql("TABLE e"))
        .hasMessageContaining("a query of external stream e");
    assertThat(server.sql("EXPLAIN MATERIALIZED VIEW there").toString())
        .contains("Job: 1 stage, parallelism 2", "Exchange: by window_start");
    server.sql("DROP MATERIALIZED VIEW here");
    server.await("SELECT state FROM freshet.feeds", "idle");
    server.sql("DROP STREAM e CASCADE");
  }

  @Test
  void rowsLeaveAWindowWithoutAnyWrite() throws Exception {
    server.sql(
        "CREATE STREAM s (n int)",
        "CREATE MATERIALIZED VIEW recent" + ON_CLUSTER + "SELECT count(*) FROM s WITHIN 3",
        "INSERT INTO s VALUES (1), (2)");
    server.await("TABLE recent", "2");
    server.await("TABLE recent", "0");
    server.sql("DROP STREAM s CASCADE");
  }

  /** The first event is past its ttl when the job gets it, but was not when the second came. */
  @Test
  void aJobThatCatchesUpKeepsTheClockOfEachTick() throws Exception {
    String view =
        "CREATE MATERIALIZED VIEW %s WITH (ttl = '5 seconds', ttl_column = 'last'%s) AS SELECT count(*), max(at) AS last FROM s GROUP BY k";
    server.sql(
        "CREATE STREAM s (k int, at timestamptz)",
        view.formatted("here", ""),
        view.formatted("there", ", runs_on = 'cluster'"));
    cluster.run("kill", "taskmanager-1", "taskmanager-2");
    server.sql(
        "INSERT INTO s VALUES (1, now() - interval '4 seconds')",
        "INSERT INTO s VALUES (1, now() + interval '1 day')");
    Thread.sleep(1000);
    server.sql("INSERT INTO s VALUES (1, NULL)");
    cluster.run("start");
    assertThat(server.sql("FLUSH", "TABLE there")).hasSize(1).isEqualTo(server.sql("TABLE here"));
    server.sql("DROP STREAM s CASCADE");
  }

  @Test
  void onlyItsJobIsHeardAndOnlyFromItsCheckpoint() throws Exception {
    server.sql(
        "CREATE STREAM s (n int)",
        "CREATE MATERIALIZED VIEW v" + ON_CLUSTER + "SELECT sum(n) FROM s",
        "INSERT INTO s VALUES (1)",
        "FLUSH");
    for (int view = 100; view < 104; view++) {
      URI url =
          URI.create(
              "http://%s:%d/jobs/%d/1/spec".formatted(Loopback.HOST, server.jobPort(), view));
      HttpRequest request =
          HttpRequest.newBuilder(url).header("Authorization", "Bearer guess").build();
      assertThat(
              HttpClient.newHttpClient()
                  .send(request, HttpResponse.BodyHandlers.discarding())
                  .statusCode())
          .isEqualTo(403);
    }
    cluster.run("kill");
    Path checkpoints = shared.resolve("flink/checkpoints");
    Path aside = Files.move(checkpoints, shared.resolve("aside"));
    cluster.run("start");
    server.sql("INSERT INTO s VALUES (2)");
    server.await(
        "SELECT error LIKE '%is not in the cluster''s directory%' FROM freshet.views", "t");
    assertThat(server.sql("TABLE v")).containsExactly("1");
    cluster.run("kill");
    Files.move(checkpoints, shared.resolve("empty"));
    Files.move(aside, checkpoints);
    cluster.run("start");
    server.await("TABLE v", "3");
    server.sql("DROP STREAM s CASCADE");
  }

  private Path jar() throws IOException {
    Path source =
        Files.writeString(
            directory.resolve("Functions.java"),
            "public class Functions { public static long tripled(long n) { return 3 * n; } }");
    Path jar = directory.resolve("functions.jar");
    ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, source.toString());
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(
            System.out,
            System.err,
            "cf",
            jar.toString(),
            "-C",
            directory.toString(),
            "Functions.class");
    return jar;
  }
}
