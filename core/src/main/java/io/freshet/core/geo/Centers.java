package io.freshet.core.geo;

import java.util.SplittableRandom;
import java.util.function.IntFunction;

/** The centers of some boxes, which an R-tree cuts in two again and again to pack its nodes. */
public final class Centers {
  private static final int SAMPLES = 32;

  private final int[] ids;
  private final double[][] axes;
  private final SplittableRandom pivots = new SplittableRandom(0);

  /**
   * @param ids of the boxes; each cut reorders them
   */
  public Centers(int[] ids, IntFunction<Box> boxOfId) {
    this.ids = ids;
    axes = new double[2][ids.length];
    for (int place = 0; place < ids.length; place++) {
      Point center = boxOfId.apply(ids[place]).center();
      axes[0][place] = center.x();
      axes[1][place] = center.y();
    }
  }

  /** Zero if a sample of a range spreads further along x than along y, else one. */
  public int longerAxis(int from, int to) {
    return spread(axes[0], from, to) >= spread(axes[1], from, to) ? 0 : 1;
  }

  /** Hoare's selection: in a range, no center before a place is then beyond any from it on. */
  public void cut(int axis, int from, int to, int place) {
    double[] values = axes[axis];
    int low = from;
    int high = to - 1;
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

  private static double spread(double[] values, int from, int to) {
    double least = values[from];
    double greatest = least;
    for (int place = from; place < to; place += 1 + (to - from) / SAMPLES) {
      least = Math.min(least, values[place]);
      greatest = Math.max(greatest, values[place]);
    }
    return greatest - least;
  }

  private void swap(int one, int other) {
    int id = ids[one];
    ids[one] = ids[other];
    ids[other] = id;
    for (double[] axis : axes) {
      double center = axis[one];
      axis[one] = axis[other];
      axis[other] = center;
    }
  }
}
