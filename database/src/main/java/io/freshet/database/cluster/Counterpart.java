package io.freshet.database.cluster;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.catalog.Lateness;
import io.freshet.core.column.Batch;
import io.freshet.core.column.BytesColumn;
import io.freshet.core.plan.Plan;
import io.freshet.database.Database;
import io.freshet.database.catalog.Change;
import io.freshet.database.catalog.Contents;
import io.freshet.database.catalog.JobState;
import io.freshet.database.catalog.LoneView;
import io.freshet.database.catalog.Rejects;
import io.freshet.database.catalog.Stored;
import io.freshet.database.catalog.StoredStream;
import io.freshet.database.catalog.StoredTable;
import io.freshet.database.catalog.StoredView;
import io.freshet.database.table.TableChanges;
import io.freshet.database.tick.Ticker;
import io.freshet.sql.optimize.Plans;
import io.freshet.storage.HistorySnapshot;
import io.freshet.storage.MemoryChunk;
import io.freshet.storage.Tick;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers one view's job: gives it input, and applies its results. */
final class Counterpart {
  /** How long a request for input waits, and so how often time passes for a job that has none. */
  private static final Duration PATIENCE = Duration.ofMillis(250);

  private static final String OLDER_COPY =
      "the job is ahead of the data directory, which is an older copy";

  /** Where the records after a tick start. */
  private record Bookmark(long tick, long position) {}

  private final Database database;
  private final Tape tape;
  private final LoneView view;
  private final Set<Long> lookedUp;

  /** Whether it changes no result to make one tick of several. */
  private final boolean mergesTicks;

  private volatile @Nullable FirstRows past;
  private volatile Bookmark bookmark = new Bookmark(-1, 0);

  Counterpart(Database database, Tape tape) {
    this.database = database;
    this.tape = tape;
    view = tape.view();
    lookedUp = Plans.lookedUp(view.definition().plan());
    mergesTicks = lookedUp.isEmpty() && !Plans.hasTtl(view.definition().plan());
  }

  /** Call it between the tick that creates the view and the next. The caller closes the result. */
  FirstRows keepPast(Map<Long, Long> starts) {
    Map<Plan.Scan, Contents> rows = new LinkedHashMap<>();
    for (Plan.Scan scan : tape.scans()) {
      Stored input = database.relations().get(scan.relation());
      Long start = starts.get(input.id());
      if (start != null && !input.isExternalStream()) {
        rows.put(scan, contents(input, start));
      }
    }
    FirstRows kept = new FirstRows(rows, lookedUp, tape.place(tape.head().tick()));
    past = kept;
    return kept;
  }

  /** The last tick that the job has been sent. */
  long sentTick() {
    return bookmark.tick();
  }

  /** Refuses a job that starts from an older checkpoint than the view's rows come from. */
  void greet(long sequence) {
    JobState.Delivered delivered = view.job().delivered();
    if (sequence < delivered.sequence()) {
      throw unwanted(
          "checkpoint %d, which the view's rows come from, is not in the cluster's directory of checkpoints"
              .formatted(delivered.checkpoint()));
    }
  }

  /** Refuses a job that has had ticks which the server has not. */
  void check(Place from) {
    if (from.tick() > tape.head().tick()) {
      throw unwanted(OLDER_COPY);
    }
  }

  /** Writes what follows a place, which may be nothing. */
  void send(Place from, DataOutputStream out) throws IOException, InterruptedException {
    FirstRows first = past;
    if (from.tick() == 0 && first != null) {
      // A task that has stalled must not hold up the one that takes its place.
      ByteArrayOutputStream whole = new ByteArrayOutputStream();
      Page page = new Page(new DataOutputStream(whole), from, lookedUp);
      first.fill(page);
      bookmark = new Bookmark(page.place().tick(), 0);
      whole.writeTo(out);
    } else if (from.tick() == 0 || from.tick() < view.job().delivered().tick()) {
      throw new IOException("the input after tick " + from.tick() + " is gone");
    } else if (tape.await(from.tick(), PATIENCE)) {
      fill(new Page(out, from, lookedUp));
    } else {
      letTimePass();
    }
    Packet.of(Packet.Kind.END).writeTo(out);
  }

  /** Applies a consignment of an attempt, unless that has been done. */
  void receive(int attempt, DataInputStream in) throws IOException {
    Consignment head = Packet.readFrom(in).content(Consignment.class);
    List<Tick.Append> appends = new ArrayList<>();
    long rejected = 0;
    // What a view of the rejects leaves out would come back to it without end.
    boolean listsRejects = !view.definition().plan().relations().contains(Rejects.ID);
    for (Packet packet = Packet.readFrom(in);
        packet.kind() != Packet.Kind.END;
        packet = Packet.readFrom(in)) {
      Batch rows = packet.rows();
      if (packet.kind() == Packet.Kind.ROWS) {
        appends.add(
            new Tick.Append(view.id(), database.journal().prepare(TableChanges.logged(rows))));
      } else if (listsRejects) {
        appends.add(new Tick.Append(Rejects.ID, rejects(rows)));
        rejected += rows.size();
      }
    }
    long count = rejected;
    database.ticker().decide(() -> changes(attempt, head, count), appends);
  }

  private List<Change> changes(int attempt, Consignment head, long rejected) {
    JobState job = view.job();
    long expected = job.delivered().sequence() + 1;
    if (attempt != job.attempt() || !database.relations().exists(view.id())) {
      throw unwanted("the job has been replaced");
    } else if (head.sequence() > expected) {
      throw unwanted(OLDER_COPY);
    } else if (head.sequence() < expected) {
      return List.of();
    }
    Map<Long, JobState.External> externals = new HashMap<>(job.delivered().externals());
    head.reaches()
        .forEach(
            (id, reach) -> {
              Lateness lateness = database.relations().stream(id).definition().lateness();
              externals.computeIfPresent(id, (key, old) -> old.after(reach, lateness));
            });
    Place place = head.place();
    JobState.Delivered delivered =
        new JobState.Delivered(
            expected,
            head.checkpoint(),
            place.tick(),
            place.tick() == 0 ? 0 : place.rows(),
            externals);
    return List.of(new Change.SetJob(view.id(), job.with(delivered), rejected));
  }

  /** Tells a job that it is not the one that is wanted, and must end. */
  static FreshetException unwanted(String reason) {
    return SqlState.INVALID_AUTHORIZATION_SPECIFICATION.error(reason);
  }

  private MemoryChunk rejects(Batch rows) {
    Rejects rejects = new Rejects(database.clock().now(), view.name());
    for (int row = 0; row < rows.size(); row++) {
      rejects.add(
          ((BytesColumn) rows.column(0)).get(row).toString(),
          ((BytesColumn) rows.column(1)).get(row).toString());
    }
    return rejects.build();
  }

  /** Ticks that may be merged, and fit in memory, become one with the clock of the last. */
  private void fill(Page page) throws IOException {
    long after = page.place().tick();
    long end = tape.head().end();
    Bookmark known = bookmark;
    long position = Math.max(tape.start(), known.tick() == after ? known.position() : 0);
    List<Packet> held = new ArrayList<>();
    long bytes = 0;
    while (position < end) {
      Tape.Entry entry = tape.read(position);
      position = entry == null ? tape.start() : entry.next();
      if (entry == null || entry.tick() <= after) {
        continue;
      }
      boolean endsTick = entry.packet().kind() == Packet.Kind.PLACE;
      if (!endsTick) {
        held.add(entry.packet());
        bytes += entry.packet().payload().length;
      }
      boolean closes = endsTick && (position >= end || bytes >= Page.BYTES || !mergesTicks);
      if (closes || bytes >= Page.BYTES) {
        page.open(entry.clock());
        for (Packet rows : held) {
          page.add(rows);
        }
        held.clear();
      }
      if (closes) {
        page.close(entry.packet().content(Place.class));
        end = bytes >= Page.BYTES ? position : end;
      }
    }
    bookmark = new Bookmark(page.place().tick(), position);
  }

  /** No alarm tells of a job's times, so while it waits it has ticks made for it. */
  private void letTimePass() {
    Ticker ticker = database.ticker();
    if (!database.clock().isManual()
        && ticker.read(() -> database.relations().exists(view.id()) && tape.followsTime())) {
      ticker.passTime();
    }
  }

  private static Contents contents(Stored input, long start) {
    if (input instanceof StoredStream stream) {
      HistorySnapshot history = stream.history().snapshot();
      return new Contents(
          history.endOffset() - start,
          scan -> stream.splits(history.from(start), start, scan),
          history::close);
    }
    return input instanceof StoredTable table ? table.contents() : ((StoredView) input).contents();
  }
}
