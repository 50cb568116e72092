package io.freshet.database.cluster;

import static java.util.Objects.requireNonNull;

import io.freshet.ClusterSettings;
import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.catalog.StreamDefinition;
import io.freshet.core.catalog.ViewDefinition;
import io.freshet.core.plan.Plan;
import io.freshet.database.Database;
import io.freshet.database.Waiting;
import io.freshet.database.catalog.JobState;
import io.freshet.database.catalog.LoneView;
import io.freshet.database.catalog.Relations;
import io.freshet.database.catalog.Stored;
import io.freshet.database.catalog.StoredStream;
import io.freshet.database.catalog.StoredView;
import io.freshet.database.feed.ExternalSource;
import io.freshet.database.tick.Definitions;
import io.freshet.database.tick.Ticker;
import io.freshet.sql.Command;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The views that run on the cluster: their creation, their jobs, and the statements about those.
 */
public final class Cluster implements Relations.Listener, AutoCloseable {
  /** How long FLUSH waits for a job that fails, if the cluster itself answers. */
  private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(2);

  private static final long FIRST_HURRY_NANOS = TimeUnit.MILLISECONDS.toNanos(25);
  private static final int TOKEN_BYTES = 32;

  /**
   * What {@code freshet.views} says of one.
   *
   * @param lag how many changes to its inputs it has yet to show
   */
  public record Status(
      String state, long lag, String jobId, long parallelism, @Nullable String error) {}

  /** Only if the settings name a cluster. */
  private record Link(FlinkClient flink, JobPort port) {}

  private final Database database;
  private final Tapes tapes;
  private final @Nullable Link link;
  private final Map<Long, Warden> wardens = new ConcurrentSkipListMap<>();

  public Cluster(Database database) {
    this.database = database;
    tapes = database.outflow().tapes();
    ClusterSettings settings = database.settings().cluster();
    link =
        settings == null
            ? null
            : new Link(new FlinkClient(settings), new JobPort(database, settings, wardens::get));
  }

  /** Call it once the database can take writes. */
  public void start() {
    for (Tape tape : List.copyOf(tapes.all())) {
      Warden warden = link == null ? null : watch(tape, link);
      if (!tape.view().job().isFilled()) {
        abandon(tape.view());
      } else if (warden != null) {
        warden.start();
      }
    }
    if (link != null) {
      link.port().start();
    }
  }

  @Override
  public void added(Stored stored) {}

  @Override
  public void removing(Stored stored) {
    Warden warden = wardens.isEmpty() ? null : wardens.remove(stored.id());
    if (warden != null) {
      Ticker.daemon("freshet-job-end", warden::discard).start();
    }
  }

  /** A new view's job, which is yet to be logged. It throws unless the cluster can take it. */
  public JobState newJob(ViewDefinition view, boolean backfill, Consumer<String> notices) {
    int parallelism = requireNonNull(view.options().cluster()).parallelism();
    int free = link().flink().freeSlots();
    if (free < parallelism) {
      notices.accept(
          "the job needs %d slots, and the cluster has %d free".formatted(parallelism, free));
    }
    byte[] token = new byte[TOKEN_BYTES];
    new SecureRandom().nextBytes(token);
    JobState.Delivered nothing = new JobState.Delivered(0, 0, 0, 0, externals(view, !backfill));
    return new JobState(
        UUID.randomUUID(), HexFormat.of().formatHex(token), parallelism, 0, "", nothing);
  }

  /**
   * Keeps the past of the view that the last tick has created. No other tick may have run.
   *
   * @param starts for each input whose past it takes, the first offset or zero
   * @return work that starts the job, and ends once the view has that past or else drops it
   */
  public Runnable launch(long view, Map<Long, Long> starts, Runnable checkCancelled) {
    Warden warden = watch(requireNonNull(tapes.of(view)), link());
    FirstRows past = warden.counterpart().keepPast(starts);
    return () -> {
      try (past) {
        warden.start();
        await(warden, JobState::isFilled, 1, 0, checkCancelled);
      } catch (FreshetException failure) {
        abandon(warden.view());
        throw failure;
      }
    };
  }

  /** Waits until each view has all that its inputs have now. */
  public void flush(Runnable checkCancelled) {
    database.runners().flush(checkCancelled);
    for (Tape tape : tapes.all()) {
      var unused = link();
      Warden warden = wardens.get(tape.view().id());
      if (warden != null) {
        flush(warden, checkCancelled);
      }
    }
  }

  /** Returns once the job runs again. */
  public void rescale(Command.Rescale command, Runnable checkCancelled) {
    var unused = link();
    Warden warden = wardens.get(command.view().id());
    if (warden == null || !warden.view().job().isFilled()) {
      throw SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE.error(
          "\"" + command.view().name() + "\" is being created or dropped");
    } else if (warden.view().job().parallelism() != command.parallelism()) {
      warden.rescale(command.parallelism(), checkCancelled);
      Waiting.until(
          () -> warden.isRunning() || warden.isDropped(),
          () -> check(warden, PATIENCE_NANOS, checkCancelled));
    }
  }

  /** Null for a view that runs in the server. */
  public @Nullable Status status(StoredView view) {
    Tape tape = tapes.of(view.id());
    if (tape == null) {
      return null;
    }
    JobState job = tape.view().job();
    JobState.Delivered delivered = job.delivered();
    long lag =
        (delivered.tick() >= tape.head().tick() ? 0 : tape.head().rows() - delivered.rows())
            + delivered.externals().values().stream().mapToLong(JobState.External::lag).sum();
    Warden warden = wardens.get(view.id());
    Warden.Trouble trouble = warden == null ? null : warden.trouble();
    String error =
        warden == null
            ? noCluster().getMessage()
            : trouble == null ? null : trouble.cause().getMessage();
    boolean runs = warden != null && !warden.isStarting() && job.isFilled();
    return new Status(
        error != null ? "retrying" : runs ? "running" : "starting",
        lag,
        job.jobId(),
        job.parallelism(),
        error);
  }

  @Override
  public void close() {
    wardens.values().forEach(Warden::close);
    if (link != null) {
      link.port().close();
    }
  }

  private void flush(Warden warden, Runnable checkCancelled) {
    for (long id : warden.view().job().delivered().externals().keySet()) {
      Predicate<Map<String, String>> end =
          new ExternalSource(database, database.relations().stream(id)).end();
      await(
          warden,
          job -> end.test(requireNonNull(job.delivered().externals().get(id)).positions()),
          0,
          PATIENCE_NANOS,
          checkCancelled);
    }
    long tick = database.ticker().read(() -> warden.tape().head().tick());
    await(warden, job -> job.delivered().tick() >= tick, tick, PATIENCE_NANOS, checkCancelled);
  }

  /** Once the job has been sent a tick, it asks for checkpoints, ever more seldom. */
  private void await(
      Warden warden,
      Predicate<JobState> done,
      long tick,
      long patienceNanos,
      Runnable checkCancelled) {
    AtomicLong due = new AtomicLong(System.nanoTime());
    AtomicLong pause = new AtomicLong(FIRST_HURRY_NANOS);
    Waiting.until(
        () -> database.ticker().read(() -> warden.isDropped() || done.test(warden.view().job())),
        () -> {
          check(warden, patienceNanos, checkCancelled);
          if (warden.counterpart().sentTick() >= tick && System.nanoTime() - due.get() >= 0) {
            warden.hurry();
            due.set(System.nanoTime() + pause.updateAndGet(nanos -> 4 * nanos));
          }
        });
  }

  /** Trouble that is older than the wait may be over, so the cluster is asked itself. */
  private void check(Warden warden, long patienceNanos, Runnable checkCancelled) {
    checkCancelled.run();
    Warden.Trouble trouble = warden.trouble();
    if (trouble != null && trouble.cause().state() == SqlState.CONNECTION_FAILURE) {
      var unused = link().flink().freeSlots();
    } else if (trouble != null && System.nanoTime() - trouble.sinceNanos() >= patienceNanos) {
      throw trouble.cause().state().error(String.valueOf(trouble.cause().getMessage()));
    }
  }

  private Map<Long, JobState.External> externals(ViewDefinition view, boolean fromNow) {
    Map<Long, JobState.External> externals = new HashMap<>();
    for (Plan.Scan scan : Tape.scansOf(view.plan())) {
      if (database.relations().get(scan.relation()) instanceof StoredStream stream
          && stream.isExternalStream()) {
        if (scan.columns().contains(stream.fields().indexOf(StreamDefinition.OFFSET))) {
          throw SqlState.FEATURE_NOT_SUPPORTED.error(
              "_offset of an external stream is not supported on the cluster");
        }
        externals.put(
            stream.id(), JobState.External.at(new ExternalSource(database, stream).start(fromNow)));
      }
    }
    return externals;
  }

  private Warden watch(Tape tape, Link cluster) {
    Warden warden = new Warden(database, tape, cluster.flink(), cluster.port().url());
    wardens.put(tape.view().id(), warden);
    return warden;
  }

  /** Drops a view whose creation was never acknowledged. */
  private void abandon(LoneView view) {
    new Definitions(database, notice -> {}).dropIfPresent(view);
  }

  private Link link() {
    if (link == null) {
      throw noCluster();
    } else if (!tapes.areOnDisk()) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error(
          "a database in memory cannot run views on the cluster");
    }
    return link;
  }

  private static FreshetException noCluster() {
    return SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE
        .error("the server has no cluster to run views on")
        .withHint("Start it with --flink http://jobmanager:8081.");
  }
}
