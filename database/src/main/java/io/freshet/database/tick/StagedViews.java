package io.freshet.database.tick;

import io.freshet.core.SqlState;
import io.freshet.core.catalog.ViewDefinition;
import io.freshet.core.column.Batch;
import io.freshet.database.Database;
import io.freshet.database.catalog.Change;
import io.freshet.database.catalog.LoneView;
import io.freshet.database.catalog.Member;
import io.freshet.database.catalog.Stored;
import io.freshet.database.catalog.StoredPlainView;
import io.freshet.database.catalog.StoredStream;
import io.freshet.database.catalog.StoredView;
import io.freshet.database.read.StatementCatalog;
import io.freshet.engine.Dataflow;
import io.freshet.engine.Times;
import io.freshet.engine.Workspace;
import io.freshet.sql.share.Lifted;
import it.unimi.dsi.fastutil.longs.Long2LongArrayMap;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The views that are put in place at one tick, each after those that it reads. Until then only one
 * statement's catalog has them.
 */
final class StagedViews implements AutoCloseable {
  /** A round of no more rows than this is so short that the ticker may do the next. */
  private static final long NEARLY_CURRENT_ROWS = 8L * Batch.TARGET_ROWS;

  private static final int MAX_ROUNDS = 32;

  /**
   * A materialized view to add.
   *
   * @param old the one that it replaces
   * @param lifted if it may join a family; it may not if another that is added reads it
   * @param mayForget whether what cannot be rebuilt starts from now, or is refused
   */
  record Wanted(
      ViewDefinition definition,
      @Nullable StoredView old,
      NewView.Reach reach,
      @Nullable Lifted lifted,
      boolean mayForget) {}

  private record Staged(NewView view, Backfill backfill) {}

  private final Database database;
  private final Ticker ticker;
  private final StatementCatalog catalog;
  private final StagedMembers members;
  private final List<Change> changes = new ArrayList<>();
  private final List<Staged> staged = new ArrayList<>();
  private final List<Long> replaced = new ArrayList<>();
  private final Set<StoredStream> pinned = new HashSet<>();
  private boolean committed;
  private boolean replayMayDiffer;

  StagedViews(Database database, StatementCatalog catalog) {
    this.database = database;
    this.catalog = catalog;
    ticker = database.ticker();
    members = new StagedMembers(database.relations(), catalog);
  }

  void add(Change.CreatePlainView creation, @Nullable Stored old) {
    changes.add(creation);
    catalog.stage(new StoredPlainView(creation));
    replace(old);
  }

  void add(List<Wanted> views) {
    views.stream().map(Wanted::lifted).filter(Objects::nonNull).forEach(members::expect);
    views.forEach(this::add);
  }

  /** Takes in history until it has nearly caught up, or it is plain that it will not. */
  void catchUp(Workspace workspace) {
    Past.BetweenTicks betweenTicks = work -> ticker.read(() -> timed(work, workspace));
    long rows = Long.MAX_VALUE;
    for (int round = 0; round < MAX_ROUNDS && rows > NEARLY_CURRENT_ROWS; round++) {
      rows = 0;
      for (Backfill backfill : backfills()) {
        rows += backfill.round(betweenTicks, workspace);
      }
      rows += members.admission().round(betweenTicks, workspace);
    }
  }

  /** Whether all that the views counted on is still there. If not, they must be planned again. */
  boolean isCurrent() {
    return staged.stream().noneMatch(each -> each.view().hasMissedEvents()) && members.isCurrent();
  }

  /** On the ticker's thread, takes in the rest and swaps the views. Returns the notices. */
  List<String> commit() {
    Map<Long, Dataflow> filled = new HashMap<>();
    for (Backfill backfill : backfills()) {
      setTimes(ticker.workspace());
      backfill.finish(ticker.workspace());
      filled.put(backfill.circuit().id(), backfill.circuit().dataflow());
    }
    members.admission().finish(ticker.workspace());
    List<String> notices = new ArrayList<>();
    for (Staged each : staged) {
      Change.CreateView creation = each.view().creation(true);
      changes.add(creation);
      notices.addAll(each.view().notices(creation.startOffsets()));
    }
    changes.addAll(members.changes(notices::add));
    stopReading();
    if (!replaced.isEmpty()) {
      Collections.reverse(replaced);
      changes.add(new Change.Drop(replaced));
      database.journal().hasGarbage();
    }
    ticker.tick(
        database.clock().now(), changes, List.of(), new Views.Filled(filled, members.admission()));
    committed = true;
    for (Staged each : staged) {
      replayMayDiffer |=
          each.backfill()
              .dependsOnTiming(database.relations().get(each.view().id()).rejected() > 0);
    }
    boolean rejected = members.haveRejects();
    replayMayDiffer |=
        (rejected && members.admission().sawChanges())
            || members.backfills().stream().anyMatch(family -> family.dependsOnTiming(rejected));
    return notices;
  }

  /** Whether the log alone might not give what has been committed. */
  boolean replayMayDiffer() {
    return replayMayDiffer;
  }

  @Override
  public void close() {
    catalog.unstage();
    pinned.forEach(stream -> stream.history().unpin());
    if (!committed) {
      ticker.read(this::stopReading);
    }
  }

  private void add(Wanted wanted) {
    for (long input : wanted.definition().plan().relations()) {
      if (catalog.stored(input) instanceof StoredStream stream && pinned.add(stream)) {
        stream.history().pin();
      }
    }
    NewView view =
        new NewView(
            database.relations().newId(),
            wanted.definition(),
            wanted.old(),
            wanted.reach(),
            catalog::stored,
            database.clock().now());
    if (!wanted.mayForget()) {
      view.checkNothingIsLost();
    }
    replace(wanted.old());
    if (view.inherits() && wanted.old() instanceof Member old) {
      succeed(old, view);
    } else if (view.inherits()
        || wanted.lifted() == null
        || !members.offer(view, wanted.lifted())) {
      LoneView lone = LoneView.of(view.creation(false), catalog::stored, Dataflow.SavedState.NONE);
      staged.add(new Staged(view, new Backfill(lone, catalog::stored)));
      catalog.stage(lone);
    }
  }

  /** A member's state cannot leave its family, so only a view that needs just that can have it. */
  private void succeed(Member old, NewView view) {
    Lifted before = old.lifted();
    Lifted after = Lifted.of(view.definition());
    if (after == null
        || !after.shape().equals(before.shape())
        || !after.constants().equals(before.constants())) {
      throw SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE
          .error(
              "cannot carry the state of %s over, because it is shared with views like it"
                  .formatted(old))
          .withDetail(
              "It keeps its state only if its input, its grouping and its aggregates stay as they are.")
          .withHint(
              "Put the new aggregate in a view of its own, or drop this one and create it again.");
    }
    Change.Joiner joiner = StagedMembers.joiner(view, after, old.family(), old.number());
    changes.add(
        new Change.CreateMembers(
            old.family().id(), after.form(), old.startOffsets(), List.of(joiner)));
    catalog.stage(old.family().successor(after.form(), joiner, old.startOffsets()));
  }

  private List<Backfill> backfills() {
    return Stream.concat(staged.stream().map(Staged::backfill), members.backfills().stream())
        .toList();
  }

  private boolean stopReading() {
    backfills().forEach(Backfill::close);
    members.admission().close();
    return true;
  }

  private List<Portion> timed(Supplier<List<Portion>> cut, Workspace workspace) {
    setTimes(workspace);
    return cut.get();
  }

  /** Between ticks. No later event is behind the watermarks of the last one. */
  private void setTimes(Workspace workspace) {
    Clock clock = database.clock();
    Long2LongMap watermarks = new Long2LongArrayMap();
    pinned.forEach(stream -> watermarks.put(stream.id(), stream.watermarkAt(clock.lastTick())));
    workspace.setTimes(Times.at(clock.promise(), watermarks));
  }

  private void replace(@Nullable Stored old) {
    if (old != null) {
      replaced.add(old.id());
    }
  }
}
