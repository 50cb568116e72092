package io.freshet.storage;

import io.freshet.core.column.Column;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A stretch of a stream's history. Arrival times never go back along a stream. */
record Part(Rows rows, long firstOffset, long firstArrival, long lastArrival) {
  long endOffset() {
    return firstOffset + rows.count();
  }

  List<Events> events() {
    return Events.of(rows, firstOffset, firstArrival);
  }

  /**
   * At least the rows at the places that a search finds in an index; all, if it lacks the index.
   */
  List<Found> search(long index, Function<SortedRuns, long @Nullable []> search) {
    long[] places = find(index, search);
    if (places == null) {
      return events().stream().map(events -> new Found(events, null)).toList();
    }
    return Found.among(events(), places);
  }

  private long @Nullable [] find(long index, Function<SortedRuns, long @Nullable []> search) {
    IndexFile file = rows instanceof Segment segment ? segment.indexes().hold(index) : null;
    if (file == null) {
      return null;
    }
    try {
      return search.apply(SortedRuns.of(file));
    } finally {
      file.release();
    }
  }

  boolean isSmall() {
    return MemoryChunk.isSmall(rows);
  }

  /** The given rows in place of consecutive parts. */
  static Part covering(List<Part> parts, Rows rows) {
    Part first = parts.get(0);
    return new Part(
        rows, first.firstOffset, first.firstArrival, parts.get(parts.size() - 1).lastArrival);
  }

  /** Consecutive chunks as one. */
  static MemoryChunk merge(List<Events> events) {
    return MemoryChunk.of(
        MemoryChunk.concat(events.stream().map(Events::chunk).toList()),
        Column.concat(events.stream().map(Events::arrivals).toList()));
  }
}
