package io.freshet.database.table;

import io.freshet.core.type.Bytes;
import io.freshet.storage.table.KeyBuilder;
import io.freshet.storage.table.Rocks;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hands changes to the store nearly in the order of their keys, in which it takes them much faster.
 * The sixteen bytes after a key's space decide.
 */
final class SortedChanges {
  private static final int MOST_HELD = 1 << 18;

  private final Rocks.Changes store;
  private final List<byte[]> keys = new ArrayList<>();
  private final List<byte @Nullable []> values = new ArrayList<>();

  /** For the keys of one space. */
  SortedChanges(Rocks.Changes store) {
    this.store = store;
  }

  /** No value removes the key. The changes of one key stay in their order. */
  void set(byte[] key, byte @Nullable [] value) {
    keys.add(key);
    values.add(value);
    if (keys.size() == MOST_HELD) {
      flush();
    }
  }

  void flush() {
    int[] order = new int[keys.size()];
    Arrays.setAll(order, change -> change);
    LongArrays.radixSortIndirect(order, words(0), words(1), true);
    for (int change : order) {
      store.set(keys.get(change), values.get(change));
    }
    keys.clear();
    values.clear();
  }

  private long[] words(int index) {
    long[] words = new long[keys.size()];
    for (int change = 0; change < words.length; change++) {
      byte[] key = keys.get(change);
      words[change] = Bytes.of(key).slice(KeyBuilder.SPACE_BYTES, key.length).orderedWord(index);
    }
    return words;
  }
}
