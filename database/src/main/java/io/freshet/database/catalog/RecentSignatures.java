package io.freshet.database.catalog;

import io.freshet.core.column.BytesColumn;
import io.freshet.database.index.Signature;
import io.freshet.database.index.Signing;
import io.freshet.database.index.Sought;
import io.freshet.engine.expression.RowFailures;
import io.freshet.storage.Chunk;
import io.freshet.storage.Events;
import io.freshet.storage.Found;
import io.freshet.storage.MemoryChunk;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Stands in for an index over the events that are still in memory. The first search of a chunk
 * gives each row a {@link Signature}, and later ones test only those. They go with the chunk.
 */
final class RecentSignatures {
  /** Testing a signature for more values costs as much as the row that it might spare. */
  private static final int MOST_SOUGHT = 128;

  private static final int FIELDS = 3;

  /** In place of a size: the key is NULL, or it fails and so the filter must decide. */
  private static final int NEVER = -1;

  private static final int ALWAYS = -2;

  private final Signing method;
  private final IndexKeys keys;
  private final Map<Chunk, long[]> byChunk = Collections.synchronizedMap(new WeakHashMap<>());

  RecentSignatures(Signing method, IndexKeys keys) {
    this.method = method;
    this.keys = keys;
  }

  /** Narrows a chunk in memory to the rows that may be near any of some values. */
  UnaryOperator<Found> sieve(List<Sought> all) {
    if (all.size() > MOST_SOUGHT) {
      return UnaryOperator.identity();
    }
    Predicate<Signature> sieve =
        all.stream().map(method::sieve).reduce(Predicate::or).orElse(row -> false);
    return found ->
        found.events().chunk() instanceof MemoryChunk ? sift(found.events(), sieve) : found;
  }

  private Found sift(Events events, Predicate<Signature> sieve) {
    long[] fields = byChunk.get(events.chunk());
    if (fields == null) {
      fields = sign(events);
      byChunk.put(events.chunk(), fields);
    }
    IntArrayList rows = new IntArrayList();
    for (int row = 0, at = 0; at < fields.length; row++, at += FIELDS) {
      int size = (int) fields[at];
      if (size < 0
          ? size == ALWAYS
          : sieve.test(new Signature(size, fields[at + 1], fields[at + 2]))) {
        rows.add(row);
      }
    }
    return new Found(events, rows.toIntArray());
  }

  private long[] sign(Events events) {
    int size = events.chunk().size();
    RowFailures failures = new RowFailures(size);
    BytesColumn values = (BytesColumn) keys.of(events, failures).get(0);
    long[] fields = new long[FIELDS * size];
    for (int row = 0, at = 0; row < size; row++, at += FIELDS) {
      if (failures.of(row) != null || values.isNull(row)) {
        fields[at] = failures.of(row) != null ? ALWAYS : NEVER;
      } else {
        Signature signature = method.signature(values.get(row));
        fields[at] = signature.size();
        fields[at + 1] = signature.low();
        fields[at + 2] = signature.high();
      }
    }
    return fields;
  }
}
