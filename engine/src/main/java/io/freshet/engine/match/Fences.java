package io.freshet.engine.match;

import io.freshet.core.column.BytesColumn;
import io.freshet.core.geo.Box;
import io.freshet.core.type.Type;
import io.freshet.engine.state.BoxTree;
import io.freshet.engine.state.ValueOrder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;

/**
 * Finds the entries of a block whose boxes a row's geometry meets, in an R-tree. An entry holds its
 * box as its last two ranges.
 */
final class Fences {
  /** A row's matches are noted if they are at most so many, and else searched for again. */
  private static final int MAX_NOTED = 64;

  private static final ValueOrder DOUBLES = ValueOrder.of(Type.DOUBLE);

  private final Fence.Place place;
  private final BoxTree tree;

  /**
   * @param firstEntries where each bucket starts
   * @param chosen which entries are to be found by their boxes
   */
  Fences(Fence.Place place, Entries entries, int[] firstEntries, IntPredicate chosen) {
    this.place = place;
    Entries.Ranges xs = entries.ranges.get(entries.ranges.size() - 2);
    Entries.Ranges ys = entries.ranges.get(entries.ranges.size() - 1);
    BoxTree.Builder boxes = new BoxTree.Builder();
    for (int bucket = 0; bucket < firstEntries.length - 1; bucket++) {
      for (int entry = firstEntries[bucket]; entry < firstEntries[bucket + 1]; entry++) {
        if (chosen.test(entry)) {
          Range x = xs.get(entry);
          Range y = ys.get(entry);
          Box box = new Box(unrank(x.low()), unrank(y.low()), unrank(x.high()), unrank(y.high()));
          boxes.add(bucket, box, entries.handles.getInt(entry));
        }
      }
    }
    tree = boxes.build();
  }

  /** A box as a range of x and one of y. */
  static List<Range> sides(Box box) {
    return List.of(
        new Range(rank(box.minX()), rank(box.maxX()), null, null),
        new Range(rank(box.minY()), rank(box.maxY()), null, null));
  }

  /** As {@link Axis#widths} for boxes: the share of one axis times the width on the other. */
  static int[] widths(Entries entries) {
    int[] across = new Axis(entries.ranges.get(entries.ranges.size() - 2)).widths();
    int[] along = new Axis(entries.ranges.get(entries.ranges.size() - 1)).widths();
    Arrays.setAll(
        across, entry -> (int) ((long) across[entry] * along[entry] / (2L * entries.size())));
    return across;
  }

  /** Notes the matches of each row that has a bucket and a geometry. */
  void search(int[] buckets, BytesColumn geometries, Hits hits) {
    IntArrayList noted = new IntArrayList();
    IntConsumer note = noted::add;
    int few =
        hits.addList((row, from, to, out, start) -> noted.getElements(from, out, start, to - from));
    int many =
        hits.addList(
            (row, from, to, out, start) -> {
              IntBuffer handles = IntBuffer.wrap(out, start, to - from);
              tree.search(buckets[row], place.bounds(geometries.get(row)), handles::put);
            });
    for (int row = 0; row < buckets.length; row++) {
      if (buckets[row] >= 0 && !geometries.isNull(row)) {
        int first = noted.size();
        tree.search(buckets[row], place.bounds(geometries.get(row)), note);
        int count = noted.size() - first;
        hits.add(row, count > MAX_NOTED ? many : few, first, first + count, 0);
        noted.size(count > MAX_NOTED ? first : first + count);
      }
    }
  }

  private static long rank(double coordinate) {
    return DOUBLES.rank(Double.doubleToLongBits(coordinate));
  }

  private static double unrank(long rank) {
    return Double.longBitsToDouble(rank < 0 ? rank ^ Long.MAX_VALUE : rank);
  }
}
