package io.freshet.engine;

import io.freshet.core.column.Batch;
import io.freshet.core.column.BytesColumn;
import io.freshet.core.column.Column;
import io.freshet.core.column.ColumnBuilder;
import io.freshet.core.geo.Box;
import io.freshet.core.geo.Point;
import io.freshet.core.geo.Polygon;
import io.freshet.core.plan.AggregateCall;
import io.freshet.core.plan.Constants;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Plan;
import io.freshet.core.plan.States;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Interval;
import io.freshet.core.type.Jsonb;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rows in the shape of an operator's input. The values of a column all differ, as far as its type
 * allows, except that keys repeat and constants stay as they are.
 */
final class MadeUpRows {
  private static final int BATCH_ROWS = 1024;

  /** The most rows that a made-up state of an aggregate stands for. */
  private static final int MAX_ROWS_PER_STATE = 1 << 14;

  /** Gives a column with a value for each of some numbers. */
  private interface Maker {
    Column make(long[] numbers);
  }

  private final List<Integer> keyColumns;
  private final Workspace workspace;
  private final int widthBytes;
  private final List<Maker> makers = new ArrayList<>();
  private final int rowsBehindEach;

  /**
   * @param reader the operator, which may merge states that the input holds
   */
  MadeUpRows(
      Plan input,
      List<Integer> keyColumns,
      @Nullable Plan reader,
      Lineage lineage,
      Workspace workspace) {
    this.keyColumns = keyColumns;
    this.workspace = workspace;
    widthBytes = lineage.load.widthBytes();
    List<Lineage.Source> sources = new ArrayList<>(lineage.sources(input));
    if (reader instanceof Plan.Aggregate aggregate) {
      for (AggregateCall call : aggregate.calls()) {
        if (call.origin() != null) {
          sources.set(call.arguments().get(0), new Lineage.Source(null, null, call.origin()));
        }
      }
    }
    double each = lineage.load.rows() / Math.max(1, lineage.rows(input));
    boolean hasStates = sources.stream().anyMatch(source -> source.state() != null);
    rowsBehindEach =
        hasStates ? (int) Math.max(1, Math.min(MAX_ROWS_PER_STATE, Math.rint(each))) : 1;
    List<Type> types = input.types();
    for (int column = 0; column < types.size(); column++) {
      makers.add(maker(types.get(column), sources.get(column), keyColumns.contains(column)));
    }
  }

  /** How many rows it takes to make one. */
  int rowsBehindEach() {
    return rowsBehindEach;
  }

  /** The rows with a range of numbers, which take the keys in turn. */
  Splits spread(long from, long to, int keys) {
    int step = Math.max(1, BATCH_ROWS / rowsBehindEach);
    return Splits.of(
        LongStream.iterate(from, first -> first < to, first -> first + step)
            .mapToObj(first -> LongStream.range(first, Math.min(to, first + step)).toArray())
            .map(numbers -> new Split(numbers.length, () -> batch(numbers, keys)))
            .iterator());
  }

  private Batch batch(long[] numbers, int keys) {
    long[] ofKeys = LongStream.of(numbers).map(number -> number % keys).toArray();
    List<Column> columns = new ArrayList<>();
    for (Maker maker : makers) {
      columns.add(maker.make(keyColumns.contains(columns.size()) ? ofKeys : numbers));
    }
    return new Batch(columns, numbers.length);
  }

  private Maker maker(Type type, Lineage.Source source, boolean key) {
    Expr.Constant constant = source.constant();
    BytesColumn examples = source.examples();
    AggregateCall.Origin state = source.state();
    if (state != null) {
      return numbers -> states(state, numbers);
    } else if (constant != null && !key) {
      Object value = Constants.value(constant);
      return each(type, number -> value);
    } else if (examples == null) {
      return each(type, number -> value(type, number, widthBytes));
    }
    return each(
        type,
        number -> {
          int example = Math.floorMod(scatter(number), examples.size());
          if (examples.isNull(example)) {
            return key ? value(type, number, (int) source.meanBytes()) : null;
          }
          return value(type, number, examples.get(example).length());
        });
  }

  /** Only the real aggregate can make its states. */
  private Column states(AggregateCall.Origin origin, long[] numbers) {
    long[] rows =
        LongStream.of(numbers)
            .flatMap(
                number ->
                    LongStream.range(0, rowsBehindEach).map(row -> number * rowsBehindEach + row))
            .toArray();
    List<Column> columns = new ArrayList<>();
    origin
        .types()
        .forEach(type -> columns.add(maker(type, Lineage.Source.UNKNOWN, false).make(rows)));
    columns.add(
        each(Type.BIGINT, row -> row / rowsBehindEach)
            .make(LongStream.range(0, rows.length).toArray()));
    Plan.Aggregate lower =
        new Plan.Aggregate(
            new Plan.Values(
                List.of(), Stream.concat(origin.types().stream(), Stream.of(Type.BIGINT)).toList()),
            List.of(origin.types().size()),
            List.of(States.giving(origin.call(), origin.types())));
    Workspace own = new Workspace(Workers.CALLER, workspace.cancelCheck());
    Stage stage = new Stage(Operators.keyed(lower, false), 1, shard -> null, failed -> {});
    stage.absorb(0, Splits.of(List.of(new Batch(columns, rows.length))), own);
    List<Column> states = new ArrayList<>();
    Splits groups = stage.contents(failure -> {});
    for (Split split; (split = groups.next()) != null; ) {
      states.add(split.load().column(1));
    }
    return Column.concat(states);
  }

  private static Maker each(Type type, LongFunction<@Nullable Object> values) {
    return numbers -> {
      ColumnBuilder column = ColumnBuilder.of(type, numbers.length);
      for (long number : numbers) {
        Values.append(type, column, values.apply(number));
      }
      return column.build();
    };
  }

  /** A boxed value that takes about so many bytes, if its type leaves a choice. */
  private static Object value(Type type, long number, int bytes) {
    long scattered = scatter(number);
    return switch (type.kind()) {
      case BOOLEAN -> true;
      case SMALLINT -> (long) (short) scattered;
      case REAL, DOUBLE -> (double) scattered;
      case NUMERIC -> BigDecimal.valueOf(scattered, 2);
      case TEXT, VARCHAR, BPCHAR, NAME, CHAR -> text(number, bytes);
      case BYTEA -> Bytes.of(text(number, bytes));
      case JSONB -> Jsonb.of(Bytes.of('"' + text(number, bytes - 2) + '"'));
      case UUID -> new UUID(0, number);
      case INTERVAL -> Interval.of(0, 0, scattered);
      case POINT -> new Point((double) scattered, 0);
      case BOX -> square(scattered);
      case POLYGON -> Polygon.of(square(scattered));
      case ARRAY -> array(type.elementType(), number, bytes);
      case REGCLASS, REGTYPE, REGPROC, REGNAMESPACE ->
          throw new IllegalArgumentException("a view holds no " + type);
      case INTEGER, BIGINT, OID, RECORD, DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> scattered;
    };
  }

  /** It meets no other, so that a join has as few pairs to test as it is said to have. */
  private static Box square(long number) {
    return new Box((double) number, 0, number + 0.5, 0.5);
  }

  private static List<Object> array(Type element, long number, int bytes) {
    Object value = value(element, number, Long.BYTES);
    Type type = Type.arrayOf(element);
    int one = Values.encode(type, List.of(value)).length();
    int each = Values.encode(type, List.of(value, value)).length() - one;
    return Collections.nCopies(Math.max(1, 1 + (bytes - one) / each), value);
  }

  private static String text(long number, int bytes) {
    String digits = Long.toString(number, Character.MAX_RADIX);
    return digits + "_".repeat(Math.max(0, bytes - digits.length()));
  }

  /** A permutation of the numbers below 2^21, which is more than any sample has. */
  private static long scatter(long number) {
    long mask = (1 << 21) - 1;
    long once = (number * 0x9e3779b1L) & mask;
    return ((once ^ (once >>> 11)) * 0x85ebca6bL) & mask;
  }
}
