package io.freshet.database.tick;

import static java.util.Objects.requireNonNull;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.database.catalog.Change;
import io.freshet.database.catalog.Relations;
import io.freshet.database.catalog.StoredStream;
import io.freshet.database.outflow.Outflow;
import io.freshet.database.read.OutdatedPlanException;
import io.freshet.engine.Workspace;
import io.freshet.storage.Tick;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs ticks, one at a time, on a thread of its own. A tick is logged, then applied while readers
 * are held off, then acknowledged. It takes whatever writes are waiting, so a lone write waits for
 * no timer and many share a sync. The queue is bounded by the callers, who each wait for an answer.
 */
public final class Ticker {
  private static final Logger LOG = LoggerFactory.getLogger(Ticker.class);
  private static final long HOUSEKEEPING_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** The least time from one tick to the next that only moves the clock. */
  private static final long CLOCK_TICK_MICROS = 50_000;

  /** Plans are recursive, and the deepest that the planner accepts must fit. */
  private static final long STACK_BYTES = 16 << 20;

  /** What ticks change. */
  public record Parts(Relations relations, Views views, Clock clock, Outflow outflow) {}

  private sealed interface Request {}

  private record WriteRequest(Write write, CompletableFuture<Optional<Change.Receipt>> answer)
      implements Request {}

  private record Task<T>(Supplier<T> work, CompletableFuture<T> answer) implements Request {}

  private final Relations relations;
  private final Views views;
  private final Clock clock;
  private final Outflow outflow;
  private final Journal journal;
  private final BlockingQueue<Request> queue = new LinkedBlockingQueue<>();
  private final ReadWriteLock lock = new ReentrantReadWriteLock(true);
  private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
  private volatile boolean closed;
  private volatile @Nullable FreshetException unsound;
  private boolean running = true;

  /** When a tick was last tried. */
  private long lastTry;

  private long housekeepingNanos = System.nanoTime();

  public Ticker(Parts parts, Journal journal) {
    relations = parts.relations();
    views = parts.views();
    clock = parts.clock();
    outflow = parts.outflow();
    this.journal = journal;
    expire(relations.streams());
    try {
      resume();
    } catch (FreshetException failure) {
      journal.close(false);
      relations.tableStore().close();
      throw failure;
    }
    daemon("freshet-ticker", this::run).start();
  }

  public static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(null, work, name, STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }

  public static FreshetException closedError() {
    return SqlState.ADMIN_SHUTDOWN.error("the database is closed");
  }

  /** Commits a write. The answer is that of {@link WriteGroup#add}. */
  public CompletableFuture<Optional<Change.Receipt>> submit(Write write) {
    WriteRequest request = new WriteRequest(write, new CompletableFuture<>());
    enqueue(request);
    return request.answer();
  }

  /** Does something between ticks, with every relation standing still. It must be brief. */
  public <T> T read(Supplier<T> reader) {
    lock.readLock().lock();
    try {
      checkUsable();
      return reader.get();
    } finally {
      lock.readLock().unlock();
    }
  }

  /** Runs a tick of changes that are decided just before it, unless there are none, and waits. */
  public void decide(Supplier<List<Change>> changes, List<Tick.Append> appends) {
    exclusively(
        () -> {
          List<Change> decided = changes.get();
          if (!decided.isEmpty()) {
            tick(clock.now(), decided, appends);
          }
          return true;
        });
  }

  /** Runs a tick that only moves the clock, unless one has just run, and waits. */
  public void passTime() {
    exclusively(
        () -> {
          if (clock.now() - lastTry >= CLOCK_TICK_MICROS) {
            tick(clock.now(), List.of(), List.of());
          }
          return true;
        });
  }

  /** Saves a checkpoint, and waits for it. */
  public void checkpoint() {
    FreshetException.await(exclusively(journal::checkpoint));
  }

  /** Finishes what has been submitted, and closes the journal. */
  public void close() {
    synchronized (this) {
      if (!closed) {
        closed = true;
        queue.add(new Task<>(this::doChores, new CompletableFuture<>()));
        queue.add(new Task<>(() -> running = false, new CompletableFuture<>()));
      }
    }
    FreshetException.await(stopped);
  }

  /** Runs work on the ticker's thread, where it may {@link #tick}. Reads go on meanwhile. */
  <T> T exclusively(Supplier<T> work) {
    Task<T> task = new Task<>(work, new CompletableFuture<>());
    enqueue(task);
    try {
      return task.answer().join();
    } catch (CompletionException failure) {
      Throwable cause = requireNonNull(failure.getCause());
      throw cause instanceof OutdatedPlanException outdated
          ? outdated
          : FreshetException.from(cause);
    }
  }

  Workspace workspace() {
    return views.workspace();
  }

  /** Logs and applies a tick, which must be one that cannot fail to apply. */
  void tick(long now, List<Change> changes, List<Tick.Append> appends) {
    tick(now, changes, appends, Views.Filled.NOTHING);
  }

  /** The same, with what has been prepared for its new views. */
  void tick(long now, List<Change> asked, List<Tick.Append> appends, Views.Filled filled) {
    checkSound();
    ignoreInterrupt();
    List<Change> changes = outflow.complete(asked);
    lastTry = now;
    // A job's results let the input go that may be what fills the disk.
    if (!appends.isEmpty() && changes.stream().noneMatch(Change.SetJob.class::isInstance)) {
      journal.checkRoom();
      outflow.checkRoom(appends);
    }
    journal.append(now, changes, appends);
    lock.writeLock().lock();
    try {
      clock.ticked(now);
      views.apply(now, changes, appends, filled);
      ignoreInterrupt();
      outflow.endTick(now, changes);
      for (Tick.Append append : appends) {
        if (relations.get(append.relation()) instanceof StoredStream stream) {
          expire(List.of(stream));
        }
      }
    } catch (RuntimeException | Error failure) {
      throw becomeUnsound(failure);
    } finally {
      lock.writeLock().unlock();
    }
    outflow.announce();
  }

  /** Only a user's function can have interrupted this thread, and that would close the log. */
  private static void ignoreInterrupt() {
    var unused = Thread.interrupted();
  }

  private synchronized void enqueue(Request request) {
    checkUsable();
    queue.add(request);
  }

  private void checkUsable() {
    if (closed) {
      throw closedError();
    }
    checkSound();
  }

  private void checkSound() {
    FreshetException failure = unsound;
    if (failure != null) {
      throw failure;
    }
  }

  /** A tick is half applied. The log has all of it, so a restart puts that right. */
  private FreshetException becomeUnsound(Throwable cause) {
    FreshetException known = FreshetException.from(cause);
    FreshetException failure =
        known
            .state()
            .error("the database has stopped, because a tick failed: " + known.getMessage(), cause)
            .withHint("Restart it. Every acknowledged write is in the commit log.");
    unsound = failure;
    LOG.error("a tick failed", cause);
    return failure;
  }

  private void run() {
    while (running) {
      try {
        Request request = queue.poll(patienceNanos(), TimeUnit.NANOSECONDS);
        if (request instanceof WriteRequest first) {
          commit(first);
        } else if (request instanceof Task<?> task) {
          perform(task);
        }
        if (unsound == null && running) {
          followClock();
          keepHouse();
        }
      } catch (InterruptedException | RuntimeException | Error failure) {
        var unused = becomeUnsound(failure);
      }
    }
    perform(
        new Task<>(
            () -> {
              journal.close(unsound == null);
              relations.tableStore().close();
              return true;
            },
            stopped));
  }

  /** How long to wait for a request. */
  private long patienceNanos() {
    long due = Math.max(Math.min(views.due(), outflow.due()), lastTry + CLOCK_TICK_MICROS);
    return clock.isManual() || unsound != null || due == Long.MAX_VALUE
        ? HOUSEKEEPING_INTERVAL_NANOS
        : Math.min(HOUSEKEEPING_INTERVAL_NANOS, TimeUnit.MICROSECONDS.toNanos(due - clock.now()));
  }

  /** Runs a tick for the views that are due. If the log refuses it, they stay as they are. */
  private void followClock() {
    if (patienceNanos() <= 0) {
      try {
        tick(clock.now(), List.of(), List.of());
      } catch (FreshetException failure) {
        lastTry += TimeUnit.NANOSECONDS.toMicros(HOUSEKEEPING_INTERVAL_NANOS);
        LOG.warn("views cannot follow the clock: {}", failure.getMessage());
      }
    }
  }

  /** Keeps the time since the last run from moving any watermark. */
  private void resume() {
    if (!clock.isManual()
        && relations.streams().stream()
            .anyMatch(stream -> stream.definition().lateness() != null)) {
      long now = clock.now();
      tick(now, List.of(new Change.Resume(now - clock.lastTick())), List.of());
    }
  }

  private static <T> void perform(Task<T> task) {
    try {
      task.answer().complete(task.work().get());
    } catch (RuntimeException | Error failure) {
      task.answer().completeExceptionally(failure);
    }
  }

  private void commit(WriteRequest first) {
    long now = clock.now();
    try (LateEvents lateEvents = new LateEvents(relations, journal, now)) {
      commit(first, new WriteGroup(relations, lateEvents), now);
    }
  }

  private void commit(WriteRequest first, WriteGroup group, long now) {
    List<WriteRequest> members = new ArrayList<>();
    List<Optional<Change.Receipt>> answers = new ArrayList<>();
    for (WriteRequest request = first; request != null; request = nextWrite(group)) {
      try {
        answers.add(group.add(request.write()));
        members.add(request);
      } catch (FreshetException refusal) {
        request.answer().completeExceptionally(refusal);
      }
    }
    try {
      List<Tick.Append> appends = group.appends();
      if (!appends.isEmpty() || !group.changes().isEmpty()) {
        tick(now, group.changes(), appends);
      }
      for (int index = 0; index < members.size(); index++) {
        members.get(index).answer().complete(answers.get(index));
      }
    } catch (RuntimeException | Error failure) {
      members.forEach(member -> member.answer().completeExceptionally(failure));
    }
  }

  private @Nullable WriteRequest nextWrite(WriteGroup group) {
    return queue.peek() instanceof WriteRequest next && group.admits(next.write())
        ? (WriteRequest) queue.remove()
        : null;
  }

  private void keepHouse() {
    if (System.nanoTime() - housekeepingNanos >= HOUSEKEEPING_INTERVAL_NANOS) {
      housekeepingNanos = System.nanoTime();
      expire(relations.streams());
      doChores();
      if (relations.tableStore().takeGarbage()) {
        journal.hasGarbage();
      }
    }
    journal.maintain();
  }

  /** Logs how far sinks have come, and which views nobody follows any more. */
  private boolean doChores() {
    try {
      long now = clock.now();
      List<Change> chores = outflow.chores(now);
      if (!chores.isEmpty()) {
        tick(now, chores, List.of());
      }
      return true;
    } catch (FreshetException failure) {
      LOG.warn("the state of subscriptions and sinks cannot be logged: {}", failure.getMessage());
      return false;
    }
  }

  void expire(Collection<StoredStream> streams) {
    for (StoredStream stream : streams) {
      if (stream.expire(clock.now())) {
        journal.hasGarbage();
      }
    }
  }
}
