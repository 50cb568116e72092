package io.freshet.database.read;

import io.freshet.core.SqlState;
import io.freshet.core.column.Batch;
import io.freshet.core.column.Column;
import io.freshet.core.function.Environment;
import io.freshet.core.plan.Bound;
import io.freshet.core.plan.Plan;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import io.freshet.database.Database;
import io.freshet.database.catalog.Contents;
import io.freshet.database.catalog.LoneView;
import io.freshet.database.catalog.Stored;
import io.freshet.database.catalog.StoredStream;
import io.freshet.database.catalog.StoredTable;
import io.freshet.database.catalog.StoredView;
import io.freshet.database.table.TableReader;
import io.freshet.engine.Cursor;
import io.freshet.engine.Inputs;
import io.freshet.engine.Splits;
import io.freshet.storage.HistorySnapshot;
import io.freshet.storage.table.KeyValues;
import io.freshet.storage.table.Rocks;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The inputs of one run of a query. They are opened between two ticks, and kept until it closes.
 */
public final class Reading implements Inputs, AutoCloseable {
  private final Database database;
  private final StatementCatalog catalog;
  private final Environment environment;
  private final UnaryOperator<KeyValues> uncommitted;
  private final Deque<Runnable> releases = new ArrayDeque<>(1);
  private final Map<Long, List<Batch>> given = new HashMap<>(0);
  private Rocks.@Nullable Snapshot tables;

  public Reading(Database database, StatementCatalog catalog, Environment environment) {
    this(database, catalog, environment, UnaryOperator.identity());
  }

  /**
   * @param uncommitted makes of the committed tables those that a writer sees
   */
  public Reading(
      Database database,
      StatementCatalog catalog,
      Environment environment,
      UnaryOperator<KeyValues> uncommitted) {
    this.database = database;
    this.catalog = catalog;
    this.environment = environment;
    this.uncommitted = uncommitted;
  }

  /** Sets the rows of a given relation for the next scans. The list may grow until they start. */
  public void give(long relation, List<Batch> rows) {
    given.put(relation, rows);
  }

  /** The tables as they were at the first call, which must be between two ticks. */
  public KeyValues committedTables() {
    if (tables == null) {
      tables = database.relations().tableStore().open().snapshot();
      releases.add(tables::close);
    }
    return tables;
  }

  @Override
  public Splits scan(Plan.Scan scan) {
    List<Batch> rows = given.get(scan.relation());
    if (rows != null) {
      return Splits.later(() -> Splits.of(rows)).project(scan.columns());
    }
    VirtualRelation virtual = catalog.virtual(scan.relation());
    if (virtual != null) {
      return virtual.scan(scan, environment, releases::add);
    }
    Stored stored = database.relations().get(scan.relation());
    if (stored instanceof StoredView view) {
      Contents contents = filled(view).contents();
      releases.add(contents::close);
      return contents.scans().apply(scan);
    }
    if (stored instanceof StoredTable table) {
      return reader(table).scan(scan);
    }
    StoredStream stream = (StoredStream) stored;
    return retained(stream, (history, first) -> stream.splits(history.from(first), first, scan));
  }

  @Override
  public long now() {
    return database.clock().now();
  }

  @Override
  public Splits lookUp(Plan.Scan scan, List<Column> key) {
    StoredView view = (StoredView) database.relations().get(scan.relation());
    return filled(view).lookUp(key).project(scan.columns());
  }

  @Override
  public Splits search(Plan.Search search, List<Column> values) {
    VirtualRelation virtual = catalog.virtual(search.scan().relation());
    if (virtual != null) {
      Bound bound = search.bounds().get(0);
      Object key = Values.get(bound.value().type(), values.get(0), 0);
      return bound.comparison().isEquality() && key != null
          ? virtual.find(search.scan(), List.of(key), environment, releases::add)
          : scan(search.scan());
    }
    Stored stored = database.relations().get(search.scan().relation());
    if (stored instanceof StoredStream stream) {
      return retained(stream, (history, first) -> stream.search(history, first, search, values));
    }
    return reader((StoredTable) stored).search(search, values, stored.estimatedRows(0));
  }

  private static StoredView filled(StoredView view) {
    if (view instanceof LoneView lone && lone.runsOnCluster() && !lone.job().isFilled()) {
      throw SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE.error(view + " is still being created");
    }
    return view;
  }

  /** Reads the chunks that a stream has now, given with the first offset that has not expired. */
  private Splits retained(StoredStream stream, BiFunction<HistorySnapshot, Long, Splits> read) {
    if (stream.isExternalStream()) {
      throw SqlState.FEATURE_NOT_SUPPORTED
          .error("a query of external " + stream + " is not supported")
          .withHint("Only views read it: create one, or SUBSCRIBE to the query.");
    }
    HistorySnapshot history = stream.history().snapshot();
    releases.add(history::close);
    long now = database.clock().now();
    return Splits.later(() -> read.apply(history, stream.firstOffset(history, now)));
  }

  @Override
  public Splits probe(Plan.Probe probe, Cursor keys) {
    VirtualRelation virtual = catalog.virtual(probe.scan().relation());
    if (virtual != null) {
      return Splits.later(
          () ->
              virtual.find(
                  probe.scan(),
                  distinct(keys, probe.keys().types().get(0)),
                  environment,
                  releases::add));
    }
    Stored stored = database.relations().get(probe.scan().relation());
    if (stored instanceof StoredStream stream) {
      return retained(stream, (history, first) -> stream.probe(history, first, probe, keys));
    }
    TableReader reader = reader((StoredTable) stored);
    return Splits.later(() -> reader.probe(probe, keys, stored.estimatedRows(0)));
  }

  /** No system table has NULL in an index. */
  private static Set<Object> distinct(Cursor keys, Type type) {
    Set<Object> distinct = new HashSet<>();
    for (Batch batch; (batch = keys.next()) != null; ) {
      for (int row = 0; row < batch.size(); row++) {
        Optional.ofNullable(Values.get(type, batch.column(0), row)).ifPresent(distinct::add);
      }
    }
    return distinct;
  }

  private TableReader reader(StoredTable table) {
    return new TableReader(table.layout(), uncommitted.apply(committedTables()));
  }

  /** Whether it keeps anything that must be released. */
  public boolean holdsResources() {
    return !releases.isEmpty();
  }

  @Override
  public void close() {
    while (!releases.isEmpty()) {
      releases.remove().run();
    }
  }
}
