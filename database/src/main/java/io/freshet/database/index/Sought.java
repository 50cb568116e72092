package io.freshet.database.index;

import io.freshet.core.column.Batch;
import io.freshet.core.column.BytesColumn;
import io.freshet.core.column.Column;
import io.freshet.core.column.LongColumn;
import io.freshet.core.plan.Near;
import io.freshet.core.plan.Plan;
import io.freshet.core.plan.Proximity;
import io.freshet.core.type.Bytes;
import io.freshet.engine.Cursor;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A search by proximity, with the values that it has in one run.
 *
 * @param value of {@link Near#sought}, encoded; it has that expression's type
 * @param bound what {@link Proximity#bound} makes of the limit; it may be negative or infinite
 */
public record Sought(Near near, Bytes value, double bound) {
  /** Of the values of a search, as one row of columns. Null if a NULL among them allows no row. */
  public static @Nullable Sought of(Near near, List<Column> values) {
    return of(near, values, 0);
  }

  /** The different ones among the keys of a probe; null if they are more than its limit. */
  public static @Nullable List<Sought> of(Plan.Probe probe, Cursor keys) {
    Near near = Objects.requireNonNull(probe.near());
    Set<Sought> all = new LinkedHashSet<>();
    for (Batch batch; (batch = keys.next()) != null; ) {
      for (int row = 0; row < batch.size(); row++) {
        Sought sought = of(near, batch.columns(), row);
        if (sought != null && all.add(sought) && all.size() > probe.limit()) {
          return null;
        }
      }
    }
    return List.copyOf(all);
  }

  private static @Nullable Sought of(Near near, List<Column> values, int row) {
    BytesColumn value = (BytesColumn) values.get(values.size() - 2);
    LongColumn limit = (LongColumn) values.get(values.size() - 1);
    return value.isNull(row) || limit.isNull(row)
        ? null
        : new Sought(
            near, value.get(row), near.proximity().bound(Double.longBitsToDouble(limit.get(row))));
  }

  public Proximity.Measure measure() {
    return near.proximity().measure();
  }
}
