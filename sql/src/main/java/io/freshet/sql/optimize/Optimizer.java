package io.freshet.sql.optimize;

import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.ViewOptions;
import io.freshet.core.plan.Bound;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Plan;
import io.freshet.sql.Catalog;
import io.freshet.sql.time.Maintained;
import io.freshet.sql.time.TimePlanner;
import java.util.List;

/** Improves the binder's plans. */
public final class Optimizer {
  private Optimizer() {}

  /** A plan to run once, fitted to the relations' present sizes and to their indexes. */
  public static Plan forQuery(Plan plan, Catalog catalog) {
    Plan filtered = sinkFilters(plan, new Sizes(catalog));
    Plan narrow = narrow(TimePlanner.forQuery(filtered));
    Plan searching = AccessPaths.choose(new IndexJoins(catalog).choose(narrow), catalog);
    return Tallies.choose(searching, catalog);
  }

  /**
   * A plan that can follow the changes of its inputs. It depends on nothing but the query, and on
   * how its streams are declared.
   *
   * @param onClose whether windows are shown only once they have closed
   */
  public static Maintained forView(
      Plan plan, ViewOptions options, boolean onClose, Catalog catalog) {
    Sizes sizes = new Sizes(null);
    TimePlanner time = new TimePlanner(catalog, options, onClose);
    Maintained timed = time.plan(sinkFilters(plan, sizes), new FilterPushdown(sizes)::sink);
    Plan kept = SemiJoins.find(narrow(timed.plan()), sizes);
    return new Maintained(time.forget(kept), timed.face());
  }

  /** See {@link AccessPaths#zoneBounds}. */
  public static List<Bound> zoneBounds(Plan.Scan scan, Expr condition, Relation stream) {
    return AccessPaths.zoneBounds(scan, condition, stream);
  }

  /** See {@link AccessPaths#search}. */
  public static Plan.Search search(Plan.Scan scan, Expr condition, Relation stream) {
    return AccessPaths.search(scan, condition, stream);
  }

  private static Plan sinkFilters(Plan plan, Sizes sizes) {
    return new FilterPushdown(sizes).sink(OuterJoins.simplify(Folding.fold(plan)));
  }

  private static Plan narrow(Plan plan) {
    return mergeProjections(ColumnPruner.prune(plan));
  }

  /** Calcite is slow to load, so it sees only the stacks that pruning has left. */
  private static Plan mergeProjections(Plan plan) {
    return plan instanceof Plan.Project project && project.input() instanceof Plan.Project
        ? ProjectionMerger.merge(project, Optimizer::mergeProjections)
        : Plans.mapInputs(plan, Optimizer::mergeProjections);
  }
}
