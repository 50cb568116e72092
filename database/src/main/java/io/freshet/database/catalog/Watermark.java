package io.freshet.database.catalog;

import static io.freshet.core.function.ClockFunctions.shift;

import io.freshet.core.catalog.Lateness;
import java.util.OptionalLong;

/**
 * The event time before which a stream takes no more events, as it depends on the clock.
 *
 * @param floor what it had reached when the newest event came
 * @param newest that event's time
 * @param arrival when it came, but later by any time since that does not count
 * @param heldSince when a feed fell behind, since when no time counts; infinity if none is behind
 * @param ceiling the newest event time of the slowest feed that is behind, or infinity
 */
record Watermark(long floor, long newest, long arrival, long heldSince, long ceiling) {
  static final Watermark NONE =
      new Watermark(Long.MIN_VALUE, Long.MIN_VALUE, 0, Long.MAX_VALUE, Long.MAX_VALUE);

  long at(long now, Lateness lateness) {
    long idle = lateness.closesWhenIdle() ? Math.max(0, Math.min(now, heldSince) - arrival) : 0;
    return Math.max(floor, shift(Math.min(shift(newest, idle), ceiling), -lateness.micros()));
  }

  /** The clock's time at which it reaches an event time, if no event comes. */
  long whenAt(long time, Lateness lateness) {
    if (at(isHeld() ? heldSince : arrival, lateness) >= time) {
      return arrival;
    }
    return lateness.closesWhenIdle() && newest != Long.MIN_VALUE && !isHeld()
        ? shift(shift(time, lateness.micros()), arrival - newest)
        : Long.MAX_VALUE;
  }

  /** After an event whose time is not after the clock's. */
  Watermark after(long time, long now, Lateness lateness) {
    return time < newest ? this : new Watermark(at(now, lateness), time, now, heldSince, ceiling);
  }

  Watermark skipping(long micros) {
    return isHeld() ? this : new Watermark(floor, newest, arrival + micros, heldSince, ceiling);
  }

  /** While feeds are behind, given the ceiling; or, given none, once they no longer are. */
  Watermark held(long now, OptionalLong slowest, Lateness lateness) {
    if (slowest.isPresent()) {
      return new Watermark(
          at(now, lateness), newest, arrival, Math.min(heldSince, now), slowest.getAsLong());
    }
    return isHeld()
        ? new Watermark(
            floor,
            newest,
            arrival + now - Math.max(heldSince, arrival),
            Long.MAX_VALUE,
            Long.MAX_VALUE)
        : this;
  }

  private boolean isHeld() {
    return heldSince != Long.MAX_VALUE;
  }
}
