package io.freshet.engine;

import io.freshet.core.plan.Plan;
import io.freshet.engine.join.JoinShape;
import io.freshet.engine.near.Nearness;
import io.freshet.engine.state.Key;
import io.freshet.engine.state.Records;
import io.freshet.engine.state.State;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a join without keys is spread over shards. They stand in rows and columns: a left row goes to
 * every shard of one row, and a right row to every shard of one column, so each pair meets once.
 *
 * <p>Copies cost memory, so there are only as many shards as there were workers at the start.
 *
 * @param keys of each input, whose hash chooses a row's shards
 * @param divisible for each input, whether its rows need not all be in every shard, as they must if
 *     the other input's matches are counted
 * @param larger the input that is likely to have more rows
 */
record Grid(List<Key> keys, List<Boolean> divisible, int larger) {
  /** Null unless the join has no keys, and finds rows that are near each other. */
  static @Nullable Grid of(JoinShape shape) {
    Nearness nearness = shape.nearness();
    if (nearness == null || !shape.plan().keys().isEmpty()) {
      return null;
    }
    List<Plan> inputs = shape.plan().inputs();
    return new Grid(
        IntStream.of(0, 1)
            .mapToObj(input -> Key.of(List.of(nearness.column(input)), inputs.get(input).types()))
            .toList(),
        List.of(!shape.countsMatches(1), !shape.countsMatches(0)),
        // What never retracts is a stream, and tends to outgrow a table.
        shape.storesLeft() && shape.retracts().equals(List.of(true, false)) ? 1 : 0);
  }

  /** Into how many parts an input is divided, given the most shards that there may be. */
  int parts(int input, int most) {
    if (divisible.contains(false)) {
      return divisible.get(input) ? most : 1;
    }
    int fewer = (int) Math.sqrt(most);
    return input == larger ? most / fewer : fewer;
  }

  /** The part of an input that a shard takes, or -1 if the shard is not in use. */
  int partOf(int shard, int input, int most) {
    int columns = parts(1, most);
    if (shard >= parts(0, most) * columns) {
      return -1;
    }
    return input == 0 ? shard / columns : shard % columns;
  }

  /** The most shards, as a shard's state has it; if it is new, it is given the proposed number. */
  static int remembered(State state, int proposed) {
    Records memory = new Records(state, "grid");
    if (memory.idLimit() == 0) {
      memory.set(memory.allocate(), Records.WEIGHT, proposed);
    }
    return (int) memory.weight(0);
  }
}
