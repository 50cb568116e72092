package io.freshet.storage.table;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Changes to keys that have not reached the store, each with the value that it replaces. They wait
 * in the heap, and on disk once they are many. One thread changes it, and any may read it while it
 * does not change.
 */
public final class Overlay implements AutoCloseable {
  /** What the heap spends on an edit, beside its bytes. */
  private static final int EDIT_OVERHEAD_BYTES = 128;

  private record InHeap(NavigableMap<byte[], Edit> byKey) implements Edits {
    @Override
    public @Nullable Edit get(byte[] key) {
      return byKey.get(key);
    }

    @Override
    public Iterator<Edit> within(KeyRange range) {
      return byKey.subMap(range.from(), range.to()).values().iterator();
    }
  }

  private final TableStore store;
  private final NavigableMap<byte[], Edit> recent = new TreeMap<>(Arrays::compareUnsigned);
  private final Set<Long> cleared = new HashSet<>(0);

  /** The latest is first. A frozen view may still read an older one. */
  private final Deque<SpilledEdits> spilled = new ArrayDeque<>(0);

  private long recentBytes;
  private int step;

  public Overlay(TableStore store) {
    this.store = store;
  }

  /** Starts a step, in which nothing {@link #isChangedInStep} yet. */
  public void startStep() {
    step++;
  }

  public boolean isChangedInStep(byte[] key) {
    Edit edit = recent.get(key);
    edit = edit != null || !hasSpilled() ? edit : spilled.element().get(key);
    return edit != null && edit.step() == step;
  }

  /** Changes a key from the value that it has now. */
  public void put(byte[] key, byte @Nullable [] now, byte @Nullable [] after) {
    Edit edit = new Edit(key, now, after, step);
    recent.merge(key, edit, Edit::then);
    recentBytes += EDIT_OVERHEAD_BYTES + edit.sizeInBytes();
    if (recentBytes > store.spillAfterBytes()) {
      spill();
    }
  }

  /** Removes every key of a space. */
  public void clear(long space) {
    KeyRange range = KeyRange.ofSpace(space);
    recent.subMap(range.from(), range.to()).clear();
    cleared.add(space);
    if (hasSpilled()) {
      spilled.push(spilled.element().without(range));
    }
  }

  public boolean isCleared(long space) {
    return cleared.contains(space);
  }

  /** Whether it holds anything that {@link #close} must free. */
  public boolean hasSpilled() {
    return !spilled.isEmpty();
  }

  /** The changes in a space since it was cleared, in order. */
  public Iterable<Edit> edits(long space) {
    if (hasSpilled() && !recent.isEmpty()) {
      spill();
    }
    Edits all = hasSpilled() ? spilled.element() : new InHeap(recent);
    return () -> all.within(KeyRange.ofSpace(space));
  }

  /** What some keys and values are with these changes, later ones included. */
  public KeyValues over(KeyValues base) {
    return delegate(key -> layers(recent, spilled.peek(), cleared, base));
  }

  /** The same without later changes. */
  public UnaryOperator<KeyValues> frozen() {
    NavigableMap<byte[], Edit> recentNow = new TreeMap<>(recent);
    SpilledEdits spilledNow = spilled.peek();
    Set<Long> clearedNow = Set.copyOf(cleared);
    return base -> layers(recentNow, spilledNow, clearedNow, base);
  }

  @Override
  public void close() {
    if (hasSpilled()) {
      SpilledEdits last = spilled.element();
      spilled.forEach(edits -> edits.moment().close());
      spilled.clear();
      last.discard();
    }
  }

  private void spill() {
    if (!hasSpilled()) {
      spilled.push(store.startSpill());
    }
    spilled.push(spilled.element().with(recent.values()));
    recent.clear();
    recentBytes = 0;
  }

  private static KeyValues layers(
      NavigableMap<byte[], Edit> recent,
      @Nullable SpilledEdits spilled,
      Set<Long> cleared,
      KeyValues base) {
    KeyValues kept =
        cleared.isEmpty()
            ? base
            : delegate(key -> cleared.contains(KeyBuilder.spaceOf(key)) ? KeyValues.NONE : base);
    return new InHeap(recent).over(spilled == null ? kept : spilled.over(kept));
  }

  /** Asks, for each key or range, whatever a function chooses by its first key. */
  private static KeyValues delegate(Function<byte[], KeyValues> choice) {
    return new KeyValues() {
      @Override
      public byte @Nullable [] get(byte[] key) {
        return choice.apply(key).get(key);
      }

      @Override
      public Page read(KeyRange range, int limit, boolean withKeys) {
        return choice.apply(range.from()).read(range, limit, withKeys);
      }

      @Override
      public boolean pending(KeyRange range, Predicate<byte[]> visitor) {
        return choice.apply(range.from()).pending(range, visitor);
      }
    };
  }
}
