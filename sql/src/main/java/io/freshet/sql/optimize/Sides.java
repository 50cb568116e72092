package io.freshet.sql.optimize;

import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Proximity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells which input of a join an expression over its pairs reads. One that reads none fits both.
 */
record Sides(int leftWidth) {
  boolean isLeft(Expr expr) {
    return Expressions.inputs(expr).length() <= leftWidth;
  }

  boolean isRight(Expr expr) {
    return Expressions.inputs(expr).previousSetBit(leftWidth - 1) < 0;
  }

  /** The same expressions over the right input alone. */
  List<Expr> toRight(List<Expr> expressions) {
    return Conditions.move(expressions, column -> column - leftWidth);
  }

  /** A comparison of something from each input, with the left one first; else null. */
  Expr.@Nullable Compare across(Expr conjunct) {
    if (!(conjunct instanceof Expr.Compare compare) || isLeft(compare) || isRight(compare)) {
      return null;
    } else if (isLeft(compare.left()) && isRight(compare.right())) {
      return compare;
    }
    return isRight(compare.left()) && isLeft(compare.right())
        ? new Expr.Compare(compare.comparison().mirrored(), compare.right(), compare.left())
        : null;
  }

  /** Whether a conjunct asks for a value of one input to be near a value of the other. */
  boolean isNearness(Expr conjunct) {
    Proximity near = Expressions.isVolatile(conjunct) ? null : Proximity.of(conjunct);
    return near != null
        && !isLeft(conjunct)
        && !isRight(conjunct)
        && (isLeft(near.first())
            ? isRight(near.second())
            : isRight(near.first()) && isLeft(near.second()));
  }
}
