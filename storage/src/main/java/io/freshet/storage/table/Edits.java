package io.freshet.storage.table;

import io.freshet.core.column.Batch;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Edits by their keys. */
interface Edits {
  @Nullable Edit get(byte[] key);

  /** In order. */
  Iterator<Edit> within(KeyRange range);

  /** What some keys and values are with these edits. */
  default KeyValues over(KeyValues base) {
    return new KeyValues() {
      @Override
      public byte @Nullable [] get(byte[] key) {
        Edit edit = Edits.this.get(key);
        return edit != null ? edit.after() : base.get(key);
      }

      @Override
      public Page read(KeyRange range, int limit, boolean withKeys) {
        Iterator<Edit> edits = within(range);
        return edits.hasNext()
            ? merge(range, base.read(range, limit, true), edits, limit)
            : base.read(range, limit, withKeys);
      }

      @Override
      public boolean pending(KeyRange range, Predicate<byte[]> visitor) {
        for (Iterator<Edit> edits = within(range); edits.hasNext(); ) {
          if (!visitor.test(edits.next().key())) {
            return false;
          }
        }
        return base.pending(range, visitor);
      }
    };
  }

  private static KeyValues.Page merge(
      KeyRange range, KeyValues.Page base, Iterator<Edit> edits, int limit) {
    KeyRange rest = base.rest();
    NavigableMap<byte[], byte[]> merged = new TreeMap<>(Arrays::compareUnsigned);
    for (int index = 0; index < base.keys().size(); index++) {
      merged.put(base.keys().get(index), base.values().get(index));
    }
    long bytes = 0;
    for (int count = 0; edits.hasNext(); count++) {
      Edit edit = edits.next();
      if (rest != null && Arrays.compareUnsigned(edit.key(), rest.from()) >= 0) {
        break;
      }
      if (count == limit || bytes >= Batch.TARGET_BYTES) {
        rest = range.notBefore(edit.key());
        merged.tailMap(edit.key()).clear();
        break;
      }
      merged.compute(edit.key(), (key, old) -> edit.after());
      bytes += edit.sizeInBytes();
    }
    return new KeyValues.Page(List.copyOf(merged.keySet()), List.copyOf(merged.values()), rest);
  }
}
