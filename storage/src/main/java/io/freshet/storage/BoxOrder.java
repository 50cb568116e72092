package io.freshet.storage;

import io.freshet.core.column.BytesColumn;
import io.freshet.core.geo.Box;
import io.freshet.core.geo.Centers;
import io.freshet.core.type.Kind;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Orders rows so that those in each node of {@link BoxPages} are near each other: a node is cut at
 * the median of its centers along one axis. Only ranks count, so coordinates may have any scale.
 * Within a page, rows keep their order.
 */
final class BoxOrder {
  /** The longer side is cut, but not always, since the axes may have different units. */
  private static final int MOST_PARALLEL_CUTS = 3;

  private final int[] rows;
  private final Centers centers;

  private BoxOrder(Kind kind, BytesColumn bounds) {
    rows = IntStream.range(0, bounds.size()).filter(row -> !bounds.isNull(row)).toArray();
    centers = new Centers(rows, row -> Box.around(kind, bounds.get(row)));
  }

  /** The rows of some points or boxes that are not NULL. */
  static int[] of(Kind kind, BytesColumn bounds) {
    BoxOrder order = new BoxOrder(kind, bounds);
    order.cut(0, BoxPages.pagesFor(order.rows.length), 0, 0);
    return order.rows;
  }

  private void cut(int fromPage, int toPage, int lastAxis, int parallelCuts) {
    int from = fromPage * BoxPages.PAGE_ROWS;
    int to = Math.min(rows.length, toPage * BoxPages.PAGE_ROWS);
    if (toPage - fromPage <= 1) {
      Arrays.sort(rows, from, to);
    } else {
      int longer = centers.longerAxis(from, to);
      int axis = parallelCuts == MOST_PARALLEL_CUTS ? 1 - lastAxis : longer;
      int middle = BoxPages.middle(fromPage, toPage);
      centers.cut(axis, from, to, middle * BoxPages.PAGE_ROWS);
      int cuts = axis == lastAxis ? parallelCuts + 1 : 1;
      cut(fromPage, middle, axis, cuts);
      cut(middle, toPage, axis, cuts);
    }
  }
}
