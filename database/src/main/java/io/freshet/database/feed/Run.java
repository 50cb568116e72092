package io.freshet.database.feed;

import io.freshet.connect.Delivery;
import io.freshet.connect.Intake;
import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.plan.Expr;
import io.freshet.database.Database;
import io.freshet.database.catalog.Change;
import io.freshet.database.catalog.StoredFeed;
import io.freshet.engine.expression.Compilation;
import io.freshet.engine.expression.Expression;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Commits what one run of a source delivers. Each write names the one before it, and fails with it,
 * so the committed positions never pass a record that was not committed.
 */
final class Run implements Intake {
  /** Enough that decoding goes on while one group of writes is synced and applied. */
  private static final int MAX_UNDER_WAY = 8;

  private static final long HEALTHY_NANOS = TimeUnit.SECONDS.toNanos(15);

  private final Database database;
  private final StoredFeed feed;
  private final BooleanSupplier stopped;
  private final Map<String, String> positions;
  private final Change.Tally tallyAtStart;
  private final @Nullable Expression function;
  private final Thread owner = Thread.currentThread();
  private final long startNanos = System.nanoTime();
  private final Partitions partitions = new Partitions(false);
  private final Semaphore places = new Semaphore(MAX_UNDER_WAY);
  private final Lock oneAtATime = new ReentrantLock();
  private volatile @Nullable FreshetException failure;
  private volatile boolean hasDelivered;
  private CompletableFuture<?> last = CompletableFuture.completedFuture(true);
  private boolean closed;

  /** Of the watermark, by the last write. */
  private @Nullable Long said;

  private boolean hasSubmitted;
  private boolean looksAgain;

  Run(Database database, StoredFeed feed, BooleanSupplier stopped) {
    this.database = database;
    this.feed = feed;
    this.stopped = stopped;
    positions = feed.positions();
    tallyAtStart = feed.tally();
    Expr call = feed.definition().function();
    function = call == null ? null : Expression.compile(call, Compilation.WHEN_HOT);
  }

  Partitions partitions() {
    return partitions;
  }

  /** Whether the next failure is news, rather than the same trouble again. */
  boolean hasGoneWell() {
    return (hasDelivered && failure == null)
        || !feed.tally().equals(tallyAtStart)
        || (partitions.isConnected() && System.nanoTime() - startNanos > HEALTHY_NANOS);
  }

  @Override
  public Map<String, String> positions() {
    return positions;
  }

  @Override
  public void take(Delivery delivery) throws InterruptedException {
    partitions.setConnected();
    if (Taking.dependsOnEarlier(feed.definition(), delivery)) {
      var unused = alone(() -> FreshetException.await(commit(delivery)));
    } else if (Adapters.hasChangeEvents(feed.definition())) {
      // A deletion takes the table writers' turn before this monitor, and an upsert after it.
      var unused = alone(() -> commit(delivery));
    } else {
      var unused = commit(delivery);
    }
    hasDelivered = true;
  }

  @Override
  public void connected() {
    partitions.setConnected();
    announceHold();
  }

  @Override
  public void lag(String partition, long amount) {
    partitions.setLag(partition, amount);
    announceHold();
  }

  @Override
  public void unfinished(long amount) {
    partitions.setUnfinished(amount);
  }

  /** Returns once nothing more can be submitted. */
  synchronized void close() {
    closed = true;
  }

  /** Waits for what has been submitted, and throws if any of that failed. For the run's thread. */
  void finish() {
    close();
    places.acquireUninterruptibly(MAX_UNDER_WAY);
    places.release(MAX_UNDER_WAY);
    FreshetException cause = failure;
    if (cause != null) {
      var unused = Thread.interrupted();
      throw cause;
    }
  }

  private <T> T alone(Supplier<T> work) throws InterruptedException {
    oneAtATime.lockInterruptibly();
    try {
      return work.get();
    } finally {
      oneAtATime.unlock();
    }
  }

  private CompletableFuture<?> commit(Delivery delivery) {
    Taking taking = new Taking(database, feed, delivery);
    try {
      taking.read(function);
      return submit(taking, delivery.partition());
    } catch (RuntimeException | Error cause) {
      taking.close();
      throw cause;
    }
  }

  private synchronized CompletableFuture<?> submit(Taking taking, String partition) {
    checkOpen();
    partitions.delivered(partition, taking.newestEventTime());
    said = hold();
    places.acquireUninterruptibly();
    try {
      last = taking.submit(said, last);
      hasSubmitted = true;
    } catch (RuntimeException | Error cause) {
      places.release();
      throw cause;
    }
    var unused = last.whenComplete((answer, cause) -> settle(taking, cause));
    lookAgainSoon();
    return last;
  }

  private void settle(Taking taking, @Nullable Throwable cause) {
    try {
      if (cause != null) {
        fail(cause);
      }
      taking.close();
    } finally {
      places.release();
    }
  }

  private synchronized void announceHold() {
    if (partitions.isConnected() && !Objects.equals(hold(), hasSubmitted ? said : feed.hold())) {
      var unused = commit(Delivery.empty());
    }
  }

  private void lookAgainSoon() {
    if (!looksAgain && partitions.isSettling()) {
      looksAgain = true;
      CompletableFuture.delayedExecutor(Partitions.MOMENT_NANOS / 4, TimeUnit.NANOSECONDS)
          .execute(this::lookAgain);
    }
  }

  private synchronized void lookAgain() {
    looksAgain = false;
    if (closed) {
      return;
    }
    try {
      announceHold();
      lookAgainSoon();
    } catch (FreshetException cause) {
      fail(cause);
    }
  }

  /** A source that waits for more to read would not otherwise learn of a failure. */
  private void fail(Throwable cause) {
    if (failure == null) {
      failure = FreshetException.from(cause);
      owner.interrupt();
    }
  }

  private @Nullable Long hold() {
    return database.relations().feeds().hasWatermark(feed) ? partitions.hold() : null;
  }

  private void checkOpen() {
    FreshetException cause = failure;
    if (cause != null) {
      throw cause;
    } else if (closed || stopped.getAsBoolean()) {
      throw SqlState.QUERY_CANCELED.error("the feed has been stopped");
    }
  }
}
