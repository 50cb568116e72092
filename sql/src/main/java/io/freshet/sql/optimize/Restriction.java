package io.freshet.sql.optimize;

import io.freshet.core.function.Functions;
import io.freshet.core.plan.Bound;
import io.freshet.core.plan.Comparison;
import io.freshet.core.plan.Constants;
import io.freshet.core.plan.Expr;
import io.freshet.core.type.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * That an expression over a row compares in some way with a value that is the same for all rows.
 *
 * @param values several for an IN list, of which any may be the equal one
 */
record Restriction(Expr subject, Comparison comparison, List<Expr> values) {
  private static final Pattern ONE_WORD = Pattern.compile("\\^\\((\\w+)\\)\\$");

  /** What a conjunct says, or null if it has another form. */
  static @Nullable Restriction of(Expr conjunct) {
    if (conjunct instanceof Expr.IsNull test) {
      Expr none = new Expr.Constant(null, test.value().type());
      return new Restriction(test.value(), Comparison.NOT_DISTINCT, List.of(none));
    } else if (conjunct instanceof Expr.In in) {
      return new Restriction(in.value(), Comparison.EQUAL, List.copyOf(in.candidates()));
    } else if (conjunct instanceof Expr.Call call) {
      return matchingOneWord(call);
    } else if (conjunct instanceof Expr.Or or) {
      return anyOf(or.operands());
    } else if (conjunct instanceof Expr.Compare compare) {
      if (isFixed(compare.right())) {
        return new Restriction(compare.left(), compare.comparison(), List.of(compare.right()));
      } else if (isFixed(compare.left())) {
        return new Restriction(
            compare.right(), compare.comparison().mirrored(), List.of(compare.left()));
      }
    }
    return null;
  }

  /** The column that is its subject, or -1. */
  int column() {
    return Expressions.column(subject);
  }

  boolean isConstant() {
    return values.stream().allMatch(Expr.Constant.class::isInstance);
  }

  /** The same with a list of constants sorted, and rid of NULLs and of equal values. */
  Restriction distinct() {
    if (values.size() == 1 || !isConstant()) {
      return this;
    }
    Map<Object, Expr> sorted =
        new TreeMap<>((left, right) -> Ordering.compareBoxed(subject.type(), left, right));
    for (Expr value : values) {
      Object boxed = Constants.value((Expr.Constant) value);
      if (boxed != null) {
        sorted.put(boxed, value);
      }
    }
    return new Restriction(subject, comparison, List.copyOf(sorted.values()));
  }

  /** The conjuncts that say that, of its {@link #distinct} values, one is the first equal one. */
  List<Expr> firstEquals(int index) {
    List<Expr> conjuncts = new ArrayList<>();
    conjuncts.add(new Expr.Compare(Comparison.EQUAL, subject, values.get(index)));
    for (Expr earlier : isConstant() ? List.<Expr>of() : values.subList(0, index)) {
      conjuncts.add(new Expr.Not(new Expr.Compare(Comparison.NOT_DISTINCT, subject, earlier)));
    }
    return conjuncts;
  }

  /** A range that holds its {@link #distinct} values, as bounds on the given column. */
  List<Bound> bounds(int column) {
    if (comparison == Comparison.NOT_EQUAL || comparison == Comparison.NOT_DISTINCT) {
      return List.of();
    } else if (values.size() == 1) {
      return List.of(new Bound(column, comparison, values.get(0)));
    }
    return List.of(
        new Bound(column, Comparison.GREATER_OR_EQUAL, extreme(false)),
        new Bound(column, Comparison.LESS_OR_EQUAL, extreme(true)));
  }

  private Expr extreme(boolean greatest) {
    return isConstant()
        ? values.get(greatest ? values.size() - 1 : 0)
        : new Expr.Extreme(greatest, values, subject.type().unmodified());
  }

  /** psql asks for a name by a regular expression, {@code ^(name)$}. */
  private static @Nullable Restriction matchingOneWord(Expr.Call call) {
    if (Functions.byId(call.function()).name().equals("~")
        && call.operands().get(0).type().kind().isText()
        && call.operands().get(1) instanceof Expr.Constant pattern
        && pattern.text() != null) {
      Matcher word = ONE_WORD.matcher(pattern.text());
      Expr subject = call.operands().get(0);
      return word.matches()
          ? new Restriction(
              subject,
              Comparison.EQUAL,
              List.of(new Expr.Constant(word.group(1), subject.type().unmodified())))
          : null;
    }
    return null;
  }

  static boolean isFixed(Expr expr) {
    return Expressions.inputs(expr).isEmpty() && !Expressions.isVolatile(expr);
  }

  private static @Nullable Restriction anyOf(List<Expr> branches) {
    Expr subject = null;
    List<Expr> values = new ArrayList<>();
    for (Expr branch : branches) {
      Restriction one = of(branch);
      if (one == null
          || one.comparison != Comparison.EQUAL
          || (subject != null && !subject.equals(one.subject))) {
        return null;
      }
      subject = one.subject;
      values.addAll(one.values);
    }
    return subject == null ? null : new Restriction(subject, Comparison.EQUAL, values);
  }
}
