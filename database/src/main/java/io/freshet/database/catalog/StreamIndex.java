package io.freshet.database.catalog;

import io.freshet.core.catalog.IndexDefinition;
import io.freshet.core.catalog.IndexKind;
import io.freshet.core.column.BytesColumn;
import io.freshet.core.column.Column;
import io.freshet.core.plan.Near;
import io.freshet.core.plan.Plan;
import io.freshet.core.type.Bytes;
import io.freshet.database.index.IndexMethod;
import io.freshet.database.index.Signing;
import io.freshet.database.index.Sought;
import io.freshet.database.table.SearchedKeys;
import io.freshet.engine.expression.RowFailures;
import io.freshet.storage.Events;
import io.freshet.storage.Found;
import io.freshet.storage.HistorySnapshot;
import io.freshet.storage.Indexer;
import io.freshet.storage.SortedEntries;
import io.freshet.storage.table.KeyBuilder;
import io.freshet.storage.table.KeyRange;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * An index of a stream other than an rtree. Its keys are those of a table's index without their
 * space. An event on which a key fails has the empty key, which every search finds, so that its
 * filter decides.
 */
final class StreamIndex implements Indexer.Keys {
  private static final KeyRange FAILED = new KeyRange(new byte[0], new byte[0]);

  private final IndexDefinition definition;
  private final IndexKeys keys;
  private final @Nullable IndexMethod method;
  private final @Nullable RecentSignatures recent;

  StreamIndex(IndexDefinition definition, Supplier<EventReader> reader) {
    this.definition = definition;
    method = definition.kind() == IndexKind.BTREE ? null : IndexMethod.of(definition);
    keys = new IndexKeys(definition, reader);
    recent = method instanceof Signing signing ? new RecentSignatures(signing, keys) : null;
  }

  /** The chunks from an offset on, with at least the rows that a search of an index asks for. */
  Iterator<Found> search(
      HistorySnapshot history, long from, Plan.Search search, List<Column> values) {
    Near near = search.near();
    if (near != null) {
      Sought sought = Sought.of(near, values);
      return sought == null ? Collections.emptyIterator() : near(history, from, List.of(sought));
    }
    SearchedKeys keys = SearchedKeys.of(definition.id(), definition, search.bounds(), values);
    return keys == null || keys.range().isEmpty()
        ? Collections.emptyIterator()
        : history.search(
            from,
            definition.id(),
            List.of(
                FAILED,
                new KeyRange(
                    withoutSpace(keys.range().from()).toArray(),
                    withoutSpace(keys.range().to()).toArray())));
  }

  /** The same for the rows that are near any of some values. */
  Iterator<Found> near(HistorySnapshot history, long from, List<Sought> all) {
    IndexMethod.Finder finder = Objects.requireNonNull(method).finder(all);
    if (finder == null) {
      return history.search(from, definition.id(), run -> null);
    }
    Iterator<Found> found =
        history.search(from, definition.id(), run -> withFailed(finder.find(run), run));
    return StreamSupport.stream(
            Spliterators.spliteratorUnknownSize(found, Spliterator.ORDERED), false)
        .map(Objects.requireNonNull(recent).sieve(all))
        .filter(some -> some.rows() == null || some.rows().length > 0)
        .iterator();
  }

  private static long @Nullable [] withFailed(long @Nullable [] found, SortedEntries run) {
    if (found == null) {
      return null;
    }
    LongArrayList rows = new LongArrayList(found);
    run.read(Bytes.EMPTY, Bytes.EMPTY, (key, row) -> rows.add(row));
    return rows.toLongArray();
  }

  @Override
  public void index(Events events, ObjIntConsumer<Bytes> keyOfRow) {
    int size = events.chunk().size();
    RowFailures failures = new RowFailures(size);
    List<Column> values = keys.of(events, failures);
    for (int row = 0; row < size; row++) {
      int place = row;
      if (failures.of(row) != null) {
        keyOfRow.accept(Bytes.EMPTY, row);
      } else if (method == null) {
        keyOfRow.accept(key(values, row), row);
      } else if (!values.get(0).isNull(row)) {
        method.keys(((BytesColumn) values.get(0)).get(row), key -> keyOfRow.accept(key, place));
      }
    }
  }

  private Bytes key(List<Column> values, int row) {
    KeyBuilder key = new KeyBuilder(definition.id());
    for (int column = 0; column < values.size(); column++) {
      key.add(definition.keys().get(column).type(), values.get(column), row);
    }
    return withoutSpace(key.build());
  }

  private static Bytes withoutSpace(byte[] key) {
    return Bytes.of(key).slice(KeyBuilder.SPACE_BYTES, key.length);
  }
}
