package io.freshet.database.table;

import io.freshet.core.type.Bytes;
import io.freshet.storage.table.KeyBuilder;
import io.freshet.storage.table.Rocks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands changes to the store in the order of their keys, in which it takes them much faster. */
final class SortedChanges {
  private static final int MOST_HELD = 1 << 18;

  /** The eight bytes after the key's space decide most comparisons. */
  private static final class Change implements Comparable<Change> {
    private final byte[] key;
    private final byte @Nullable [] value;
    private final long head;

    Change(byte[] key, byte @Nullable [] value) {
      this.key = key;
      this.value = value;
      int end = Math.min(key.length, KeyBuilder.SPACE_BYTES + Long.BYTES);
      head = Long.reverseBytes(Bytes.of(key).slice(KeyBuilder.SPACE_BYTES, end).word(0));
    }

    @Override
    public int compareTo(Change other) {
      return head != other.head
          ? Long.compareUnsigned(head, other.head)
          : Arrays.compareUnsigned(key, other.key);
    }
  }

  private final Rocks.Changes store;
  private final List<Change> held = new ArrayList<>();

  /** For the keys of one space. */
  SortedChanges(Rocks.Changes store) {
    this.store = store;
  }

  /** No value removes the key. The changes of one key stay in their order. */
  void set(byte[] key, byte @Nullable [] value) {
    held.add(new Change(key, value));
    if (held.size() == MOST_HELD) {
      flush();
    }
  }

  void flush() {
    held.sort(Comparator.naturalOrder());
    held.forEach(change -> store.set(change.key, change.value));
    held.clear();
  }
}
