package io.freshet.sql.optimize;

import io.freshet.core.catalog.Index;
import io.freshet.core.catalog.IndexKind;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Near;
import io.freshet.core.plan.Proximity;
import java.util.stream.Stream;

/** Which conditions the indexes that are no btrees serve. */
final class NearIndexes {
  private NearIndexes() {}

  /**
   * The ways in which a conjunct over a relation's columns asks for the rows near one value, with
   * no regard to indexes.
   */
  static Stream<Near> asked(Expr conjunct) {
    Proximity stated = Proximity.of(conjunct);
    Proximity proximity = stated != null ? stated : TextIndexes.implied(conjunct);
    return proximity == null || !Restriction.isFixed(proximity.limit())
        ? Stream.of()
        : Stream.of(new Near(proximity, false), new Near(proximity, true))
            .filter(near -> Restriction.isFixed(near.sought()));
  }

  /** Whether an index can find the rows that are near a value. */
  static boolean serves(Index index, Near near) {
    boolean isKey =
        Expressions.unlabelled(near.indexed()).equals(Expressions.unlabelled(index.keys().get(0)));
    return switch (near.proximity().measure()) {
      case OVERLAP, DISTANCE, METERS -> isKey && index.kind() == IndexKind.RTREE;
      case JACCARD, EDITS, CONTAINS -> TextIndexes.serves(index, near);
    };
  }
}
