package io.freshet.database.tick;

import io.freshet.core.column.Batch;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Plan;
import io.freshet.database.catalog.Contents;
import io.freshet.database.catalog.Stored;
import io.freshet.database.catalog.StoredStream;
import io.freshet.database.catalog.StoredTable;
import io.freshet.database.catalog.StoredView;
import io.freshet.engine.Splits;
import io.freshet.sql.optimize.Optimizer;
import io.freshet.storage.Events;
import io.freshet.storage.HistorySnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What new views have yet to take in of their inputs, cut off round by round so that nothing is
 * missed or seen twice. Call it between ticks. Streams' histories must be pinned.
 */
final class Past {
  /** Runs work while no tick does. */
  interface BetweenTicks {
    /** For the ticker's own thread. */
    BetweenTicks ALREADY = Supplier::get;

    List<Portion> run(Supplier<List<Portion>> work);
  }

  /** The rows of a stream's scan that meet a condition, if there is one. */
  record Need(Plan.Scan scan, @Nullable Expr condition) {}

  /** A stream's events from an offset on, and what each scan of them is needed for. */
  private record Unread(StoredStream stream, long from, Function<Plan.Scan, List<Need>> needs) {}

  /** Fewer events are read faster than it is worked out which can be skipped. */
  static final long EVENTS_WORTH_SKIPPING = 4L * Batch.TARGET_ROWS;

  private final WaitingChanges waiting = new WaitingChanges();
  private final List<Portion> snapshots = new ArrayList<>();
  private final List<Unread> streams = new ArrayList<>();

  /** The search that serves a need, by an index if there is one for it. */
  static Plan.Search search(StoredStream stream, Need need) {
    return need.condition() == null
        ? new Plan.Search(need.scan(), null, List.of())
        : Optimizer.search(need.scan(), need.condition(), stream.relation());
  }

  /** Adds a stream's events, but for those that its indexes and zone maps show nothing to need. */
  void read(StoredStream stream, long from, Function<Plan.Scan, List<Need>> needs) {
    streams.add(new Unread(stream, from, needs));
  }

  /** Adds what some scans see of a table or a view: its rows now, and then its changes. */
  void read(Stored input, Set<Plan.Scan> scans) {
    waiting.watch(input, scans, false);
    Contents rows =
        input instanceof StoredTable table ? table.contents() : ((StoredView) input).contents();
    snapshots.add(new Portion(input.id(), false, rows));
  }

  /** Adds only the changes from now on, for the parts of a plan that inherit their state. */
  void follow(Stored input, Set<Plan.Scan> scans) {
    waiting.watch(input, scans, true);
  }

  /** All since the last cut. The caller closes the contents. */
  List<Portion> cut() {
    List<Portion> portions = new ArrayList<>(snapshots);
    snapshots.clear();
    portions.addAll(waiting.take());
    streams.replaceAll(
        unread -> {
          StoredStream stream = unread.stream();
          HistorySnapshot history = stream.history().snapshot();
          Function<Plan.Scan, Splits> events = scan -> splits(unread, history, scan);
          portions.add(
              new Portion(
                  stream.id(),
                  false,
                  new Contents(history.endOffset() - unread.from(), events, history::close)));
          return new Unread(stream, history.endOffset(), unread.needs());
        });
    return portions;
  }

  void close() {
    waiting.close();
  }

  private static Splits splits(Unread unread, HistorySnapshot history, Plan.Scan scan) {
    StoredStream stream = unread.stream();
    if (history.endOffset() - unread.from() < EVENTS_WORTH_SKIPPING) {
      return stream.splits(history.from(unread.from()), unread.from(), scan);
    }
    List<Need> needs = unread.needs().apply(scan);
    if (needs.size() == 1) {
      Plan.Search search = search(stream, needs.get(0));
      return stream.search(history, unread.from(), search.reading(scan));
    }
    List<Predicate<Events>> tests = new ArrayList<>();
    for (Need need : needs) {
      Expr condition = need.condition();
      tests.add(
          stream.mayMatch(
              condition == null
                  ? List.of()
                  : Optimizer.zoneBounds(need.scan(), condition, stream.relation())));
    }
    return stream.splits(
        history.from(unread.from()),
        unread.from(),
        scan,
        chunk -> tests.stream().anyMatch(test -> test.test(chunk)));
  }
}
