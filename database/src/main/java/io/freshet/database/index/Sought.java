package io.freshet.database.index;

import io.freshet.core.column.BytesColumn;
import io.freshet.core.column.Column;
import io.freshet.core.column.LongColumn;
import io.freshet.core.plan.Near;
import io.freshet.core.plan.Proximity;
import io.freshet.core.type.Bytes;
import java.util.List;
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
    BytesColumn value = (BytesColumn) values.get(values.size() - 2);
    LongColumn limit = (LongColumn) values.get(values.size() - 1);
    return value.isNull(0) || limit.isNull(0)
        ? null
        : new Sought(
            near, value.get(0), near.proximity().bound(Double.longBitsToDouble(limit.get(0))));
  }

  public Proximity.Measure measure() {
    return near.proximity().measure();
  }
}
