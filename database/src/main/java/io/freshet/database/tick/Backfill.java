package io.freshet.database.tick;

import static java.util.Objects.requireNonNull;

import io.freshet.core.column.Batch;
import io.freshet.core.plan.Plan;
import io.freshet.database.catalog.Change;
import io.freshet.database.catalog.Circuit;
import io.freshet.database.catalog.Family;
import io.freshet.database.catalog.LoneView;
import io.freshet.database.catalog.Stored;
import io.freshet.database.catalog.StoredStream;
import io.freshet.database.catalog.StoredView;
import io.freshet.engine.Dataflow;
import io.freshet.engine.Snapshot;
import io.freshet.engine.Splits;
import io.freshet.engine.Workspace;
import io.freshet.sql.optimize.Plans;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A new view or family that is taking in its inputs' {@link Past}, in rounds between which ticks go
 * on. The first takes snapshots: of tables, of views, and of any state that it inherits.
 */
final class Backfill {
  private final Circuit circuit;
  private final Dataflow dataflow;
  private final Plan plan;
  private final Map<Long, Long> startOffsets;
  private final Change.@Nullable Inheritance inheritance;
  private final @Nullable StoredView view;
  private final LongFunction<Stored> relations;
  private final Past past = new Past();

  /** The inputs on the right of look-up joins, which must be in place before the others come. */
  private final Set<Long> lookedUp;

  /** The inputs that have changed since the first round. */
  private final Set<Long> changed = new HashSet<>();

  private @Nullable Snapshot<Dataflow.Bequest> bequest;
  private boolean started;

  /**
   * @param view which other new views may read and watch meanwhile
   * @param relations gives the inputs, and the view whose state this one inherits
   */
  Backfill(LoneView view, LongFunction<Stored> relations) {
    this(view.circuit(), view.startOffsets(), view.creation().inheritance(), view, relations);
  }

  /** Fills only the parts that all of a family's members share. */
  Backfill(Family family, LongFunction<Stored> relations) {
    this(family.circuit(), family.creation().startOffsets(), null, null, relations);
  }

  private Backfill(
      Circuit circuit,
      Map<Long, Long> startOffsets,
      Change.@Nullable Inheritance inheritance,
      @Nullable StoredView view,
      LongFunction<Stored> relations) {
    this.circuit = circuit;
    this.startOffsets = startOffsets;
    this.inheritance = inheritance;
    this.view = view;
    this.relations = relations;
    dataflow = circuit.dataflow();
    plan = dataflow.plan();
    lookedUp = Plans.lookedUp(plan);
  }

  /** Does again, in one round, what was done for a view or a family that is in the log. */
  void replay(Workspace workspace) {
    finish(workspace);
    close();
  }

  Circuit circuit() {
    return circuit;
  }

  /**
   * Whether a replay, which sees only the inputs' last state, could come out otherwise.
   *
   * @param rejected whether any rows have been listed as rejected
   */
  boolean dependsOnTiming(boolean rejected) {
    boolean expires = Plans.hasTtl(plan);
    return changed.stream().anyMatch(id -> rejected || expires || lookedUp.contains(id));
  }

  /** Catches up with the present, and returns about how many rows that took. */
  long round(Past.BetweenTicks betweenTicks, Workspace workspace) {
    List<Portion> portions = betweenTicks.run(this::cut);
    try {
      if (bequest != null) {
        dataflow.takeOver(bequest.value(), requireNonNull(inheritance).parts(), workspace);
      }
      push(portions, Portion::inherited, workspace);
      push(portions, next -> !next.inherited() && lookedUp.contains(next.relation()), workspace);
      if (!started) {
        dataflow.pushValues(workspace);
      }
      if (!lookedUp.isEmpty()) {
        endTick(workspace);
      }
      push(portions, next -> !next.inherited() && !lookedUp.contains(next.relation()), workspace);
      endTick(workspace);
      started = true;
      return portions.stream().mapToLong(portion -> portion.contents().rows()).sum();
    } finally {
      portions.forEach(portion -> portion.contents().close());
      if (bequest != null) {
        bequest.close();
        bequest = null;
      }
    }
  }

  /** The last round. No tick may run between this and the creation. */
  void finish(Workspace workspace) {
    round(Past.BetweenTicks.ALREADY, workspace);
    dataflow.endTakeOver();
  }

  /** Call it between ticks. */
  void close() {
    past.close();
  }

  private List<Portion> cut() {
    if (!started) {
      Plans.scans(List.of(plan)).forEach(this::read);
      if (inheritance != null) {
        Plans.scans(inheritance.parts())
            .forEach((id, scans) -> past.follow(relations.apply(id), scans));
        bequest = ((LoneView) relations.apply(inheritance.from())).circuit().dataflow().bequeath();
      }
    }
    return past.cut();
  }

  private void read(long id, Set<Plan.Scan> scans) {
    Long offset = startOffsets.get(id);
    if (offset == null || (inheritance != null && inheritance.unread().contains(id))) {
      return;
    }
    if (relations.apply(id) instanceof StoredStream stream) {
      past.read(stream, offset, this::needs);
    } else {
      past.read(relations.apply(id), scans);
    }
  }

  private List<Past.Need> needs(Plan.Scan scan) {
    return circuit.receivers().stream()
        .filter(receiver -> !receiver.isPerMember() && receiver.scan().equals(scan))
        .map(receiver -> new Past.Need(scan, receiver.condition()))
        .toList();
  }

  private void push(List<Portion> portions, Predicate<Portion> due, Workspace workspace) {
    for (Portion portion : portions) {
      if (due.test(portion)) {
        if (started && portion.contents().rows() > 0) {
          changed.add(portion.relation());
        }
        dataflow.push(
            portion.relation(), portion.inherited(), portion.contents().scans(), workspace);
      }
    }
  }

  private void endTick(Workspace workspace) {
    List<Batch> changes = dataflow.endTick(workspace);
    if (view != null) {
      view.tellWatchers(scan -> Splits.of(changes).project(scan.columns()));
    }
  }
}
