package io.freshet.sql.optimize;

import io.freshet.core.catalog.Index;
import io.freshet.core.catalog.IndexKind;
import io.freshet.core.plan.Constants;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Near;
import io.freshet.core.plan.Proximity;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which conditions keyword and ngram indexes serve. */
final class TextIndexes {
  private static final Expr ZERO = Constants.of(Type.DOUBLE, 0.0);
  private static final String LOWER = "lower(text)";

  private TextIndexes() {}

  /**
   * What LIKE, or a test of an array's elements, says as a proximity; else null. One array {@link
   * Proximity.Measure#CONTAINS contains} another if it has each of its elements.
   */
  static @Nullable Proximity implied(Expr conjunct) {
    if (!(conjunct instanceof Expr.Call call)) {
      return null;
    }
    List<Expr> operands = call.operands();
    if (isMembership(call)) {
      return contains(operands.get(2), soleElement(call));
    }
    return switch (call.function()) {
      case "@>(anyarray, anyarray)" -> contains(operands.get(0), operands.get(1));
      case "<@(anyarray, anyarray)" -> contains(operands.get(1), operands.get(0));
      case "~~(text, text)" -> like(operands.get(0), operands.get(1));
      case "~~*(text, text)" ->
          like(call(LOWER, operands.get(0), Type.TEXT), call(LOWER, operands.get(1), Type.TEXT));
      default -> null;
    };
  }

  /** A conjunct {@code x = ANY (array)} as {@code ARRAY[x] && array}; any other as it is. */
  static Expr asOverlap(Expr conjunct) {
    return conjunct instanceof Expr.Call call && isMembership(call)
        ? new Expr.Call(
            "&&(anyarray, anyarray)",
            List.of(soleElement(call), call.operands().get(2)),
            Type.BOOLEAN)
        : conjunct;
  }

  static boolean serves(Index index, Near near) {
    Expr key = Expressions.unlabelled(index.keys().get(0));
    Expr indexed = Expressions.unlabelled(near.indexed());
    Proximity.Measure measure = near.proximity().measure();
    if (measure == Proximity.Measure.CONTAINS && near.soughtFirst()) {
      return false;
    } else if (index.kind() == IndexKind.KEYWORD) {
      return indexed.type().kind() == Kind.ARRAY
          && (indexed.equals(key)
              || (calls(indexed, "word_tokens(text)") && isCaseOf(indexed.operands().get(0), key)));
    } else if (index.kind() != IndexKind.NGRAM) {
      return false;
    } else if (measure == Proximity.Measure.JACCARD) {
      return calls(near.indexed(), "gram_tokens(text, integer)")
          && indexed.operands().get(1) instanceof Expr.Constant
          && isCaseOf(indexed.operands().get(0), key);
    }
    return isCaseOf(indexed, key);
  }

  private static boolean isMembership(Expr.Call call) {
    return call.function().equals("array_any(text, anyelement, anyarray)")
        && call.operands().get(0).equals(Constants.of(Type.TEXT, "="));
  }

  private static Expr soleElement(Expr.Call membership) {
    List<Expr> operands = membership.operands();
    return call("array_construct(anyelement...)", operands.get(1), operands.get(2).type());
  }

  /** Both kinds of index lower the case themselves. */
  private static boolean isCaseOf(Expr text, Expr key) {
    return withoutLowering(text).equals(withoutLowering(key));
  }

  private static Expr withoutLowering(Expr text) {
    Expr bare = Expressions.unlabelled(text);
    return calls(bare, LOWER) ? withoutLowering(bare.operands().get(0)) : bare;
  }

  private static boolean calls(Expr expr, String function) {
    return expr instanceof Expr.Call call && call.function().equals(function);
  }

  private static Proximity like(Expr text, Expr pattern) {
    return contains(text, call("$like_literal(text)", pattern, Type.TEXT));
  }

  private static Proximity contains(Expr whole, Expr part) {
    return new Proximity(Proximity.Measure.CONTAINS, whole, part, ZERO, false);
  }

  private static Expr call(String function, Expr operand, Type type) {
    return Folding.fold(new Expr.Call(function, List.of(operand), type));
  }
}
