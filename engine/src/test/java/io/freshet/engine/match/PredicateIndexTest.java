package io.freshet.engine.match;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.column.Batch;
import io.freshet.core.column.BatchBuilder;
import io.freshet.core.column.Column;
import io.freshet.core.function.Environment;
import io.freshet.core.geo.Box;
import io.freshet.core.geo.Geometry;
import io.freshet.core.geo.Point;
import io.freshet.core.geo.Polygon;
import io.freshet.core.plan.Comparison;
import io.freshet.core.plan.Constants;
import io.freshet.core.plan.Expr;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import io.freshet.engine.expression.Compilation;
import io.freshet.engine.expression.Condition;
import io.freshet.engine.expression.Context;
import io.freshet.engine.expression.RowFailures;
import io.freshet.engine.operator.Selection;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The index against testing every filter, as filters come and go. */
class PredicateIndexTest {
  private static final Context CONTEXT =
      new Context(new Environment(ZoneOffset.UTC, 0, name -> null), List.of());
  private static final List<Comparison> INDEXED =
      List.of(
          Comparison.EQUAL,
          Comparison.LESS,
          Comparison.LESS_OR_EQUAL,
          Comparison.GREATER,
          Comparison.GREATER_OR_EQUAL);
  private static final Map<Type, List<String>> EDGES =
      Map.of(
          Type.BIGINT, List.of("" + Long.MIN_VALUE, "" + Long.MAX_VALUE, "-1"),
          Type.DOUBLE, List.of("-0", "NaN", "Infinity", "-Infinity", "-2.5"),
          Type.NUMERIC, List.of("1.0", "1.00", "-0.5"),
          Type.TEXT, List.of("", "é"));
  private static final List<Type> TYPES =
      List.of(Type.BIGINT, Type.DOUBLE, Type.NUMERIC, Type.TEXT, Type.POINT, Type.BOX);

  private Random random = new Random(0);

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void findsEachFilterThatARowPassesOnce(long seed) {
    random = new Random(seed + Long.getLong("seed", 0));
    PredicateIndex index = new PredicateIndex();
    Map<Integer, Expr> filters = new TreeMap<>();
    for (int round = 0; round < 25; round++) {
      for (int count = random.nextInt(round % 5 == 0 ? 200 : 10); count > 0; count--) {
        Expr filter = filter();
        int handle =
            index.add(
                new Selector(filter),
                column -> column,
                ZoneOffset.UTC,
                value -> Constants.value((Expr.Constant) value));
        assertThat(filters.put(handle, filter)).isNull();
      }
      double removed = round % 9 == 8 ? 0.8 : 0.05;
      for (int handle : List.copyOf(filters.keySet())) {
        if (random.nextDouble() < removed) {
          filters.remove(handle);
          index.remove(handle);
        }
      }
      check(index, filters, rows());
    }
  }

  @Test
  void aSearchMeetsLittleBeyondItsMatchesHoweverSkewedTheRanges() {
    PredicateIndex index = new PredicateIndex();
    for (int n = 0; n < 5000; n++) {
      // Each is wide in one column and narrow in the other, and all start at the same place there.
      Expr filter =
          new Expr.And(List.of(range(n % 2, 0, 1_000_000), range(1 - n % 2, 10 * n, 10 * n + 25)));
      index.add(
          new Selector(filter),
          column -> column,
          ZoneOffset.UTC,
          value -> Constants.value((Expr.Constant) value));
    }
    index.prepare(1);
    Hits hits =
        index.search(
            new Batch(
                List.of(Constants.column(Type.BIGINT, 777L), Constants.column(Type.DOUBLE, 4321.0)),
                1));
    assertThat(hits.pieces(100))
        .singleElement()
        .satisfies(piece -> assertThat(piece.pairs()).isBetween(2, 20));
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 9})
  void aPointMeetsOnlyTheFencesAroundIt(double reach) {
    PredicateIndex index = new PredicateIndex();
    Expr place = new Expr.Input(1, Type.POINT);
    for (int x = 0; x < 70; x++) {
      for (int y = 0; y < 70; y++) {
        Expr box = Constants.of(Type.BOX, new Box(x - reach, y - reach, x + reach, y + reach));
        index.add(
            new Selector(
                new Expr.And(List.of(range(0, 0, 9), call("<@", Type.BOOLEAN, place, box)))),
            column -> column,
            ZoneOffset.UTC,
            value -> Constants.value((Expr.Constant) value));
      }
    }
    index.prepare(1);
    Column point = Constants.column(Type.POINT, new Point(30.5, 40.5));
    Hits hits = index.search(new Batch(List.of(Constants.column(Type.BIGINT, 7L), point), 1));
    assertThat(Arrays.stream(hits.pairs(hits.pieces(100).get(0)).handles()))
        .hasSize((int) (4 * reach * reach))
        .doesNotHaveDuplicates()
        .allMatch(
            handle -> Math.abs(handle / 70 - 30.5) < reach && Math.abs(handle % 70 - 40.5) < reach);
  }

  private static Expr range(int column, int low, int high) {
    Type type = TYPES.get(column);
    Expr subject = new Expr.Input(column, type);
    return new Expr.And(
        List.of(
            new Expr.Compare(
                Comparison.GREATER_OR_EQUAL, subject, new Expr.Constant("" + low, type)),
            new Expr.Compare(
                Comparison.LESS_OR_EQUAL, subject, new Expr.Constant("" + high, type))));
  }

  private static void check(PredicateIndex index, Map<Integer, Expr> filters, Batch rows) {
    index.prepare(rows.size());
    Hits hits = index.search(rows);
    Map<Integer, IntArrayList> found = new HashMap<>();
    for (Hits.Piece piece : hits.pieces(500)) {
      Hits.Pairs pairs = hits.pairs(piece);
      for (int pair = 0; pair < pairs.count(); pair++) {
        found
            .computeIfAbsent(pairs.handles()[pair], handle -> new IntArrayList())
            .add(pairs.rows()[pair]);
      }
    }
    filters.forEach(
        (handle, filter) -> {
          int[] candidates = found.getOrDefault(handle, new IntArrayList()).toIntArray();
          assertThat(passing(new Expr.And(new Selector(filter).residue()), rows, candidates))
              .as("%s", filter)
              .isEqualTo(passing(filter, rows, Selection.allRows(rows.size())));
        });
  }

  private static int[] passing(Expr condition, Batch rows, int[] candidates) {
    int count =
        new Condition(condition, Compilation.WHEN_HOT)
            .keep(rows, candidates, CONTEXT, new RowFailures(rows.size()));
    return Arrays.copyOf(candidates, count);
  }

  private Expr filter() {
    List<Expr> alternatives = new ArrayList<>();
    for (int count = random.nextInt(4) == 0 ? 3 : 1; count > 0; count--) {
      int favourite = random.nextInt(TYPES.size());
      alternatives.add(
          new Expr.And(
              Stream.generate(
                      () -> term(random.nextInt(3) > 0 ? favourite : random.nextInt(TYPES.size())))
                  .limit(1 + random.nextInt(3))
                  .toList()));
    }
    return alternatives.size() == 1 ? alternatives.get(0) : new Expr.Or(alternatives);
  }

  private Expr term(int column) {
    Type type = TYPES.get(column);
    Expr subject = new Expr.Input(column, type);
    if (type.kind().isGeometric() && random.nextInt(8) > 0) {
      return fence(subject);
    }
    return random.nextInt(6) == 0
        ? new Expr.In(subject, List.of(value(type), value(type), value(type)))
        : new Expr.Compare(INDEXED.get(random.nextInt(INDEXED.size())), subject, value(type));
  }

  private Expr fence(Expr subject) {
    int kind = random.nextInt(4);
    if (kind < 2) {
      return call("&&", Type.BOOLEAN, value(kind == 0 ? Type.BOX : Type.POLYGON), subject);
    }
    boolean onSphere = kind == 2 && subject.type().equals(Type.POINT);
    Expr distance =
        call(onSphere ? "distance_meters" : "<->", Type.DOUBLE, subject, value(Type.POINT));
    Expr limit =
        onSphere ? Constants.of(Type.DOUBLE, 5e5 * random.nextInt(20)) : value(Type.DOUBLE);
    return new Expr.Compare(Comparison.LESS_OR_EQUAL, distance, limit);
  }

  private static Expr call(String name, Type result, Expr first, Expr second) {
    String id = "%s(%s, %s)".formatted(name, first.type(), second.type());
    return new Expr.Call(id, List.of(first, second), result);
  }

  /** Many are on a pole or on the antimeridian, or beyond that. */
  private Geometry geometry(Type type) {
    Point point = new Point(30 * random.nextInt(-8, 9), 15 * random.nextInt(-6, 7));
    Box box = new Box(point.x(), point.y(), 30 * random.nextInt(-8, 9) + 10, point.y() + 30);
    return switch (type.kind()) {
      case POINT -> point;
      case BOX -> box;
      default ->
          Polygon.of(List.of(box.lowerLeft(), box.upperRight(), new Point(box.minX(), box.maxY())));
    };
  }

  private Batch rows() {
    BatchBuilder rows = new BatchBuilder(TYPES, 0);
    while (rows.size() < 40) {
      for (int column = 0; column < TYPES.size(); column++) {
        Values.append(
            TYPES.get(column), rows.column(column), Constants.value(value(TYPES.get(column))));
      }
      rows.endRow();
    }
    return rows.build();
  }

  private Expr.Constant value(Type type) {
    int kind = random.nextInt(20);
    if (type.kind().isGeometric()) {
      return Constants.of(type, kind == 0 ? null : geometry(type));
    }
    List<String> edges = EDGES.get(type);
    return new Expr.Constant(
        kind == 0
            ? null
            : kind < 4 ? edges.get(random.nextInt(edges.size())) : "" + random.nextInt(30),
        type);
  }
}
