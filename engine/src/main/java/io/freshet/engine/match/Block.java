package io.freshet.engine.match;

import io.freshet.core.column.BytesColumn;
import io.freshet.core.column.Column;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index of some entries, which never changes. Those with the same hash make a bucket. Within it,
 * each is found by the one of its ranges, or the box, that seems to admit the least.
 */
final class Block {
  private final Entries entries;
  private final Long2IntOpenHashMap buckets = new Long2IntOpenHashMap();
  private final int[] firstEntries;
  private final List<Windows> windows = new ArrayList<>();

  private final @Nullable Fences fences;

  Block(Entries unsorted, Group.Signature signature) {
    entries = unsorted.sorted();
    buckets.defaultReturnValue(-1);
    IntArrayList firsts = new IntArrayList();
    for (int entry = 0; entry < entries.size(); entry++) {
      if (buckets.putIfAbsent(entries.hashes.getLong(entry), firsts.size()) < 0) {
        firsts.add(entry);
      }
    }
    firsts.add(entries.size());
    firstEntries = firsts.toIntArray();
    Fence.Place place = signature.place();
    List<Axis> axes =
        entries.ranges.stream().limit(signature.ranged().size()).map(Axis::new).toList();
    int[] chosen = narrowest(axes, place != null);
    fences =
        place == null
            ? null
            : new Fences(place, entries, firstEntries, entry -> chosen[entry] == axes.size());
    for (int subject = 0; subject < axes.size(); subject++) {
      windows.add(windows(axes.get(subject), chosen, subject));
    }
  }

  Entries entries() {
    return entries;
  }

  /**
   * Notes the entries that each row may pass.
   *
   * @param ranged the rows' values for each range, then any geometry
   */
  void search(Group.Rows rows, List<Column> ranged, Hits hits) {
    int all =
        hits.addList(
            (row, from, to, out, start) ->
                entries.handles.getElements(from, out, start, to - from));
    int[] found = new int[rows.hashes().length];
    for (int row = 0; row < found.length; row++) {
      found[row] = rows.excluded()[row] ? -1 : buckets.get(rows.hashes()[row]);
    }
    // A row whose subject fails meets every filter that it might, whose condition then decides.
    BitSet unhashed = rows.unhashed();
    for (int row = unhashed.nextSetBit(0); row >= 0; row = unhashed.nextSetBit(row + 1)) {
      hits.add(row, all, 0, entries.size(), 0);
    }
    for (int row = 0; row < found.length; row++) {
      if (found[row] >= 0 && (ranged.isEmpty() || rows.unranged().get(row))) {
        hits.add(row, all, firstEntries[found[row]], firstEntries[found[row] + 1], 0);
        found[row] = -1;
      }
    }
    for (int subject = 0; subject < windows.size(); subject++) {
      windows.get(subject).search(found, ranged.get(subject), hits);
    }
    if (fences != null) {
      fences.search(found, (BytesColumn) ranged.get(windows.size()), hits);
    }
  }

  /** For each entry an axis, or their number for its box. */
  private int[] narrowest(List<Axis> axes, boolean hasBox) {
    int[] chosen = new int[entries.size()];
    if (axes.size() + (hasBox ? 1 : 0) < 2) {
      return chosen;
    }
    List<int[]> widths = new ArrayList<>(axes.stream().map(Axis::widths).toList());
    if (hasBox) {
      widths.add(Fences.widths(entries));
    }
    for (int subject = 1; subject < widths.size(); subject++) {
      for (int entry = 0; entry < chosen.length; entry++) {
        if (widths.get(subject)[entry] < widths.get(chosen[entry])[entry]) {
          chosen[entry] = subject;
        }
      }
    }
    return chosen;
  }

  private Windows windows(Axis axis, int[] chosen, int subject) {
    Windows built = new Windows(axis);
    IntArrayList own = new IntArrayList();
    for (int bucket = 0; bucket < firstEntries.length - 1; bucket++) {
      own.clear();
      for (int entry = firstEntries[bucket]; entry < firstEntries[bucket + 1]; entry++) {
        if (chosen[entry] == subject && axis.lows[entry] <= axis.highs[entry]) {
          own.add(entry);
        }
      }
      built.addBucket(own.toIntArray(), entries.handles.elements());
    }
    built.finish();
    return built;
  }
}
