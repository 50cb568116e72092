package io.freshet.bench.harness;

import java.util.List;

/**
 * What the peers share. They keep each title's words beside it, as the array that their function
 * {@code bag} gives. It numbers each repeat of a word, so that sets behave as multisets. Their view
 * is a table that they add to.
 */
abstract class PeerSimilarity implements SimilaritySql {
  static final String CREATE_LOADED = "CREATE TEMPORARY TABLE loaded (id int, title text)";
  static final String CREATE_TITLES =
      "CREATE TABLE titles (id int PRIMARY KEY, title text, words text[])";

  /** The join of a table or subquery of outer rows with all titles. */
  abstract String join(Measure measure, String outer);

  @Override
  public final String loadedTable() {
    return "loaded";
  }

  @Override
  public final String join(Measure measure) {
    return join(measure, "outer_rows");
  }

  @Override
  public final String createPairs(Measure measure) {
    return "CREATE TABLE pairs (newer int, older int)";
  }

  @Override
  public final String dropPairs() {
    return "DROP TABLE pairs";
  }

  @Override
  public final String insert(String values) {
    return "INSERT INTO titles SELECT id, title, bag(title) FROM (" + values + ") v (id, title)";
  }

  /** Adds the pairs of the ids between two parameters. */
  final String addPairs(Measure measure) {
    return "INSERT INTO pairs " + join(measure, "(SELECT * FROM titles WHERE id BETWEEN ? AND ?)");
  }

  static String outerRows(int stride) {
    return "SELECT * FROM titles WHERE id % " + stride + " = 0";
  }

  @Override
  public List<String> afterJoin() {
    return List.of("DROP TABLE outer_rows");
  }
}
