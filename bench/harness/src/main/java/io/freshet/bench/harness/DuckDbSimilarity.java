package io.freshet.bench.harness;

import io.freshet.bench.Script.Call;
import java.util.List;

/**
 * DuckDB has no index for either measure. It joins on the possible lengths, and tests each pair.
 */
final class DuckDbSimilarity extends PeerSimilarity {
  @Override
  public List<String> create() {
    return List.of(
        CREATE_LOADED,
        CREATE_TITLES,
        """
        CREATE MACRO numbered(words) AS list_transform(words,
          lambda w, i: w || ' ' || len(list_filter(words[:i], lambda other: other = w)))""",
        "CREATE MACRO bag(title) AS numbered(regexp_extract_all(lower(title), '[a-z0-9]+'))");
  }

  @Override
  public List<String> index() {
    return List.of(insert("FROM loaded"), "CHECKPOINT");
  }

  @Override
  public int affordableRows(Measure measure) {
    return 8;
  }

  @Override
  public String lookUp(Measure measure) {
    return "SELECT b.id, b.title"
        + matches(
            measure, "(SELECT title, bag(title) AS words FROM (SELECT {probe}::text AS title))");
  }

  @Override
  public List<String> beforeJoin(int stride) {
    return List.of("CREATE TABLE outer_rows AS " + outerRows(stride));
  }

  @Override
  String join(Measure measure, String outer) {
    return "SELECT a.id, b.id" + matches(measure, outer) + " AND a.id > b.id";
  }

  @Override
  public List<Call> maintain(Measure measure, Call insert, int firstId, int lastId) {
    return List.of(
        Call.of("BEGIN"), insert, Call.of(addPairs(measure), firstId, lastId), Call.of("COMMIT"));
  }

  private static String matches(Measure measure, String outer) {
    String from =
        " FROM titles b JOIN (SELECT *, unnest(generate_series(%s)) AS size FROM %s) a ON ";
    return switch (measure) {
      case JACCARD ->
          from.formatted("(4 * len(words) + 4) // 5, 5 * len(words) // 4", outer)
              + "size = len(b.words)"
              + " WHERE 9 * len(list_intersect(b.words, a.words)) >= 4 * (len(a.words) + size)";
      case EDIT ->
          from.formatted("strlen(title) - 2, strlen(title) + 2", outer)
              + "size = strlen(b.title) WHERE levenshtein(a.title, b.title) <= 2";
    };
  }
}
