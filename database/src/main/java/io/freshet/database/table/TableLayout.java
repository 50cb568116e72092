package io.freshet.database.table;

import static java.util.Objects.requireNonNull;

import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.IndexDefinition;
import io.freshet.core.catalog.IndexKind;
import io.freshet.core.catalog.TableDefinition;
import io.freshet.core.column.Batch;
import io.freshet.core.column.BytesColumn;
import io.freshet.core.column.Column;
import io.freshet.core.column.LongColumn;
import io.freshet.core.function.Environment;
import io.freshet.core.plan.Plan;
import io.freshet.core.type.Type;
import io.freshet.database.index.IndexMethod;
import io.freshet.engine.expression.Compilation;
import io.freshet.engine.expression.Context;
import io.freshet.engine.expression.Expression;
import io.freshet.engine.expression.RowFailures;
import io.freshet.storage.table.KeyBuilder;
import io.freshet.storage.table.RowCodec;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a table with one set of indexes is stored. Its rows are in the space of its id, by their key.
 * Any other index has a space of its own, whose entries are a key and then the row's key, which is
 * their value too. In a btree a row's one key is its indexed values; otherwise it has those that an
 * {@link IndexMethod} gives.
 */
public final class TableLayout {
  /** For the expressions of a definition, which depend on nothing but their row. */
  public static final Context IMMUTABLE =
      new Context(new Environment(ZoneOffset.UTC, 0, name -> null), List.of());

  private final long id;
  private final TableDefinition definition;
  private final List<Type> types;
  private final List<Integer> allColumns;
  private final List<Integer> keyColumns;
  private final RowCodec codec;
  private final RowRules rules;

  /** The number of columns that even the oldest row has. */
  private final int firstWidth;

  private final List<Integer> writtenPlaces;
  private final List<IndexDefinition> secondaries;
  private final Map<Long, List<Expression>> keyExpressions = new HashMap<>();
  private final Map<Long, IndexMethod> methods = new HashMap<>();

  public TableLayout(long id, TableDefinition definition) {
    this.id = id;
    this.definition = definition;
    types = definition.fields().stream().map(Field::type).toList();
    allColumns = IntStream.range(0, types.size()).boxed().toList();
    keyColumns =
        definition.key().isEmpty() ? List.of(definition.hiddenStart() + 1) : definition.key();
    codec = new RowCodec(types);
    rules = new RowRules(definition);
    firstWidth = definition.hiddenStart() + definition.hidden().size();
    writtenPlaces = definition.writtenPlaces();
    secondaries =
        definition.indexes().stream().filter(index -> !definition.storesRowsBy(index)).toList();
    for (IndexDefinition index : definition.indexes()) {
      keyExpressions.put(
          index.id(),
          index.keys().stream().map(key -> Expression.compile(key, Compilation.WHEN_HOT)).toList());
      if (index.kind() != IndexKind.BTREE) {
        methods.put(index.id(), IndexMethod.of(index));
      }
    }
  }

  public long id() {
    return id;
  }

  public TableDefinition definition() {
    return definition;
  }

  public RowRules rules() {
    return rules;
  }

  /** The columns by which the rows are stored. */
  public List<Integer> keyColumns() {
    return keyColumns;
  }

  /** Whole rows of written ones, with their numbers if the table has no key. */
  public Batch wholeRows(Batch written, @Nullable Column rowIds) {
    List<Column> columns = new ArrayList<>(rules.widen(written).columns());
    columns.add(definition.hiddenStart(), columns.remove(columns.size() - 1));
    if (rowIds != null) {
      columns.add(keyColumns.get(0), rowIds);
    }
    return written.withColumns(columns);
  }

  /** Whether it has columns that were added after some rows were written. */
  public boolean isWiderThan(Batch written) {
    return written.columns().size() < writtenPlaces.size();
  }

  /** Throws if a stored value breaks the rule of a column that has been added since. */
  void checkAddedColumns(byte[] value) {
    if (RowCodec.width(value) < types.size()) {
      var unused = complete(decode(List.of(value)));
    }
  }

  /** Applies the rules to a batch that starts with whole rows. */
  public Batch complete(Batch rows) {
    Batch written = rules.complete(rows.project(writtenPlaces));
    List<Column> columns = new ArrayList<>(rows.columns());
    for (int column = 0; column < writtenPlaces.size(); column++) {
      columns.set(writtenPlaces.get(column), written.column(column));
    }
    return rows.withColumns(columns);
  }

  /** Of every column, the hidden ones too. */
  public List<Type> types() {
    return types;
  }

  /** The indexes that have a space of their own. */
  public List<IndexDefinition> secondaries() {
    return secondaries;
  }

  /** That of an index that is no btree. */
  IndexMethod method(IndexDefinition index) {
    return requireNonNull(methods.get(index.id()));
  }

  /**
   * Whether an index has so many entries for a row that it gets them only from the commit. A search
   * of it looks at every row that is changed until then.
   */
  static boolean awaitsCommit(IndexDefinition index) {
    return index.kind() == IndexKind.KEYWORD || index.kind() == IndexKind.NGRAM;
  }

  /** Those of its rows and of its indexes. */
  public List<Long> spaces() {
    List<Long> spaces = new ArrayList<>(List.of(id));
    secondaries.forEach(index -> spaces.add(index.id()));
    return spaces;
  }

  /** A scan of every column. */
  public Plan.Scan fullScan() {
    return new Plan.Scan(id, allColumns, types);
  }

  /** Encodes a batch that starts with the table's columns. It throws if an index's key fails. */
  public List<EncodedRow> encode(Batch rows) {
    return encode(rows, this::keysOf);
  }

  /** Encodes written rows that serve only to find those with their primary keys. */
  public List<EncodedRow> encodeForSearch(Batch written) {
    Column noIds = new LongColumn(new long[written.size()], null, written.size());
    return encode(
        wholeRows(written, definition.key().isEmpty() ? noIds : null),
        (index, rows) -> keysOf(index, rows, new RowFailures(rows.size())));
  }

  private List<EncodedRow> encode(
      Batch rows, BiFunction<IndexDefinition, Batch, List<Column>> keys) {
    List<List<Column>> indexed = new ArrayList<>(secondaries.size());
    secondaries.forEach(index -> indexed.add(keys.apply(index, rows)));
    List<EncodedRow> encoded = new ArrayList<>(rows.size());
    for (int row = 0; row < rows.size(); row++) {
      KeyBuilder key = new KeyBuilder(id);
      for (int column : keyColumns) {
        key.add(types.get(column), rows.column(column), row);
      }
      encoded.add(new EncodedRow(key.build(), codec.encode(rows, row), indexKeys(indexed, row)));
    }
    return encoded;
  }

  /** The row that the store has under a key. */
  EncodedRow stored(byte[] key, byte[] value) {
    return secondaries.isEmpty()
        ? new EncodedRow(key, value, List.of())
        : encode(decode(List.of(value))).get(0);
  }

  public Batch decode(List<byte[]> values) {
    return decode(values, allColumns);
  }

  Batch decode(List<byte[]> values, List<Integer> columns) {
    int width = columns.isEmpty() ? 0 : Collections.max(columns) + 1;
    return codec.decode(width > firstWidth ? widen(values) : values, columns);
  }

  /** Whether two stored values, each null for none, are the same row. */
  boolean areSame(byte @Nullable [] first, byte @Nullable [] second) {
    if (first == null || second == null || RowCodec.width(first) == RowCodec.width(second)) {
      return Arrays.equals(first, second);
    }
    List<byte[]> both = widen(List.of(first, second));
    return Arrays.equals(both.get(0), both.get(1));
  }

  /** Stored values with the columns that have been added since. */
  private List<byte[]> widen(List<byte[]> values) {
    Map<Integer, List<Integer>> byWidth = new HashMap<>();
    for (int row = 0; row < values.size(); row++) {
      int width = RowCodec.width(values.get(row));
      if (width < types.size()) {
        byWidth.computeIfAbsent(width, key -> new ArrayList<>()).add(row);
      }
    }
    List<byte[]> widened = new ArrayList<>(values);
    byWidth.forEach(
        (width, rows) -> {
          Batch old =
              codec.decode(rows.stream().map(values::get).toList(), allColumns.subList(0, width));
          Batch whole =
              wholeRows(
                  old.project(writtenPlaces.stream().filter(place -> place < width).toList()),
                  definition.key().isEmpty() ? old.column(keyColumns.get(0)) : null);
          for (int row = 0; row < rows.size(); row++) {
            widened.set(rows.get(row), codec.encode(whole, row));
          }
        });
    return widened;
  }

  /** A row's key in an index, as in {@code Key (a, b)=(1, 2)}. */
  String describeKey(IndexDefinition index, byte[] value) {
    List<Column> keys = keysOf(index, decode(List.of(value)));
    StringJoiner values = new StringJoiner(", ");
    for (int key = 0; key < keys.size(); key++) {
      values.add(RowRules.text(index.keys().get(key).type(), keys.get(key), 0));
    }
    return "Key (" + String.join(", ", index.keyTexts()) + ")=(" + values + ")";
  }

  private List<Column> keysOf(IndexDefinition index, Batch rows) {
    RowFailures failures = new RowFailures(rows.size());
    List<Column> keys = keysOf(index, rows, failures);
    RowRules.throwFirst(failures, rows.size());
    return keys;
  }

  private List<Column> keysOf(IndexDefinition index, Batch rows, RowFailures failures) {
    List<Column> keys = new ArrayList<>();
    for (Expression key : requireNonNull(keyExpressions.get(index.id()))) {
      keys.add(key.evaluate(rows, IMMUTABLE, failures));
    }
    return keys;
  }

  private List<EncodedRow.IndexKey> indexKeys(List<List<Column>> indexed, int row) {
    if (indexed.isEmpty()) {
      return List.of();
    }
    List<EncodedRow.IndexKey> keys = new ArrayList<>(indexed.size());
    for (List<Column> columns : indexed) {
      IndexDefinition index = secondaries.get(keys.size());
      keys.add(indexKey(index, columns, row));
    }
    return keys;
  }

  private EncodedRow.IndexKey indexKey(IndexDefinition index, List<Column> columns, int row) {
    boolean hasNull = false;
    for (Column column : columns) {
      hasNull |= column.isNull(row);
    }
    return new EncodedRow.IndexKey(() -> keysIn(index, columns, row), hasNull);
  }

  private List<byte[]> keysIn(IndexDefinition index, List<Column> columns, int row) {
    KeyBuilder key = new KeyBuilder(index.id());
    List<byte[]> keys = new ArrayList<>(1);
    if (index.kind() == IndexKind.BTREE) {
      for (int column = 0; column < columns.size(); column++) {
        key.add(index.keys().get(column).type(), columns.get(column), row);
      }
      keys.add(key.build());
    } else if (!columns.get(0).isNull(row)) {
      byte[] space = key.build();
      method(index)
          .keys(
              ((BytesColumn) columns.get(0)).get(row),
              one -> keys.add(TableEntries.inSpace(space, one)));
    }
    return keys;
  }

  /**
   * Whether any row can take the place of the one with its key, and no index needs to know that
   * one.
   */
  public boolean takesAnyRow() {
    return secondaries.isEmpty() && !definition.key().isEmpty();
  }
}
