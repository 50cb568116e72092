package io.freshet.engine;

import io.freshet.core.plan.Deadline;
import io.freshet.core.plan.Plan;
import io.freshet.core.plan.Timeline;
import io.freshet.core.type.Type;
import io.freshet.engine.aggregate.Combiner;
import io.freshet.engine.aggregate.GroupBy;
import io.freshet.engine.aggregate.Sessions;
import io.freshet.engine.join.HashJoin;
import io.freshet.engine.join.JoinShape;
import io.freshet.engine.join.RuleJoin;
import io.freshet.engine.join.ThresholdJoin;
import io.freshet.engine.operator.MemberRows;
import io.freshet.engine.operator.Multiset;
import io.freshet.engine.operator.Operator;
import io.freshet.engine.operator.RowLog;
import io.freshet.engine.state.Key;
import io.freshet.engine.state.State;
import io.freshet.engine.time.Forgetful;
import io.freshet.engine.time.Timed;
import io.freshet.engine.window.TopN;
import io.freshet.engine.window.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Chooses the operator for each plan that keeps state. */
final class Operators {
  private Operators() {}

  /**
   * How to run an operator.
   *
   * @param keys of each input
   * @param factory makes a shard
   * @param combiner may shrink a batch on its way there
   * @param timelines those that it follows
   * @param grid spreads it over shards although it has no keys
   */
  record Choice(
      List<Key> keys,
      Function<State, Operator> factory,
      @Nullable Combiner combiner,
      List<Timeline> timelines,
      @Nullable Grid grid) {
    Choice(
        List<Key> keys,
        Function<State, Operator> factory,
        @Nullable Combiner combiner,
        List<Timeline> timelines) {
      this(keys, factory, combiner, timelines, null);
    }

    Choice(List<Key> keys, Function<State, Operator> factory) {
      this(keys, factory, null, List.of());
    }
  }

  /**
   * For a plan whose output can be read from its state.
   *
   * @param retracts whether its input can remove rows
   */
  static Choice keyed(Plan.Keyed plan, boolean retracts) {
    return keyed(plan, retracts, null);
  }

  /** The same for one that time may free. */
  static Choice keyed(Plan.Keyed plan, boolean retracts, Plan.@Nullable Expiring expiring) {
    List<Type> types = plan.input().types();
    List<Key> keys = List.of(Key.of(plan.keys(), types));
    List<Timeline> timelines = expiring == null ? List.of() : timelines(expiring);
    if (plan instanceof Plan.Sessions sessions) {
      return new Choice(keys, state -> new Sessions(sessions, expiring, state), null, timelines);
    } else if (plan instanceof Plan.Aggregate aggregate && (expiring == null || !retracts)) {
      return new Choice(
          keys,
          state -> new GroupBy(aggregate, retracts, expiring, state),
          retracts ? null : Combiner.of(aggregate),
          timelines);
    } else if (expiring != null) {
      Deadline ofOutput = expiring.deadlines().get(0);
      Deadline deadline =
          ofOutput.of(plan.keys().get(plan.keyOutputs().indexOf(ofOutput.column())));
      return forgetful(
          keyed(plan, true),
          List.of(new Forgetful.Input(0, types, retracts, keys.get(0), deadline)),
          expiring);
    } else if (plan instanceof Plan.TopN top) {
      return new Choice(keys, state -> new TopN(top, retracts, state));
    }
    return new Choice(keys, state -> new Window((Plan.Window) plan, retracts, state));
  }

  static Choice join(JoinShape shape) {
    List<Key> keys = List.of(shape.key(0), shape.key(1));
    RuleJoin.Rules rules = shape.nearness() == null ? RuleJoin.Rules.of(shape) : null;
    if (rules != null) {
      return new Choice(keys, state -> new RuleJoin(rules, state));
    }
    return ThresholdJoin.suits(shape)
        ? new Choice(keys, state -> new ThresholdJoin(shape, state))
        : hashJoin(shape, Grid.of(shape));
  }

  private static Choice hashJoin(JoinShape shape, @Nullable Grid grid) {
    List<Key> keys = List.of(shape.key(0), shape.key(1));
    return new Choice(keys, state -> new HashJoin(shape, state), null, List.of(), grid);
  }

  /** For a join that forgets rows. */
  static Choice join(JoinShape shape, Plan.Expiring expiring) {
    int width = shape.plan().left().types().size();
    List<Forgetful.Input> inputs = new ArrayList<>();
    for (Deadline deadline : expiring.deadlines()) {
      int side = deadline.column() < width ? 0 : 1;
      inputs.add(
          new Forgetful.Input(
              side,
              shape.plan().inputs().get(side).types(),
              shape.retracts().get(side),
              shape.key(side),
              deadline.of(deadline.column() - side * width)));
    }
    JoinShape removing =
        new JoinShape(shape.plan(), shape.condition(), shape.context(), true, List.of(true, true));
    return forgetful(hashJoin(removing, Grid.of(shape)), inputs, expiring);
  }

  private static Choice forgetful(Choice inner, List<Forgetful.Input> inputs, Plan.Expiring plan) {
    return new Choice(
        inner.keys(),
        state -> new Forgetful(inner.factory().apply(state), inputs, state),
        null,
        timelines(plan),
        inner.grid());
  }

  private static List<Timeline> timelines(Plan.Expiring plan) {
    return plan.deadlines().stream().map(Deadline::timeline).distinct().toList();
  }

  static Choice timed(Plan.Timed plan, boolean retracts) {
    List<Key> keys = List.of(Timed.key(plan));
    return new Choice(
        keys, state -> new Timed(plan, retracts, state), null, List.of(plan.timeline()));
  }

  /** For keeping a view's rows as they are. */
  static Choice store(Plan plan, boolean retracts) {
    List<Type> types = plan.types();
    if (plan.isPerMember()) {
      return new Choice(List.of(Key.NONE), state -> new MemberRows(types, retracts, state));
    }
    Key wholeRow = Key.wholeRow(types);
    return retracts
        ? new Choice(List.of(wholeRow), state -> new Multiset(wholeRow, state))
        : new Choice(List.of(Key.NONE), state -> new RowLog(types, state));
  }
}
