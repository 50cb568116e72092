package io.freshet.sql.optimize;

import io.freshet.core.plan.Constants;
import io.freshet.core.plan.Expr;
import io.freshet.core.type.Type;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An edit distance that is only compared with a number need not be computed beyond it. */
final class BoundedEdits {
  private static final Set<String> UNBOUNDED =
      Set.of("edit_distance(text, text)", "levenshtein(text, text)");
  private static final String BOUNDED = "levenshtein_less_equal(text, text, integer)";

  private BoundedEdits() {}

  static Expr.Compare rewrite(Expr.Compare compare) {
    return new Expr.Compare(
        compare.comparison(),
        bounded(compare.left(), compare.right()),
        bounded(compare.right(), compare.left()));
  }

  private static Expr bounded(Expr measured, Expr number) {
    if (measured instanceof Expr.Relabel) {
      return measured.mapOperands(value -> bounded(value, number));
    } else if (measured instanceof Expr.Call call && UNBOUNDED.contains(call.function())) {
      Expr limit = limit(number);
      if (limit != null) {
        List<Expr> texts = call.operands();
        return new Expr.Call(BOUNDED, List.of(texts.get(0), texts.get(1), limit), call.type());
      }
    }
    return measured;
  }

  /** The number as a count of edits, unless it may not be computed twice. */
  private static @Nullable Expr limit(Expr number) {
    if (number instanceof Expr.Constant constant) {
      return Constants.value(constant) instanceof Long value
          ? Constants.of(Type.INTEGER, Math.max(0, Math.min(value, Integer.MAX_VALUE)))
          : null;
    } else if (!number.type().kind().isInteger()
        || Expressions.isVolatile(number)
        || Expressions.find(number, BoundedEdits::isCostly) != null) {
      return null;
    }
    Expr limit = extreme(true, Expressions.relabel(number, Type.BIGINT), 0);
    return new Expr.Relabel(extreme(false, limit, Integer.MAX_VALUE), Type.INTEGER);
  }

  private static boolean isCostly(Expr node) {
    return node instanceof Expr.Call call
        && (call.routine() != null || UNBOUNDED.contains(call.function()));
  }

  private static Expr extreme(boolean greatest, Expr value, long other) {
    return new Expr.Extreme(
        greatest, List.of(value, Constants.of(Type.BIGINT, other)), Type.BIGINT);
  }
}
