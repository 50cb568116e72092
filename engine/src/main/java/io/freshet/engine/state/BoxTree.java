package io.freshet.engine.state;

import io.freshet.core.geo.Box;
import io.freshet.core.geo.Centers;
import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * An R-tree that never changes. Its boxes are sorted by their group, then tiled by their centers,
 * and each node bounds the next sixteen of the level below.
 */
public final class BoxTree {
  private static final int FANOUT_BITS = 4;
  private static final int FANOUT = 1 << FANOUT_BITS;
  private static final int SIDES = 4;

  /** Least x, least y, greatest x and greatest y of each node, from the boxes up to the root. */
  private final List<double[]> levels = new ArrayList<>();

  private final int[] ids;
  private final int[] groups;

  private BoxTree(double[] sides, int[] unsortedIds, int[] unsortedGroups, int count) {
    int[] order = IntStream.range(0, count).toArray();
    IntArrays.radixSortIndirect(order, unsortedGroups, 0, count, false);
    groups = Arrays.stream(order).map(box -> unsortedGroups[box]).toArray();
    Centers centers = new Centers(order, box -> box(sides, box));
    for (int from = 0, to; from < count; from = to) {
      to = firstOf(groups[from] + 1L);
      tile(centers, from, to);
    }
    ids = Arrays.stream(order).map(box -> unsortedIds[box]).toArray();
    double[] level = new double[SIDES * count];
    for (int box = 0; box < count; box++) {
      System.arraycopy(sides, SIDES * order[box], level, SIDES * box, SIDES);
    }
    for (levels.add(level); level.length > SIDES; levels.add(level)) {
      level = parents(level);
    }
  }

  public int size() {
    return ids.length;
  }

  public long sizeInBytes() {
    return (long) size() * (2 * Integer.BYTES + SIDES * Double.BYTES + 2);
  }

  /** Visits the id of each box of a group that meets a box, if only at an edge. */
  public void search(int group, Box wanted, IntConsumer found) {
    int from = firstOf(group);
    int to = firstOf(group + 1L);
    if (from < to) {
      search(levels.size() - 1, 0, from, to - 1, wanted, found);
    }
  }

  /** Looks at the nodes of a level that have a parent, and hold any of the boxes in a range. */
  private void search(int level, int parent, int first, int last, Box wanted, IntConsumer found) {
    double[] nodes = levels.get(level);
    int shift = level * FANOUT_BITS;
    int end = Math.min(last >> shift, parent * FANOUT + FANOUT - 1);
    for (int node = Math.max(first >> shift, parent * FANOUT); node <= end; node++) {
      if (meets(nodes, node, wanted)) {
        if (level == 0) {
          found.accept(ids[node]);
        } else {
          search(level - 1, node, first, last, wanted, found);
        }
      }
    }
  }

  @SuppressWarnings("ShortCircuitBoolean") // One branch is foreseen better than four.
  private static boolean meets(double[] sides, int box, Box wanted) {
    int at = SIDES * box;
    return sides[at] <= wanted.maxX()
        & sides[at + 1] <= wanted.maxY()
        & sides[at + 2] >= wanted.minX()
        & sides[at + 3] >= wanted.minY();
  }

  /** The place of the first box whose group is not below one. */
  private int firstOf(long group) {
    int low = 0;
    for (int high = groups.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (groups[middle] < group) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /**
   * Halves a range across the axis on which its centers spread furthest, at the edge of the largest
   * node that ends within it, until each part is within one leaf.
   */
  private static void tile(Centers centers, int from, int to) {
    int differing = (from ^ (to - 1)) >> FANOUT_BITS;
    if (differing == 0) {
      return;
    }
    int middle = (to - 1) & -(Integer.highestOneBit(differing) << FANOUT_BITS);
    centers.cut(centers.longerAxis(from, to), from, to, middle);
    tile(centers, from, middle);
    tile(centers, middle, to);
  }

  private static Box box(double[] sides, int box) {
    int at = SIDES * box;
    return new Box(sides[at], sides[at + 1], sides[at + 2], sides[at + 3]);
  }

  private static double[] parents(double[] children) {
    int count = children.length / SIDES;
    double[] parents = new double[SIDES * ((count + FANOUT - 1) / FANOUT)];
    for (int child = 0; child < count; child++) {
      for (int side = 0; side < SIDES; side++) {
        int at = SIDES * (child / FANOUT) + side;
        double own = children[SIDES * child + side];
        double wider = side < 2 ? Math.min(parents[at], own) : Math.max(parents[at], own);
        parents[at] = child % FANOUT == 0 ? own : wider;
      }
    }
    return parents;
  }

  /** Collects boxes, and can be searched meanwhile by looking at them all. */
  public static final class Builder {
    private final DoubleArrayList sides = new DoubleArrayList();
    private final IntArrayList ids = new IntArrayList();
    private final IntArrayList groups = new IntArrayList();

    public void add(int group, Box box, int id) {
      sides.add(box.minX());
      sides.add(box.minY());
      sides.add(box.maxX());
      sides.add(box.maxY());
      ids.add(id);
      groups.add(group);
    }

    public void addAll(BoxTree tree) {
      sides.addElements(sides.size(), tree.levels.get(0));
      ids.addElements(ids.size(), tree.ids);
      groups.addElements(groups.size(), tree.groups);
    }

    public int size() {
      return ids.size();
    }

    public long sizeInBytes() {
      return (long) Double.BYTES * (sides.elements().length + ids.elements().length);
    }

    /** As {@link BoxTree#search}. */
    public void search(int group, Box wanted, IntConsumer found) {
      for (int box = 0; box < size(); box++) {
        if (meets(sides.elements(), box, wanted) && groups.getInt(box) == group) {
          found.accept(ids.getInt(box));
        }
      }
    }

    public BoxTree build() {
      return new BoxTree(sides.elements(), ids.elements(), groups.elements(), size());
    }
  }
}
