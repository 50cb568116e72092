package io.freshet.bench.harness;

import io.freshet.bench.Script.Call;
import java.util.List;
import java.util.stream.Stream;

/**
 * PostgreSQL finds candidates in GIN indexes, by filters that lose no row, and tests each. Its
 * functions add 0 to an id to keep the planner off the primary key.
 */
final class PostgresSimilarity extends PeerSimilarity {
  private static final String WORDS =
      "array_remove(string_to_array(lower(translate(title, ':', ' ')), ' '), '')";

  /** Rarest first, by the counts at the time of loading. */
  private static final String BAG =
      """
      CREATE FUNCTION bag(title text) RETURNS text[] LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
      DECLARE words text[] := %s;
      BEGIN
        RETURN ARRAY(
          SELECT w || ' ' || cardinality(array_positions(words[:i], w))
          FROM unnest(words) WITH ORDINALITY u (w, i)
          ORDER BY (SELECT uses FROM vocabulary WHERE word = w) NULLS FIRST, 1);
      END $$""";

  /** Two bags that are 0.8 alike share a word among the first fifth, and one more, of each. */
  private static final String JACCARD =
      """
      CREATE FUNCTION jaccard_matches(probe text[], below int) RETURNS TABLE (id int, title text)
      LANGUAGE plpgsql STABLE PARALLEL SAFE SET enable_seqscan = off AS $$
      DECLARE n int := cardinality(probe);
      BEGIN
        RETURN QUERY SELECT t.id, t.title FROM titles t
        WHERE words[:cardinality(words) / 5 + 1] && probe[:n / 5 + 1] AND t.id + 0 < below
          AND cardinality(words) BETWEEN (4 * n + 4) / 5 AND 5 * n / 4
          AND 9 * (SELECT count(*) FROM unnest(words) w WHERE w = ANY (probe))
            >= 4 * (n + cardinality(words));
      END $$""";

  /** Two edits leave one third of a text as it was, and pg_trgm finds each third. */
  private static final String BY_THIRDS =
      """
      (t.title LIKE left(probe, n / 3) || '%'
        OR t.title LIKE '%' || substr(probe, n / 3 + 1, n - 2 * (n / 3)) || '%'
        OR t.title LIKE '%' || right(probe, n / 3))""";

  /** An edit takes at most three trigrams from a text, and adds at most three. */
  private static final String SET_THRESHOLD =
      """
      PERFORM set_config('pg_trgm.similarity_threshold',
        greatest(0, (trigrams - 6.01) / (trigrams + 6))::text, true)
      FROM cardinality(show_trgm(probe)) trigrams;""";

  /** A short text has too few trigrams, and goes by an index of lengths. */
  private static final String EDIT =
      """
      CREATE FUNCTION edit_matches(probe text, below int) RETURNS TABLE (id int, title text)
      LANGUAGE plpgsql STABLE PARALLEL %1$s SET enable_seqscan = off AS $$
      DECLARE n int := length(probe);
      BEGIN
        IF n < 15 THEN
          RETURN QUERY SELECT t.id, t.title FROM titles t WHERE length(t.title) < 17 AND %2$s;
        ELSE
          %3$s
          RETURN QUERY SELECT t.id, t.title FROM titles t WHERE %2$s AND %4$s;
        END IF;
      END $$""";

  private static final String WITHIN_TWO_EDITS =
      """
      t.id + 0 < below AND length(t.title) BETWEEN n - 2 AND n + 2
      AND levenshtein_less_equal(t.title, probe, 2) <= 2""";

  private final boolean byThreshold;

  PostgresSimilarity(boolean byThreshold) {
    this.byThreshold = byThreshold;
  }

  @Override
  public List<String> create() {
    return List.of(
        "CREATE EXTENSION pg_trgm",
        "CREATE EXTENSION fuzzystrmatch",
        CREATE_LOADED,
        CREATE_TITLES,
        "CREATE TABLE vocabulary (word text PRIMARY KEY, uses int)",
        BAG.formatted(WORDS),
        JACCARD,
        byThreshold
            ? EDIT.formatted("UNSAFE", WITHIN_TWO_EDITS, SET_THRESHOLD, "t.title % probe")
            : EDIT.formatted("SAFE", WITHIN_TWO_EDITS, "", BY_THIRDS));
  }

  /** Every insert is followed by a search, which a pending list would slow. */
  @Override
  public List<String> index() {
    return List.of(
        "INSERT INTO vocabulary SELECT unnest(" + WORDS + "), count(*) FROM loaded GROUP BY 1",
        "VACUUM ANALYZE vocabulary",
        "SET plan_cache_mode = force_generic_plan",
        insert("TABLE loaded"),
        "CREATE INDEX ON titles USING gin ((words[:cardinality(words) / 5 + 1])) WITH (fastupdate = off)",
        "CREATE INDEX ON titles USING gin (title gin_trgm_ops) WITH (fastupdate = off)",
        "CREATE INDEX ON titles (length(title)) WHERE length(title) < 17",
        "VACUUM ANALYZE titles",
        "CHECKPOINT",
        "ALTER TABLE titles SET (parallel_workers = 0)");
  }

  @Override
  public int affordableRows(Measure measure) {
    return switch (measure) {
      case JACCARD -> 4096;
      case EDIT -> byThreshold ? 32 : 256;
    };
  }

  @Override
  public String lookUp(Measure measure) {
    return "SELECT id, title FROM " + matches(measure, "bag({probe})", "{probe}", "2147483647");
  }

  /** With few rows to a page, the leader and its worker share them evenly. */
  @Override
  public List<String> beforeJoin(int stride) {
    return List.of(
        "CREATE TABLE outer_rows WITH (fillfactor = 10, parallel_workers = 1) AS "
            + outerRows(stride),
        "ANALYZE outer_rows",
        "SET parallel_setup_cost = 0",
        "SET parallel_tuple_cost = 0");
  }

  @Override
  String join(Measure measure, String outer) {
    return "SELECT a.id, b.id FROM %s a, %s b"
        .formatted(outer, matches(measure, "a.words", "a.title", "a.id"));
  }

  /** The driver sends both statements at once, as one transaction. */
  @Override
  public List<Call> maintain(Measure measure, Call insert, int firstId, int lastId) {
    Object[] parameters =
        Stream.concat(insert.parameters().stream(), Stream.of(firstId, lastId)).toArray();
    return List.of(Call.of(insert.sql() + "; " + addPairs(measure), parameters));
  }

  private static String matches(Measure measure, String words, String title, String below) {
    return switch (measure) {
      case JACCARD -> "jaccard_matches(" + words + ", " + below + ")";
      case EDIT -> "edit_matches(" + title + ", " + below + ")";
    };
  }
}
