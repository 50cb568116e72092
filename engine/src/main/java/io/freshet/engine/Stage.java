package io.freshet.engine;

import static java.util.Objects.requireNonNull;

import io.freshet.core.FreshetException;
import io.freshet.core.column.Batch;
import io.freshet.core.column.Column;
import io.freshet.core.plan.Timeline;
import io.freshet.engine.aggregate.GroupBy;
import io.freshet.engine.operator.Materialized;
import io.freshet.engine.operator.MemberOutput;
import io.freshet.engine.operator.Operator;
import io.freshet.engine.operator.Output;
import io.freshet.engine.operator.Selection;
import io.freshet.engine.operator.Shareable;
import io.freshet.engine.state.Key;
import io.freshet.engine.state.Schedule;
import io.freshet.engine.state.State;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An operator as shards behind an exchange. A key's shard follows from its hash and the number of
 * shards alone, so any number of workers can run them, and each key sees its rows in order. A join
 * without keys may be spread by a {@link Grid}.
 */
final class Stage {
  /** A shard comes to be with its first row. */
  private static final class Shard {
    final State state;
    final Operator operator;
    final Output output = new Output();
    long unflushedRows;

    /** How far it is through a round: the batch, and its own rows of that. */
    int batch;

    int taken;

    Shard(State state, Operator operator) {
      this.state = state;
      this.operator = operator;
    }
  }

  private final Operators.Choice choice;
  private final Consumer<Output.Failed> onFailure;
  private final @Nullable Shard[] shards;
  private Set<Integer> exposed = Set.of();

  /** The most shards that its grid may use, from its first row on. */
  private int gridSize;

  /** Null if all shards are here. */
  private @Nullable Placement placement;

  /**
   * @param saved gives each shard's state if it has any
   * @param onFailure hears of the rows that the operator leaves out
   */
  Stage(
      Operators.Choice choice,
      int shardCount,
      IntFunction<@Nullable State> saved,
      Consumer<Output.Failed> onFailure) {
    this.choice = choice;
    this.onFailure = onFailure;
    shards = new Shard[isKeyless() ? 1 : shardCount];
    restore(saved);
  }

  /** Starts anew from saved state. It must have taken no rows. */
  void restore(IntFunction<@Nullable State> saved) {
    for (int index = 0; index < shards.length; index++) {
      State state = saved.apply(index);
      if (state != null) {
        open(index, state);
      } else if (isKeyless() && keeps(index)) {
        // An aggregate without a key has a row to emit before it has any input.
        open(index, new State()).unflushedRows = 1;
      }
    }
  }

  /** Leaves it only the shards of one task. It must have taken no rows. */
  void place(Placement task) {
    placement = task;
    gridSize = task.gridSize();
    shards[0] = keeps(0) ? shards[0] : null;
  }

  /** Gives each task the rows of an input that its shards take, once it has been placed. */
  void scatter(int input, Batch rows, Routing routing, ObjIntConsumer<Batch> toTask) {
    Placement tasks = requireNonNull(placement);
    route(input, rows, routing);
    for (int task = 0; task < tasks.tasks(); task++) {
      int end = Math.min(shards.length, tasks.firstShard(task + 1));
      Batch part =
          routing.rowsOf(
              IntStream.range(tasks.firstShard(task), end)
                  .map(shard -> partOf(shard, input))
                  .filter(number -> number >= 0)
                  .distinct());
      if (part.size() > 0) {
        toTask.accept(part, task);
      }
    }
    routing.clear();
  }

  Operators.Choice choice() {
    return choice;
  }

  /** What the operator emits for some rows of an input. It takes them as this is read. */
  Splits process(int input, Splits rows, boolean followed, Workspace workspace) {
    return new Pass(input, rows, followed, workspace);
  }

  /** See {@link State#exposed}. */
  void expose(Set<Integer> calls) {
    exposed = calls;
    Arrays.stream(shards).filter(Objects::nonNull).forEach(shard -> shard.state.expose(calls));
  }

  /** Takes rows for which nothing is emitted. */
  void absorb(int input, Splits rows, Workspace workspace) {
    Splits nothing = process(input, rows, false, workspace);
    while (nothing.next() != null) {
      // An operator may emit although nothing follows it.
    }
  }

  /** Ends the tick, and returns what the operator had held back. */
  List<Batch> flush(boolean followed, Workspace workspace) {
    List<Shard> active = new ArrayList<>(1);
    long rows = 0;
    for (Shard shard : shards) {
      if (shard != null && (shard.unflushedRows > 0 || isDue(shard, workspace.times()))) {
        active.add(shard);
        // How many rows are due is not known, but a small state cannot have many.
        rows += shard.unflushedRows > 0 ? shard.unflushedRows : shard.state.sizeInBytes() >> 8;
        shard.unflushedRows = 0;
        shard.output.prepare(followed, workspace.times(), workspace.cancelCheck());
      }
    }
    workspace.run(
        active.size(),
        followed ? rows : 0,
        (index, worker) -> active.get(index).operator.flush(active.get(index).output));
    List<Batch> changes = new ArrayList<>(0);
    active.forEach(shard -> shard.output.drain(changes::add, onFailure));
    return changes;
  }

  /** Tells of the times at which it must be flushed although it has had no input. */
  void whenDue(ObjLongConsumer<Timeline> listener) {
    for (Timeline timeline : choice.timelines()) {
      long due = Schedule.NEVER;
      for (Shard shard : shards) {
        due = shard == null ? due : Math.min(due, shard.operator.due(timeline));
      }
      if (due != Schedule.NEVER) {
        listener.accept(timeline, due);
      }
    }
  }

  /** The output of a {@link Materialized} operator, which must not change while it is read. */
  Splits contents(Consumer<FreshetException> leftOut) {
    return contents(operators().toList(), leftOut);
  }

  /** The output as it is in snapshots of the shards. */
  Splits contents(Collection<State.Snapshot> snapshots) {
    return contents(
        snapshots.stream().map(snapshot -> choice.factory().apply(snapshot.state())).toList(),
        failure -> {});
  }

  /** The output's rows with a key, which is given as one row of columns. */
  Splits find(List<Column> values) {
    long hash = choice.keys().get(0).hash(values, 1)[0];
    Shard shard = shards[Routing.shardOf(hash, shards.length)];
    if (shard == null) {
      return Splits.of(List.of());
    }
    Materialized operator = (Materialized) shard.operator;
    int id = operator.find(values, hash);
    return Splits.of(id < 0 ? List.of() : List.of(operator.read(id, id + 1, failure -> {})));
  }

  /** The rows that a {@link MemberOutput} has now for a member, whatever later ticks do. */
  Snapshot<Supplier<Splits>> contents(int member, boolean totals) {
    Map<State.Snapshot, int[]> parts = new LinkedHashMap<>();
    for (Shard shard : shards) {
      int[] ids = shard == null ? new int[0] : ((MemberOutput) shard.operator).idsOf(member);
      if (shard != null && ids.length > 0) {
        parts.put(shard.state.snapshot(), ids);
      }
    }
    if (totals && parts.isEmpty()) {
      State scratch = new State();
      GroupBy empty = (GroupBy) choice.factory().apply(scratch);
      empty.startTotal(member);
      parts.put(scratch.snapshot(), empty.idsOf(member));
    }
    Supplier<Splits> rows =
        () -> {
          List<Split> splits = new ArrayList<>();
          parts.forEach(
              (snapshot, ids) ->
                  splits.addAll(
                      ((MemberOutput) choice.factory().apply(snapshot.state())).splits(ids)));
          return Splits.of(splits.iterator());
        };
    return new Snapshot<>(() -> Splits.later(rows), parts.keySet());
  }

  /** About how many rows a {@link MemberOutput} has for a member. */
  long idCount(int member) {
    return operators().mapToLong(operator -> ((MemberOutput) operator).idsOf(member).length).sum();
  }

  /** Frees what a {@link Shareable} operator keeps for some members. */
  void drop(IntPredicate members) {
    operators().forEach(operator -> ((Shareable) operator).drop(members));
  }

  /** A snapshot of each shard that exists, by its number. */
  Map<Integer, State.Snapshot> snapshot() {
    Map<Integer, State.Snapshot> snapshots = new LinkedHashMap<>();
    for (int index = 0; index < shards.length; index++) {
      if (shards[index] != null) {
        snapshots.put(index, shards[index].state.snapshot());
      }
    }
    return snapshots;
  }

  /** The ids in use by a stage whose output can be read, and the gaps between them. */
  long idCount() {
    long ids = 0;
    for (Shard shard : shards) {
      ids += shard == null ? 0 : ((Materialized) shard.operator).idLimit();
    }
    return ids;
  }

  long sizeInBytes() {
    long bytes = 0;
    for (Shard shard : shards) {
      bytes += shard == null ? 0 : shard.state.sizeInBytes();
    }
    return bytes;
  }

  private Stream<Operator> operators() {
    return Arrays.stream(shards).filter(Objects::nonNull).map(shard -> shard.operator);
  }

  private boolean isDue(Shard shard, Times times) {
    for (Timeline timeline : choice.timelines()) {
      if (shard.operator.due(timeline) <= times.of(timeline)) {
        return true;
      }
    }
    return false;
  }

  private void route(int input, Batch batch, Routing routing) {
    Grid grid = choice.grid();
    if (grid == null) {
      routing.route(batch, choice.combiner(), choice.keys().get(input), shards.length);
    } else {
      routing.route(batch, null, grid.keys().get(input), grid.parts(input, gridSize));
      Key.NONE.hash(List.of(), batch.size(), routing.hashes());
    }
  }

  /** The part of a routed batch that a shard takes, or -1. A grid's shards lie evenly apart. */
  private int partOf(int shard, int input) {
    Grid grid = choice.grid();
    if (grid == null) {
      return shard;
    }
    int cell = shard * gridSize / shards.length;
    boolean isFirst = shard == 0 || (shard - 1) * gridSize / shards.length < cell;
    return isFirst ? grid.partOf(cell, input, gridSize) : -1;
  }

  private boolean keeps(int shard) {
    return placement == null || placement.keeps(shard);
  }

  private boolean isKeyless() {
    return choice.keys().get(0).columns().isEmpty() && choice.grid() == null;
  }

  private Shard open(int index, State state) {
    state.expose(exposed);
    gridSize = choice.grid() == null ? 0 : Grid.remembered(state, gridSize);
    Shard shard = new Shard(state, choice.factory().apply(state));
    shards[index] = shard;
    return shard;
  }

  private static Splits contents(List<Operator> operators, Consumer<FreshetException> leftOut) {
    List<Split> splits = new ArrayList<>();
    for (Operator shard : operators) {
      splits.addAll(((Materialized) shard).splits(leftOut));
    }
    return Splits.of(splits.iterator());
  }

  /** Routes a round of input, runs the shards until they have taken it or are full, and repeats. */
  private final class Pass implements Splits {
    private final int input;
    private final Splits rows;
    private final boolean followed;
    private final Workspace workspace;
    private final Queue<Batch> emitted = new ArrayDeque<>(0);
    private final List<Shard> unfinished = new ArrayList<>(1);
    private final IntArrayList unfinishedParts = new IntArrayList(1);
    private List<Routing> routings = List.of();
    private long roundRows;

    Pass(int input, Splits rows, boolean followed, Workspace workspace) {
      this.input = input;
      this.rows = rows;
      this.followed = followed;
      this.workspace = workspace;
    }

    @Override
    public @Nullable Split next() {
      while (emitted.isEmpty() && (!unfinished.isEmpty() || startRound())) {
        workspace.checkCancelled();
        List<Selection> selections = workspace.selections();
        workspace.run(
            unfinished.size(),
            roundRows,
            (index, worker) ->
                advance(
                    unfinished.get(index), unfinishedParts.getInt(index), selections.get(worker)));
        unfinished.forEach(shard -> shard.output.drain(emitted::add, onFailure));
        for (int index = unfinished.size() - 1; index >= 0; index--) {
          if (unfinished.get(index).batch == routings.size()) {
            unfinished.remove(index);
            unfinishedParts.removeInt(index);
          }
        }
        // A shard that has stopped early has much to do, however few rows it was given.
        roundRows = Long.MAX_VALUE;
      }
      return emitted.isEmpty() ? null : Split.of(emitted.remove());
    }

    private boolean startRound() {
      workspace.giveBack(routings);
      List<Split> round = workspace.nextRound(rows, Integer.MAX_VALUE);
      routings = workspace.borrowRoutings(round.size());
      gridSize = gridSize > 0 ? gridSize : Math.min(shards.length, workspace.workerCount());
      workspace.load(round, (batch, index) -> route(input, batch, routings.get(index)));
      Times times = choice.timelines().isEmpty() ? Times.NONE : workspace.times().clockAlone();
      roundRows = 0;
      for (int number = 0; !round.isEmpty() && number < shards.length; number++) {
        int part = keeps(number) ? partOf(number, input) : -1;
        int count = 0;
        for (Routing routing : routings) {
          count += part < 0 ? 0 : routing.count(part);
        }
        if (count > 0) {
          Shard shard = shards[number] != null ? shards[number] : open(number, new State());
          shard.output.prepare(followed, times, workspace.cancelCheck());
          shard.unflushedRows += count;
          shard.batch = 0;
          unfinished.add(shard);
          unfinishedParts.add(part);
          roundRows += count;
        }
      }
      return !round.isEmpty();
    }

    private void advance(Shard shard, int part, Selection selection) {
      while (shard.batch < routings.size() && !shard.output.isFull()) {
        Routing routing = routings.get(shard.batch);
        if (shard.taken < routing.count(part)) {
          routing.select(part, shard.taken, selection);
          shard.taken += shard.operator.accept(input, selection, routing.hashes(), shard.output);
          selection.clear();
        }
        if (shard.taken == routing.count(part)) {
          shard.batch++;
          shard.taken = 0;
        }
      }
    }
  }
}
