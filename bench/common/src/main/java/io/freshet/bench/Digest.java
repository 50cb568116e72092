package io.freshet.bench;

import java.io.Serializable;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.SplittableRandom;

/** A summary of an answer's rows that does not depend on their order. */
public record Digest(long groups, long hash) implements Serializable {
  public static final Digest EMPTY = new Digest(0, 0);

  /**
   * Adds a row: a key, then numbers. Only their whole parts count, because the engines give an
   * average as an integer, a double or a decimal.
   */
  public Digest plus(List<?> row) {
    long rowHash = 0;
    for (Object value : row) {
      rowHash =
          mix(
              rowHash,
              value instanceof Number number ? number.longValue() : Objects.hashCode(value));
    }
    return new Digest(groups + 1, hash + rowHash);
  }

  /** The digest of these rows and some others. */
  public Digest and(Digest others) {
    return new Digest(groups + others.groups, hash + others.hash);
  }

  /** Fails unless it is the right answer. */
  public void check(Digest expected) {
    if (!equals(expected)) {
      throw new IllegalStateException("the answer is " + this + ", and should be " + expected);
    }
  }

  /** Runs a query, and digests its rows. */
  public static Digest of(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      Object[] row = new Object[rows.getMetaData().getColumnCount()];
      Digest digest = EMPTY;
      while (rows.next()) {
        for (int column = 0; column < row.length; column++) {
          row[column] = rows.getObject(column + 1);
        }
        digest = digest.plus(Arrays.asList(row));
      }
      return digest;
    }
  }

  /** Random numbers of their own for one of many things, of one of several kinds. */
  public static SplittableRandom random(long seed, int kind, int index) {
    return new SplittableRandom(mix(mix(seed, kind), index));
  }

  /** One step of SplitMix64, seeded by both arguments. */
  static long mix(long hash, long value) {
    return new SplittableRandom(31 * hash + value).nextLong();
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "groups=%d digest=%016x", groups, hash);
  }
}
