package io.freshet.storage;

import static java.util.Objects.requireNonNull;

import io.freshet.core.column.LongColumn;
import io.freshet.storage.table.KeyRange;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A stream's history at one tick. Its segments stay on disk until it is closed, once. */
public final class HistorySnapshot implements AutoCloseable {
  /** Chunks are decoded whole, so what finding a row saves is mostly the test of the others. */
  private static final int SCANNED_PER_FOUND = 4;

  private final List<Part> parts;
  private final long endOffset;

  /** Null once it is closed. */
  private @Nullable List<IndexFile> heldIndexes = new ArrayList<>(0);

  HistorySnapshot(List<Part> parts, long endOffset) {
    this.parts = parts;
    this.endOffset = endOffset;
    parts.forEach(part -> Segment.hold(part.rows()));
  }

  public long endOffset() {
    return endOffset;
  }

  /** The offset of the first event that is kept and arrived after a time, or the end. */
  public long firstOffsetAfter(long arrival) {
    for (Part part : parts) {
      if (part.firstArrival() > arrival) {
        return part.firstOffset();
      }
      if (part.lastArrival() > arrival) {
        return firstOffsetAfter(arrival, part.events());
      }
    }
    return endOffset;
  }

  /** The chunks that hold the events from an offset on. The first may start before it. */
  public Iterator<Events> from(long offset) {
    return parts.stream()
        .filter(part -> part.endOffset() > offset)
        .flatMap(part -> part.events().stream())
        .filter(events -> events.endOffset() > offset)
        .iterator();
  }

  /** The same chunks, with at least their rows that have a key within some ranges in an index. */
  public Iterator<Found> search(long offset, long index, List<KeyRange> ranges) {
    return found(offset, part -> part.search(index, runs -> runs.find(ranges)));
  }

  /**
   * The same for the rows that a search finds in each run; or all of a segment, if it gives null.
   */
  public Iterator<Found> search(
      long offset, long index, Function<SortedEntries, long @Nullable []> search) {
    return found(
        offset,
        part ->
            part.search(index, runs -> runs.find(search, part.rows().count() / SCANNED_PER_FOUND)));
  }

  private Iterator<Found> found(long offset, Function<Part, List<Found>> search) {
    return parts.stream()
        .filter(part -> part.endOffset() > offset)
        .flatMap(part -> search.apply(part).stream())
        .filter(found -> found.events().endOffset() > offset)
        .iterator();
  }

  /** The same chunks, cut where the runs of an rtree end. Those stay on disk too. */
  public Iterator<Stretch> stretches(long offset, long index) {
    List<Stretch> stretches = new ArrayList<>();
    for (Part part : parts) {
      IndexFile file = part.endOffset() > offset ? hold(part, index) : null;
      if (file == null) {
        stretches.add(new Stretch(part.firstOffset(), part.endOffset(), part::events, null));
      } else {
        BoxPages.of(file).forEach(run -> stretches.add(run.in(part)));
      }
    }
    stretches.removeIf(stretch -> stretch.endOffset() <= offset);
    return stretches.iterator();
  }

  private synchronized @Nullable IndexFile hold(Part part, long index) {
    if (heldIndexes == null || !(part.rows() instanceof Segment segment)) {
      return null;
    }
    IndexFile file = segment.indexes().hold(index);
    if (file != null) {
      heldIndexes.add(file);
    }
    return file;
  }

  @Override
  public synchronized void close() {
    requireNonNull(heldIndexes).forEach(IndexFile::release);
    heldIndexes = null;
    parts.forEach(part -> Segment.release(part.rows()));
  }

  List<Part> parts() {
    return parts;
  }

  private static long firstOffsetAfter(long arrival, List<Events> chunks) {
    int low = 0;
    for (int high = chunks.size() - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      LongColumn arrivals = chunks.get(middle).arrivals();
      if (arrivals.get(arrivals.size() - 1) > arrival) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    LongColumn arrivals = chunks.get(low).arrivals();
    int row = 0;
    while (arrivals.get(row) <= arrival) {
      row++;
    }
    return chunks.get(low).firstOffset() + row;
  }
}
