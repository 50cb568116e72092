package io.freshet.sql.optimize;

import io.freshet.core.plan.Comparison;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.JoinKey;
import io.freshet.core.plan.JoinKind;
import io.freshet.core.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts one join in the form that the engine runs fastest. */
final class HashJoins {
  /** These fail only by overflow. */
  private static final Set<String> ARITHMETIC = Set.of("+", "-", "*");

  private static final String METERS = "distance_meters(point, point)";
  static final String ON_SPHERE = "$on_sphere(point)";

  private final Sizes sizes;

  HashJoins(Sizes sizes) {
    this.sizes = sizes;
  }

  /** A plan with the columns and rows of the join that has the given conjuncts. */
  Plan plan(JoinKind kind, Plan left, Plan right, List<Expr> conjuncts, boolean lookUp) {
    Input first = new Input(left, 0);
    Input second = new Input(right, first.width);
    Sides sides = new Sides(first.width);
    List<JoinKey> keys = new ArrayList<>();
    List<Supplier<Expr>> rest = new ArrayList<>();
    boolean hasPairGuard = conjuncts.stream().anyMatch(part -> isKey(sides.across(part)));
    for (Expr conjunct : conjuncts) {
      Expr.Compare compare = Expressions.isVolatile(conjunct) ? null : sides.across(conjunct);
      Expr near = TextIndexes.asOverlap(conjunct);
      if (compare != null && isKey(compare)) {
        keys.add(
            new JoinKey(
                first.columnFor(compare.left()),
                second.columnFor(compare.right()),
                compare.comparison() == Comparison.NOT_DISTINCT));
      } else if (compare != null && isSearchable(compare, hasPairGuard)) {
        Expr onLeft = new Expr.Input(first.columnFor(compare.left()), compare.left().type());
        int onRight = second.columnFor(compare.right());
        rest.add(
            () ->
                new Expr.Compare(
                    compare.comparison(),
                    onLeft,
                    new Expr.Input(first.columns.size() + onRight, compare.right().type())));
      } else if (sides.isNearness(near)) {
        rest.add(overColumns(withPlacesChecked(near), sides, first, second));
      } else {
        rest.add(() -> conjunct.move(column -> place(column, first)));
        if (sides.isLeft(conjunct)) {
          first.guard(conjunct);
        } else if (sides.isRight(conjunct)) {
          second.guard(conjunct);
        } else {
          hasPairGuard = true;
        }
      }
    }
    Expr condition =
        rest.isEmpty() ? null : Expressions.and(rest.stream().map(Supplier::get).toList());
    Plan.Join join =
        new Plan.Join(kind, first.plan(), second.plan(), List.copyOf(keys), condition, lookUp);
    int width = first.width + (kind.givesPairs() ? second.width : 0);
    return Plans.pick(
        sizes.areKnown() && !lookUp && kind.givesPairs() ? smallerOnRight(join) : join,
        IntStream.range(0, width).map(column -> place(column, first)).boxed().toList());
  }

  /**
   * A conjunct in which all that one input gives is a column of that input, to be had once all
   * columns are added. Like a key, such a part is computed whatever other conditions say of a pair.
   */
  private static Supplier<Expr> overColumns(Expr expr, Sides sides, Input left, Input right) {
    if (sides.isLeft(expr) == sides.isRight(expr)) {
      List<Supplier<Expr>> operands =
          expr.operands().stream()
              .map(operand -> overColumns(operand, sides, left, right))
              .toList();
      return () -> expr.withOperands(operands.stream().map(Supplier::get).toList());
    }
    boolean isLeft = sides.isLeft(expr);
    int column = (isLeft ? left : right).columnFor(expr);
    return () -> new Expr.Input(isLeft ? column : left.columns.size() + column, expr.type());
  }

  private static Expr withPlacesChecked(Expr expr) {
    return expr instanceof Expr.Call call && call.function().equals(METERS)
        ? call.mapOperands(point -> new Expr.Call(ON_SPHERE, List.of(point), point.type()))
        : expr.mapOperands(HashJoins::withPlacesChecked);
  }

  private static boolean isKey(Expr.@Nullable Compare across) {
    return across != null && across.comparison().isEquality();
  }

  /**
   * A search needs its operands computed for every row, and so also for those that an earlier
   * condition on the pair would have kept from them.
   */
  private static boolean isSearchable(Expr.Compare compare, boolean hasPairGuard) {
    return compare.comparison() != Comparison.NOT_EQUAL
        && (!hasPairGuard
            || Conditions.callsOnly(
                compare, call -> Conditions.isWidening(call) || ARITHMETIC.contains(call.name())));
  }

  /** Where a column of the pair is, once the left input has its added ones. */
  private static int place(int column, Input left) {
    return column < left.width ? column : column - left.width + left.columns.size();
  }

  /** An ad hoc query holds the right input in memory, so that should be the smaller. */
  private Plan smallerOnRight(Plan.Join join) {
    if (sizes.of(join.right()).rows() <= sizes.of(join.left()).rows()) {
      return join;
    }
    int leftWidth = join.left().types().size();
    int rightWidth = join.right().types().size();
    IntUnaryOperator swap = column -> column < leftWidth ? column + rightWidth : column - leftWidth;
    Plan swapped = Plans.swapped(join);
    return Plans.pick(
        swapped, IntStream.range(0, leftWidth + rightWidth).map(swap).boxed().toList());
  }

  /** One input, with the columns that are added to it for keys and searches. */
  private static final class Input {
    private final Plan plan;
    private final int offset;
    private final int width;
    private final List<Expr> columns;

    /** The conjuncts so far that read this input alone, yet had to stay in the join. */
    private final List<Expr> guards = new ArrayList<>();

    Input(Plan plan, int offset) {
      this.plan = plan;
      this.offset = offset;
      columns = Expressions.columns(plan.types());
      width = columns.size();
    }

    void guard(Expr conjunct) {
      if (!Expressions.isVolatile(conjunct)) {
        guards.add(conjunct);
      }
    }

    /** The column of this input that holds an expression over the pair. */
    int columnFor(Expr expr) {
      if (Expressions.column(expr) >= 0) {
        return Expressions.column(expr) - offset;
      }
      Expr guarded = expr;
      for (int i = guards.size() - 1; i >= 0 && !Conditions.isSafe(expr); i--) {
        Expr none = new Expr.Constant(null, expr.type());
        guarded = new Expr.Case(List.of(guards.get(i), guarded, none), expr.type());
      }
      Expr own = guarded.move(column -> column - offset);
      if (!columns.contains(own)) {
        columns.add(own);
      }
      return columns.indexOf(own);
    }

    Plan plan() {
      return columns.size() == width ? plan : new Plan.Project(plan, List.copyOf(columns));
    }
  }
}
