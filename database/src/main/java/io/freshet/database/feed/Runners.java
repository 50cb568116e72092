package io.freshet.database.feed;

import io.freshet.connect.Urls;
import io.freshet.core.FreshetException;
import io.freshet.core.catalog.FeedDefinition;
import io.freshet.core.catalog.FeedState;
import io.freshet.database.Database;
import io.freshet.database.Waiting;
import io.freshet.database.catalog.Feeds;
import io.freshet.database.catalog.StoredFeed;
import io.freshet.database.catalog.StoredStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads of the feeds that run. */
public final class Runners {
  private static final Logger LOG = LoggerFactory.getLogger(Runners.class);

  private final Database database;
  private final Feeds feeds;

  /** By their feeds' ids. One that has stopped stays, for its last error. */
  private final Map<Long, Runner> runners = new ConcurrentHashMap<>();

  private boolean closed;

  public Runners(Database database) {
    this.database = database;
    feeds = database.relations().feeds();
  }

  /** Call it once the database can take writes. */
  public void start() {
    feeds.onDrop(id -> Optional.ofNullable(runners.remove(id)).ifPresent(Runner::abandon));
    feeds.all().forEach(this::startIfDue);
    feeds.onDemandChange(feed -> ForkJoinPool.commonPool().execute(() -> meetDemand(feed)));
  }

  /** Waits until the external streams that local views read have all that their sources do now. */
  public void flush(Runnable checkCancelled) {
    for (StoredFeed feed : feeds.all()) {
      StoredStream stream = feeds.externalStream(feed);
      if (stream != null && feeds.isDue(feed)) {
        Predicate<Map<String, String>> end = new ExternalSource(database, stream).end();
        Waiting.until(() -> !feeds.isDue(feed) || end.test(feed.positions()), checkCancelled);
      }
    }
    // The positions are those of a tick that may not have reached the views yet.
    var unused = database.ticker().read(() -> true);
  }

  /** Returns once no feed can submit any more. */
  public synchronized void close() {
    closed = true;
    runners.values().forEach(Runner::stop);
  }

  /** Call it between ticks. */
  public List<FeedStatus> statuses() {
    return feeds.all().stream().map(this::status).toList();
  }

  /**
   * Stops some feeds, does something that comes after all their writes, and starts those that are
   * then to run.
   */
  synchronized void whileStopped(List<StoredFeed> some, Runnable work) {
    some.stream().flatMap(feed -> Stream.ofNullable(runners.get(feed.id()))).forEach(Runner::stop);
    try {
      work.run();
    } finally {
      some.forEach(this::startIfDue);
    }
  }

  synchronized void startIfDue(StoredFeed feed) {
    if (closed || !feeds.isDue(feed)) {
      return;
    }
    Runner runner = new Runner(database, feed);
    runners.put(feed.id(), runner);
    // The feed's drop either finds the runner, or has come before this.
    if (feed.equals(feeds.named(feed.definition().name()))) {
      runner.start();
    } else {
      runners.remove(feed.id());
    }
  }

  private void meetDemand(StoredFeed feed) {
    try {
      // A new run must start from where the writes of the last one end.
      whileStopped(List.of(feed), () -> database.ticker().decide(List::of, List.of()));
    } catch (FreshetException closing) {
      LOG.debug("{} stays as it is", feed.definition(), closing);
    }
  }

  private FeedStatus status(StoredFeed feed) {
    FeedDefinition definition = feed.definition();
    Runner runner = runners.get(feed.id());
    Runner running = feeds.isDue(feed) ? runner : null;
    boolean idle = feed.state() == FeedState.RUNNING && !feeds.isDue(feed);
    String state = idle ? "idle" : feed.state().label();
    Runner.Failure failure = runner == null ? null : runner.failure();
    return new FeedStatus(
        definition.name(),
        running != null && running.isRetrying() ? "retrying" : state,
        definition.target(),
        Urls.shown(definition.url()),
        feed.tally(),
        running == null ? null : running.lag(),
        failure == null ? null : failure.reason(),
        failure == null ? null : failure.at());
  }
}
