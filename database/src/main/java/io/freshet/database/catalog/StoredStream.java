package io.freshet.database.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.catalog.ColumnDefinition;
import io.freshet.core.catalog.IndexDefinition;
import io.freshet.core.catalog.IndexKind;
import io.freshet.core.catalog.Lateness;
import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.Retention;
import io.freshet.core.catalog.StreamDefinition;
import io.freshet.core.column.Batch;
import io.freshet.core.column.Column;
import io.freshet.core.column.LongColumn;
import io.freshet.core.plan.Bound;
import io.freshet.core.plan.Constants;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Plan;
import io.freshet.database.index.PageQuery;
import io.freshet.database.index.Sought;
import io.freshet.database.table.RowRules;
import io.freshet.engine.Cursor;
import io.freshet.engine.Split;
import io.freshet.engine.Splits;
import io.freshet.storage.Events;
import io.freshet.storage.Found;
import io.freshet.storage.History;
import io.freshet.storage.HistorySnapshot;
import io.freshet.storage.Indexer;
import io.freshet.storage.Rows;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A stream, with the events that it has kept. */
public final class StoredStream extends Stored implements Writable, Declared {
  private final History history;
  private volatile EventReader reader;
  private volatile Map<Long, Indexer> indexers = Map.of();

  /** The catalog saves it. */
  Watermark watermark = Watermark.NONE;

  public StoredStream(long id, String schema, StreamDefinition definition, History history) {
    super(describe(id, schema, definition));
    this.history = history;
    reader = new EventReader(definition);
    setIndexers();
  }

  public static FreshetException takesNoWrites(String external) {
    return SqlState.WRONG_OBJECT_TYPE
        .error("cannot change external stream \"" + external + "\"")
        .withHint("Write to its source.");
  }

  public StreamDefinition definition() {
    return reader.definition();
  }

  @Override
  public RowRules rules() {
    return reader.rules();
  }

  @Override
  public boolean isExternalStream() {
    return definition().external();
  }

  public History history() {
    return history;
  }

  @Override
  public Change.CreateStream creation() {
    return new Change.CreateStream(id(), definition());
  }

  /** Gives rows their offsets, keeps them if the stream keeps anything, and returns them. */
  public List<Events> append(Rows rows, long arrival) {
    List<Events> events = Events.of(rows, history.endOffset(), arrival);
    if (definition().retention().keepsNothing()) {
      history.skip(rows.count());
    } else {
      history.append(rows, arrival);
    }
    Lateness lateness = definition().lateness();
    if (lateness != null) {
      for (Events some : events) {
        watermark = watermark.after(reader.newestUpTo(some, arrival), arrival, lateness);
      }
    }
    return events;
  }

  /** The event time before which it takes no more events, at a time of the clock. */
  public long watermarkAt(long now) {
    Lateness lateness = definition().lateness();
    return lateness == null ? Long.MIN_VALUE : watermark.at(now, lateness);
  }

  /**
   * The written rows that are not behind a watermark.
   *
   * @param late hears the reason and the payload of each of the others
   */
  public Batch timely(Batch rows, long watermark, BiConsumer<String, String> late) {
    Integer column = definition().eventTime();
    if (column == null || watermark == Long.MIN_VALUE) {
      return rows;
    }
    LongColumn times = (LongColumn) rows.column(column);
    IntArrayList kept = new IntArrayList(rows.size());
    for (int row = 0; row < rows.size(); row++) {
      if (times.isNull(row) || times.get(row) >= watermark) {
        kept.add(row);
      } else {
        late.accept(Rejects.late(times.get(row), watermark), rules().toJson(rows, row));
      }
    }
    return kept.size() == rows.size() ? rows : rows.select(kept.elements(), kept.size());
  }

  /** The clock's time at which the watermark reaches an event time, if no event comes. */
  public long whenWatermarkAt(long time) {
    return watermark.whenAt(time, requireNonNull(definition().lateness()));
  }

  /** Takes some time that has passed not to count as idle. */
  public void skip(long micros) {
    watermark = watermark.skipping(micros);
  }

  /** See {@link Watermark#held}. Returns whether that changes anything. */
  boolean hold(long now, OptionalLong slowest) {
    Watermark old = watermark;
    watermark = old.held(now, slowest, requireNonNull(definition().lateness()));
    return !watermark.equals(old);
  }

  /** Drops what the retention no longer covers. Returns whether that can free a file. */
  public boolean expire(long now) {
    Retention retention = definition().retention();
    return history.expire(
        expiredUpTo(now),
        retention.firstOffset(),
        requireNonNullElse(retention.bytes(), Long.MAX_VALUE));
  }

  /** The offset of the oldest event that is readable at a time. */
  public long firstOffset(HistorySnapshot snapshot, long now) {
    long floor = Math.min(definition().retention().firstOffset(), snapshot.endOffset());
    return Math.max(floor, snapshot.firstOffsetAfter(expiredUpTo(now)));
  }

  /** How many events are readable at a time. */
  public long retained(long now) {
    try (HistorySnapshot snapshot = history.snapshot()) {
      return snapshot.endOffset() - firstOffset(snapshot, now);
    }
  }

  @Override
  public long estimatedRows(long now) {
    return retained(now);
  }

  /** What a scan sees of some events, leaving out any before an offset. */
  public Splits splits(Iterator<Events> events, long fromOffset, Plan.Scan scan) {
    return splits(events, fromOffset, scan, any -> true);
  }

  /**
   * The same, without the events that a search's index or zone maps rule out. If the index has just
   * been dropped, that is none.
   */
  public Splits search(
      HistorySnapshot snapshot, long fromOffset, Plan.Search search, List<Column> values) {
    IndexDefinition index =
        definition().indexes().stream()
            .filter(each -> Objects.equals(each.id(), search.index()))
            .findAny()
            .orElse(null);
    Indexer indexer = index == null ? null : indexers.get(index.id());
    if (index == null || indexer == null) {
      return splits(
          snapshot.from(fromOffset),
          fromOffset,
          search.scan(),
          some -> search.index() != null || reader.mayMatch(some, search.bounds(), values));
    }
    int keys = index.keys().size();
    int first = (int) search.bounds().stream().filter(bound -> bound.column() < keys).count();
    List<Bound> zoneBounds =
        search.bounds().stream().skip(first).map(bound -> bound.moved(-keys)).toList();
    List<Column> zoneValues = values.subList(first, values.size());
    if (index.kind() == IndexKind.RTREE) {
      PageQuery query = StreamRtree.query(search, values, index.keys().get(0), reader, fromOffset);
      return query == null
          ? Splits.of(List.of())
          : new RtreeSearch(
              search,
              query,
              snapshot.stretches(fromOffset, index.id()),
              zoneBounds.isEmpty() ? null : some -> reader.mayMatch(some, zoneBounds, zoneValues),
              some -> split(some, fromOffset, search.scan()));
    }
    Iterator<Found> found = ((StreamIndex) indexer).search(snapshot, fromOffset, search, values);
    return () -> {
      while (found.hasNext()) {
        Found next = found.next();
        if (reader.mayMatch(next.events(), zoneBounds, zoneValues)) {
          return split(next, fromOffset, search.scan());
        }
      }
      return null;
    };
  }

  /** At least the events near a probe's keys; all, if those are many or its index is gone. */
  public Splits probe(HistorySnapshot snapshot, long fromOffset, Plan.Probe probe, Cursor keys) {
    Indexer indexer = indexers.get(probe.index());
    List<Sought> all = Sought.of(probe, keys);
    if (indexer == null || all == null) {
      return splits(snapshot.from(fromOffset), fromOffset, probe.scan());
    }
    Iterator<Found> found =
        indexer instanceof StreamRtree rtree
            ? rtree.near(snapshot.stretches(fromOffset, probe.index()), fromOffset, all)
            : ((StreamIndex) indexer).near(snapshot, fromOffset, all);
    return () -> found.hasNext() ? split(found.next(), fromOffset, probe.scan()) : null;
  }

  /** The same for a search whose values are constants. */
  public Splits search(HistorySnapshot snapshot, long fromOffset, Plan.Search search) {
    return search(snapshot, fromOffset, search, constants(search.values()));
  }

  /** Indexes the events that are on disk while writes go on, and then commits the index. */
  public void buildIndex(IndexDefinition index, Runnable checkCancelled, Runnable commit) {
    Supplier<EventReader> checked =
        () -> {
          checkCancelled.run();
          return reader;
        };
    history.buildIndex(index.id(), indexer(index, checked), commit);
  }

  /** A test that passes each chunk whose zone maps allow a row within some constant bounds. */
  public Predicate<Events> mayMatch(List<Bound> bounds) {
    List<Column> values = constants(bounds.stream().map(Bound::value).toList());
    return some -> reader.mayMatch(some, bounds, values);
  }

  /** What a scan sees of the chunks that pass a test. */
  public Splits splits(
      Iterator<Events> events, long fromOffset, Plan.Scan scan, Predicate<Events> wanted) {
    return () -> {
      while (events.hasNext()) {
        Events next = events.next();
        if (wanted.test(next)) {
          return split(new Found(next, null), fromOffset, scan);
        }
      }
      return null;
    };
  }

  /** Events are not looked at, since more may be on their way. */
  @Override
  public void checkAddition(List<ColumnDefinition> columns, Runnable checkCancelled) {
    for (ColumnDefinition column : columns) {
      var unused = new RowRules(definition().with(column));
      if (column.notNull()
          && requireNonNull(column.earlier()).text() == null
          && history.endOffset() > 0) {
        throw RowRules.containsNulls(column.name(), definition().name())
            .withHint("Give it a DEFAULT.");
      }
    }
  }

  void alter(Change.Alter change, long now) {
    StreamDefinition old = definition();
    StreamDefinition altered;
    if (change instanceof Change.AddColumn add) {
      altered = old.with(add.column());
    } else if (change instanceof Change.DropCalls drop) {
      altered = old.withoutCalls(drop.functions());
    } else if (change instanceof Change.SetOptions set) {
      altered = old.withOptions(set.retention(), set.undeclared(), set.lateness());
      leaveOptions(set.lateness(), now);
    } else {
      altered = old.withIndexes(change.indexesFrom(old.indexes()));
    }
    reader = new EventReader(altered);
    describeAs(describe(id(), relation().schema(), definition()));
    setIndexers();
  }

  private void leaveOptions(@Nullable Lateness next, long now) {
    if (definition().retention().keepsNothing()) {
      history.clear(); // Nothing may be left before the offsets that have been skipped.
    }
    Lateness old = definition().lateness();
    if (old == null || next == null) {
      watermark = Watermark.NONE;
    } else if (!old.equals(next)) {
      // It stays at least where it is, and the idle time so far counts only if it has until now.
      watermark =
          watermark
              .after(watermark.newest(), now, old)
              .skipping(old.closesWhenIdle() ? watermark.arrival() - now : 0);
    }
  }

  private void setIndexers() {
    Map<Long, Indexer> all = new HashMap<>();
    definition().indexes().forEach(index -> all.put(index.id(), indexer(index, () -> reader)));
    indexers = all;
    history.setIndexers(indexers);
  }

  private static Indexer indexer(IndexDefinition index, Supplier<EventReader> reader) {
    return index.kind() == IndexKind.RTREE
        ? new StreamRtree(index, reader)
        : new StreamIndex(index, reader);
  }

  private Split split(Found found, long fromOffset, Plan.Scan scan) {
    Events events = found.events();
    int size = events.chunk().size();
    int first = (int) Math.max(0, fromOffset - events.firstOffset());
    if (found.rows() == null) {
      return new Split(size, () -> reader.read(events, scan.columns()).slice(first, size));
    }
    int[] rows = Arrays.stream(found.rows()).filter(row -> row >= first).toArray();
    return new Split(size, () -> reader.read(events, scan.columns()).select(rows, rows.length));
  }

  private static Relation describe(long id, String schema, StreamDefinition stream) {
    return new Relation(
        id,
        schema,
        stream.name(),
        Relation.Category.STREAM,
        stream.fields(),
        List.of(),
        stream.indexes().stream().map(IndexDefinition::describe).toList());
  }

  private long expiredUpTo(long now) {
    Long micros = definition().retention().micros();
    return micros == null ? Long.MIN_VALUE : now - micros;
  }

  private static List<Column> constants(List<Expr> values) {
    return values.stream()
        .map(value -> Constants.column(value.type(), Constants.value((Expr.Constant) value)))
        .toList();
  }
}
