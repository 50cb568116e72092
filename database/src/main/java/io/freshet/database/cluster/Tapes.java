package io.freshet.database.cluster;

import io.freshet.database.catalog.LoneView;
import io.freshet.database.catalog.Relations;
import io.freshet.database.catalog.Stored;
import io.freshet.database.tick.Clock;
import io.freshet.storage.ChangeLog;
import io.freshet.storage.ChangeLogs;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The tapes of the views that run on the cluster. Only ticks change them. */
public final class Tapes {
  /** Keeps their logs' numbers apart from those of sinks, which are ticks. */
  private static final long FIRST_LOG = 1L << 62;

  /** The tick that is being applied. */
  public record Now(LongSupplier number, Clock time) {
    long tick() {
      return number.getAsLong();
    }

    long clock() {
      return time.lastTick();
    }
  }

  /** What a checkpoint says of one. */
  public record Saved(long view, long tick, long rows) {}

  private final Relations relations;
  private final Now now;
  private final Supplier<ChangeLogs> logs;
  private final Map<Long, Tape> byView = new ConcurrentSkipListMap<>();

  public Tapes(Relations relations, Now now, Supplier<ChangeLogs> logs) {
    this.relations = relations;
    this.now = now;
    this.logs = logs;
  }

  public void added(Stored stored) {
    if (stored instanceof LoneView view && view.runsOnCluster()) {
      restore(new Saved(view.id(), now.tick(), 0));
    }
  }

  public void removing(Stored stored) {
    Tape tape = byView.isEmpty() ? null : byView.remove(stored.id());
    if (tape != null) {
      tape.close();
      logs.get().remove(FIRST_LOG + stored.id());
    }
  }

  public void endTick() {
    if (!byView.isEmpty()) {
      byView.values().forEach(Tape::endTick);
    }
  }

  /** Whether a view on the cluster reads a relation. */
  public boolean anyReads(Stored input) {
    return byView.values().stream()
        .anyMatch(tape -> tape.scans().stream().anyMatch(scan -> scan.relation() == input.id()));
  }

  public List<Saved> save() {
    return byView.values().stream()
        .map(tape -> new Saved(tape.view().id(), tape.head().tick(), tape.head().rows()))
        .toList();
  }

  public void restore(Saved saved) {
    ChangeLog log = logs.get().get(FIRST_LOG + saved.view());
    Tape.Head head = new Tape.Head(saved.tick(), saved.rows(), log.end());
    byView.put(
        saved.view(), new Tape((LoneView) relations.get(saved.view()), relations, now, log, head));
  }

  boolean areOnDisk() {
    return !logs.get().isInMemory();
  }

  /** Inputs before the views that read them. */
  Collection<Tape> all() {
    return byView.values();
  }

  @Nullable Tape of(long view) {
    return byView.get(view);
  }
}
