package io.freshet.engine.match;

import io.freshet.core.function.Functions;
import io.freshet.core.plan.Comparison;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Proximity;
import io.freshet.core.type.Ordering;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A test of an expression over a row against a value that belongs to one filter. It fails if either
 * is NULL.
 *
 * @param near for {@link Test#NEAR}, how near
 */
record Term(Expr subject, Test test, Expr value, @Nullable Proximity near) {
  Term(Expr subject, Test test, Expr value) {
    this(subject, test, value, null);
  }

  /** How the subject must stand to the value. */
  enum Test {
    /** The value is a condition, and its own subject. */
    HOLDS,
    EQUAL,
    /** The value is an array. */
    ANY_OF,
    STARTS_WITH,
    /** Only the pattern's start is tested. */
    LIKE,
    /** Only bounding boxes are tested. */
    NEAR,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL;

    boolean isRange() {
      return compareTo(LESS) >= 0;
    }
  }

  /**
   * The term that holds wherever a condition is true, or null.
   *
   * @param isValue whether an expression is the same for all rows
   */
  static @Nullable Term of(Expr condition, Predicate<Expr> isValue) {
    if (isValue.test(condition)) {
      return new Term(condition, Test.HOLDS, condition);
    }
    Term term = null;
    Proximity near = Proximity.of(condition);
    if (near != null && near.first().type().kind().isGeometric() && isValue.test(near.limit())) {
      term =
          isValue.test(near.first())
              ? new Term(near.second(), Test.NEAR, near.first(), near)
              : new Term(near.first(), Test.NEAR, near.second(), near);
    } else if (condition instanceof Expr.Compare compare) {
      term = comparing(compare, compare.comparison(), isValue);
    } else if (condition instanceof Expr.Not not && not.value() instanceof Expr.Compare compare) {
      term = comparing(compare, compare.comparison().negated(), isValue);
    } else if (condition instanceof Expr.In in) {
      Expr.Constant list = in.asArray();
      term = list == null ? null : new Term(in.value(), Test.ANY_OF, list);
    } else if (condition instanceof Expr.Call call) {
      term = calling(call);
    }
    return term != null
            && isValue.test(term.value)
            && !isValue.test(term.subject)
            && !varies(term.subject, isValue)
        ? new Term(unlabelled(term.subject), term.test, term.value, term.near)
        : null;
  }

  /** The expressions that belong to the filter. */
  List<Expr> values() {
    return near == null ? List.of(value) : List.of(value, near.limit());
  }

  /** Whether a value is other than a constant. */
  boolean hasParameter() {
    return !values().stream().allMatch(Expr.Constant.class::isInstance);
  }

  /** Whether an expression has a part that differs among the filters that share it. */
  static boolean varies(Expr expr, Predicate<Expr> isValue) {
    return expr.operands().isEmpty()
        ? isValue.test(expr) && !(expr instanceof Expr.Constant)
        : expr.operands().stream().anyMatch(operand -> varies(operand, isValue));
  }

  private static @Nullable Term comparing(
      Expr.Compare compare, @Nullable Comparison comparison, Predicate<Expr> isValue) {
    if (comparison == null) {
      return null;
    }
    boolean swapped = isValue.test(compare.left());
    Test test =
        switch (swapped ? comparison.mirrored() : comparison) {
          case EQUAL -> Test.EQUAL;
          case LESS -> Test.LESS;
          case LESS_OR_EQUAL -> Test.LESS_OR_EQUAL;
          case GREATER -> Test.GREATER;
          case GREATER_OR_EQUAL -> Test.GREATER_OR_EQUAL;
          case NOT_EQUAL, NOT_DISTINCT -> null;
        };
    List<Expr> sides = compare.operands();
    return test == null
        ? null
        : new Term(sides.get(swapped ? 1 : 0), test, sides.get(swapped ? 0 : 1));
  }

  private static @Nullable Term calling(Expr.Call call) {
    List<Expr> operands = call.operands();
    return switch (Functions.byId(call.function()).name()) {
      case "~~" -> new Term(operands.get(0), Test.LIKE, operands.get(1));
      case "starts_with", "^@" -> new Term(operands.get(0), Test.STARTS_WITH, operands.get(1));
      case "array_any" ->
          operands.get(0) instanceof Expr.Constant operator && "=".equals(operator.text())
              ? new Term(operands.get(1), Test.ANY_OF, operands.get(2))
              : null;
      default -> null;
    };
  }

  /** So that filters on one column meet in the index, whatever their constants' widths. */
  private static Expr unlabelled(Expr subject) {
    return subject instanceof Expr.Relabel relabel
            && Ordering.isBytewise(relabel.type()) == Ordering.isBytewise(relabel.value().type())
        ? unlabelled(relabel.value())
        : subject;
  }
}
