package io.freshet.database.index;

import io.freshet.core.type.Bytes;
import io.freshet.storage.SortedEntries;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A search with a choice of lists to read: every near row is in one of any so many of them. It
 * reads a little of each in turn, then more, and so ends with the shortest without knowing their
 * sizes.
 *
 * @param needed how many lists must be read to their end
 * @param spare how many to read beyond those, each of which asks one more match of a row
 */
record Clues(List<Clue> clues, int needed, int spare) implements IndexMethod.Finder {
  private static final int FIRST_ENTRIES = 32;

  /** A seek costs about as much as reading so many entries, and a row that is fetched so many. */
  private static final int ENTRIES_PER_SEEK = 8;

  private static final int ENTRIES_PER_ROW = 4;

  /** Both keys are included. */
  record Range(Bytes from, Bytes to) {}

  /**
   * A list of entries.
   *
   * @param ranges given how many other lists have been read; with more, only their ends draw in
   * @param fits whether an entry's key allows its row to be near
   */
  record Clue(IntFunction<List<Range>> ranges, Predicate<Bytes> fits) {
    Clue(List<Range> ranges, Predicate<Bytes> fits) {
      this(done -> ranges, fits);
    }
  }

  /** The rows of one list. */
  static Clues of(Range range) {
    return new Clues(List.of(new Clue(List.of(range), key -> true)), 1, 0);
  }

  @Override
  public long @Nullable [] find(SortedEntries entries) {
    Deque<Reader> open = new ArrayDeque<>();
    clues.forEach(clue -> open.add(new Reader(clue)));
    Long2IntOpenHashMap matches = new Long2IntOpenHashMap();
    long budget = ENTRIES_PER_ROW * entries.affordableRows();
    for (int done = 0; done < needed + spare; ) {
      if (budget <= 0) {
        return null;
      }
      Reader reader = open.remove();
      if (reader.readOn(entries, done, budget)) {
        reader.rows.forEach(row -> matches.addTo(row, 1));
        done++;
      } else {
        open.add(reader);
      }
      budget -= reader.spent;
    }
    LongArrayList rows = new LongArrayList();
    for (Long2IntMap.Entry row : matches.long2IntEntrySet()) {
      if (row.getIntValue() > spare) {
        rows.add(row.getLongKey());
      }
    }
    return rows.size() > entries.affordableRows() ? null : rows.toLongArray();
  }

  /** How far one search has got in one list. */
  private static final class Reader implements SortedEntries.Visitor {
    private final Clue clue;
    private final LongSet rows = new LongOpenHashSet(0);
    private int range;
    private @Nullable Bytes lastKey;
    private long turnEntries = FIRST_ENTRIES;
    private long left;
    private long spent;

    Reader(Clue clue) {
      this.clue = clue;
    }

    /** Takes a turn, each longer than the one before, and returns whether the list is ended. */
    boolean readOn(SortedEntries entries, int done, long budget) {
      List<Range> ranges = clue.ranges().apply(done);
      left = Math.min(turnEntries, budget);
      turnEntries *= 3;
      spent = 0;
      for (; range < ranges.size(); range++) {
        Range next = ranges.get(range);
        spent += ENTRIES_PER_SEEK;
        if (!entries.read(lastKey == null ? next.from() : lastKey, next.to(), this)) {
          return false;
        }
        lastKey = null;
      }
      return true;
    }

    @Override
    public boolean visit(Bytes key, long row) {
      if (clue.fits().test(key)) {
        rows.add(row);
      }
      lastKey = key;
      spent++;
      return --left > 0;
    }
  }
}
