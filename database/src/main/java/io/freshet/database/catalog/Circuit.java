package io.freshet.database.catalog;

import io.freshet.core.catalog.ViewDefinition;
import io.freshet.core.column.Batch;
import io.freshet.core.function.Environment;
import io.freshet.core.plan.Plan;
import io.freshet.engine.Dataflow;
import io.freshet.engine.Receiver;
import io.freshet.engine.Rejected;
import io.freshet.engine.Workspace;
import io.freshet.engine.match.Members;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;

/** A dataflow that ticks run, for one view or for a family. */
public final class Circuit {
  /** Of each keyed operator of a new one, and so the most workers that can share that. */
  public static final int SHARDS = 16;

  /** Whose rows it computes. */
  interface Owner {
    /** Tells of each view whose rows a tick has changed, and that is followed. */
    void divide(List<Batch> changes, BiConsumer<StoredView, List<Batch>> action);

    /** Tells of each view that some rows have been left out of. */
    void divideRejects(Rejected rows, BiConsumer<StoredView, Rejected> action);
  }

  private final long id;
  private final Dataflow dataflow;
  private final Owner owner;
  private final List<Receiver> receivers;

  /** For each call whose state its changes carry, how many scans read that. */
  private Map<Integer, Integer> stateReaders = Map.of();

  Circuit(long id, Dataflow dataflow, Owner owner) {
    this.id = id;
    this.dataflow = dataflow;
    this.owner = owner;
    receivers =
        dataflow.receivers(id).stream()
            .filter(receiver -> receiver.scan().relation() != LoneView.RESULTS)
            .toList();
  }

  /** Builds a plan's operators, over inputs that are found by their ids. */
  static Dataflow compile(
      Plan plan,
      String zone,
      int shards,
      Members members,
      LongFunction<Stored> inputs,
      Dataflow.SavedState state) {
    return new Dataflow(
        plan, environment(zone), input -> inputs.apply(input).retracts(), shards, state, members);
  }

  /** The same for all of one view. */
  public static Dataflow compile(
      ViewDefinition view, int shards, LongFunction<Stored> inputs, Dataflow.SavedState state) {
    return compile(view.plan(), view.text().zone(), shards, new Members(List.of()), inputs, state);
  }

  public static Environment environment(String zone) {
    return new Environment(ZoneId.of(zone), 0, name -> null);
  }

  /** Greater than those of the circuits that compute its inputs, which were there before it. */
  public long id() {
    return id;
  }

  public Dataflow dataflow() {
    return dataflow;
  }

  public List<Receiver> receivers() {
    return receivers;
  }

  /** Brings it up to date with what it has been given, and tells of what that did to its views. */
  public void endTick(
      Workspace workspace,
      BiConsumer<StoredView, List<Batch>> changed,
      BiConsumer<StoredView, Rejected> rejected) {
    List<Batch> changes = dataflow.endTick(workspace);
    dataflow.takeRejected().forEach(rows -> owner.divideRejects(rows, rejected));
    owner.divide(changes, changed);
  }

  synchronized void countStateReader(Set<Integer> calls, int change) {
    if (!calls.isEmpty()) {
      stateReaders = new HashMap<>(stateReaders);
      calls.forEach(call -> stateReaders.merge(call, change, Integer::sum));
      stateReaders.values().removeIf(readers -> readers == 0);
      dataflow.expose(Set.copyOf(stateReaders.keySet()));
    }
  }
}
