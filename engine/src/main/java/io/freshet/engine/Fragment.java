package io.freshet.engine;

import static java.util.Objects.requireNonNull;

import io.freshet.core.column.Batch;
import io.freshet.core.function.Environment;
import io.freshet.core.page.PageImage;
import io.freshet.core.plan.Plan;
import io.freshet.engine.expression.Context;
import io.freshet.engine.match.Members;
import io.freshet.engine.state.State;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongPredicate;

/**
 * What one task of a cluster runs of a view: its shards of one stage, or else the entries, with the
 * operators without state that follow. Rows for another stage are divided among that one's tasks.
 *
 * <p>The host must bring about ticks as a {@link Dataflow} has them: a fragment ends a tick only
 * when it has all that the fragments before it sent in that tick, and nothing of the next.
 */
public final class Fragment {
  /** In place of a stage's number: the fragment that takes the relations' changes. */
  public static final int ENTRIES = -1;

  /** In place of a stage's number: whoever keeps the view's rows. */
  public static final int RESULTS = -2;

  /** Takes rows to another task, and keeps them in order. */
  public interface Outlet {
    void send(int stage, int input, int task, Batch rows);
  }

  private final int number;
  private final Placement placement;
  private final Outlet outlet;
  private final Network network;
  private final Workspace workspace = new Workspace(Workers.CALLER, () -> {});
  private final Routing routing = new Routing();

  /** By stage and input, where rows go once they are at the right task. */
  private final Map<List<Integer>, Network.Inlet> arrivals = new HashMap<>();

  /**
   * @param number of its stage, or {@link #ENTRIES}
   */
  public Fragment(
      Plan plan,
      Environment environment,
      LongPredicate relationRetracts,
      Placement placement,
      int number,
      Outlet outlet) {
    this.number = number;
    this.placement = placement;
    this.outlet = outlet;
    network =
        new Network(
            new Context(environment, List.of()),
            new Traits(relationRetracts),
            new Members(List.of()),
            placement.shards(),
            Dataflow.SavedState.NONE);
    network.cut(
        plan,
        this::exchange,
        (rows, unused) -> drain(rows, batch -> outlet.send(RESULTS, 0, 0, batch)));
    network.nodes().forEach(node -> node.stage().place(placement));
  }

  /** How many stages the view has. Each is fed only by those with greater numbers. */
  public int stages() {
    return network.nodes().size();
  }

  /** The stages that take the rows of one, or of {@link #ENTRIES}; {@link #RESULTS} may be one. */
  public Set<Integer> consumersOf(int stage) {
    return network.consumersOf(stage);
  }

  /** Starts from saved pages, given by shard. It must have taken no rows. */
  public void restore(IntFunction<Map<String, PageImage>> saved) {
    stage()
        .restore(
            shard -> {
              Map<String, PageImage> images =
                  placement.keeps(shard) ? saved.apply(shard) : Map.of();
              return images.isEmpty() ? null : new State(images);
            });
  }

  /** The pages of each of its shards. Call it between ticks. */
  public Snapshot<Map<Integer, Map<String, PageImage>>> state() {
    Map<Integer, State.Snapshot> snapshots = stage().snapshot();
    Map<Integer, Map<String, PageImage>> images = new HashMap<>();
    snapshots.forEach((shard, snapshot) -> images.put(shard, snapshot.images()));
    return new Snapshot<>(images, snapshots.values());
  }

  /** Sets the times of the ticks to come. */
  public void setTimes(Times times) {
    workspace.setTimes(times);
  }

  /** For the entries: takes changes to a relation, as a scan that covers all others sees them. */
  public void push(Plan.Scan covering, Batch changes) {
    for (Network.Entry entry : network.entries()) {
      if (entry.source() instanceof Plan.Scan scan && scan.relation() == covering.relation()) {
        entry.inlet().push(Splits.of(List.of(changes.project(covering.placesOf(scan)))), workspace);
      }
    }
  }

  /** For one task of the entries, once: takes the rows that the plan itself holds. */
  public void pushValues() {
    network.pushValues(entry -> true, workspace);
  }

  /** For a stage: takes rows that another fragment has sent. */
  public void accept(int input, Batch rows) {
    requireNonNull(arrivals.get(List.of(number, input))).push(Splits.of(List.of(rows)), workspace);
  }

  /** For a stage: sends what it has held back. */
  public void endTick() {
    network.nodes().get(number).output().push(Splits.of(stage().flush(true, workspace)), workspace);
  }

  /** The rows that have failed since the last call, and have been left out. */
  public List<Rejected> takeRejected() {
    return network.takeRejected();
  }

  private Stage stage() {
    return network.nodes().get(number).stage();
  }

  private Network.Inlet exchange(int target, int input, Network.Inlet arrival) {
    arrivals.put(List.of(target, input), arrival);
    Stage stage = network.nodes().get(target).stage();
    return (rows, unused) ->
        drain(
            rows,
            batch ->
                stage.scatter(
                    input, batch, routing, (part, task) -> outlet.send(target, input, task, part)));
  }

  private static void drain(Splits rows, Consumer<Batch> taker) {
    for (Split split; (split = rows.next()) != null; ) {
      Batch batch = split.load();
      if (batch.size() > 0) {
        taker.accept(batch);
      }
    }
  }
}
