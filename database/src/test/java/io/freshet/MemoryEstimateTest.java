package io.freshet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** EXPLAIN (MEMORY) against what views really take. */
final class MemoryEstimateTest {
  private static final String COLUMNS =
      "(k bigint, name text, n bigint, x float8, note text, at timestamptz)";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          STREAM | 70000 | 70000  | SELECT name, avg(x), var(n), max(note) FROM s GROUP BY name
          STREAM | 5     | 50000  | SELECT k, count(DISTINCT note), mode() WITHIN GROUP (ORDER BY n) FROM s GROUP BY k
          TABLE  | 3000  | 30000  | SELECT k, min(n), percentile_cont(0.5) WITHIN GROUP (ORDER BY x) FROM s GROUP BY k
          STREAM | 20000 | 20000  | SELECT k, uniquecount(n), approx_percentile(x, 0.5), approx_top_k(note, 3), bloom_agg(n), frequency_agg(n), histogram(n, ARRAY[1, 9]) FROM s GROUP BY k
          STREAM | 1000  | 100000 | SELECT k, uniquecount(n), approx_top_k(note, 3), bloom_agg(n), frequency_agg(n) FROM s GROUP BY k
          STREAM | 40    | 400000 | SELECT k, uniquecount(n), frequency_agg(n), bloom_agg(n, 5000, 0.01) FROM s GROUP BY k
          TABLE  | 100   | 30000  | SELECT k, uniquecount(n), approx_percentile(x, 0.5) FROM s GROUP BY k
          STREAM | 40000 | 40000  | SELECT DISTINCT lower(name) FROM s
          STREAM | 1     | 30000  | SELECT k, note FROM s
          TABLE  | 1     | 30000  | SELECT n, note FROM s
          STREAM | 30000 | 30000  | SELECT a.k, a.note, b.x FROM s a LEFT JOIN s b USING (name)
          STREAM | 1     | 30000  | SELECT count(*) FROM s a JOIN s b ON box(point(a.x, 0)) && box(point(b.x, 0))
          STREAM | 1     | 30000  | SELECT count(*) FROM s WHERE n > (SELECT avg(n) FROM s)
          STREAM | 4000  | 40000  | SELECT DISTINCT ON (k) k, note FROM s ORDER BY k, n
          TABLE  | 300   | 30000  | SELECT note FROM s ORDER BY n LIMIT 10
          STREAM | 300   | 30000  | SELECT lag(note) OVER w, sum(n) OVER (w ROWS 5 PRECEDING) FROM s WINDOW w AS (PARTITION BY k ORDER BY n)
          STREAM | 50    | 30000  | SELECT k, max(n) FROM s GROUP BY k WITHIN 3600
          STREAM | 47    | 60000  | SELECT k, uniquecount(n) FROM s WHERE at > now() - interval '1 hour' GROUP BY k
          STREAM | 20000 | 20000  | SELECT k, max(note) FROM session(s, at, interval '1 hour', k) GROUP BY k, window_start
          STREAM | 20000 | 20000  | WITH g AS (SELECT k, sum(n) AS t FROM s GROUP BY k) SELECT * FROM g UNION ALL SELECT k, -t FROM g
          """)
  void isNearTheStateOfTheView(String category, int keys, int rows, String query) {
    try (Freshet db = Freshet.inMemory()) {
      db.execute("CREATE " + category + " s " + COLUMNS);
      fill(db, keys, rows);
      long estimate = estimate(db, "KEYS " + keys + ", ROWS " + rows, query);
      db.execute("CREATE MATERIALIZED VIEW v (c) AS " + query);
      long real = (Long) db.query("SELECT memory_bytes FROM freshet.views").toList().get(0).get(0);
      assertThat(estimate).isCloseTo(real, withinPercentage(25));
    }
  }

  @Test
  void isNearTheHeapThatAViewAdds() {
    try (Freshet db = Freshet.inMemory()) {
      db.execute("CREATE STREAM s " + COLUMNS + " WITH (retention = 'none')");
      String query = "SELECT name, count(*), max(n), uniquecount(n) FROM s GROUP BY name";
      long estimate = estimate(db, "KEYS 400000, WIDTH 35", query);
      db.execute("CREATE MATERIALIZED VIEW v AS " + query);
      long before = heapBytes();
      fill(db, 400_000, 400_000);
      // A busy machine's threads may hold a write's rows for some time after it has answered.
      for (int tries = 0; tries < 20 && heapBytes() - before > estimate * 5 / 4; tries++) {
        fill(db, 1, 1);
      }
      assertThat(estimate).isCloseTo(heapBytes() - before, withinPercentage(25));
      db.execute("DROP MATERIALIZED VIEW v");
      assertThat(heapBytes() - before).as("what is left of it").isLessThan(estimate / 4);
    }
  }

  private static void fill(Freshet db, int keys, int rows) {
    db.execute(
        """
        INSERT INTO s
        SELECT i % $1, lpad((i % $1)::text, 35), i * 7919 % 1000003, i / 4.0, rpad(i::text, (9 + i % 80)::int),
          now() - i * 7919 % 3500 * interval '1 s'
        FROM generate_series(1, $2::bigint) i
        """,
        keys, rows);
  }

  private static long estimate(Freshet db, String load, String query) {
    List<List<Object>> rows = db.query("EXPLAIN (MEMORY, " + load + ") " + query).toList();
    return (Long) rows.get(rows.size() - 1).get(1);
  }

  private static long heapBytes() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
