package io.freshet.database.index;

import io.freshet.core.column.BytesColumn;
import io.freshet.core.column.Column;
import io.freshet.core.column.LongColumn;
import io.freshet.core.function.SpatialFunctions;
import io.freshet.core.geo.Box;
import io.freshet.core.geo.Point;
import io.freshet.storage.BoxPages;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cells of {@code spatial_cell}. */
public record Grid(Point origin, double width, double height) {
  /** A page that reaches into more cells gives its points one by one. */
  private static final int MOST_CELLS = 1024;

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

  private double column(double x) {
    return SpatialFunctions.cellNumber(x, origin.x(), width);
  }

  private double row(double y) {
    return SpatialFunctions.cellNumber(y, origin.y(), height);
  }

  /** Whether all of a box is in one cell. */
  boolean holds(Box box) {
    return column(box.minX()) == column(box.maxX()) && row(box.minY()) == row(box.maxY());
  }

  /** Adds one point for each cell that has any of the first so many of some entries of a page. */
  void count(
      Box bounds, BoxPages.Entries page, int[] entries, int count, WeightedGeometries points) {
    if (holds(bounds)) {
      points.add(Point.decode(page.bounds(entries[0])), count);
      return;
    }
    double left = column(bounds.minX());
    double bottom = row(bounds.minY());
    double columns = column(bounds.maxX()) - left + 1;
    double cells = columns * (row(bounds.maxY()) - bottom + 1);
    if (!(cells <= MOST_CELLS)) {
      Arrays.stream(entries, 0, count)
          .forEach(entry -> points.add(Point.decode(page.bounds(entry)), 1));
      return;
    }
    int[] counts = new int[(int) cells];
    int[] examples = new int[counts.length];
    for (int place = 0; place < count; place++) {
      int entry = entries[place];
      int cell =
          (int)
              ((row(page.coordinate(entry, 1)) - bottom) * columns
                  + (column(page.coordinate(entry, 0)) - left));
      counts[cell]++;
      examples[cell] = entry;
    }
    for (int cell = 0; cell < counts.length; cell++) {
      if (counts[cell] > 0) {
        points.add(Point.decode(page.bounds(examples[cell])), counts[cell]);
      }
    }
  }
}
