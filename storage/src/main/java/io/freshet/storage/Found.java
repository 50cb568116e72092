package io.freshet.storage;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A chunk, and those of its rows that a search must look at.
 *
 * @param rows in order; null for all
 */
@SuppressWarnings("ArrayRecordComponent")
public record Found(Events events, int @Nullable [] rows) {
  /** The rows at some places, which are in order, in consecutive chunks. */
  public static List<Found> among(List<Events> chunks, long[] places) {
    List<Found> found = new ArrayList<>();
    for (int chunk = 0, start = 0, end = 0; start < places.length; chunk++, start = end) {
      Events events = chunks.get(chunk);
      long first = events.firstOffset() - chunks.get(0).firstOffset();
      while (end < places.length && places[end] < first + events.chunk().size()) {
        end++;
      }
      if (end > start) {
        found.add(
            new Found(
                events,
                Arrays.stream(places, start, end)
                    .mapToInt(place -> (int) (place - first))
                    .toArray()));
      }
    }
    return found;
  }
}
