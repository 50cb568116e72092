package io.freshet.core.plan;

import static java.util.Objects.requireNonNull;

import io.freshet.core.catalog.IndexKind;
import io.freshet.core.function.Cast;
import io.freshet.core.function.Functions;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * That two values are near each other. Every pair that meets the condition from which it was taken
 * is so, and an index can find such pairs; the condition still decides.
 *
 * @param limit a double; see {@link #bound}. It is zero where the measure has none.
 * @param strict whether the limit itself is ruled out
 */
public record Proximity(Measure measure, Expr first, Expr second, Expr limit, boolean strict) {
  private static final String SHARE_ELEMENT = "&&(anyarray, anyarray)";
  private static final Expr ZERO = Constants.of(Type.DOUBLE, 0.0);
  private static final Expr ENDLESS = Constants.of(Type.DOUBLE, Double.POSITIVE_INFINITY);

  /** What is meant by near. Only for CONTAINS does it matter which value is the first. */
  public enum Measure {
    /** Two arrays whose Jaccard similarity is at least the limit. */
    JACCARD,
    /** Two texts whose edit distance is at most the limit. */
    EDITS,
    /** A text, and a pattern that is at most so many edits from some part of it. */
    CONTAINS,
    /** Two geometries whose bounding boxes meet. */
    OVERLAP,
    /** Two geometries that are at most the limit apart in the plane. */
    DISTANCE,
    /** Two points that are at most so many meters apart on the sphere. */
    METERS;

    /** The kind of index that is made for it. */
    public IndexKind indexKind() {
      return switch (this) {
        case JACCARD -> IndexKind.KEYWORD;
        case EDITS, CONTAINS -> IndexKind.NGRAM;
        case OVERLAP, DISTANCE, METERS -> IndexKind.RTREE;
      };
    }
  }

  /** What a conjunct says, or null if it has another form. */
  public static @Nullable Proximity of(Expr conjunct) {
    if (conjunct instanceof Expr.Compare compare) {
      Proximity found = of(compare.left(), compare.comparison(), compare.right());
      return found != null
          ? found
          : of(compare.right(), compare.comparison().mirrored(), compare.left());
    } else if (conjunct instanceof Expr.Call call && call.routine() == null) {
      return switch (nameOf(call)) {
        case "edit_distance_contains" ->
            between(Measure.CONTAINS, call, asDouble(call.operands().get(2)), false);
        case "spatial_intersect", "<@", "@>", "&&", "~=" -> {
          if (call.operands().get(0).type().kind().isGeometric()) {
            yield between(Measure.OVERLAP, call, ZERO, false);
          }
          // Arrays that share an element have some similarity.
          yield call.function().equals(SHARE_ELEMENT)
              ? between(Measure.JACCARD, call, ZERO, true)
              : null;
        }
        default -> null;
      };
    }
    return null;
  }

  /**
   * The least similarity, or the greatest distance, that a value of the limit allows. Edits are
   * whole, and a limit that is negative allows none.
   */
  public double bound(double value) {
    double ordered = Double.isNaN(value) ? Double.POSITIVE_INFINITY : value;
    return switch (measure) {
      case JACCARD -> strict ? Math.nextUp(ordered) : ordered;
      case EDITS, CONTAINS -> strict ? Math.ceil(ordered) - 1 : Math.floor(ordered);
      case OVERLAP, DISTANCE, METERS -> ordered;
    };
  }

  private static @Nullable Proximity of(Expr measured, Comparison comparison, Expr limit) {
    if (!(unwidened(measured) instanceof Expr.Call call) || !limit.type().kind().isNumber()) {
      return null;
    }
    Measure measure =
        switch (nameOf(call)) {
          case "similarity_jaccard" -> Measure.JACCARD;
          case "edit_distance", "levenshtein", "levenshtein_less_equal" -> Measure.EDITS;
          case "<->" -> Measure.DISTANCE;
          case "distance_meters" -> Measure.METERS;
          default -> null;
        };
    if (measure == null
        || comparison == Comparison.NOT_DISTINCT
        || comparison.admits(measure == Measure.JACCARD ? -1 : 1)
        || call.operands().size() > 3) {
      return null;
    }
    // A numeric just above a whole number may round to it.
    boolean strict = !comparison.admits(0) && limit.type().kind() != Kind.NUMERIC;
    Expr most = asDouble(limit);
    return between(
        measure,
        call,
        call.operands().size() == 3 ? ifExact(most, asDouble(call.operands().get(2))) : most,
        strict);
  }

  /** A distance that is exact only up to some number says nothing for a limit beyond that. */
  private static Expr ifExact(Expr limit, Expr exactUpTo) {
    if (limit.equals(exactUpTo)) {
      return limit;
    }
    Expr exact = new Expr.Compare(Comparison.LESS_OR_EQUAL, limit, exactUpTo);
    return new Expr.Case(List.of(exact, limit, ENDLESS), Type.DOUBLE);
  }

  private static Proximity between(Measure measure, Expr.Call call, Expr limit, boolean strict) {
    return new Proximity(measure, call.operands().get(0), call.operands().get(1), limit, strict);
  }

  private static Expr unwidened(Expr number) {
    boolean widens =
        number instanceof Expr.Relabel
            || (number instanceof Expr.Call call
                && Functions.byId(call.function()).castContext() == Cast.Context.IMPLICIT);
    return widens ? unwidened(number.operands().get(0)) : number;
  }

  private static Expr asDouble(Expr number) {
    if (number instanceof Expr.Constant constant && !number.type().kind().isFloat()) {
      return new Expr.Constant(constant.text(), Type.DOUBLE);
    }
    return requireNonNull(Functions.cast(number.type(), Type.DOUBLE))
        .apply(number, Cast.Context.IMPLICIT);
  }

  private static String nameOf(Expr.Call call) {
    return call.function().substring(0, call.function().indexOf('('));
  }
}
