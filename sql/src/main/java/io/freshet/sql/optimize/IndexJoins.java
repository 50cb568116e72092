package io.freshet.sql.optimize;

import static java.util.Objects.requireNonNull;

import io.freshet.core.catalog.Index;
import io.freshet.core.catalog.IndexKind;
import io.freshet.core.catalog.Relation;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.JoinKey;
import io.freshet.core.plan.NearColumns;
import io.freshet.core.plan.Plan;
import io.freshet.sql.Catalog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lets the small input of a join choose the rows that the other reads of an indexed table. The join
 * stays, and decides.
 */
final class IndexJoins {
  /** A smaller table is read whole in about the time that a probe takes to set up. */
  private static final long MIN_TABLE_ROWS = 256;

  /** Hopeful, since sizes are guesses, and a probe that meets too many rows scans after all. */
  private static final double TABLE_ROWS_PER_KEY = 8;

  /** A row found by its key costs about as much as so many scanned ones, with a margin. */
  private static final long SCANNED_PER_FOUND = 50;

  /** The keys are held in memory. */
  private static final long MAX_FOUND_ROWS = 100_000;

  /** A column of the small input, which a column of the other must equal. */
  private record Wanted(int column, boolean nullsMatch) {}

  private interface Narrowing {
    /** One input of a join with a probe in it, by the rows of the other; or null. */
    @Nullable Plan narrow(Plan.Join join, int side, Plan.Ref small);
  }

  private final Catalog catalog;
  private final Sizes sizes;

  /** The binder's ids start from zero. */
  private int nextLet = Integer.MAX_VALUE;

  IndexJoins(Catalog catalog) {
    this.catalog = catalog;
    sizes = new Sizes(catalog);
  }

  Plan choose(Plan plan) {
    if (plan instanceof Plan.Let let) {
      sizes.define(let.id(), let.definition());
    } else if (plan instanceof Plan.Join join) {
      Plan probing = join.keys().isEmpty() ? null : probing(join, this::byKeys);
      if (probing == null && NearColumns.of(join) != null) {
        probing = probing(join, new NearProbes(catalog, sizes)::narrow);
      }
      if (probing != null) {
        return probing;
      }
    }
    return Plans.mapInputs(plan, this::choose);
  }

  /** The join with one input narrowed by the other, or null if no index allows that. */
  private @Nullable Plan probing(Plan.Join join, Narrowing narrowing) {
    for (int side = 0; side < 2; side++) {
      if (keepsUnmatched(join, side)) {
        continue;
      }
      Plan small = join.inputs().get(1 - side);
      Plan.Ref shared = new Plan.Ref(nextLet--, small.types());
      sizes.define(shared.id(), small);
      Plan narrowed = narrowing.narrow(join, side, shared);
      if (narrowed != null) {
        List<Plan> inputs = new ArrayList<>(List.of(shared));
        inputs.add(side, choose(narrowed));
        return new Plan.Let(shared.id(), choose(small), Plans.withInputs(join, inputs));
      }
    }
    return null;
  }

  private static boolean keepsUnmatched(Plan.Join join, int side) {
    return side == 0 ? join.kind().keepsUnmatchedLeft() : join.kind().keepsUnmatchedRight();
  }

  private @Nullable Plan byKeys(Plan.Join join, int side, Plan.Ref small) {
    Map<Integer, Wanted> wanted = new HashMap<>();
    for (JoinKey key : join.keys()) {
      List<Integer> columns = List.of(key.left(), key.right());
      wanted.put(columns.get(side), new Wanted(columns.get(1 - side), key.nullsMatch()));
    }
    return narrow(join.inputs().get(side), wanted, small);
  }

  /** Whether it is a filter that spares the scan below it. */
  static boolean hasOwnPath(Plan plan, Catalog catalog) {
    return plan instanceof Plan.Filter filter
        && filter.input() instanceof Plan.Scan
        && !AccessPaths.choose(filter, catalog).inputs().contains(filter.input());
  }

  /** A plan that gives at least the rows with the wanted values, by a probe; or null. */
  private @Nullable Plan narrow(Plan plan, Map<Integer, Wanted> wanted, Plan.Ref small) {
    if (plan instanceof Plan.Scan scan) {
      return probe(scan, moved(wanted, scan.columns()::get), small);
    } else if (hasOwnPath(plan, catalog)) {
      return null;
    }
    for (int input = 0; input < plan.inputs().size(); input++) {
      int side = input;
      Map<Integer, Wanted> below = moved(wanted, column -> source(plan, side, column));
      Plan narrowed = below.isEmpty() ? null : narrow(plan.inputs().get(side), below, small);
      if (narrowed != null) {
        List<Plan> inputs = new ArrayList<>(plan.inputs());
        inputs.set(side, narrowed);
        return Plans.withInputs(plan, inputs);
      }
    }
    return null;
  }

  /** The column of an input on which a filter of an output column could act instead, or -1. */
  static int source(Plan plan, int input, int column) {
    if (plan instanceof Plan.Filter) {
      return column;
    } else if (plan instanceof Plan.Unary unary) {
      Expr source = FilterPushdown.sources(unary).get(column);
      return source == null ? -1 : Expressions.column(source);
    } else if (plan instanceof Plan.Join join) {
      int width = join.left().types().size();
      if (input == 0) {
        return column < width && !join.kind().keepsUnmatchedRight() ? column : -1;
      }
      return column >= width && !join.kind().keepsUnmatchedLeft() ? column - width : -1;
    }
    return -1;
  }

  private static Map<Integer, Wanted> moved(Map<Integer, Wanted> wanted, IntUnaryOperator move) {
    Map<Integer, Wanted> moved = new HashMap<>();
    wanted.forEach((column, value) -> moved.put(move.applyAsInt(column), value));
    moved.remove(-1);
    return moved;
  }

  /** Here the wanted columns are the table's own. */
  private @Nullable Plan probe(Plan.Scan scan, Map<Integer, Wanted> wanted, Plan.Ref small) {
    Relation table = catalog.relation(scan.relation());
    Index index =
        table.indexes().stream()
            .filter(one -> one.kind() == IndexKind.BTREE && !prefix(one, wanted).isEmpty())
            .max(
                Comparator.comparingInt((Index one) -> prefix(one, wanted).size())
                    .thenComparing(Index::primary))
            .orElse(null);
    long rows =
        index == null || table.category() == Relation.Category.STREAM
            ? 0
            : catalog.estimatedRows(table);
    if (rows < MIN_TABLE_ROWS || sizes.of(small).rows() * TABLE_ROWS_PER_KEY > rows) {
      return null;
    }
    List<Expr> columns = Expressions.columns(small.types());
    List<Expr> keys = new ArrayList<>();
    List<Expr> present = new ArrayList<>();
    for (Wanted key : prefix(requireNonNull(index), wanted)) {
      keys.add(columns.get(key.column()));
      if (!key.nullsMatch()) {
        present.add(new Expr.Not(new Expr.IsNull(columns.get(key.column()))));
      }
    }
    return new Plan.Probe(
        scan,
        index.id(),
        new Plan.Project(Conditions.filter(small, present), List.copyOf(keys)),
        (int) Math.min(MAX_FOUND_ROWS, rows / SCANNED_PER_FOUND),
        null);
  }

  private static List<Wanted> prefix(Index index, Map<Integer, Wanted> wanted) {
    return index.keys().stream()
        .map(Expressions::column)
        .takeWhile(wanted::containsKey)
        .map(column -> requireNonNull(wanted.get(column)))
        .toList();
  }
}
