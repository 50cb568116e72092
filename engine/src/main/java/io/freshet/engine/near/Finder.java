package io.freshet.engine.near;

import io.freshet.core.type.Bytes;

/**
 * An index of values by one measure. It only grows: its entries are numbered from zero as they
 * come. Each belongs to a group, and is found only within that.
 */
interface Finder {
  /** Hears of entries, each as often as it is come upon. */
  interface Candidates {
    /** Whether an entry still stands, and this is the first time that this search asks. */
    boolean isNew(int entry);

    /** Takes an entry that is new. */
    void take(int entry);

    default void offer(int entry) {
      if (isNew(entry)) {
        take(entry);
      }
    }
  }

  /**
   * Takes the next entry.
   *
   * @param bound that the value brings with it, or else zero
   */
  void add(int entry, int group, Bytes value, double bound);

  /**
   * Offers at least the entries that are near a value.
   *
   * @param bound as for {@link #add}; a pair has it from one of its values
   */
  void find(int group, Bytes value, double bound, Candidates candidates);

  long sizeInBytes();
}
