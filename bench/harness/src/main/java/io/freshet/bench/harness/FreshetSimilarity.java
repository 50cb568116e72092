package io.freshet.bench.harness;

import io.freshet.bench.Script.Call;
import java.util.List;

/** Freshet states the predicates as they are, and does all the work, with no sample. */
final class FreshetSimilarity implements SimilaritySql {
  @Override
  public List<String> create() {
    return List.of("CREATE TABLE titles (id int PRIMARY KEY, title text)");
  }

  @Override
  public String loadedTable() {
    return "titles";
  }

  @Override
  public List<String> index() {
    return List.of(
        "CREATE INDEX ON titles USING keyword (title)",
        "CREATE INDEX ON titles USING ngram (title)",
        "CHECKPOINT");
  }

  @Override
  public int affordableRows(Measure measure) {
    return Integer.MAX_VALUE;
  }

  @Override
  public String lookUp(Measure measure) {
    return "SELECT id, title FROM titles WHERE " + alike(measure, "title", "{probe}");
  }

  @Override
  public List<String> beforeJoin(int stride) {
    return List.of();
  }

  @Override
  public String join(Measure measure) {
    return "SELECT a.id AS newer, b.id AS older FROM titles a JOIN titles b ON a.id > b.id AND "
        + alike(measure, "a.title", "b.title");
  }

  @Override
  public List<String> afterJoin() {
    return List.of();
  }

  @Override
  public String createPairs(Measure measure) {
    return "CREATE MATERIALIZED VIEW pairs AS " + join(measure);
  }

  @Override
  public String dropPairs() {
    return "DROP MATERIALIZED VIEW pairs";
  }

  @Override
  public String insert(String values) {
    return "INSERT INTO titles " + values;
  }

  @Override
  public List<Call> maintain(Measure measure, Call insert, int firstId, int lastId) {
    return List.of(insert);
  }

  private static String alike(Measure measure, String first, String second) {
    return switch (measure) {
      case JACCARD ->
          "similarity_jaccard(word_tokens(%s), word_tokens(%s)) >= 0.8".formatted(first, second);
      case EDIT -> "edit_distance(%s, %s) <= 2".formatted(first, second);
    };
  }
}
