package io.freshet.engine.near;

import io.freshet.core.column.Batch;
import io.freshet.core.column.LongColumn;
import io.freshet.core.plan.NearColumns;
import io.freshet.core.plan.Plan;
import io.freshet.core.plan.Proximity;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import io.freshet.engine.expression.Compilation;
import io.freshet.engine.expression.Context;
import io.freshet.engine.expression.Expression;
import io.freshet.engine.expression.RowFailures;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the index of one input of a join is asked. Its methods take the input whose rows are held.
 *
 * <p>A finder of texts or arrays is made for one limit. Where each row brings its own, limits are
 * loosened to a few <em>grades</em>, each with a finder.
 */
public final class Nearness {
  /** No text is longer. */
  private static final int MOST_EDITS = Values.MAX_SIZE;

  private final NearColumns near;
  private final Proximity.Measure measure;
  private final List<Type> types;
  private final Expression limit;

  private Nearness(Plan.Join join, NearColumns near) {
    this.near = near;
    measure = near.proximity().measure();
    types =
        List.of(
            join.left().types().get(near.columns().get(0)),
            join.right().types().get(near.columns().get(1)));
    limit = Expression.compile(near.limit(), Compilation.WHEN_HOT);
  }

  /** Null for a join that asks for no rows to be near each other. */
  public static @Nullable Nearness of(Plan.Join join) {
    NearColumns near = NearColumns.of(join);
    return near == null ? null : new Nearness(join, near);
  }

  /** The column of an input that holds its values. */
  public int column(int input) {
    return near.columns().get(input);
  }

  /** Whether the limit is known from a row of an input alone, and may differ between them. */
  boolean isLimitedBy(int input) {
    return near.limitInput() == input;
  }

  /**
   * Each row's {@link Proximity#bound}, or NaN if nothing is near it. Where the limit fails
   * everything is, so that the join's condition tells why.
   */
  double[] bounds(Batch rows, Context context) {
    RowFailures failures = new RowFailures(rows.size());
    LongColumn limits = (LongColumn) limit.evaluate(rows, context, failures);
    boolean least = measure == Proximity.Measure.JACCARD;
    double[] bounds = new double[rows.size()];
    for (int row = 0; row < bounds.length; row++) {
      double bound = near.proximity().bound(Double.longBitsToDouble(limits.get(row)));
      if (failures.of(row) != null) {
        bounds[row] = least ? 0 : Double.POSITIVE_INFINITY;
      } else {
        bounds[row] = limits.isNull(row) || (least ? bound > 1 : bound < 0) ? Double.NaN : bound;
      }
    }
    return bounds;
  }

  /** The grade of the pairs that have a bound, which comes with a value. */
  double grade(int held, Bytes value, double bound) {
    boolean varies = near.limitInput() >= 0;
    if (holdsTexts(held)) {
      return isLimitedBy(held) ? edits(bound, true) : TextFinder.gramLength(value, bound);
    }
    return switch (measure) {
      case JACCARD -> varies ? threshold(bound) : Math.max(0, bound);
      case EDITS, CONTAINS -> edits(bound, varies);
      case OVERLAP, DISTANCE, METERS -> 0;
    };
  }

  Finder finder(int held, double grade) {
    if (holdsTexts(held)) {
      return isLimitedBy(held) ? TextFinder.forEdits((int) grade) : TextFinder.ofGrams((int) grade);
    }
    return switch (measure) {
      case JACCARD -> grade == 0 ? new BlindFinder() : new SetFinder(types.get(held), grade);
      case EDITS -> new SpellingFinder((int) grade);
      case CONTAINS -> new PatternFinder((int) grade);
      case OVERLAP, DISTANCE, METERS ->
          new PlaceFinder(
              types.get(held).kind(),
              types.get(1 - held).kind(),
              measure == Proximity.Measure.METERS,
              isLimitedBy(held));
    };
  }

  private boolean holdsTexts(int held) {
    return measure == Proximity.Measure.CONTAINS && near.firstInput() == held;
  }

  /** The tenth at or below a threshold, or else the least that asks for any overlap. */
  private static double threshold(double bound) {
    return bound <= 0 ? 0 : Math.max(Double.MIN_VALUE, Math.floor(bound * 10) / 10);
  }

  private static int edits(double bound, boolean loosened) {
    int edits = (int) Math.min(bound, MOST_EDITS);
    return loosened && edits > 4 ? 2 * Integer.highestOneBit(edits - 1) : edits;
  }
}
