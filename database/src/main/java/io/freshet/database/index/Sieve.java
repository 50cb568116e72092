package io.freshet.database.index;

import io.freshet.core.column.BytesColumn;
import io.freshet.core.column.Column;
import io.freshet.core.column.LongColumn;
import io.freshet.core.plan.Comparison;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import java.util.Arrays;

/**
 * A {@link Bound} on a column that is ordered as it is held, by which a page's rows are dropped
 * early. It may pass a NULL.
 */
public record Sieve(int column, Comparison comparison, Column value) {
  /** Whether a bound's value, as one row, can make one. */
  public static boolean takes(Type type, Column value) {
    Kind kind = type.kind();
    return !value.isNull(0) && (kind.isText() || (kind.isFixedWidth() && !kind.isFloat()));
  }

  /** Keeps those of the first so many of some rows that are within it, and returns how many. */
  int keep(Column values, int[] rows, int count) {
    int[] passes = {passes(-1), passes(0), passes(1)};
    int kept = 0;
    if (values instanceof LongColumn longs) {
      long limit = ((LongColumn) value).get(0);
      for (int place = 0; place < count; place++) {
        int row = rows[place];
        rows[kept] = row;
        kept += passes[1 + Integer.signum(Long.compare(longs.get(row), limit))];
      }
      return kept;
    }
    BytesColumn strings = (BytesColumn) values;
    Bytes limit = ((BytesColumn) value).get(0);
    int[] entries = new int[strings.dictionary().size()];
    Arrays.setAll(
        entries,
        entry -> passes[1 + Integer.signum(strings.dictionary().get(entry).compareTo(limit))]);
    for (int place = 0; place < count; place++) {
      int row = rows[place];
      rows[kept] = row;
      kept += entries[strings.code(row)];
    }
    return kept;
  }

  private int passes(int order) {
    return comparison.admits(order) ? 1 : 0;
  }
}
