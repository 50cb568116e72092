package io.freshet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Views that share their work against their queries run alone, as views come, go and are replaced
 * among writes, moves of the clock and crashes.
 */
class SharingTest {
  private static final int STEPS = 10;
  private static final long START = 1_800_000_000;

  /** Each {@code #} is a number. */
  private static final List<String> PREDICATES =
      List.of(
          "a = #",
          "a > # AND a <= #",
          "a = # AND b > #",
          "a BETWEEN # AND # AND b BETWEEN # AND #",
          "a IN (#, #, NULL)",
          "a IN (#, #, #) AND tag IN ('w#', 'w#')",
          "a = # OR b = # OR (tag = 'w#' AND a < #)",
          "NOT (a <> #)",
          "a < #.5 AND tag = 'w#'",
          "tag LIKE 'w#%'",
          "tag LIKE '%#'",
          "tag > 'w#' AND tag <= 'w#'",
          "f >= -#.5::float8 AND f < #",
          "a = nullif(#, 3)",
          "a NOT IN (#, #) AND b IS NULL",
          "# >= a + b",
          "b <> 0 AND # < 40 / b",
          "ts > now() - interval '#0 s' AND a < #");

  /** The place {@code at} is near the antimeridian, on either side. */
  private static final List<String> FENCES =
      List.of(
          "at <@ box(point(17#, #), point(17#, #))",
          "spatial_intersect(box(point(170, 0), point(17#, #)), at) AND a = #",
          "at <@ box(point(170, #), point(190, #)) AND a BETWEEN # AND #",
          "at <@ polygon '((160,0),(175,#.5),(190,0))' AND a > #",
          "at <-> point(178, #) <= # OR a = #",
          "distance_meters(point(-179, #), at) < #00000",
          "box(at, point(175, 5)) && box(point(17#, #)) AND at <-> point(175, #) < 6");

  /** {@code R} and {@code S} are streams, read from a view's start, and {@code P} a predicate. */
  private static final List<String> QUERIES =
      List.of(
          "SELECT a, b FROM R WHERE P",
          "SELECT 'label #' AS label, tag, a + # AS c FROM R WHERE P",
          "SELECT count(*), sum(b), min(tag) FROM R WHERE P",
          "SELECT tag, max(b), count(DISTINCT a) FROM R WHERE P GROUP BY tag HAVING max(b) > #",
          "SELECT tag, avg(b) FROM R GROUP BY tag HAVING avg(b) > #",
          "SELECT DISTINCT b FROM R WHERE P",
          "SELECT a, b FROM R WHERE P ORDER BY b DESC, a LIMIT 3",
          "SELECT n FROM R, generate_series(1, b % 3) n WHERE P",
          "SELECT a FROM R WHERE P UNION ALL SELECT x FROM S WHERE y = #",
          "SELECT a, y FROM R, S WHERE b = x AND y > # AND (P)",
          "SELECT a, y FROM R JOIN S ON b = x AND a + y > # WHERE P",
          "SELECT a, y FROM (SELECT * FROM R WHERE P) l LEFT JOIN S ON b = x",
          "SELECT a, y FROM (SELECT * FROM R WHERE P) l FULL JOIN S ON b = x",
          "SELECT y, count(*) FROM S JOIN R ON b = x WHERE P GROUP BY y",
          "SELECT a FROM R WHERE (P) AND NOT EXISTS (SELECT FROM S WHERE x = b)",
          "SELECT a, n FROM R JOIN (SELECT x, count(*) AS n FROM S GROUP BY x) c ON b = x WHERE P",
          "SELECT a, rank() OVER (ORDER BY b) FROM R WHERE P",
          "SELECT a, b, tag FROM t WHERE P",
          "SELECT tag, a, b::numeric FROM t WHERE (P) AND ts > now() - interval '#0 s'",
          "SELECT count(*), max(b), array_agg(a ORDER BY a) FROM t WHERE P",
          "SELECT tag, sum(y) FROM t JOIN S ON a = x WHERE P GROUP BY tag",
          "SELECT a, b FROM t WHERE P ORDER BY a, b LIMIT 2",
          "SELECT a, b FROM totals WHERE P",
          "SELECT combine(kinds) FROM totals WHERE P",
          "SELECT tag, count(*), approx_count_distinct(b) FROM r WHERE P GROUP BY tag WITHIN 60",
          "SELECT window_end, sum(b) FROM hop(r, ts, 10, 30) WHERE P GROUP BY 1",
          "SELECT window_end, count(*) FROM session(r, ts, 9, tag) WHERE tag > 'w#' GROUP BY window_start, tag, 1");

  private final Map<String, String> meanings = new TreeMap<>();
  private final Map<String, String> templates = new HashMap<>();
  private Random random = new Random(0);
  private long clock = START;
  private int created;
  private int shared;

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void sharedViewsEqualTheirQueries(int part) {
    random = new Random(part + 4 * Long.getLong("seed", 0));
    List<String> forms = new ArrayList<>();
    for (int query = part; query < QUERIES.size(); query += 4) {
      for (int copy = 0; copy < 2; copy++) {
        forms.add(QUERIES.get(query).replaceAll("\\bP\\b", pick(PREDICATES)));
      }
    }
    try (TestDatabase database = new TestDatabase(new SimulatedDisk(), TestDatabase.TINY, 2)) {
      database.execute(
          """
          ALTER SYSTEM SET clock = '%s';
          CREATE STREAM r (ts timestamptz, a int, b int, f float8, tag text) WITH (event_time = 'ts');
          CREATE STREAM s (x int, y int);
          CREATE TABLE t (ts timestamptz, a int, b int, f float8, tag text);
          CREATE MATERIALIZED VIEW totals AS
            SELECT a, tag, max(ts) AS ts, min(b) AS b, max(f) AS f, count(DISTINCT b) AS kinds FROM r GROUP BY a, tag"""
              .formatted(Instant.ofEpochSecond(clock)));
      for (int step = 0; step < STEPS; step++) {
        define(database, forms);
        write(database);
        disturb(database);
        for (Map.Entry<String, String> view : meanings.entrySet()) {
          if (step == STEPS - 1 || random.nextInt(8) == 0) {
            compare(database, view.getKey(), view.getValue());
          }
        }
      }
      assertThat(shared).as("comparisons of views in families").isGreaterThan(100);
    }
  }

  @Test
  void geofencesEqualTheirQueries() {
    try (TestDatabase database = new TestDatabase(new SimulatedDisk(), TestDatabase.TINY, 2)) {
      database.execute("CREATE TABLE t (at point, a int)");
      for (int step = 0; step < 4; step++) {
        StringJoiner script = new StringJoiner("; ");
        for (int count = 0; count < 5 * FENCES.size(); count++) {
          String query = numbered("SELECT at, a FROM t WHERE " + FENCES.get(count % FENCES.size()));
          meanings.put("v" + created, query);
          script.add("CREATE MATERIALIZED VIEW v" + created++ + " AS " + query);
        }
        database.execute(script.toString());
        database.execute(
            "INSERT INTO t VALUES "
                + rows("(point(170 + # - 360 * (# / 11), nullif(#, 3)), #)", 60));
        database.execute(numbered("UPDATE t SET at = at + point(1, -1) WHERE a = #"));
        if (step == 2) {
          database.crash(random);
        }
      }
      meanings.forEach((name, meaning) -> compare(database, name, meaning));
      assertThat(shared).as("comparisons of views in families").isGreaterThan(50);
    }
  }

  @Test
  void aggregatesThatShareTheirPartialResultsKeepTheirOwnStarts() {
    List<String> measures =
        List.of(
            "sum(n)",
            "sum(n), avg(n)",
            "count(*) FILTER (WHERE n > 3), min(f)",
            "sum(f), max(n + k)",
            "sum(100 / (n - 40))");
    try (TestDatabase database = new TestDatabase()) {
      database.execute("CREATE STREAM s (k int, n int, f float8)");
      for (int step = 0; step < 15; step++) {
        String measure = measures.get(step % measures.size());
        String query = "SELECT k, " + measure + " FROM s WHERE k <> 2 %s GROUP BY k";
        database.execute(
            "CREATE MATERIALIZED VIEW v%d WITH (backfill = false) AS %s"
                .formatted(step, query.formatted("")));
        meanings.put(
            "v" + step,
            query.formatted(
                "AND _offset >= "
                    + count(database, "s")
                    + (measure.contains("/") ? " AND n IS DISTINCT FROM 40" : "")));
        database.execute(
            "INSERT INTO s SELECT i % $1, nullif(i % $2, 7), i / 3.0 FROM generate_series(1, $3) i",
            step == 7 ? 5000 : 5, 30 + step, random.nextInt(20_000));
        if (step == 9) {
          database.execute("DROP MATERIALIZED VIEW v0");
          meanings.remove("v0");
          database.crash(random);
        }
      }
      meanings.forEach((name, meaning) -> compare(database, name, meaning));
    }
  }

  @Test
  void aViewWithTooManyPastRowsToJoinAFamilyIsAlone() {
    try (TestDatabase database = new TestDatabase()) {
      database.execute("CREATE STREAM s (n int); INSERT INTO s SELECT generate_series(1, 2100000)");
      StringJoiner script = new StringJoiner("; ");
      for (int view = 0; view < 14; view++) {
        String query =
            "SELECT count(*) FROM s WHERE n <= " + (view == 11 ? 3_000_000 : 20_000 * view);
        meanings.put("v" + view, query);
        script.add("CREATE MATERIALIZED VIEW v" + view + " AS " + query);
      }
      database.execute(script.toString());
      meanings.forEach((name, meaning) -> compare(database, name, meaning));
      assertThat(database.rows("EXPLAIN MATERIALIZED VIEW v11").get(0)).doesNotStartWith("Shared");
      assertThat(database.rows("EXPLAIN MATERIALIZED VIEW v13").get(0)).startsWith("Shared");
    }
  }

  @Test
  void newViewsFindOldEventsThroughIndexesAndZoneMaps() {
    try (TestDatabase database = new TestDatabase(new SimulatedDisk(), TestDatabase.TINY, 2)) {
      database.execute(
          """
          CREATE STREAM s (n int, k int, tag text);
          CREATE INDEX ON s (k);
          INSERT INTO s SELECT n, n * 31 % 1000, 'w' || n % 7 FROM generate_series(1, 140000) n;
          CHECKPOINT""");
      List<String> conditions =
          List.of(
              "k = # AND tag <> 'w#'",
              "k IN (#, #)",
              "n BETWEEN #000 AND #0000",
              "k > 99# OR n < #");
      for (int step = 0; step < 24; step++) {
        StringJoiner script = new StringJoiner("; ");
        for (int count = 0; count < 3; count++) {
          String query =
              numbered(
                  "SELECT tag, sum(n) FROM s WHERE " + conditions.get(step % 4) + " GROUP BY tag");
          meanings.put(
              "v" + created,
              query.replace("FROM s", "FROM (SELECT n + 0 AS n, k + 0 AS k, tag FROM s) s"));
          script.add("CREATE MATERIALIZED VIEW v" + created++ + " AS " + query);
        }
        database.execute(script.toString());
      }
      database.crash(random);
      meanings.forEach((name, meaning) -> compare(database, name, meaning));
    }
  }

  @Test
  void hundredsOfDifferentShapesEachGetTheirRows() {
    List<String> measures =
        List.of(
            "count(*)",
            "sum(n)",
            "max(n)",
            "min(n)",
            "min(tag)",
            "max(tag)",
            "count(n)",
            "sum(k)",
            "bit_xor(n)");
    try (TestDatabase database = new TestDatabase()) {
      database.execute("CREATE TABLE t (k int, n int, tag text)");
      for (int view = 1; view < 300; view++) {
        String chosen =
            BitSet.valueOf(new long[] {view}).stream()
                .mapToObj(i -> measures.get(i) + " AS m" + i)
                .collect(Collectors.joining(", "));
        meanings.put("v" + view, "SELECT " + chosen + " FROM t WHERE k = " + view);
        database.execute("CREATE MATERIALIZED VIEW v" + view + " AS " + meanings.get("v" + view));
      }
      database.execute(
          "INSERT INTO t SELECT n % 311, nullif(n, 9), 'w' || n FROM generate_series(1, 30000) n");
      database.execute("UPDATE t SET k = k + 1 WHERE n % 3 > 0");
      meanings.keySet().removeIf(name -> random.nextInt(6) > 0);
      meanings.forEach((name, meaning) -> compare(database, name, meaning));
    }
  }

  @Test
  void viewsMissNothingThatIsWrittenWhileTheyAreCreated() throws Exception {
    try (Freshet database = Freshet.inMemory()) {
      database.execute("CREATE STREAM s (k int, n int); CREATE TABLE t (k int PRIMARY KEY, n int)");
      AtomicBoolean done = new AtomicBoolean();
      CompletableFuture<Void> writer =
          CompletableFuture.runAsync(
              () -> {
                for (int n = 0; !done.get(); n++) {
                  database.execute("INSERT INTO s VALUES ($1, $2)", n % 14, n);
                  database.execute(
                      "INSERT INTO t VALUES ($1, $2) ON CONFLICT (k) DO UPDATE SET n = excluded.n",
                      n % 13,
                      n);
                }
              });
      List<String> queries =
          List.of(
              "SELECT count(*), sum(n) FROM s WHERE k = #",
              "SELECT n FROM t WHERE k < #",
              "SELECT count(*), sum(s.n) FROM t JOIN s USING (k) WHERE t.k + 0 = #");
      try {
        for (int view = 0; view < 120; view++) {
          meanings.put("v" + view, numbered(queries.get(view % 3)));
          database.execute("CREATE MATERIALIZED VIEW v" + view + " AS " + meanings.get("v" + view));
        }
      } finally {
        done.set(true);
      }
      writer.get();
      meanings.forEach(
          (name, meaning) ->
              assertThat(Replica.of(database.query("TABLE " + name)))
                  .isEqualTo(Replica.of(database.query(meaning))));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "WITHIN 60"})
  void aMatchedRowIsStoredOnce(String window) {
    try (TestDatabase database = new TestDatabase()) {
      database.execute("CREATE STREAM s (n int, body text) WITH (retention = 'none')");
      for (int view = 0; view < 208; view++) {
        database.execute(
            "CREATE MATERIALIZED VIEW v%d AS SELECT %d AS me, body FROM s WHERE n > %d %s"
                .formatted(view, view, view, window));
      }
      for (int view = 0; view < 8; view++) {
        database.execute("DROP MATERIALIZED VIEW v" + view);
      }
      database.execute(
          "INSERT INTO s SELECT 1000, repeat(n::text, 5000) FROM generate_series(10, 59) n");
      assertThat(database.rows("SELECT count(*), sum(length(body)), min(me) FROM v99"))
          .containsExactly("50 | 500000 | 99");
      assertThat(
              Long.parseLong(database.rows("SELECT sum(memory_bytes) FROM freshet.views").get(0)))
          .isLessThan(10 * 500_000);
    }
  }

  @Test
  void theViewsBeforeAnErrorInAScriptExist() {
    try (TestDatabase database = new TestDatabase()) {
      database.execute("CREATE STREAM s (n int)");
      String script =
          Stream.of(1, 2, 3, 2, 4)
              .map(
                  n ->
                      "CREATE MATERIALIZED VIEW v%d AS SELECT n FROM s WHERE n = %d"
                          .formatted(n, n))
              .collect(Collectors.joining(";"));
      assertThatThrownBy(() -> database.execute(script))
          .hasMessageContaining("\"v2\" already exists");
      assertThatThrownBy(
              () ->
                  database.execute(
                      "CREATE MATERIALIZED VIEW v5 AS SELECT n FROM s WHERE n = 5; CREATE MATERIALIZED VIEW v6 AS TABLE v7"))
          .hasMessageContaining("\"v7\" does not exist");
      database.crash(random);
      assertThat(database.rows("SELECT name FROM freshet.views"))
          .containsExactlyInAnyOrder("v1", "v2", "v3", "v5");
    }
  }

  @Test
  void viewsThatComeAndGoLeaveNoStateBehind() {
    try (TestDatabase database = new TestDatabase()) {
      database.execute("CREATE STREAM s (k int, n int) WITH (retention = 'none')");
      String view =
          "CREATE MATERIALIZED VIEW v%1$d AS SELECT s.n, count(*) FROM s JOIN s t USING (n) WHERE s.k = %1$d AND t.k = %1$d GROUP BY 1 WITHIN 999";
      List<Long> bytes = new ArrayList<>();
      for (int step = 0; step < 200; step++) {
        database.execute(view.formatted(step));
        database.execute("INSERT INTO s SELECT $1, generate_series(1, 200)", step);
        database.execute("DROP MATERIALIZED VIEW IF EXISTS v" + (step + 1000 - 20) % 1000);
        bytes.add(
            Long.parseLong(database.rows("SELECT sum(memory_bytes) FROM freshet.views").get(0)));
      }
      assertThat(bytes.get(199)).isLessThan(bytes.get(50) * 5 / 4);
    }
  }

  private void define(TestDatabase database, List<String> forms) {
    StringJoiner script = new StringJoiner("; ");
    for (int count = 0; count < 2 * forms.size(); count++) {
      String name = "v" + created++;
      templates.put(name, pick(forms));
      script.add(creation(database, name));
      if (random.nextInt(6) == 0) {
        script.add("CREATE MATERIALIZED VIEW copy_%s AS TABLE %s".formatted(name, name));
        meanings.put("copy_" + name, "TABLE " + name);
      }
    }
    database.execute(script.toString());
    for (int count = 0; count < forms.size(); count++) {
      String name = pick(List.copyOf(new TreeSet<>(templates.keySet())));
      if (random.nextInt(3) == 0) {
        // It replaces the old rows with all of history.
        String query = numbered(templates.get(name));
        meanings.put(name, query);
        database.execute("CREATE OR REPLACE MATERIALIZED VIEW " + name + " AS " + query);
      } else {
        database.execute("DROP MATERIALIZED VIEW " + name + " CASCADE");
        templates.remove(name);
        meanings.keySet().removeAll(List.of(name, "copy_" + name));
      }
    }
  }

  private String creation(TestDatabase database, String name) {
    String query = numbered(templates.get(name));
    boolean fromNow = random.nextInt(4) == 0 && !query.matches(".*\\br\\b.*");
    meanings.put(name, fromNow ? from(query, count(database, "r"), count(database, "s")) : query);
    return "CREATE MATERIALIZED VIEW %s WITH (backfill = %s) AS %s"
        .formatted(name, !fromNow, query);
  }

  private static String from(String query, long r, long s) {
    return query
        .replaceAll("\\bR\\b", "(SELECT * FROM r WHERE _offset >= " + r + ") r")
        .replaceAll("\\bS\\b", "(SELECT * FROM s WHERE _offset >= " + s + ") s");
  }

  private static long count(TestDatabase database, String stream) {
    return Long.parseLong(database.rows("SELECT count(*) FROM " + stream).get(0));
  }

  private void write(TestDatabase database) {
    String row =
        "(now() - interval '# s', nullif(#, 11), nullif(#, 7), # - 6.5, nullif('w#', 'w5'))";
    database.execute("INSERT INTO r VALUES " + rows(row, 20));
    database.execute("INSERT INTO s VALUES " + rows("(nullif(#, 2), #)", 4));
    database.execute("INSERT INTO t VALUES " + rows(row, 10));
    database.execute(numbered("DELETE FROM t WHERE a = #; UPDATE t SET b = # WHERE b = #"));
    clock += random.nextInt(25);
    database.execute("ALTER SYSTEM SET clock = '" + Instant.ofEpochSecond(clock) + "'");
  }

  private void disturb(TestDatabase database) {
    switch (random.nextInt(7)) {
      case 0 -> database.restart();
      case 1 -> database.crash(random);
      case 2 -> database.execute("CHECKPOINT");
      default -> {}
    }
  }

  private void compare(TestDatabase database, String name, String meaning) {
    assertThat(database.rows("TABLE " + name))
        .as("%s: %s", name, meaning)
        .containsExactlyInAnyOrderElementsOf(database.rows(meaning));
    shared +=
        database.rows("EXPLAIN MATERIALIZED VIEW " + name).get(0).startsWith("Shared") ? 1 : 0;
  }

  private String rows(String row, int count) {
    return numbered(String.join(", ", Collections.nCopies(count, row)));
  }

  private String numbered(String template) {
    return Pattern.compile("#").matcher(template).replaceAll(any -> "" + random.nextInt(14));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
