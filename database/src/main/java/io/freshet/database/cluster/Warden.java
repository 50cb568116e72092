package io.freshet.database.cluster;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.database.Backoff;
import io.freshet.database.Database;
import io.freshet.database.Waiting;
import io.freshet.database.catalog.Change;
import io.freshet.database.catalog.JobState;
import io.freshet.database.catalog.LoneView;
import io.freshet.database.feed.ExternalSource;
import io.freshet.database.tick.Ticker;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one view's job running, on a thread of its own: it submits another whenever there is none.
 */
final class Warden {
  private static final Logger LOG = LoggerFactory.getLogger(Warden.class);
  private static final Duration WATCH = Duration.ofSeconds(1);
  private static final Duration WATCH_CLOSELY = Duration.ofMillis(200);

  /** A job that has run so long without news is well, unless it has never been heard. */
  private static final long STEADY_NANOS = TimeUnit.SECONDS.toNanos(30);

  /**
   * What keeps the job from running, with when that began and was last seen, by {@link
   * System#nanoTime}.
   */
  record Trouble(FreshetException cause, long sinceNanos, long lastNanos) {}

  private final Database database;
  private final Tape tape;
  private final Counterpart counterpart;
  private final FlinkClient flink;
  private final String server;
  private final Backoff backoff = new Backoff(WATCH);
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile @Nullable Trouble trouble;
  private volatile int runningAttempt;
  private volatile int submittedAttempt;
  private volatile int heardAttempt;

  /** When the job was last seen not to run. */
  private long downNanos = System.nanoTime();

  /**
   * @param server the URL by which a job reaches it
   */
  Warden(Database database, Tape tape, FlinkClient flink, String server) {
    this.database = database;
    this.tape = tape;
    this.flink = flink;
    this.server = server;
    counterpart = new Counterpart(database, tape);
  }

  void start() {
    Ticker.daemon("freshet-job-" + view().name(), this::watch).start();
  }

  /** The job goes on, and waits for the server. */
  void close() {
    closed.countDown();
  }

  LoneView view() {
    return tape.view();
  }

  Tape tape() {
    return tape;
  }

  Counterpart counterpart() {
    return counterpart;
  }

  @Nullable Trouble trouble() {
    return trouble;
  }

  boolean isRunning() {
    return runningAttempt == view().job().attempt() && runningAttempt > 0;
  }

  /** Whether it has submitted a job that has not been heard yet. */
  boolean isStarting() {
    return submittedAttempt > heardAttempt;
  }

  boolean isDropped() {
    return !database.relations().exists(view().id());
  }

  /** Notes that a task of an attempt has reached the server. */
  void heard(int attempt) {
    heardAttempt = attempt;
  }

  /** Notes that results have been applied, which shows that all is well. */
  void delivered() {
    trouble = null;
  }

  /** Notes why the server has turned a request down. */
  void refused(int attempt, FreshetException reason) {
    if (attempt == view().job().attempt() && !isDropped()) {
      note(jobFailure(String.valueOf(reason.getMessage())));
    }
  }

  /** Asks for the results now, rather than after the interval. */
  void hurry() {
    try {
      flink.checkpoint(view().job().jobId());
    } catch (FreshetException refusal) {
      LOG.debug("the next checkpoint will do", refusal);
    }
  }

  /** Stops the job with a savepoint, and starts another from that. */
  synchronized void rescale(int parallelism, Runnable checkCancelled) {
    JobState job = view().job();
    if (flink.status(job.jobId()) == FlinkClient.Status.RUNNING) {
      flink.stop(job.jobId(), checkCancelled);
    }
    trouble = null;
    submit(parallelism);
  }

  private void watch() {
    try {
      for (Duration pause = Duration.ZERO;
          !closed.await(pause.toMillis(), TimeUnit.MILLISECONDS); ) {
        if (isDropped()) {
          return;
        }
        pause = look();
      }
    } catch (InterruptedException interruption) {
      LOG.debug("{} is no longer watched", view());
    }
  }

  /** Returns how long to wait before the next look. */
  private synchronized Duration look() {
    try {
      JobState job = view().job();
      FlinkClient.Status status =
          job.attempt() == 0 ? FlinkClient.Status.UNKNOWN : flink.status(job.jobId());
      boolean lost = status == FlinkClient.Status.UNKNOWN || !job.server().equals(server);
      runningAttempt = status == FlinkClient.Status.RUNNING && !lost ? job.attempt() : 0;
      if (isRunning()) {
        judgeRunning(job);
        return WATCH;
      }
      downNanos = System.nanoTime();
      Optional<String> failure = lost ? Optional.empty() : flink.failure(job.jobId());
      failure.ifPresent(reason -> note(jobFailure(reason)));
      if (status == FlinkClient.Status.STARTING && !lost) {
        return WATCH_CLOSELY;
      }
      submit(job.parallelism());
      return failure.isEmpty() ? WATCH_CLOSELY : backoff.next(Duration.ZERO);
    } catch (FreshetException failure) {
      runningAttempt = 0;
      downNanos = System.nanoTime();
      note(failure);
      return failure.state() == SqlState.CONNECTION_FAILURE ? WATCH : backoff.next(Duration.ZERO);
    }
  }

  private void judgeRunning(JobState job) {
    Trouble known = trouble;
    long now = System.nanoTime();
    if (heardAttempt != job.attempt() && now - downNanos > STEADY_NANOS) {
      note(jobFailure("its tasks cannot reach the server at " + server));
    } else if (known == null
        || known.cause().state() == SqlState.CONNECTION_FAILURE
        || now - known.lastNanos() > STEADY_NANOS) {
      trouble = null;
    }
    if (now - downNanos > STEADY_NANOS) {
      backoff.reset();
    }
  }

  /** Once the next attempt is logged, the last one is no longer heard, even if it still runs. */
  private void submit(int parallelism) {
    JobState old = view().job();
    database
        .ticker()
        .decide(
            () ->
                isDropped()
                    ? List.of()
                    : List.of(
                        new Change.SetJob(
                            view().id(), view().job().nextAttempt(parallelism, server), 0)),
            List.of());
    if (old.attempt() > 0) {
      var unused = flink.cancel(old.jobId());
    }
    JobState job = view().job();
    submittedAttempt = job.attempt();
    if (!isDropped()) {
      String url = "%s/jobs/%d/%d/".formatted(server, view().id(), job.attempt());
      flink.submit(job.jobId(), List.of("run", url, job.token()));
    }
  }

  /** For a view that has been dropped: cancels its job, and has its checkpoints deleted. */
  synchronized void discard() {
    close();
    JobState job = view().job();
    try {
      Waiting.until(() -> flink.cancel(job.jobId()), () -> {});
      flink.submit(job.nextAttempt(1, server).jobId(), List.of("discard", job.home().toString()));
    } catch (FreshetException failure) {
      LOG.warn(
          "the checkpoints in freshet/{} stay on the cluster: {}",
          job.home(),
          failure.getMessage());
    }
  }

  private FreshetException jobFailure(String reason) {
    String hidden = reason;
    for (long id : view().job().delivered().externals().keySet()) {
      hidden = new ExternalSource(database, database.relations().stream(id)).hideSecrets(hidden);
    }
    return SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE.error(
        "the job of " + view() + " has failed: " + hidden);
  }

  private void note(FreshetException cause) {
    Trouble last = trouble;
    if (closed.getCount() > 0
        && (last == null || !Objects.equals(last.cause().getMessage(), cause.getMessage()))) {
      LOG.warn("{} waits for its job: {}", view(), cause.getMessage());
    }
    trouble =
        new Trouble(cause, last == null ? System.nanoTime() : last.sinceNanos(), System.nanoTime());
  }
}
