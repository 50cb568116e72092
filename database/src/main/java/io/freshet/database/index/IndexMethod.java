package io.freshet.database.index;

import io.freshet.core.catalog.IndexDefinition;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Type;
import io.freshet.storage.SortedEntries;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A kind of index that finds the values near another, for tables and streams alike; only a stream's
 * rtree is laid out otherwise. Any thread may use it.
 *
 * <p>The planner pairs an index with a condition in {@code NearIndexes}. The condition then decides
 * on every row that is found, so a method may find too many, but never too few. It sees no NULL,
 * nor the rows that a stream has not yet indexed or on which the index's key fails.
 */
public interface IndexMethod {
  /** The method of an index that is no btree. */
  static IndexMethod of(IndexDefinition index) {
    Type key = index.keys().get(0).type();
    return switch (index.kind()) {
      case RTREE -> new RtreeMethod(key.kind());
      case KEYWORD -> new KeywordMethod(key);
      case NGRAM -> new NgramMethod();
      case BTREE -> throw new IllegalArgumentException("a btree has no method");
    };
  }

  /**
   * Gives the keys of a value, any number of them and each once. They are stored, so they follow
   * from the value alone. A key has 1 to 128 bytes, which are not changed later, and is not the
   * start of another of the same index.
   *
   * @param value of the index's key, encoded
   */
  void keys(Bytes value, Consumer<Bytes> keys);

  /**
   * Prepares a search, which is then run on a table's entries or on each run of a stream's. Null if
   * the index can rule out no row.
   */
  @Nullable Finder finder(Sought sought);

  /** The same for the rows that are near any of some values. */
  default @Nullable Finder finder(List<Sought> all) {
    List<Finder> finders = new ArrayList<>();
    for (Sought sought : all) {
      Finder finder = finder(sought);
      if (finder == null) {
        return null;
      }
      finders.add(finder);
    }
    return finders.size() == 1 ? finders.get(0) : new AnyOf(finders);
  }

  /** A search for one value. */
  @FunctionalInterface
  interface Finder {
    /**
     * At least the rows that are near, each once and in any order; or null to have all scanned, as
     * when they are more than {@link SortedEntries#affordableRows}.
     */
    long @Nullable [] find(SortedEntries entries);
  }
}
