package io.freshet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keyword and ngram indexes give the rows that a table without them gives. */
class TextIndexTest {
  private static final List<String> WORDS =
      List.of("a", "of", "The", "the", "data", "date", "Streaming", "İß", "𐐀😀", "x1", "of of");
  private static final List<Double> THRESHOLDS = List.of(0.0, 1e-9, 0.2, 1 / 3.0, 0.5, 0.8, 1.0);

  /** Each takes a text, and some a threshold or a number of edits. */
  private static final List<String> CONDITIONS =
      List.of(
          "similarity_jaccard(title, $1) >= $2",
          "similarity_jaccard(word_tokens($1), word_tokens(title)) > $2",
          "similarity_jaccard(sizes, lengths($1)) >= $2",
          "similarity_jaccard(gram_tokens(title, 3), gram_tokens($1, 3)) >= $2",
          "similarity_jaccard(gram_tokens(title, 2), gram_tokens($1, 2)) >= $2",
          "edit_distance(title, $1) <= $3",
          "levenshtein(lower($1), lower(title)) < $3",
          "edit_distance_contains(title, $1, $3)",
          "word_tokens(title) @> word_tokens($1)",
          "sizes @> lengths($1)",
          "word_tokens($1) && word_tokens(title)",
          "lower(split_part($1, ' ', 1)) = ANY (word_tokens(title))",
          "title LIKE '%' || $1 || '%'",
          "title ILIKE '_%' || substr($1, 2) || '%'");

  /** Between a row of the small input and one of the large. */
  private static final List<String> JOINS =
      List.of(
          "similarity_jaccard(title, name) >= 0.6",
          "edit_distance(name, title) <= edits",
          "edit_distance_contains(title, name, 1)",
          "point(id, length(title)) <-> point(edits * 40, length(name)) < 9");

  private Random random = new Random();

  @ParameterizedTest
  @ValueSource(strings = {"TABLE", "STREAM"})
  void anIndexChangesNoAnswer(String kind) {
    random = new Random(kind.length());
    try (TestDatabase database = new TestDatabase()) {
      database.execute(
          """
          CREATE FUNCTION lengths(t text) RETURNS numeric[]
            RETURN ARRAY[length(t) %% 7, nullif(length(split_part(t, ' ', 1)), 3) * 1.0, 2];
          CREATE TABLE plain (id int, title text, sizes numeric[]);
          CREATE %s indexed (id int, title text, sizes numeric[]);
          CREATE TABLE few (name text, edits int);
          CREATE INDEX ON indexed USING rtree (point(id, length(title)));
          CREATE INDEX ON indexed USING keyword (title);
          CREATE INDEX ON indexed USING keyword (sizes)"""
              .formatted(kind));
      for (int round = 0; round < 6; round++) {
        write(database, round, kind.equals("TABLE"));
        switch (round) {
          case 0 -> database.execute("CREATE INDEX ON indexed USING ngram (title)");
          case 1, 4 -> database.execute("CHECKPOINT");
          case 3 -> database.crash(random);
          default -> {}
        }
        List<String> stored = database.rows("SELECT title FROM plain WHERE length(title) < 200");
        for (int query = 0; query < 4 * CONDITIONS.size(); query++) {
          compare(database, CONDITIONS.get(query % CONDITIONS.size()), stored);
        }
        compareJoins(database, stored);
      }
    }
  }

  private void write(TestDatabase database, int round, boolean changes) {
    database.execute("BEGIN");
    for (int row = 0; row < 60; row++) {
      onBoth(database, "INSERT INTO %s VALUES ($1, $2, lengths($2))", 60 * round + row, title());
    }
    database.execute("COMMIT");
    if (changes) {
      onBoth(database, "DELETE FROM %s WHERE edit_distance(title, $1) <= 1", words(2));
      onBoth(database, "UPDATE %s SET title = title || ' of' WHERE title ~= $1", words(2));
      onBoth(
          database, "UPDATE %s SET title = $1, sizes = NULL WHERE id %% 40 = $2", title(), round);
    }
  }

  private static void onBoth(TestDatabase database, String sql, @Nullable Object... parameters) {
    assertThat(database.execute(sql.formatted("indexed"), parameters))
        .isEqualTo(database.execute(sql.formatted("plain"), parameters));
  }

  private void compare(TestDatabase database, String condition, List<String> stored) {
    Object[] values = {
      random.nextInt(4) == 0 ? words(random.nextInt(3)) : edited(any(stored)),
      any(THRESHOLDS),
      random.nextInt(random.nextInt(8) == 0 ? 40 : 4)
    };
    String query = "SELECT id, $1::text, $2::float8, $3::int FROM ";
    assertThat(database.rows("EXPLAIN " + query + "indexed WHERE " + condition, values).toString())
        .containsPattern("using indexed_.*\\((keyword|ngram)\\)");
    assertThat(database.rows(query + "indexed WHERE " + condition, values))
        .as("%s with %s", condition, List.of(values))
        .containsExactlyInAnyOrderElementsOf(
            database.rows(query + "plain WHERE " + condition, values));
  }

  private void compareJoins(TestDatabase database, List<String> stored) {
    database.execute("DELETE FROM few; INSERT INTO few VALUES (NULL, 1), ('data', NULL)");
    for (int edits = 0; edits < 3; edits++) {
      database.execute("INSERT INTO few VALUES ($1, $2)", edited(any(stored)) + " of", edits);
    }
    for (String condition : JOINS) {
      String query =
          any(
              List.of(
                  "SELECT name, id FROM few JOIN %s ON id %% 9 > 0 AND %s",
                  "SELECT name, id FROM few LEFT JOIN %s ON %s",
                  "SELECT name FROM few WHERE NOT EXISTS (SELECT FROM %s WHERE %s)"));
      assertThat(database.rows("EXPLAIN " + query.formatted("indexed", condition)).toString())
          .containsPattern("Probe: indexed .* using indexed_");
      assertThat(database.rows(query.formatted("indexed", condition)))
          .as(query, "indexed", condition)
          .containsExactlyInAnyOrderElementsOf(database.rows(query.formatted("plain", condition)));
    }
  }

  private @Nullable String title() {
    return random.nextInt(30) == 0 ? null : words(random.nextInt(random.nextBoolean() ? 4 : 16));
  }

  private String words(int count) {
    return Stream.generate(() -> any(WORDS)).limit(count).collect(Collectors.joining(" "));
  }

  /** With a few characters inserted, replaced or deleted, and sometimes with its ends cut off. */
  private String edited(String text) {
    List<String> letters =
        text.codePoints().mapToObj(Character::toString).collect(Collectors.toList());
    for (int edits = random.nextInt(4); edits > 0 && !letters.isEmpty(); edits--) {
      int place = random.nextInt(letters.size());
      letters.set(place, any(List.of("", "T", "😀", letters.get(place) + "a")));
    }
    int cut = random.nextInt(4) == 0 ? letters.size() / 3 : 0;
    return String.join("", letters.subList(cut, letters.size() - cut));
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
