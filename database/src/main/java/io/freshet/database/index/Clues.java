package io.freshet.database.index;

import io.freshet.core.type.Bytes;
import io.freshet.storage.SortedEntries;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A search with a choice of lists to read: every near row is in one of any so many of them. It
 * always reads on in the list that seems the shortest, and so gets little into the long ones.
 *
 * @param needed how many lists must be read to their end
 */
record Clues(List<Clue> clues, int needed) implements IndexMethod.Finder {
  private static final int FIRST_ENTRIES = 32;

  /** A seek costs about as much as reading so many entries. */
  static final int ENTRIES_PER_SEEK = 8;

  /** The same for fetching a row. */
  static final int ENTRIES_PER_ROW = 8;

  /**
   * The entries between two keys, and at both.
   *
   * @param fits whether an entry's key allows its row to be near
   */
  record Range(Bytes from, Bytes to, Predicate<Bytes> fits) {}

  /** A list of entries. */
  @FunctionalInterface
  interface Clue {
    /** Given how many other lists have been read. With more of those, only their ends draw in. */
    List<Range> ranges(int done);

    /** A guess at its length. */
    default int expectedEntries() {
      return 0;
    }

    /** Takes a better guess. */
    default void expect(int entries) {}
  }

  /** The rows of one list. */
  static Clues of(Range range) {
    return new Clues(List.of(done -> List.of(range)), 1);
  }

  @Override
  public long @Nullable [] find(SortedEntries entries) {
    LongSet rows = new LongOpenHashSet();
    Queue<Reader> open = new PriorityQueue<>(Comparator.comparingInt(reader -> reader.expected));
    clues.forEach(clue -> open.add(new Reader(clue)));
    long budget = ENTRIES_PER_ROW * entries.affordableRows();
    for (int done = 0; done < needed; ) {
      Reader reader = open.remove();
      if (reader.readOn(entries, done, budget)) {
        rows.addAll(reader.rows);
        done++;
      } else {
        open.add(reader);
      }
      budget -= reader.spent;
      if (rows.size() > entries.affordableRows() || (budget <= 0 && done < needed)) {
        return null;
      }
    }
    return rows.toLongArray();
  }

  /** How far one search has got in one list. */
  private static final class Reader {
    private final Clue clue;
    private final LongArrayList rows = new LongArrayList();
    private int range;
    private @Nullable Bytes lastKey;
    private int expected;
    private int read;

    /** In its last turn, counted in entries. */
    private int spent;

    Reader(Clue clue) {
      this.clue = clue;
      expected = clue.expectedEntries();
    }

    /** Takes a turn, which is longer each time, and returns whether the list is ended. */
    boolean readOn(SortedEntries entries, int done, long budget) {
      List<Range> ranges = clue.ranges(done);
      long stop = read + Math.min(Math.max(FIRST_ENTRIES, expected + 1L), budget);
      spent = -read;
      for (; range < ranges.size(); range++) {
        spent += ENTRIES_PER_SEEK;
        if (!readUpTo(stop, ranges.get(range), entries)) {
          break;
        }
        lastKey = null;
      }
      spent += read;
      boolean ended = range == ranges.size();
      expected = (int) Math.min(Integer.MAX_VALUE, ended ? read : 4L * read);
      clue.expect(expected);
      return ended;
    }

    private boolean readUpTo(long stop, Range wanted, SortedEntries entries) {
      return entries.read(
          lastKey == null ? wanted.from() : lastKey,
          wanted.to(),
          (key, row) -> {
            if (wanted.fits().test(key)) {
              rows.add(row);
            }
            lastKey = key;
            return ++read < stop;
          });
    }
  }
}
