package io.freshet.sql.optimize;

import static java.util.Objects.requireNonNull;

import io.freshet.core.FreshetException;
import io.freshet.core.function.Environment;
import io.freshet.core.function.Functions;
import io.freshet.core.function.ScalarFunction;
import io.freshet.core.function.Volatility;
import io.freshet.core.plan.Comparison;
import io.freshet.core.plan.Constants;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Plan;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Ordering;
import io.freshet.core.type.Type;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes what constants decide. As in PostgreSQL, an operand that cannot change the result is
 * dropped, and so cannot fail: {@code x / 0 + NULL} is NULL.
 */
public final class Folding {
  static final Expr TRUE = Constants.of(Type.BOOLEAN, true);
  static final Expr FALSE = Constants.of(Type.BOOLEAN, false);

  /** For immutable functions, which never look at it. */
  private static final Environment UNUSED = new Environment(ZoneOffset.UTC, 0, name -> null);

  private Folding() {}

  /** The value of a call or a relabelling of constants, if it is the same at every run; else it. */
  public static Expr call(Expr expr, Environment environment) {
    if (!isOnConstants(expr)) {
      return expr;
    }
    if (expr instanceof Expr.Relabel relabel) {
      return Constants.of(expr.type(), value(relabel.value()));
    }
    Expr.Call call = (Expr.Call) expr;
    ScalarFunction function = Functions.byId(call.function());
    if (namesObjects(expr.type())
        || call.routine() != null
        || function.volatility().compareTo(Volatility.ZONE_DEPENDENT) > 0) {
      return expr;
    }
    List<Type> types = new ArrayList<>();
    List<@Nullable Object> values = new ArrayList<>();
    for (Expr operand : expr.operands()) {
      types.add(operand.type());
      values.add(value(operand));
    }
    try {
      return Constants.of(expr.type(), function.invoke(types, values, expr.type(), environment));
    } catch (FreshetException failure) {
      // The call fails in the same way if it is ever reached, and a CASE may keep it from that.
      return expr;
    }
  }

  /** Whether a type's values depend on the catalog, so that none but NULL is a constant. */
  public static boolean namesObjects(Type type) {
    return (type.kind() == Kind.ARRAY ? type.elementType() : type).kind().isNamedOid();
  }

  static Plan fold(Plan plan) {
    Plan folded = Plans.mapExpressions(Plans.mapInputs(plan, Folding::fold), Folding::fold);
    return plan instanceof Plan.Filter || plan instanceof Plan.Join
        ? Plans.mapExpressions(folded, condition -> truth(condition, true))
        : folded;
  }

  /** An expression with all that its constants decide computed. */
  public static Expr fold(Expr original) {
    if (original.operands().isEmpty()) {
      return original;
    }
    Expr folded = original.mapOperands(Folding::fold);
    Expr expr = folded instanceof Expr.Compare compare ? BoundedEdits.rewrite(compare) : folded;
    List<Expr> operands = expr.operands();
    if (expr instanceof Expr.In in) {
      return in(in);
    } else if (operands.stream().noneMatch(Expr.Constant.class::isInstance)) {
      return expr;
    } else if (Expressions.isStrict(expr) && operands.stream().anyMatch(Folding::isNull)) {
      return new Expr.Constant(null, expr.type());
    } else if (expr instanceof Expr.Call call) {
      // No session is at hand that could cancel a long call.
      ScalarFunction function = Functions.byId(call.function());
      boolean foldable = function.volatility() == Volatility.IMMUTABLE && !function.mayRunLong();
      return foldable ? call(expr, UNUSED) : expr;
    } else if (expr instanceof Expr.And || expr instanceof Expr.Or) {
      return connective(operands, expr instanceof Expr.Or);
    } else if (expr instanceof Expr.Case) {
      return choice(operands, expr.type());
    } else if (expr instanceof Expr.Coalesce) {
      return coalesce(operands, expr.type());
    }
    return isOnConstants(expr) ? onConstants(expr, operands.get(0)) : expr;
  }

  private static Expr onConstants(Expr expr, Expr first) {
    if (expr instanceof Expr.Relabel) {
      return call(expr, UNUSED);
    } else if (expr instanceof Expr.Not) {
      return of(!isTrue(first));
    } else if (expr instanceof Expr.IsNull) {
      return of(isNull(first));
    } else if (expr instanceof Expr.Compare compare) {
      return of(holds(compare.comparison(), first, compare.right()));
    } else if (expr instanceof Expr.NullIf nullIf) {
      boolean same = holds(Comparison.NOT_DISTINCT, first, nullIf.other());
      return same ? new Expr.Constant(null, expr.type()) : first;
    }
    return expr;
  }

  /** A NULL comes here only to be tested for being distinct. */
  private static boolean holds(Comparison comparison, Expr left, Expr right) {
    if (isNull(left) || isNull(right)) {
      return isNull(left) && isNull(right);
    }
    return comparison.admits(
        Ordering.compareBoxed(
            left.type(), requireNonNull(value(left)), requireNonNull(value(right))));
  }

  private static Expr in(Expr.In in) {
    if (!isOnConstants(in) && !in.candidates().stream().allMatch(Folding::isNull)) {
      return in;
    }
    return connective(
        in.candidates().stream()
            .map(candidate -> fold(new Expr.Compare(Comparison.EQUAL, in.value(), candidate)))
            .toList(),
        true);
  }

  /** OR if TRUE decides it, or else AND. */
  private static Expr connective(List<Expr> terms, boolean deciding) {
    List<Expr> open = new ArrayList<>();
    for (Expr term : terms) {
      if (!(term instanceof Expr.Constant) || isNull(term)) {
        open.add(term);
      } else if (isTrue(term) == deciding) {
        return of(deciding);
      }
    }
    if (open.isEmpty()) {
      return of(!deciding);
    } else if (open.size() == 1 || open.stream().allMatch(Folding::isNull)) {
      return open.get(0);
    }
    return deciding ? new Expr.Or(List.copyOf(open)) : new Expr.And(List.copyOf(open));
  }

  private static Expr choice(List<Expr> operands, Type type) {
    List<Expr> open = new ArrayList<>();
    int when = 0;
    for (; when + 1 < operands.size() && !isTrue(operands.get(when)); when += 2) {
      if (!(operands.get(when) instanceof Expr.Constant)) {
        open.addAll(operands.subList(when, when + 2));
      }
    }
    open.add(operands.get(Math.min(when + 1, operands.size() - 1)));
    return open.size() == 1 ? as(type, open.get(0)) : new Expr.Case(List.copyOf(open), type);
  }

  private static Expr coalesce(List<Expr> operands, Type type) {
    List<Expr> open = new ArrayList<>();
    for (Expr operand : operands) {
      if (!isNull(operand)) {
        open.add(operand);
        if (operand instanceof Expr.Constant) {
          break;
        }
      }
    }
    if (open.isEmpty()) {
      return new Expr.Constant(null, type);
    }
    return open.size() == 1 ? as(type, open.get(0)) : new Expr.Coalesce(List.copyOf(open), type);
  }

  /**
   * A condition that is true just where a folded one has the wanted value, with NOT moved below AND
   * and OR. Only its truth matters, so NULL is as good as FALSE.
   */
  private static Expr truth(Expr condition, boolean wanted) {
    if (condition instanceof Expr.Constant) {
      return of(!isNull(condition) && isTrue(condition) == wanted);
    } else if (condition instanceof Expr.Not not) {
      return truth(not.value(), !wanted);
    } else if (condition instanceof Expr.And || condition instanceof Expr.Or) {
      List<Expr> terms = new ArrayList<>();
      for (Expr term : condition.operands()) {
        terms.add(truth(term, wanted));
      }
      return connective(terms, (condition instanceof Expr.Or) == wanted);
    }
    return wanted ? condition : new Expr.Not(condition);
  }

  private static Expr as(Type type, Expr value) {
    return value.type().equals(type) ? value : call(new Expr.Relabel(value, type), UNUSED);
  }

  private static Expr of(boolean truth) {
    return truth ? TRUE : FALSE;
  }

  private static boolean isOnConstants(Expr expr) {
    return expr.operands().stream().allMatch(Expr.Constant.class::isInstance);
  }

  private static boolean isNull(Expr expr) {
    return expr instanceof Expr.Constant constant && constant.text() == null;
  }

  private static boolean isTrue(Expr expr) {
    return expr instanceof Expr.Constant && Boolean.TRUE.equals(value(expr));
  }

  private static @Nullable Object value(Expr constant) {
    return Constants.value((Expr.Constant) constant);
  }
}
