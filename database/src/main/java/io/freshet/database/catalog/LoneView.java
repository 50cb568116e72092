package io.freshet.database.catalog;

import static java.util.Objects.requireNonNull;

import io.freshet.core.catalog.ViewDefinition;
import io.freshet.core.catalog.ViewText;
import io.freshet.core.column.Batch;
import io.freshet.core.column.Column;
import io.freshet.core.plan.Plan;
import io.freshet.core.type.Type;
import io.freshet.engine.Dataflow;
import io.freshet.engine.Rejected;
import io.freshet.engine.Snapshot;
import io.freshet.engine.Splits;
import io.freshet.engine.Workspace;
import io.freshet.engine.state.Key;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A materialized view with operators of its own. If it runs on the cluster, those only keep the
 * rows that its job delivers.
 */
public final class LoneView extends StoredView implements Declared, Circuit.Owner {
  /** In place of a relation's id: a job's results. */
  static final long RESULTS = Long.MIN_VALUE;

  private final Change.CreateView creation;
  private final Dataflow dataflow;
  private final Circuit circuit;
  private volatile @Nullable JobState job;

  public LoneView(Change.CreateView creation, Dataflow dataflow) {
    super(describe(creation.id(), creation.definition(), dataflow.key()));
    this.creation = creation;
    this.dataflow = dataflow;
    circuit = new Circuit(creation.id(), dataflow, this);
  }

  /** Builds a view's operators, over inputs that are found by their ids. */
  public static LoneView of(
      Change.CreateView creation, LongFunction<Stored> inputs, Dataflow.SavedState state) {
    ViewDefinition view = creation.definition();
    boolean local = view.options().cluster() == null;
    Dataflow whole =
        Circuit.compile(view, creation.shards(), inputs, local ? state : Dataflow.SavedState.NONE);
    return new LoneView(creation, local ? whole : keeper(whole, creation.shards(), state));
  }

  /** Keeps the rows of another dataflow, and finds them by the same key. */
  private static Dataflow keeper(Dataflow whole, int shards, Dataflow.SavedState state) {
    List<Type> types = whole.plan().types();
    Plan rows = new Plan.Scan(RESULTS, Key.positions(types.size()), types);
    return new Dataflow(
        whole.key().isEmpty()
            ? rows
            : new Plan.TopN(rows, whole.key(), List.of(), 0, Integer.MAX_VALUE, false),
        Circuit.environment("UTC"),
        results -> whole.retracts(),
        shards,
        state);
  }

  public boolean runsOnCluster() {
    return definition().options().cluster() != null;
  }

  /** For one that runs on the cluster, from the end of the tick that creates it. */
  public JobState job() {
    return requireNonNull(job);
  }

  @Nullable JobState jobIfAny() {
    return job;
  }

  void setJob(@Nullable JobState state) {
    job = state;
  }

  /** Takes changes that its job has delivered. */
  public void deliver(List<Batch> changes, Workspace workspace) {
    dataflow.push(RESULTS, scan -> Splits.of(changes), workspace);
  }

  public Circuit circuit() {
    return circuit;
  }

  @Override
  public Change.CreateView creation() {
    return creation;
  }

  @Override
  public ViewDefinition definition() {
    return creation.definition();
  }

  @Override
  public Map<Long, Long> startOffsets() {
    return creation.startOffsets();
  }

  @Override
  public long estimatedRows(long now) {
    return dataflow.estimatedRows();
  }

  @Override
  public long sizeInBytes() {
    return dataflow.sizeInBytes();
  }

  @Override
  public Optional<ViewText> text() {
    return Optional.of(definition().text());
  }

  @Override
  public boolean retracts() {
    return dataflow.retracts();
  }

  @Override
  public Contents contents() {
    Snapshot<Supplier<Splits>> rows = dataflow.contents();
    return new Contents(
        dataflow.estimatedRows(),
        scan -> {
          rows.expose(statesIn(scan));
          return rows.value().get().project(scan.columns());
        },
        rows::close);
  }

  @Override
  public Splits lookUp(List<Column> key) {
    return dataflow.lookUp(key);
  }

  @Override
  public void countReader(Plan.Scan scan, int change) {
    circuit.countStateReader(statesIn(scan), change);
  }

  @Override
  public void divide(List<Batch> changes, BiConsumer<StoredView, List<Batch>> action) {
    if (!changes.isEmpty()) {
      action.accept(this, changes);
    }
  }

  @Override
  public void divideRejects(Rejected rows, BiConsumer<StoredView, Rejected> action) {
    action.accept(this, rows);
  }

  @Override
  void followersChanged() {
    dataflow.setFollowed(isFollowed());
  }
}
