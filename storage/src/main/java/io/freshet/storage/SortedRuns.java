package io.freshet.storage;

import io.freshet.core.column.BytesColumn;
import io.freshet.core.column.LongColumn;
import io.freshet.core.type.Bytes;
import io.freshet.storage.table.KeyRange;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link IndexFile} of an {@link Indexer.Keys} holds: keys, each with a row.
 *
 * <p>The entries are in runs, each sorted by key and cut into pages. A page is two frames, its keys
 * and its rows, each a {@link ColumnCodec block}. The last frame counts and lists the pages:
 * whether each starts a run, its size, the positions of its frames and of their end, and its first
 * and last keys.
 */
final class SortedRuns {
  /** Longer keys are cut off, which only makes a search find more. */
  static final int MAX_KEY_BYTES = 128;

  /** Past this share of the pages, reading the segment whole is faster. */
  private static final double MOST_SHARE = 0.02;

  private record Page(int size, long keys, long rows, long end, Bytes first, Bytes last) {}

  /** Both ends are included. */
  private record Wanted(Bytes from, Bytes to) {}

  private record Visit(Page page, Wanted keys) {}

  private final IndexFile file;
  private final List<List<Page>> runs = new ArrayList<>();

  private SortedRuns(IndexFile file, ByteBuffer list) {
    this.file = file;
    for (int pages = list.getInt(); pages > 0; pages--) {
      if (list.get() != 0) {
        runs.add(new ArrayList<>());
      }
      runs.get(runs.size() - 1)
          .add(
              new Page(
                  list.getInt(),
                  list.getLong(),
                  list.getLong(),
                  list.getLong(),
                  key(list),
                  key(list)));
    }
  }

  static SortedRuns of(IndexFile file) {
    return file.contents(SortedRuns.class, list -> new SortedRuns(file, list));
  }

  static Bytes shortened(Bytes key) {
    return key.length() <= MAX_KEY_BYTES ? key : key.slice(0, MAX_KEY_BYTES);
  }

  /** At least the rows with a key in some ranges, in order; or null if those are too many. */
  long @Nullable [] find(List<KeyRange> ranges) {
    List<Visit> visits = new ArrayList<>();
    double affordable = 0;
    for (List<Page> run : runs) {
      affordable += MOST_SHARE * run.size() + 2 * ranges.size();
      for (KeyRange range : ranges) {
        Wanted keys =
            new Wanted(shortened(Bytes.of(range.from())), shortened(Bytes.of(range.to())));
        int page = firstNotBelow(run.size(), place -> run.get(place).last, keys.from);
        for (; page < run.size() && run.get(page).first.compareTo(keys.to) <= 0; page++) {
          visits.add(new Visit(run.get(page), keys));
        }
      }
    }
    return visits.size() > affordable
        ? null
        : visits.stream().flatMapToLong(this::rows).sorted().distinct().toArray();
  }

  /** The rows that a search finds in any run, in order; or null if it gives up on one. */
  long @Nullable [] find(Function<SortedEntries, long @Nullable []> search, long affordableRows) {
    List<long[]> found = new ArrayList<>();
    for (List<Page> run : runs) {
      long[] rows = search.apply(new Run(run, affordableRows));
      if (rows == null) {
        return null;
      }
      found.add(rows);
    }
    return found.stream().flatMapToLong(Arrays::stream).sorted().distinct().toArray();
  }

  private LongStream rows(Visit visit) {
    Page page = visit.page;
    BytesColumn keys = (BytesColumn) file.block(page.keys, page.rows, page.size);
    int start = firstNotBelow(page.size, keys::get, visit.keys.from);
    int end = start;
    while (end < page.size && keys.get(end).compareTo(visit.keys.to) <= 0) {
      end++;
    }
    return start == end
        ? LongStream.empty()
        : Arrays.stream(
            ((LongColumn) file.block(page.rows, page.end, page.size)).values(), start, end);
  }

  private static int firstNotBelow(int size, IntFunction<Bytes> sorted, Bytes key) {
    int low = 0;
    for (int high = size; low < high; ) {
      int middle = (low + high) >>> 1;
      if (sorted.apply(middle).compareTo(key) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static Bytes key(ByteBuffer in) {
    byte[] key = new byte[in.getShort()];
    in.get(key);
    return Bytes.of(key);
  }

  private final class Run implements SortedEntries {
    private final List<Page> pages;
    private final long affordableRows;

    Run(List<Page> pages, long affordableRows) {
      this.pages = pages;
      this.affordableRows = affordableRows;
    }

    @Override
    public boolean read(Bytes from, Bytes to, Visitor visitor) {
      for (Page page : reaching(from, to)) {
        BytesColumn keys = (BytesColumn) file.block(page.keys, page.rows, page.size);
        LongColumn rows = null;
        int entry = firstNotBelow(page.size, keys::get, from);
        for (; entry < page.size && keys.get(entry).compareTo(to) <= 0; entry++) {
          rows = rows != null ? rows : (LongColumn) file.block(page.rows, page.end, page.size);
          if (!visitor.visit(keys.get(entry), rows.get(entry))) {
            return false;
          }
        }
      }
      return true;
    }

    @Override
    public long affordableRows() {
      return affordableRows;
    }

    private List<Page> reaching(Bytes from, Bytes to) {
      int start = firstNotBelow(pages.size(), place -> pages.get(place).last, from);
      int end = start;
      while (end < pages.size() && pages.get(end).first.compareTo(to) <= 0) {
        end++;
      }
      return pages.subList(start, end);
    }
  }
}
