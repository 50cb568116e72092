package io.freshet.sql.optimize;

import io.freshet.core.catalog.Index;
import io.freshet.core.catalog.IndexKind;
import io.freshet.core.catalog.Relation;
import io.freshet.core.plan.AggregateCall;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Near;
import io.freshet.core.plan.Plan;
import io.freshet.core.plan.Proximity;
import io.freshet.core.plan.Tally;
import io.freshet.core.type.Kind;
import io.freshet.sql.Catalog;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells a stream's rtree how little an aggregate above it needs; see {@link Tally}. A grid over all
 * of a stream's points is counted from the rtree too.
 */
final class Tallies {
  private static final String CELL = "spatial_cell(";

  private final Plan.Search search;
  private final Set<List<Expr>> grids = new HashSet<>();

  /** Whether anything but the sought box and a grid has been asked of the point. */
  private boolean isExact;

  private Tallies(Plan.Search search) {
    this.search = search;
  }

  static Plan choose(Plan plan, Catalog catalog) {
    if (plan instanceof Plan.Aggregate aggregate
        && aggregate.calls().stream().allMatch(Tallies::takesAnyOrder)) {
      Plan source = source(aggregate.input());
      Plan.Search search =
          source instanceof Plan.Scan scan
              ? whole(scan, catalog)
              : source instanceof Plan.Search one ? one : null;
      Index index =
          search == null
              ? null
              : rtrees(search.scan(), catalog)
                  .filter(one -> Objects.equals(one.id(), search.index()))
                  .findAny()
                  .orElse(null);
      if (search != null && index != null) {
        Tally tally = new Tallies(search).tally(aggregate, index.keys().get(0));
        if (search.near() != null || tally.merges()) {
          return replace(
              plan,
              source,
              new Plan.Search(
                  search.scan(), search.index(), search.bounds(), search.near(), tally));
        }
      }
    }
    return Plans.mapInputs(plan, input -> choose(input, catalog));
  }

  private static boolean takesAnyOrder(AggregateCall call) {
    return switch (call.aggregation()) {
      case FIRST, COLLECT, QUANTILES, TOP_K -> false;
      default -> true;
    };
  }

  /** What is below all filters and projections. */
  private static Plan source(Plan plan) {
    return plan instanceof Plan.Filter || plan instanceof Plan.Project
        ? source(plan.inputs().get(0))
        : plan;
  }

  private static Plan replace(Plan plan, Plan source, Plan replacement) {
    return plan.equals(source)
        ? replacement
        : Plans.mapInputs(plan, input -> replace(input, source, replacement));
  }

  /** A search for everything in an rtree whose key is all that a scan reads, or null. */
  private static Plan.@Nullable Search whole(Plan.Scan scan, Catalog catalog) {
    return rtrees(scan, catalog)
        .filter(index -> scan.columns().equals(List.of(index.keys().get(0).bareColumn())))
        .map(index -> new Plan.Search(scan, index.id(), List.of()))
        .findFirst()
        .orElse(null);
  }

  private static Stream<Index> rtrees(Plan.Scan scan, Catalog catalog) {
    Relation relation = catalog.relation(scan.relation());
    return relation.category() == Relation.Category.STREAM
        ? relation.indexes().stream().filter(index -> index.kind() == IndexKind.RTREE)
        : Stream.of();
  }

  private Tally tally(Plan.Aggregate aggregate, Expr key) {
    Near near = search.near();
    int point = search.scan().columns().indexOf(key.bareColumn());
    isExact =
        point < 0
            || key.type().kind() != Kind.POINT
            || (near != null
                && (near.proximity().measure() != Proximity.Measure.OVERLAP
                    || near.sought().type().kind() != Kind.BOX));
    BitSet points = follow(aggregate.input(), point, key);
    isExact |= aggregate.keys().stream().anyMatch(points::get);
    isExact |=
        aggregate.calls().stream().flatMap(call -> call.values().stream()).anyMatch(points::get);
    List<Expr> grid = grids.stream().findAny().orElse(List.of());
    return isExact || grids.size() > 1 || !AccessPaths.canCompute(grid, false)
        ? new Tally(false, List.of())
        : new Tally(true, grid);
  }

  /**
   * Notes what some filters and projections ask of a scan's column, and returns where they keep it.
   */
  private BitSet follow(Plan plan, int point, Expr key) {
    BitSet kept = new BitSet();
    if (plan instanceof Plan.Filter filter) {
      kept = follow(filter.input(), point, key);
      for (Expr conjunct : Expressions.conjuncts(filter.condition())) {
        // One that reads no column may guard the grid, which a search computes first.
        isExact |= Expressions.inputs(conjunct).isEmpty();
        if (!isSought(conjunct, kept, key)) {
          note(conjunct, kept);
        }
      }
    } else if (plan instanceof Plan.Project project) {
      BitSet points = follow(project.input(), point, key);
      for (int column = 0; column < project.expressions().size(); column++) {
        Expr expression = project.expressions().get(column);
        if (isPoint(expression, points)) {
          kept.set(column);
        } else {
          note(expression, points);
        }
      }
    } else if (point >= 0) {
      kept.set(point);
    }
    return kept;
  }

  private boolean isSought(Expr conjunct, BitSet points, Expr key) {
    return Expressions.inputs(conjunct).stream().allMatch(points::get)
        && NearIndexes.asked(conjunct.move(column -> key.bareColumn()))
            .anyMatch(near -> near.equals(search.near()));
  }

  private void note(Expr expr, BitSet points) {
    List<Expr> operands = expr.operands();
    if (expr instanceof Expr.Call call && !Expressions.isVolatile(call)) {
      if (call.function().startsWith(CELL)
          && isPoint(operands.get(0), points)
          && operands.stream().skip(1).allMatch(Restriction::isFixed)) {
        grids.add(operands.subList(1, operands.size()));
      } else {
        operands.forEach(operand -> note(operand, points));
      }
    } else {
      isExact |= Expressions.isVolatile(expr) || Expressions.inputs(expr).intersects(points);
    }
  }

  private static boolean isPoint(Expr expr, BitSet points) {
    return expr.bareColumn() >= 0 && points.get(expr.bareColumn());
  }
}
