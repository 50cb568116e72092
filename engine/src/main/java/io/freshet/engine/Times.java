package io.freshet.engine;

import io.freshet.core.plan.Timeline;
import java.util.function.LongUnaryOperator;

/** The clock and the watermarks at one tick. None of them is ever less at a later one. */
public interface Times {
  /** For work that follows no time. */
  Times NONE = timeline -> Long.MIN_VALUE;

  long of(Timeline timeline);

  /** The times when the clock has one, given each stream's watermark. */
  static Times at(long now, LongUnaryOperator watermarks) {
    return timeline ->
        timeline.followsClock()
            ? now
            : timeline.streams().stream().mapToLong(watermarks::applyAsLong).min().orElseThrow();
  }

  /** The same clock, and no watermark. */
  default Times clockAlone() {
    return timeline -> timeline.followsClock() ? of(timeline) : Long.MIN_VALUE;
  }
}
