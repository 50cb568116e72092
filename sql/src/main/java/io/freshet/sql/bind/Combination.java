package io.freshet.sql.bind;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.catalog.Relation;
import io.freshet.core.plan.AggregateCall;
import io.freshet.core.plan.Aggregation;
import io.freshet.core.plan.Deadline;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Plan;
import io.freshet.core.plan.States;
import io.freshet.core.type.Type;
import io.freshet.sql.optimize.Expressions;
import io.freshet.sql.optimize.Flat;
import io.freshet.sql.optimize.Plans;
import io.freshet.sql.unnest.Terms;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A call of {@code combine}. Its column is a formula over the results of an aggregate's calls; this
 * is the same formula over calls that merge their states.
 */
final class Combination {
  private final Binding binding;
  private final Grouping grouping;
  private final Scope.Entry column;
  private final int position;

  /** Whether the column's view frees the values that DISTINCT has seen. */
  private boolean sealed;

  Combination(Binding binding, Grouping grouping, Scope.Entry column, int position) {
    this.binding = binding;
    this.grouping = grouping;
    this.column = column;
    this.position = position;
  }

  /** The call's result, over the rows that a filter admits. */
  Expr bind(@Nullable Integer filter) {
    StateColumns.Source source = grouping.states.source(column.index());
    if (source.plan() instanceof Plan.Scan scan) {
      Relation relation = binding.catalog.relation(scan.relation());
      if (relation.category() != Relation.Category.MATERIALIZED_VIEW) {
        throw notAnAggregate();
      }
      if (binding.catalog.view(relation).options().cluster() != null) {
        throw refusal(SqlState.FEATURE_NOT_SUPPORTED, "its view's state is on the cluster")
            .withHint("Aggregate in a subquery of one view, and combine that.");
      }
      Flat view = Flat.of(withoutDefinitions(binding.catalog.view(relation).plan()));
      sealed =
          view.base() instanceof Plan.Expiring expiring
              && (expiring.does(Deadline.Action.SHOW) || expiring.does(Deadline.Action.SEAL));
      Plan last =
          view.base() instanceof Plan.Expiring expiring && !expiring.does(Deadline.Action.FORGET)
              ? expiring.input()
              : view.base();
      Expr formula = view.columns().get(scan.columns().get(source.column()));
      return merge(formula, last, relation.fields().size(), filter);
    }
    Flat query = Flat.of(source.plan());
    if (!(query.base() instanceof Plan.Aggregate)) {
      throw notAnAggregate();
    }
    return merge(query.columns().get(source.column()), query.base(), 0, filter);
  }

  /**
   * @param groups what the formula is over
   * @param firstState the number by which its source knows the state of the first call
   */
  private Expr merge(Expr formula, Plan groups, int firstState, @Nullable Integer filter) {
    List<AggregateCall> calls = calls(groups);
    List<Type> types = groups.inputs().get(0).types();
    List<Expr> results = new ArrayList<>(Terms.columns(groups));
    int keys = results.size() - calls.size();
    BitSet read = Expressions.inputs(formula);
    if (read.length() <= keys) {
      throw notAnAggregate();
    } else if (read.nextSetBit(0) < keys) {
      throw refusal(SqlState.FEATURE_NOT_SUPPORTED, "it depends on its group's key");
    }
    for (int result : read.stream().toArray()) {
      AggregateCall call = calls.get(result - keys);
      requireState(call);
      Type type = States.giving(call, types).type();
      int state = grouping.states.input(column.index(), firstState + result - keys, type);
      AggregateCall merging = States.merging(call, types, state, false);
      results.set(
          result, grouping.aggregate(merging.over(List.of(state), filter, List.of()), position));
    }
    return Expressions.substitute(formula, results);
  }

  private static Plan withoutDefinitions(Plan plan) {
    return plan instanceof Plan.Let let ? withoutDefinitions(let.body()) : plan;
  }

  private List<AggregateCall> calls(Plan groups) {
    if (groups instanceof Plan.Aggregate aggregate) {
      return aggregate.calls();
    } else if (groups instanceof Plan.Sessions sessions) {
      return sessions.calls();
    } else if (Plans.contains(
        groups, part -> part instanceof Plan.Aggregate || part instanceof Plan.Sessions)) {
      throw refusal(
              SqlState.FEATURE_NOT_SUPPORTED,
              "its view stores results, and not the states behind them")
          .withDetail("It does so if it sorts, joins or holds back its groups.")
          .withHint("Aggregate in one materialized view, and do the rest in another.");
    }
    throw notAnAggregate();
  }

  private void requireState(AggregateCall call) {
    if (sealed && call.distinct()) {
      throw refusal(SqlState.FEATURE_NOT_SUPPORTED, "its windows free their values when they close")
          .withHint("approx_count_distinct can be combined.");
    } else if (States.exist(call)) {
      return;
    }
    boolean collects = call.aggregation() == Aggregation.COLLECT;
    String name =
        collects
            ? "array_agg, string_agg or jsonb_agg"
            : call.aggregation().name().toLowerCase(Locale.ROOT);
    FreshetException refusal =
        refusal(
            SqlState.FEATURE_NOT_SUPPORTED, name + " keeps every value, and no state that merges");
    throw collects
        ? refusal
        : refusal.withHint("approx_percentile and approx_top_k can be combined.");
  }

  private FreshetException notAnAggregate() {
    return refusal(SqlState.WRONG_OBJECT_TYPE, "it is not an aggregate of its view or subquery");
  }

  private FreshetException refusal(SqlState state, String reason) {
    return state
        .error("cannot combine " + column.qualifiedName() + ": " + reason)
        .atPosition(position);
  }
}
