package io.freshet.database.tick;

import static java.util.Objects.requireNonNull;

import io.freshet.core.catalog.Relation;
import io.freshet.core.column.Batch;
import io.freshet.core.plan.Plan;
import io.freshet.database.catalog.Change;
import io.freshet.database.catalog.Circuit;
import io.freshet.database.catalog.Contents;
import io.freshet.database.catalog.Family;
import io.freshet.database.catalog.LoneView;
import io.freshet.database.catalog.Member;
import io.freshet.database.catalog.Rejects;
import io.freshet.database.catalog.Relations;
import io.freshet.database.catalog.Stored;
import io.freshet.database.catalog.StoredExternalTable;
import io.freshet.database.catalog.StoredFunction;
import io.freshet.database.catalog.StoredPlainView;
import io.freshet.database.catalog.StoredStream;
import io.freshet.database.catalog.StoredTable;
import io.freshet.database.catalog.StoredView;
import io.freshet.database.table.TableChanges;
import io.freshet.engine.Dataflow;
import io.freshet.engine.Rejected;
import io.freshet.engine.Splits;
import io.freshet.engine.Times;
import io.freshet.engine.Workers;
import io.freshet.engine.Workspace;
import io.freshet.engine.state.Key;
import io.freshet.storage.Chunk;
import io.freshet.storage.Events;
import io.freshet.storage.History;
import io.freshet.storage.MemoryChunk;
import io.freshet.storage.Rows;
import io.freshet.storage.Tick;
import it.unimi.dsi.fastutil.longs.LongRBTreeSet;
import it.unimi.dsi.fastutil.longs.LongSortedSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Applies ticks, as they happen and again in recovery: changes the catalog, the tables and the
 * streams, and carries each change through the views that follow.
 */
public final class Views {
  /**
   * The past that a tick's new views have taken in already. A replay has none.
   *
   * @param dataflows of views and families, by their ids
   */
  record Filled(Map<Long, Dataflow> dataflows, @Nullable Admission admission) {
    static final Filled NOTHING = new Filled(Map.of(), null);
  }

  private final Relations relations;
  private final Workers workers;
  private final Workspace workspace;

  /** The circuits that have had input in this tick. In the order of ids, inputs come first. */
  private final LongSortedSet pending = new LongRBTreeSet();

  private final List<ViewRejects> rejects = new ArrayList<>();
  private final Alarms alarms;

  public Views(Relations relations, Workers workers) {
    this.relations = relations;
    this.workers = workers;
    workspace = new Workspace(workers, () -> {});
    alarms = new Alarms(relations);
  }

  /** Call it once the views of a checkpoint are in place. */
  void restored() {
    relations.circuits().forEach(alarms::set);
  }

  /** The time of the clock at which a tick is needed although nothing is written, or infinity. */
  long due() {
    return alarms.next();
  }

  Workspace workspace() {
    return workspace;
  }

  void apply(long now, List<Change> changes, List<Tick.Append> appends, Filled filled) {
    workspace.setTimes(Times.at(now, stream -> relations.stream(stream).watermarkAt(now)));
    List<Change.CreateMembers> joining = new ArrayList<>(0);
    for (Change change : changes) {
      if (change instanceof Change.CreateMembers group && !takesOver(group)) {
        joining.add(group);
      } else {
        admit(joining, filled.admission());
        apply(change, filled, now);
      }
    }
    admit(joining, filled.admission());
    alarms.takeDue(now, pending::add);
    append(appends, now);
    // A view of the rejects can reject rows too; its failures on those are not listed in turn.
    for (int round = 0; round < 2 && !rejects.isEmpty(); round++) {
      append(takeRejects(now), now);
    }
    rejects.clear();
  }

  private void apply(Change change, Filled filled, long now) {
    if (change instanceof Change.CreateStream stream) {
      relations.add(
          new StoredStream(stream.id(), Relation.PUBLIC, stream.definition(), new History()));
    } else if (change instanceof Change.CreateTable table) {
      relations.add(new StoredTable(table, relations.tableStore()));
    } else if (change instanceof Change.Alter alter) {
      relations.alter(alter, now);
      if (alter instanceof Change.SetOptions) {
        alarms.setAgain();
      }
    } else if (change instanceof Change.CreateExternalTable table) {
      relations.add(new StoredExternalTable(table));
    } else if (change instanceof Change.AddJar jar) {
      relations.routines().jars().get(jar.digest()).fill(jar.content());
    } else if (change instanceof Change.CreateFunction function) {
      relations.add(new StoredFunction(function.routine()));
    } else if (change instanceof Change.Truncate truncate) {
      truncate(relations.table(truncate.table()));
    } else if (change instanceof Change.CreateView view) {
      create(view, filled.dataflows().get(view.id()));
    } else if (change instanceof Change.CreateFamily family) {
      create(family, filled.dataflows().get(family.id()));
    } else if (change instanceof Change.CreateMembers successors) {
      relations.admit(successors).forEach(relations::add);
    } else if (change instanceof Change.CreatePlainView view) {
      relations.add(new StoredPlainView(view));
    } else if (change instanceof Change.Drop drop) {
      drop.ids().forEach(id -> drop(relations.get(id)));
    } else if (change instanceof Change.Resume resume) {
      relations.streams().forEach(stream -> stream.skip(resume.downMicros()));
    } else if (change instanceof Change.SetJob job) {
      relations.setJob(job);
    } else if (change instanceof Change.Receipt receipt) {
      relations.record(receipt);
    } else if (change instanceof Change.Inbound inbound && relations.feeds().apply(inbound, now)) {
      alarms.setAgain();
    }
  }

  private void create(Change.CreateView creation, @Nullable Dataflow filled) {
    LoneView view =
        filled != null
            ? new LoneView(creation, filled)
            : LoneView.of(creation, relations::get, Dataflow.SavedState.NONE);
    if (filled == null && !view.runsOnCluster()) {
      new Backfill(view, relations::get).replay(workspace);
    }
    relations.add(view);
    pending.add(view.id());
  }

  private void create(Change.CreateFamily creation, @Nullable Dataflow filled) {
    Family family =
        filled != null
            ? new Family(creation, filled)
            : Family.of(creation, relations::get, Dataflow.SavedState.NONE);
    if (filled == null) {
      new Backfill(family, relations::get).replay(workspace);
    }
    relations.add(family);
  }

  private boolean takesOver(Change.CreateMembers group) {
    return requireNonNull(relations.family(group.family())).member(group.members().get(0).number())
        != null;
  }

  /** New members are current before anything hears of them, so their past is no change. */
  private void admit(List<Change.CreateMembers> groups, @Nullable Admission filled) {
    if (groups.isEmpty()) {
      return;
    }
    List<Member> admitted =
        groups.stream().flatMap(group -> relations.admit(group).stream()).toList();
    groups.clear();
    Admission admission =
        filled != null ? filled : Admission.replay(admitted, relations::get, workspace);
    admitted.stream()
        .collect(Collectors.groupingBy(Member::family, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (family, members) -> {
              admission.pour(family, members, workspace);
              pending.add(family.id());
            });
    settle();
    admitted.forEach(relations::add);
  }

  private void drop(Stored stored) {
    relations.remove(stored);
    long circuit = stored instanceof Member member ? member.family().id() : stored.id();
    if (relations.circuit(circuit) == null) {
      alarms.cancel(circuit);
      pending.remove(circuit);
    }
    rejects.removeIf(some -> some.view().equals(stored));
  }

  private void truncate(StoredTable table) {
    try (Contents rows = table.contents()) {
      push(table, scan -> rows.scans().apply(scan).map(Batch::negated));
    }
    table.clear();
  }

  private void change(StoredTable table, Rows changes) {
    for (Chunk chunk : changes.chunks()) {
      if (TableChanges.are(chunk)) {
        table.apply(chunk);
        publish(table, chunk);
      } else {
        table.replace(chunk.toBatch(), workers, rows -> publish(table, MemoryChunk.of(rows)));
      }
    }
  }

  private void publish(StoredTable table, Chunk changes) {
    push(table, scan -> Splits.of(List.of(TableChanges.read(changes, scan.columns()))));
  }

  /** Tables go first, so a look-up join sees what was committed together with its events. */
  private void append(List<Tick.Append> appends, long now) {
    Map<StoredStream, List<Events>> added = new LinkedHashMap<>();
    Map<LoneView, List<Batch>> results = new HashMap<>(0);
    for (Tick.Append append : appends) {
      if (relations.get(append.relation()) instanceof StoredTable table) {
        change(table, append.rows());
        continue;
      } else if (relations.get(append.relation()) instanceof LoneView view) {
        List<Integer> columns = Key.positions(view.definition().plan().types().size());
        for (Chunk chunk : append.rows().chunks()) {
          results
              .computeIfAbsent(view, key -> new ArrayList<>())
              .add(TableChanges.read(chunk, columns));
        }
        pending.add(view.id());
        continue;
      }
      StoredStream stream = relations.stream(append.relation());
      added
          .computeIfAbsent(stream, key -> new ArrayList<>())
          .addAll(stream.append(append.rows(), now));
    }
    results.forEach((view, changes) -> view.deliver(changes, workspace));
    added.forEach(
        (stream, events) -> push(stream, scan -> stream.splits(events.iterator(), 0, scan)));
    settle();
  }

  private void settle() {
    while (!pending.isEmpty()) {
      Circuit circuit = requireNonNull(relations.circuit(pending.firstLong()));
      pending.remove(circuit.id());
      circuit.endTick(
          workspace,
          (view, changes) -> push(view, scan -> Splits.of(changes).project(scan.columns())),
          (view, rows) -> rejects.add(new ViewRejects(view, rows)));
      alarms.set(circuit);
    }
  }

  private void push(Stored input, Function<Plan.Scan, Splits> changes) {
    input.publish(changes, workspace, pending::add);
  }

  private List<Tick.Append> takeRejects(long now) {
    List<Tick.Append> appends = new ArrayList<>();
    for (ViewRejects some : rejects) {
      Rejected rejected = some.rows();
      Rejects rows = new Rejects(now, some.view().name());
      for (int row = 0; row < rejected.rows().size(); row++) {
        rows.add(
            rejected.failures().get(row).getMessage(),
            Rejects.payload(rejected, row, id -> relations.get(id).fields()));
      }
      relations.countRejects(some.view(), rejected.rows().size());
      appends.add(new Tick.Append(Rejects.ID, rows.build()));
    }
    rejects.clear();
    return appends;
  }

  private record ViewRejects(StoredView view, Rejected rows) {}
}
