package io.freshet.storage;

import io.freshet.core.type.Bytes;

/**
 * The entries of an index for some rows, in the unsigned order of their keys: all those of a table,
 * or one run of a segment's. A row has all of its entries in one such set. It serves one search, on
 * one thread.
 *
 * <p>A range is given by two whole keys, and includes both.
 */
public interface SortedEntries {
  /** Takes entries in order. Those with the same key come in no order of their rows. */
  @FunctionalInterface
  interface Visitor {
    /**
     * Returns whether to go on.
     *
     * @param row not negative, and the same for all the entries of one row
     */
    boolean visit(Bytes key, long row);
  }

  /** Returns whether the visitor took the whole range. */
  boolean read(Bytes from, Bytes to, Visitor visitor);

  /** The most rows that are worth fetching one by one, rather than by a scan. */
  long affordableRows();
}
