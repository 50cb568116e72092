package io.freshet.database.cluster;

import java.util.Map;

/**
 * How far a job has come in the server's inputs, with the times that hold there.
 *
 * @param tick the last that it has whole, or zero while it takes in the inputs' past
 * @param rows how many changes that makes since the view was created; or, during the past, how many
 *     batches of that it has
 * @param watermarks by the streams' ids
 */
public record Place(long tick, long rows, long clock, Map<Long, Long> watermarks) {
  public static final Place START = new Place(0, 0, Long.MIN_VALUE, Map.of());

  public long watermark(long stream) {
    return watermarks.getOrDefault(stream, Long.MIN_VALUE);
  }

  public Place at(long otherClock) {
    return new Place(tick, rows, otherClock, watermarks);
  }
}
