package io.freshet.storage.table;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Byte strings by keys in unsigned order. Any thread may read them. */
public interface KeyValues {
  KeyValues NONE =
      new KeyValues() {
        @Override
        public byte @Nullable [] get(byte[] key) {
          return null;
        }

        @Override
        public Page read(KeyRange range, int limit, boolean withKeys) {
          return new Page(List.of(), List.of(), null);
        }
      };

  byte @Nullable [] get(byte[] key);

  /**
   * The first entries of a range that lies in one space: about so many, or fewer if they are large.
   *
   * @param withKeys whether the page must have its keys
   */
  Page read(KeyRange range, int limit, boolean withKeys);

  /**
   * Shows a visitor the keys of a range that have changes yet to be committed, until it says no.
   */
  default boolean pending(KeyRange range, Predicate<byte[]> visitor) {
    return true;
  }

  /**
   * Consecutive entries, possibly none.
   *
   * @param rest what is left of the range, or null if nothing is
   */
  record Page(List<byte[]> keys, List<byte[]> values, @Nullable KeyRange rest) {}
}
