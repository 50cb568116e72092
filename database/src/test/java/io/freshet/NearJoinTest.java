package io.freshet;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.storage.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins by similarity and by place, as views and as queries, against checking every pair. */
class NearJoinTest {
  private static final String COLUMNS =
      "(id int, g int, t text, w text[], k int, s float8, p point, b box, y polygon, at timestamptz)";
  private static final List<String> LETTERS = List.of("a", "b", "c", "d", "A", "é", "語", "😀", " ");
  private static final List<String> KINDS = List.of("JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN");

  private final List<String> texts = new ArrayList<>();
  private Random random = new Random(0);
  private int ids;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "similarity_jaccard(l.w, r.w) >= 0.5",
        "similarity_jaccard(r.w, l.w) > 0 AND l.id < r.id",
        "similarity_jaccard(l.w, r.w) >= 0 AND l.g = r.g AND l.k = 1",
        "similarity_jaccard(gram_tokens(l.t, 2), gram_tokens(r.t, 2)) >= 2 / 3.0",
        "similarity_jaccard(l.w, r.w) >= l.s",
        "l.w && r.w",
        "r.w[1] = ANY (l.w)",
        "edit_distance(l.t, r.t) <= length(l.t) / 3",
        "l.p ~= r.p",
        "l.p <-> r.p <= 200 AND l.id BETWEEN r.id - 90 AND r.id - 60",
        "edit_distance(l.t, r.t) <= 2 AND l.id <> r.id",
        "1 = levenshtein(lower(r.t), lower(l.t)) AND l.g = r.g",
        "edit_distance(l.t, r.t) < r.k * r.k",
        "levenshtein_less_equal(l.t, r.t, 1) <= l.k",
        "edit_distance_contains(l.t, r.t, 1)",
        "edit_distance_contains(r.t, l.t, abs(l.k))",
        "edit_distance_contains(l.t, r.t, abs(l.k))",
        "l.p <@ r.b",
        "spatial_intersect(l.y, r.b) AND l.g = r.g",
        "l.y @> r.p AND l.at BETWEEN r.at - interval '3 s' AND r.at",
        "l.p <-> r.p <= 15",
        "l.b <-> r.p < r.k * 10",
        "distance_meters(l.p, r.p) <= 2000000",
        "distance_meters(r.p, l.p) <= l.k * l.s * 3e6"
      })
  void findsThePairsThatCheckingAllWould(String condition) {
    random = new Random(Long.getLong("seed", 0) + condition.hashCode());
    List<String> queries =
        List.of(
            "SELECT l.id, r.id AS other FROM "
                + pick(List.of("s l ", "t l "))
                + pick(KINDS)
                + " t r ON ?",
            pick(
                List.of(
                    "SELECT l.id FROM t l WHERE NOT EXISTS (SELECT FROM s r WHERE ?)",
                    "SELECT r.id FROM s r WHERE EXISTS (SELECT FROM t l WHERE ?)",
                    "SELECT l.id, r.id AS other FROM t l, s r WHERE ?",
                    "SELECT l.id, r.id AS other FROM s l, s r WHERE ? WITHIN 4")));
    try (TestDatabase database = open()) {
      for (String query : queries) {
        String indexed = query.replace("?", condition);
        assertThat(database.rows("EXPLAIN " + indexed).toString()).contains("USING its own");
        database.execute("CREATE MATERIALIZED VIEW v" + queries.indexOf(query) + " AS " + indexed);
      }
      for (int step = 1; step <= 6; step++) {
        change(database, step);
        for (String query : step % 3 == 0 ? queries : List.<String>of()) {
          List<String> expected = sorted(database, query.replace("?", blind(condition)));
          assertThat(expected).isEqualTo(sorted(database, query.replace("?", condition)));
          assertThat(sorted(database, "TABLE v" + queries.indexOf(query)))
              .as(query)
              .isEqualTo(expected);
        }
      }
      assertThat(database.rows("SELECT FROM s l, t r WHERE " + condition)).isNotEmpty();
      assertThat(database.rows("SELECT reason FROM freshet.rejects")).isEmpty();
    }
  }

  @Test
  void viewsThatDifferByTheirLimitsShareAJoin() {
    String query = "SELECT l.id, r.id AS other FROM s l JOIN t r ON ";
    List<String> conditions = new ArrayList<>();
    try (TestDatabase database = open()) {
      for (int view = 0; view < 12; view++) {
        conditions.add("edit_distance(l.t, r.t) <= " + view % 4 + " AND l.g = " + view % 2);
        database.execute(
            "CREATE MATERIALIZED VIEW v" + view + " AS " + query + conditions.get(view));
      }
      for (int step = 1; step <= 4; step++) {
        change(database, step);
      }
      for (int view = 0; view < 12; view++) {
        assertThat(sorted(database, "TABLE v" + view))
            .isEqualTo(sorted(database, query + blind(conditions.get(view))));
      }
    }
  }

  @Test
  void eventsMeetTheTableOfTheirMoment() {
    String query = "SELECT l.id, r.id AS other FROM s l LEFT JOIN t %s r ON %s";
    String condition = "edit_distance_contains(l.t, r.t, 1) AND length(r.t) > 5";
    List<String> expected = new ArrayList<>();
    try (TestDatabase database = open()) {
      database.execute(
          "CREATE MATERIALIZED VIEW v AS "
              + query.formatted("FOR SYSTEM_TIME AS OF PROCTIME()", condition));
      for (int step = 1; step <= 5; step++) {
        int first = ids;
        change(database, step);
        expected.addAll(
            database.rows(query.formatted("", blind(condition)) + " WHERE l.id >= " + first));
      }
      assertThat(sorted(database, "TABLE v")).isEqualTo(expected.stream().sorted().toList());
    }
  }

  private static TestDatabase open() {
    TestDatabase database = new TestDatabase(new SimulatedDisk(), Sizes.DEFAULT, 4);
    database.execute("CREATE STREAM s " + COLUMNS + "; CREATE TABLE t " + COLUMNS);
    return database;
  }

  private void change(TestDatabase database, int step) {
    database.execute("ALTER SYSTEM SET clock = '2000-01-01 00:00:" + 2 * step + "'");
    database.execute("INSERT INTO t VALUES " + rows());
    database.execute("DELETE FROM t WHERE id % 7 " + (step == 4 ? "<> " : "= ") + step);
    database.execute(
        "UPDATE t SET t = t || 'a', w = w[2:], p = point(p[0], -p[1]) WHERE id % 9 = " + step);
    database.execute("INSERT INTO s VALUES " + rows());
    if (step == 2) {
      database.restart();
    }
  }

  /** The same condition in a form that no index serves. */
  private static String blind(String condition) {
    return "coalesce(" + condition + ", false)";
  }

  private static List<String> sorted(TestDatabase database, String query) {
    return database.rows(query).stream().sorted().toList();
  }

  private String rows() {
    return Stream.generate(this::row).limit(70).collect(Collectors.joining(", "));
  }

  private String row() {
    int x = 10 * random.nextInt(-20, 21);
    int y = 10 * random.nextInt(-9, 10);
    int side = pick(List.of(1, 10, 20, 100));
    String tokens =
        random
            .ints(random.nextInt(7), 1, 30)
            .mapToObj(n -> n == 7 ? "NULL" : "w" + 30 / n)
            .collect(Collectors.joining(","));
    return Stream.of(
            random.nextInt(2),
            text(),
            "{" + tokens + "}",
            random.nextInt(-1, 4),
            random.nextInt(12) / 10.0,
            "(%d,%d)".formatted(x, y),
            "(%d,%d),(%d,%d)".formatted(x, y, x + side, y + side / 10 * 10),
            "((%d,%d),(%d,%d),(%d,%d))".formatted(x, y, x + side, y, x, y + side))
        .map(value -> random.nextInt(15) == 0 ? "NULL" : "'" + value + "'")
        .collect(Collectors.joining(", ", "(" + ids++ + ", ", ", now())"));
  }

  /** Mostly an earlier one, misspelt. */
  private String text() {
    List<String> letters = new ArrayList<>();
    int edits = pick(List.of(0, 1, 2, 3, 6, 6, 7, 12));
    if (!texts.isEmpty() && random.nextInt(3) > 0) {
      pick(texts).codePoints().mapToObj(Character::toString).forEach(letters::add);
      edits = random.nextInt(3);
      for (int left = Math.min(random.nextInt(3), letters.size()); left > 0; left--) {
        letters.remove(random.nextInt(letters.size()));
      }
    }
    for (; edits > 0; edits--) {
      letters.add(random.nextInt(letters.size() + 1), pick(LETTERS));
    }
    texts.add(String.join("", letters));
    return texts.get(texts.size() - 1);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
