package io.freshet.engine;

import io.freshet.core.column.Batch;
import io.freshet.core.column.Column;
import io.freshet.core.function.Environment;
import io.freshet.core.page.PageImage;
import io.freshet.core.plan.Plan;
import io.freshet.core.plan.Timeline;
import io.freshet.engine.expression.Compilation;
import io.freshet.engine.expression.Context;
import io.freshet.engine.match.Members;
import io.freshet.engine.state.State;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The operators that keep one view current. One thread at a time runs its ticks, each of them any
 * number of pushes and then {@link #endTick}. Between ticks any threads may read it.
 *
 * <p>The last stage holds the view's rows. If the plan ends in an operator that can be read, such
 * as an aggregate, that is the last stage, and the filters and projections above it run only when
 * the view is read or followed.
 */
public final class Dataflow {
  private final Plan plan;
  private final Context context;
  private final Members members;
  private final Network network;
  private final @Nullable Pipeline tail;
  private final List<Integer> key;
  private final boolean retracts;
  private final List<Split> changes = new ArrayList<>(0);
  private boolean followed;

  /** The entries of the parts whose state has been taken over, until that is complete. */
  private Set<Network.Entry> inherited = Set.of();

  /** Gives the pages that a checkpoint has for one shard of one stage, or none. */
  public interface SavedState {
    SavedState NONE = shard -> Map.of();

    Map<String, PageImage> of(String shard);
  }

  /**
   * A view's state at one tick, for another to take over.
   *
   * @param stages what each one computes
   */
  public record Bequest(Plan whole, List<Plan> stages, SavedState state) {}

  /**
   * Compiles a view's plan.
   *
   * @param relationRetracts whether the relation with an id can lose rows
   * @param shards for each keyed operator; it must stay the same for as long as the state is kept
   */
  public Dataflow(
      Plan plan,
      Environment environment,
      LongPredicate relationRetracts,
      int shards,
      SavedState saved) {
    this(plan, environment, relationRetracts, shards, saved, new Members(List.of()));
  }

  /** The same for a plan that may be per member. */
  public Dataflow(
      Plan plan,
      Environment environment,
      LongPredicate relationRetracts,
      int shards,
      SavedState saved,
      Members members) {
    this.plan = plan;
    this.members = members;
    context = new Context(environment, List.of());
    Traits traits = new Traits(relationRetracts);
    retracts = traits.retracts(plan);
    network = new Network(context, traits, members, shards, saved);
    Deque<Plan.Let> definitions = new ArrayDeque<>();
    Plan body = plan;
    for (; body instanceof Plan.Let let; body = let.body()) {
      definitions.push(let);
    }
    Plan top = Pipeline.below(body);
    Plan.Expiring expiring = top instanceof Plan.Expiring timed ? timed : null;
    if (Plan.Expiring.holdsItsRows(top)) {
      Plan.Keyed last = (Plan.Keyed) Plan.Expiring.operator(top);
      tail = new Pipeline(body, Compilation.AT_ONCE);
      key = tail.keyOf(last);
      Plan input = last.input();
      for (Plan.Let let : definitions) {
        input = new Plan.Let(let.id(), let.definition(), input);
      }
      network.build(
          Operators.keyed(last, traits.retracts(input), expiring),
          top,
          input,
          () -> followed,
          this::collect);
    } else {
      tail = null;
      key = List.of();
      network.build(Operators.store(plan, retracts), plan, plan, () -> followed, this::collect);
    }
  }

  public Members members() {
    return members;
  }

  /** Whether the view can lose rows. */
  public boolean retracts() {
    return retracts;
  }

  /** The view's columns by which {@link #lookUp} finds rows; none if it cannot. */
  public List<Integer> key() {
    return key;
  }

  /** Says whether the coming ticks must compute their changes. */
  public void setFollowed(boolean followed) {
    this.followed = followed;
  }

  /** Says which calls of the last aggregate must add their states to the coming ticks' changes. */
  public void expose(Set<Integer> calls) {
    lastStage().expose(calls);
  }

  /** The state as it is now, whatever later ticks do. */
  public Snapshot<Bequest> bequeath() {
    List<Plan> stages = network.nodes().stream().map(Network.Node::plan).toList();
    return state()
        .map(images -> new Bequest(plan, stages, shard -> images.getOrDefault(shard, Map.of())));
  }

  /**
   * Starts a new view with a copy of another's state, for parts of their plans that are equal:
   * keyed operators, or the whole. Until {@link #endTakeOver}, those parts are pushed to apart from
   * the others, as they need only the changes since.
   */
  public void takeOver(Bequest old, List<Plan> parts, Workspace workspace) {
    inherited = Inherited.fill(network, plan, parts, old, workspace);
  }

  public void endTakeOver() {
    inherited = Set.of();
  }

  /** Pushes the rows that the plan itself holds. A new view's first tick does so. */
  public void pushValues(Workspace workspace) {
    network.pushValues(entry -> !isInherited(entry), workspace);
  }

  /**
   * Pushes changes to a relation, as each scan of it sees them. A look-up join matches a row with
   * what has been pushed of its table by then.
   */
  public void push(long relation, Function<Plan.Scan, Splits> rows, Workspace workspace) {
    push(relation, false, rows, workspace);
  }

  /** The same during a take-over: either to the parts that were taken over, or to the others. */
  public void push(
      long relation, boolean toInherited, Function<Plan.Scan, Splits> rows, Workspace workspace) {
    for (Network.Entry entry : network.entries()) {
      if (entry.source() instanceof Plan.Scan scan
          && scan.relation() == relation
          && isInherited(entry) == toInherited) {
        entry.inlet().push(rows.apply(scan), workspace);
      }
    }
  }

  /** Brings the view up to date with what was pushed, and returns its changes if it is followed. */
  public List<Batch> endTick(Workspace workspace) {
    for (int index = network.nodes().size() - 1; index >= 0; index--) {
      Network.Node node = network.nodes().get(index);
      List<Batch> held = node.stage().flush(index > 0 || followed, workspace);
      if (!held.isEmpty()) {
        node.output().push(Splits.of(held), workspace);
      }
    }
    if (changes.isEmpty()) {
      return List.of();
    }
    List<Batch> finished = workspace.load(changes, (batch, index) -> {});
    changes.clear();
    return finished;
  }

  /** Tells of the times at which it needs a tick although it has had no input. */
  public void whenDue(ObjLongConsumer<Timeline> listener) {
    for (Network.Node node : network.nodes()) {
      node.stage().whenDue(listener);
    }
  }

  /** The rows that have failed since the last call, and have been left out. */
  public List<Rejected> takeRejected() {
    return network.takeRejected();
  }

  /** The view's rows with a key, which is given as one row of columns. */
  public Splits lookUp(List<Column> values) {
    return lastStage().find(values).map(this::finish);
  }

  /**
   * The view's rows as they are now, whatever later ticks do. Each call of the value reads them.
   */
  public Snapshot<Supplier<Splits>> contents() {
    Collection<State.Snapshot> snapshots = lastStage().snapshot().values();
    return new Snapshot<>(
        () -> Splits.later(() -> lastStage().contents(snapshots)).map(this::finish), snapshots);
  }

  /** The same for one member of a plan that is per member, and has nothing above its last stage. */
  public Snapshot<Supplier<Splits>> contents(int member) {
    return lastStage()
        .contents(
            member,
            Plan.Expiring.operator(plan) instanceof Plan.Aggregate last && last.isTotalPerMember());
  }

  /** About how many rows a member has. */
  public long estimatedRows(int member) {
    return lastStage().idCount(member);
  }

  /** Between ticks, frees the state of the members that have left. It reads all the state. */
  public void sweep() {
    for (Network.Node node : network.nodes()) {
      if (node.plan().isPerMember()) {
        node.stage().drop(member -> !members.has(member));
      }
    }
  }

  /** Where its relations' changes come in, for a {@link Dispatcher}. */
  public List<Receiver> receivers(long owner) {
    List<Receiver> receivers = new ArrayList<>(1);
    for (Network.Entry entry : network.entries()) {
      if (!(entry.source() instanceof Plan.Values)) {
        receivers.add(new Receiver(owner, entry, context, members));
      }
    }
    return receivers;
  }

  /** The pages of each shard of each stage, by the names that {@link SavedState} is asked for. */
  public Snapshot<Map<String, Map<String, PageImage>>> state() {
    Map<String, Map<String, PageImage>> images = new HashMap<>();
    List<State.Snapshot> snapshots = new ArrayList<>();
    for (int index = 0; index < network.nodes().size(); index++) {
      for (Map.Entry<Integer, State.Snapshot> shard :
          network.nodes().get(index).stage().snapshot().entrySet()) {
        images.put(Network.shardName(index, shard.getKey()), shard.getValue().images());
        snapshots.add(shard.getValue());
      }
    }
    return new Snapshot<>(images, snapshots);
  }

  /** About how many rows the view has, or how many keys if each has several. */
  public long estimatedRows() {
    return lastStage().idCount();
  }

  public long sizeInBytes() {
    return network.nodes().stream().mapToLong(node -> node.stage().sizeInBytes()).sum();
  }

  public Plan plan() {
    return plan;
  }

  List<Network.Node> nodes() {
    return network.nodes();
  }

  /** Whether the last stage is there only to hold the rows. */
  boolean storesRows() {
    return tail == null;
  }

  private void collect(Splits emitted, Workspace unused) {
    for (Split split; (split = emitted.next()) != null; ) {
      changes.add(split.map(this::finish));
    }
  }

  private boolean isInherited(Network.Entry entry) {
    return !inherited.isEmpty() && inherited.contains(entry);
  }

  private Stage lastStage() {
    return network.nodes().get(0).stage();
  }

  private Batch finish(Batch batch) {
    return tail == null ? batch : tail.apply(batch, context, Pipeline.OnFailure.IGNORE);
  }
}
