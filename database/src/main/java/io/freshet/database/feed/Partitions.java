package io.freshet.database.feed;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one run knows of how far behind its source it is. Any thread may use it.
 *
 * <p>A partition that seems up to date may have records on their way, as old as those that another
 * has just delivered. So it is taken to be where the whole feed was a moment ago.
 */
final class Partitions {
  static final long MOMENT_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final int MARKS_PER_MOMENT = 16;

  /** The newest event time that the feed had delivered by some time. */
  private record Mark(long nanos, long eventTime) {}

  /** Of the partitions that are behind. */
  private final Map<String, Long> lags = new HashMap<>();

  /** The newest event time that each of those has delivered. */
  private final Map<String, Long> newest = new HashMap<>();

  private final Deque<Mark> recent = new ArrayDeque<>();
  private long settled = Long.MIN_VALUE;
  private @Nullable String first;
  private long unfinished;
  private boolean several;
  private boolean connected;

  /**
   * @param shared whether other runs read other partitions
   */
  Partitions(boolean shared) {
    several = shared;
  }

  synchronized void setConnected() {
    connected = true;
  }

  synchronized void setDisconnected() {
    connected = false;
  }

  synchronized boolean isConnected() {
    return connected;
  }

  synchronized void setLag(String partition, long amount) {
    first = first == null ? partition : first;
    several |= !partition.equals(first);
    if (amount > 0) {
      lags.put(partition, amount);
    } else {
      lags.remove(partition);
      newest.remove(partition);
    }
  }

  synchronized void setUnfinished(long amount) {
    unfinished = amount;
  }

  synchronized @Nullable Long lag() {
    return first != null ? lags.values().stream().reduce(unfinished, Long::sum) : null;
  }

  synchronized void delivered(String partition, long eventTime) {
    if (lags.containsKey(partition)) {
      newest.merge(partition, eventTime, Math::max);
    }
    Mark last = recent.peekLast();
    if (several && eventTime > (last == null ? settled : last.eventTime())) {
      long now = System.nanoTime();
      boolean merges = last != null && now - last.nanos() < MOMENT_NANOS / MARKS_PER_MOMENT;
      recent.add(new Mark(merges ? recent.removeLast().nanos() : now, eventTime));
    }
  }

  /** Whether {@link #hold} may change by itself within a moment. */
  synchronized boolean isSettling() {
    return !recent.isEmpty();
  }

  /** As {@link Change.Advance} has it. */
  synchronized @Nullable Long hold() {
    while (!recent.isEmpty() && System.nanoTime() - recent.element().nanos() >= MOMENT_NANOS) {
      settled = recent.remove().eventTime();
    }
    return Stream.concat(
            lags.keySet().stream().map(partition -> newest.getOrDefault(partition, Long.MIN_VALUE)),
            isSettling() ? Stream.of(settled) : Stream.empty())
        .min(Long::compare)
        .orElse(null);
  }
}
