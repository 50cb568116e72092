package io.freshet.database.index;

import io.freshet.core.column.BytesColumn;
import io.freshet.core.column.Column;
import io.freshet.core.column.LongColumn;
import io.freshet.core.function.SpatialFunctions;
import io.freshet.core.geo.Box;
import io.freshet.core.geo.Point;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cells of {@code spatial_cell}. */
public record Grid(Point origin, double width, double height) {
  /** Has every point in one cell. */
  private static final Grid NONE =
      new Grid(new Point(0, 0), Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY);

  /** Of the values of {@link Tally#grid}, as one row of columns. Null if they make no grid. */
  public static @Nullable Grid of(List<Column> values) {
    if (values.isEmpty()) {
      return NONE;
    } else if (values.stream().anyMatch(value -> value.isNull(0))) {
      return null;
    }
    double width = Double.longBitsToDouble(((LongColumn) values.get(1)).get(0));
    double height = Double.longBitsToDouble(((LongColumn) values.get(2)).get(0));
    return width > 0 && height > 0 && Double.isFinite(Math.max(width, height))
        ? new Grid(Point.decode(((BytesColumn) values.get(0)).get(0)), width, height)
        : null;
  }

  double column(double x) {
    return SpatialFunctions.cellNumber(x, origin.x(), width);
  }

  double row(double y) {
    return SpatialFunctions.cellNumber(y, origin.y(), height);
  }

  /** Whether all of a box is in one cell. */
  boolean holds(Box box) {
    return column(box.minX()) == column(box.maxX()) && row(box.minY()) == row(box.maxY());
  }
}
