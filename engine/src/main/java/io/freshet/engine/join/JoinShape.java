package io.freshet.engine.join;

import io.freshet.core.column.Batch;
import io.freshet.core.column.Column;
import io.freshet.core.plan.JoinKind;
import io.freshet.core.plan.Plan;
import io.freshet.engine.expression.Condition;
import io.freshet.engine.expression.Context;
import io.freshet.engine.expression.RowFailures;
import io.freshet.engine.near.Nearness;
import io.freshet.engine.operator.Output;
import io.freshet.engine.state.Key;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the shards of one join have in common.
 *
 * @param storesLeft if not, each left row meets the right rows that have come so far, and no later
 *     one; that is all that an ad hoc query or a look-up join needs
 * @param retracts for each input, whether it can remove rows
 */
public record JoinShape(
    Plan.Join plan,
    @Nullable Condition condition,
    Context context,
    boolean storesLeft,
    List<Boolean> retracts,
    @Nullable Nearness nearness) {
  public JoinShape(
      Plan.Join plan,
      @Nullable Condition condition,
      Context context,
      boolean storesLeft,
      List<Boolean> retracts) {
    this(plan, condition, context, storesLeft, retracts, Nearness.of(plan));
  }

  /** The columns of an input that are compared for equality. */
  public Key key(int input) {
    return Key.of(
        plan.keys().stream().map(key -> input == 0 ? key.left() : key.right()).toList(),
        plan.inputs().get(input).types());
  }

  /** Whether a row's key has no NULL that equals nothing. */
  boolean canMatch(List<Column> key, int row) {
    for (int index = 0; index < key.size(); index++) {
      if (key.get(index).isNull(row) && !plan.keys().get(index).nullsMatch()) {
        return false;
      }
    }
    return true;
  }

  /** Whether a row of an input is in the output on its own, given whether it has a match. */
  boolean emitsAlone(int input, boolean matched) {
    JoinKind kind = plan.kind();
    if (matched) {
      return input == 0 && kind == JoinKind.SEMI;
    }
    return input == 0 ? kind.keepsUnmatchedLeft() : kind.keepsUnmatchedRight();
  }

  /** Whether the output depends on which rows of an input have a match. */
  public boolean countsMatches(int input) {
    return emitsAlone(input, true) || emitsAlone(input, false);
  }

  /** Whether all that matters of a left row is if it has a match now. */
  boolean needsOneMatch() {
    return !storesLeft && !plan.kind().givesPairs();
  }

  /**
   * Moves the pairs that meet a condition to the front, counts them, and rejects those that fail.
   */
  int keepTrue(Condition test, Batch pairs, int[] matching, Output output) {
    RowFailures failures = new RowFailures(pairs.size());
    int count = test.keep(pairs, matching, context.checking(output::checkCancelled), failures);
    if (!failures.isEmpty()) {
      output.reject(pairs, failures::of);
    }
    return count;
  }
}
