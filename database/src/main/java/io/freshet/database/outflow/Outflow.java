package io.freshet.database.outflow;

import static java.util.Objects.requireNonNull;

import io.freshet.core.catalog.ViewDefinition;
import io.freshet.core.page.PageImage;
import io.freshet.core.type.Bytes;
import io.freshet.database.catalog.Change;
import io.freshet.database.catalog.Rejects;
import io.freshet.database.catalog.Relations;
import io.freshet.database.catalog.Stored;
import io.freshet.database.catalog.StoredForm;
import io.freshet.database.catalog.StoredView;
import io.freshet.database.cluster.Tapes;
import io.freshet.database.tick.Clock;
import io.freshet.engine.Workers;
import io.freshet.storage.ChangeLog;
import io.freshet.storage.ChangeLogs;
import io.freshet.storage.Tick;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The last step of every tick, as it happens and again in recovery: it logs the changes of the
 * views that subscribers and sinks watch, and of the inputs of jobs on the cluster. They read those
 * logs on other threads, at their own pace.
 *
 * <p>Both go by a view's name. A replacement is the removal of the old view's rows and the
 * insertion of the new one's, of which only the difference remains.
 */
public final class Outflow implements Relations.Listener {
  private static final String PAGES = "outflow";

  /** What the logs of a database in memory may take, first for subscribers and then for sinks. */
  private static final long MAX_HEAP_BYTES = 64 << 20;

  /** What a checkpoint says. */
  record Saved(
      List<Trail.Saved> trails,
      List<Sink.Saved> sinks,
      List<Tapes.Saved> tapes,
      Map<Long, ChangeLog.Saved> logs) {}

  private final Relations relations;
  private final Clock clock;
  private final Taps taps;
  private final Trails trails;
  private final Sinks sinks;
  private final SubscribedQueries queries;
  private final Tapes tapes;

  /** By their ids, the views of this tick, which are watched only from its end. */
  private Map<Long, StoredView> added = new LinkedHashMap<>();

  /** The names of the views that this tick has replaced. */
  private Set<String> replaced = new HashSet<>();

  private ChangeLogs logs = ChangeLogs.inMemory();
  private long tick;

  public Outflow(Relations relations, Workers workers, Clock clock) {
    this.relations = relations;
    this.clock = clock;
    taps = new Taps(workers);
    trails = new Trails(this, relations, taps, clock, Math.max(2, workers.count()));
    sinks = new Sinks(this, relations, taps, clock);
    queries = new SubscribedQueries(relations);
    tapes = new Tapes(relations, new Tapes.Now(() -> tick + 1, clock), () -> logs);
    relations.listen(this);
  }

  public Tapes tapes() {
    return tapes;
  }

  public Trails trails() {
    return trails;
  }

  public Sinks sinks() {
    return sinks;
  }

  /** The changes of a coming tick, with those that they entail. */
  public List<Change> complete(List<Change> changes) {
    return queries.complete(changes);
  }

  /** Throws if the changes of more rows could not be kept. */
  public void checkRoom(List<Tick.Append> appends) {
    logs.checkWritable();
    // A sink may have to reject a message in order to go on.
    if (logs.isInMemory()
        && logs.heapBytes() > MAX_HEAP_BYTES
        && appends.stream().anyMatch(append -> append.relation() != Rejects.ID)) {
      sinks.checkBacklog(MAX_HEAP_BYTES);
    }
  }

  @Override
  public void added(Stored stored) {
    tapes.added(stored);
    if (stored instanceof StoredView view) {
      added.put(view.id(), view);
    }
  }

  @Override
  public void removing(Stored stored) {
    tapes.removing(stored);
    if (!(stored instanceof StoredView view)) {
      return;
    }
    boolean watched = added.remove(view.id()) == null;
    StoredView replacement =
        relations.named(view.name()) instanceof StoredView other && other.id() != view.id()
            ? other
            : null;
    if (replacement == null) {
      replaced.remove(view.name());
    } else if (watched) {
      replaced.add(view.name());
    }
    queries.remove(view.id());
    trails.removing(view, watched, replacement);
    sinks.removing(view, watched, replacement != null);
  }

  /** Call it once the views have applied a tick, while readers are still held off. */
  public void endTick(long now, List<Change> changes) {
    tapes.endTick();
    tick++;
    taps.advance(now);
    if (!added.isEmpty() || !replaced.isEmpty()) {
      added.values().forEach(this::admit);
      added = new LinkedHashMap<>();
      replaced = new HashSet<>();
    }
    for (Change change : changes) {
      if (change instanceof Change.Follow follow) {
        follow.views().forEach(trails::start);
      } else if (change instanceof Change.Unfollow unfollow) {
        unfollow.views().forEach(trails::stop);
      } else if (change instanceof Change.Outbound other) {
        sinks.apply(other);
      }
    }
    taps.endTick(tick, now);
    while (logs.isInMemory() && logs.heapBytes() > MAX_HEAP_BYTES && trails.shed()) {
      // A subscriber that still needed those changes gets an error.
    }
  }

  /** Wakes those who have something to read after the last tick. */
  public void announce() {
    taps.announce();
  }

  /** The time of the clock at which a tick is needed although nothing is written, or infinity. */
  public long due() {
    return taps.due();
  }

  /** Discards what has expired, and returns the changes that should now be logged. */
  public List<Change> chores(long now) {
    List<Change> changes = new ArrayList<>();
    trails.chores(now, changes);
    sinks.chores(changes);
    return changes;
  }

  /** Adds its page to a checkpoint, which must sync the logs before it is written. */
  public void save(Map<String, PageImage> images) {
    if (!logs.all().isEmpty()) {
      Saved saved = new Saved(trails.save(), sinks.save(), tapes.save(), logs.save());
      images.put(
          PAGES, new PageImage(new long[0], new long[] {tick}, page -> StoredForm.write(saved)));
    }
  }

  /** Moves to the logs of a data directory, once the relations of its checkpoint are in place. */
  public void restore(long lastTick, ChangeLogs onDisk, Map<String, PageImage> images) {
    tick = lastTick;
    logs = onDisk;
    PageImage image = images.get(PAGES);
    Saved saved =
        image == null
            ? new Saved(List.of(), List.of(), List.of(), Map.of())
            : StoredForm.read(Bytes.of(image.page(0)), Saved.class);
    logs.restore(saved.logs());
    taps.advance(clock.lastTick());
    for (Trail.Saved trail : saved.trails()) {
      trails.restore(trail);
      if (ViewDefinition.isOfSubscription(trail.view())) {
        queries.add(requireNonNull(relations.named(trail.view())));
      }
    }
    saved.sinks().forEach(sinks::restore);
    saved.tapes().forEach(tapes::restore);
  }

  /** The number of the last tick, or of the one that is ending. */
  long tick() {
    return tick;
  }

  ChangeLogs logs() {
    return logs;
  }

  private void admit(StoredView view) {
    trails.added(view);
    if (ViewDefinition.isOfSubscription(view.name())) {
      queries.add(view);
    } else {
      sinks.added(view, replaced.contains(view.name()));
    }
  }
}
