package io.freshet.storage;

import io.freshet.core.column.BytesColumn;
import io.freshet.core.geo.Box;
import io.freshet.core.geo.Point;
import io.freshet.core.type.Kind;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Orders rows so that those in each node of {@link BoxPages} are near each other: a node is cut at
 * the median of its centers along one axis. Only ranks count, so coordinates may have any scale.
 * Within a page, rows keep their order.
 */
final class BoxOrder {
  /** The longer side is cut, but not always, since the axes may have different units. */
  private static final int MOST_PARALLEL_CUTS = 3;

  private static final int SAMPLES = 64;

  private final int[] rows;
  private final double[][] centers;
  private final SplittableRandom pivots = new SplittableRandom(0);

  private BoxOrder(Kind kind, BytesColumn bounds) {
    rows = IntStream.range(0, bounds.size()).filter(row -> !bounds.isNull(row)).toArray();
    centers = new double[2][rows.length];
    for (int place = 0; place < rows.length; place++) {
      Point center = Box.around(kind, bounds.get(rows[place])).center();
      centers[0][place] = center.x();
      centers[1][place] = center.y();
    }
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
      int longer = spread(centers[0], from, to) >= spread(centers[1], from, to) ? 0 : 1;
      int axis = parallelCuts == MOST_PARALLEL_CUTS ? 1 - lastAxis : longer;
      int middle = BoxPages.middle(fromPage, toPage);
      select(centers[axis], from, to - 1, middle * BoxPages.PAGE_ROWS);
      int cuts = axis == lastAxis ? parallelCuts + 1 : 1;
      cut(fromPage, middle, axis, cuts);
      cut(middle, toPage, axis, cuts);
    }
  }

  private static double spread(double[] values, int from, int to) {
    double least = values[from];
    double greatest = least;
    for (int place = from; place < to; place += (to - from) / SAMPLES) {
      least = Math.min(least, values[place]);
      greatest = Math.max(greatest, values[place]);
    }
    return greatest - least;
  }

  /** Hoare's selection: no value before a place is then greater than any from it on. */
  private void select(double[] values, int first, int last, int place) {
    int low = first;
    int high = last;
    while (low < high) {
      double pivot = values[pivots.nextInt(low, high + 1)];
      int up = low;
      int down = high;
      while (up <= down) {
        while (values[up] < pivot) {
          up++;
        }
        while (values[down] > pivot) {
          down--;
        }
        if (up <= down) {
          swap(up++, down--);
        }
      }
      low = place > down ? up : low;
      high = place < up ? down : high;
    }
  }

  private void swap(int one, int other) {
    int row = rows[one];
    rows[one] = rows[other];
    rows[other] = row;
    for (double[] axis : centers) {
      double center = axis[one];
      axis[one] = axis[other];
      axis[other] = center;
    }
  }
}
