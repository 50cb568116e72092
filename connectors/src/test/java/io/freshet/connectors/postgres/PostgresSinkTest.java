package io.freshet.connectors.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.Freshet;
import io.freshet.connectors.Waiting;
import io.freshet.testbed.Loopback;
import io.freshet.testbed.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@Timeout(60)
final class PostgresSinkTest {
  private static PostgresCluster cluster;
  private static Process server;
  private static String url;

  @TempDir Path directory;
  private Freshet database;
  private Remote postgres;

  @BeforeAll
  static void startPostgres(@TempDir Path files) throws Exception {
    cluster = PostgresCluster.create(files);
    server = cluster.server(List.of("fsync=off")).start();
    url =
        "postgresql://postgres:%s@%s:%d"
            .formatted(cluster.password(), Loopback.HOST, cluster.port());
  }

  @AfterAll
  static void stopPostgres() throws Exception {
    cluster.stop();
  }

  @BeforeEach
  void open() throws Exception {
    postgres = new Remote(cluster.connect(server));
    postgres.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public; SET TIME ZONE 'UTC'");
    database = Freshet.open(directory.resolve("data"));
    database.execute(
        """
        CREATE TABLE t (k int PRIMARY KEY, n int, s text);
        CREATE MATERIALIZED VIEW v AS SELECT n, s FROM t
        """);
  }

  @AfterEach
  void close() throws SQLException {
    database.close();
    postgres.connection().close();
  }

  @Test
  void anEmptyViewGetsItsTable() throws Exception {
    sink("");
    await(() -> !postgres.query("SELECT FROM pg_tables WHERE tablename = 'v'").isEmpty());
    assertThat(
            postgres.query(
                "SELECT column_name, data_type FROM information_schema.columns WHERE table_name = 'v' ORDER BY ordinal_position"))
        .hasToString("[[n, integer], [s, text]]");
  }

  @Test
  void followsRandomChangesWithDuplicatesAndNullsThroughLostConnections() throws Exception {
    database.execute("INSERT INTO t SELECT g, g % 3, NULL FROM generate_series(1, 50) g");
    sink("WITH (batch = 7)");
    Random random = new Random(1);
    for (int step = 1; step <= 300; step++) {
      int key = random.nextInt(80);
      database.execute(
          random.nextInt(4) == 0
              ? "DELETE FROM t WHERE k BETWEEN %d AND %d".formatted(key, key + 5)
              : """
                INSERT INTO t SELECT g, nullif(%d, 0), nullif(repeat('a', g %% 3), 'a') FROM generate_series(%d, %d) g
                ON CONFLICT (k) DO UPDATE SET n = excluded.n, s = excluded.s
                """
                  .formatted(random.nextInt(3), key, key + random.nextInt(20)));
      if (step % 50 == 25) {
        postgres.query(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'Freshet'");
      } else if (step % 50 == 0) {
        assertMirrored();
      }
    }
  }

  @Test
  void readersSeeWholeTicks() throws Exception {
    database.execute("INSERT INTO t SELECT g, g, 'a' FROM generate_series(1, 3000) g");
    sink("WITH (batch = 100)");
    awaitSink("pending = 0");
    database.execute("UPDATE t SET s = 'b'");
    await(
        () -> {
          String seen = postgres.query("SELECT s, count(*) FROM v GROUP BY s").toString();
          assertThat(seen).isIn("[[a, 3000]]", "[[b, 3000]]");
          return seen.contains("b");
        });
    // A session publishes its statistics when it ends.
    database.execute("DROP SINK k");
    await(
        () ->
            !postgres
                .query(
                    "SELECT FROM pg_stat_user_tables WHERE relname = 'v' AND idx_scan >= 3000 AND seq_tup_read = 0")
                .isEmpty());
  }

  @Test
  void messagesThatARestartRepeatsAreAppliedOnce() throws Exception {
    sink("");
    database.execute("INSERT INTO t VALUES (1, 1, 'a')");
    awaitSink("pending = 0");
    // This copy has the later changes, and has not heard that they were delivered.
    postgres.execute("BEGIN; LOCK TABLE v");
    database.execute("INSERT INTO t VALUES (2, 1, 'a'), (3, 1, 'a')");
    database.execute("DELETE FROM t WHERE k = 1");
    database.close();
    copy(directory.resolve("data"), directory.resolve("copy"));
    postgres.execute("COMMIT");
    for (String name : List.of("data", "copy")) {
      database.close();
      database = Freshet.open(directory.resolve(name));
      assertMirrored();
    }
    assertThat(postgres.query("TABLE v")).hasSize(2);
  }

  @Test
  void everyTypeAndAnyNameArriveAndLeave() throws Exception {
    String values =
        """
        k > 1 AS "a ""b"" ?", k::smallint AS "select", 9223372036854775807 AS "%s", 'NaN'::real AS r,
        -0.1::float8 * k AS d, 1.50 * k AS n, 2.5::numeric(6, 3) AS m, E'"(a,\\\\\\n''é😀' AS "T", '' AS e,
        NULL::date AS missing, 'ab'::varchar(5) AS vc, 'x'::char(3) AS c, '\\x00ff'::bytea AS b,
        'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid AS u, '0044-03-15 BC'::date AS day,
        '23:59:59.999999'::time AS at, 'infinity'::timestamp AS ts, '2020-01-01 00:00+02'::timestamptz AS tz,
        '-1 month 2 days -00:00:03'::interval AS i, '{"a": [1.10, "\\"", null]}'::jsonb AS j,
        ARRAY['a b', NULL, 'NULL', '"\\'] AS texts, ARRAY[k] AS numbers, 'n'::name AS line, 7::oid AS value,
        point(0.1, 1e-7) AS p, ARRAY[box(point(k, 0)), NULL] AS boxes,
        polygon '((0,0),(9,0),(0,9),(0,0),(1,1),(1,2),(2,1),(1,1))' AS holed
        """;
    database.execute("CREATE MATERIALIZED VIEW w AS SELECT " + values + " FROM t");
    postgres.execute("CREATE SCHEMA \"S; x\"");
    database.execute(
        "CREATE SINK k FROM w INTO '" + url + "' WITH (schema = 'S; x', table = 'a\"?.b')");
    database.execute("INSERT INTO t VALUES (1), (2), (3)");
    awaitSink("pending = 0");
    database.execute("DELETE FROM t WHERE k = 2");
    awaitSink("pending = 0 AND rejected = 0");
    assertThat(postgres.query("SELECT to_jsonb(x)::text FROM \"S; x\".\"a\"\"?.b\" x ORDER BY 1"))
        .hasSize(2)
        .isEqualTo(
            postgres.query(
                "SELECT to_jsonb(x)::text FROM (SELECT "
                    + values
                    + " FROM unnest(ARRAY[1, 3]) k) x ORDER BY 1"));
  }

  @Test
  void theOwnersTableKeepsItsColumnsAndConstraints() throws Exception {
    postgres.execute(
        "CREATE TABLE v (id serial, s varchar(3), n bigint PRIMARY KEY CHECK (n > 0))");
    sink("");
    database.execute("INSERT INTO t VALUES (1, 1, 'a'), (2, -2, 'b'), (3, 3, 'long'), (4, 4, 'd')");
    database.execute("UPDATE t SET s = 'c' WHERE k = 1");
    awaitSink("pending = 0 AND rejected = 2");
    assertThat(postgres.query("SELECT n, s FROM v ORDER BY n")).hasToString("[[1, c], [4, d]]");
    assertThat(database.query("SELECT reason FROM freshet.rejects").toList().toString())
        .contains("violates check constraint", "value too long");
  }

  @Test
  void rowsThatNoSinkWroteAreNeverRemoved() throws Exception {
    postgres.execute("CREATE TABLE v AS SELECT 1 AS n, 'mine' AS s");
    database.execute("INSERT INTO t VALUES (1, 1, 'a')");
    sink("");
    awaitSink("error LIKE '%has rows that no sink wrote%'");
    assertThat(postgres.query("TABLE v")).hasToString("[[1, mine]]");
    postgres.execute("DELETE FROM v");
    assertMirrored();
  }

  @Test
  void aNewSinkTakesOverAndALostTableIsAnError() throws Exception {
    database.execute("INSERT INTO t VALUES (1, 1, 'a'), (2, 2, 'b')");
    sink("");
    assertMirrored();
    database.execute("DROP SINK k; DELETE FROM t WHERE k = 1");
    sink("");
    assertMirrored();
    postgres.execute("DROP TABLE v");
    database.execute("INSERT INTO t VALUES (3, 3, 'c')");
    awaitSink("error LIKE '%is gone; drop the sink%'");
  }

  @Test
  void theTableFollowsAReplacedView() throws Exception {
    database.execute("INSERT INTO t VALUES (1, 1, 'a'), (2, 2, 'b')");
    sink("");
    assertMirrored();
    database.execute(
        "CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT s, k, n / 2.0 > 0.6 AS n FROM t");
    database.execute("DELETE FROM t WHERE k = 1");
    awaitSink("pending = 0");
    assertThat(postgres.query("TABLE v")).hasToString("[[b, 2, t]]");
  }

  @Test
  void aWrongPasswordIsNotRepeated() throws Exception {
    sink("WITH (password = 'hunter2')");
    awaitSink("error LIKE '%password authentication failed%'");
    assertThat(database.query("TABLE freshet.sinks").toList().toString())
        .doesNotContain("hunter2", cluster.password());
  }

  @Test
  void whatCannotKeepATableEqualIsRefused() {
    assertThatThrownBy(() -> sink("WITH (emit = 'inserts')")).hasMessageContaining("emit");
    assertThatThrownBy(() -> sink("WITH (snapshot = false)")).hasMessageContaining("snapshot");
    assertThatThrownBy(
            () -> database.execute("CREATE SINK k FROM VIEWS LIKE 'v%' INTO '" + url + "'"))
        .hasMessageContaining("VIEWS LIKE");
    assertThatThrownBy(
            () -> database.execute("CREATE SINK k FROM v INTO '" + url + "/db?socketFactory=a.B'"))
        .hasMessageContaining("its parameters can be");
  }

  private void sink(String options) {
    database.execute("CREATE SINK k FROM v INTO '" + url + "' " + options);
  }

  private void assertMirrored() throws Exception {
    awaitSink("pending = 0 AND rejected = 0");
    String query = "SELECT coalesce(n, -1) || ' ' || coalesce(s, 'null') FROM v ORDER BY 1";
    assertThat(postgres.query(query).stream().map(row -> row.get(0)).toList())
        .isEqualTo(database.query(query).toList().stream().map(row -> row.get(0)).toList());
  }

  private void awaitSink(String condition) throws Exception {
    Waiting.forRow(database, "freshet.sinks", condition);
  }

  private static void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(5);
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Files.copy(file, to.resolve(from.relativize(file)));
      }
    }
  }
}
