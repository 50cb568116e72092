package io.freshet.database.cluster;

import io.freshet.core.column.Batch;
import io.freshet.core.plan.Plan;
import io.freshet.database.catalog.JobState;
import io.freshet.database.catalog.LoneView;
import io.freshet.database.catalog.Relations;
import io.freshet.database.catalog.Stored;
import io.freshet.database.catalog.StoredStream;
import io.freshet.engine.Split;
import io.freshet.engine.Splits;
import io.freshet.sql.optimize.Plans;
import io.freshet.storage.ChangeLog;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The changes to the inputs of one view on the cluster, with the times of their ticks, from its
 * creation until its job has delivered their results. Ticks write it, as they happen and again in
 * recovery; any thread may read it.
 *
 * <p>A record is a tick's number, its clock and a {@link Packet}. A place ends each tick that has
 * changes or, if the view follows time, other times.
 */
final class Tape implements Stored.Watcher {
  /**
   * The end of the last tick that it has.
   *
   * @param rows how many changes it has had
   * @param end in its log
   */
  record Head(long tick, long rows, long end) {}

  /** One record, and the position of the next. */
  record Entry(long tick, long clock, Packet packet, long next) {}

  private final LoneView view;
  private final Relations relations;
  private final Tapes.Now now;
  private final ChangeLog log;
  private final List<Plan.Scan> scans;
  private final boolean timed;
  private volatile Head head;
  private long rows;
  private Place last = Place.START;

  Tape(LoneView view, Relations relations, Tapes.Now now, ChangeLog log, Head head) {
    this.view = view;
    this.relations = relations;
    this.now = now;
    this.log = log;
    this.head = head;
    rows = head.rows();
    Plan plan = view.definition().plan();
    scans = scansOf(plan);
    timed = Plans.followsTime(plan);
    forEachWatched(
        (input, scan) -> {
          input.watch(this);
          input.countReader(scan, 1);
        });
  }

  /** For each relation of a plan, one scan that covers all of its own. */
  static List<Plan.Scan> scansOf(Plan plan) {
    return Plans.scans(List.of(plan)).values().stream().map(Plan.Scan::covering).toList();
  }

  LoneView view() {
    return view;
  }

  List<Plan.Scan> scans() {
    return scans;
  }

  Head head() {
    return head;
  }

  /** Whether time matters to the job. Call it between ticks. */
  boolean followsTime() {
    return timed
        || view.job().delivered().externals().keySet().stream()
            .anyMatch(id -> relations.stream(id).definition().lateness() != null);
  }

  @Override
  public void changed(Stored relation, Function<Plan.Scan, Splits> changes) {
    Plan.Scan scan =
        scans.stream().filter(one -> one.relation() == relation.id()).findAny().orElseThrow();
    Splits splits = changes.apply(scan);
    for (Split split; (split = splits.next()) != null; ) {
      Batch batch = split.load();
      if (batch.size() > 0) {
        append(Packet.of(Packet.Kind.ROWS, relation.id(), batch));
        rows += batch.size();
      }
    }
  }

  void endTick() {
    log.discardThrough(view.job().delivered().tick());
    if (rows == head.rows() && !followsTime()) {
      return;
    }
    Place place = place(now.tick());
    if (rows != head.rows()
        || place.clock() != last.clock()
        || !place.watermarks().equals(last.watermarks())) {
      last = place;
      append(Packet.of(Packet.Kind.PLACE, 0, place));
      publish(new Head(place.tick(), rows, log.end()));
    }
  }

  /** The place at the end of the latest tick, which has a number. */
  Place place(long tick) {
    Map<Long, Long> watermarks = new HashMap<>();
    for (Plan.Scan scan : scans) {
      if (relations.get(scan.relation()) instanceof StoredStream stream) {
        JobState.External external = view.job().delivered().externals().get(stream.id());
        watermarks.put(
            stream.id(), external == null ? stream.watermarkAt(now.clock()) : external.watermark());
      }
    }
    return new Place(tick, rows, now.clock(), watermarks);
  }

  /** Waits a while for a later tick than one, and tells whether it has that. */
  synchronized boolean await(long tick, Duration patience) throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (head.tick() <= tick && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    return head.tick() > tick;
  }

  /** The position of its oldest record. */
  long start() {
    return log.start();
  }

  /** Null if it has been discarded. */
  @Nullable Entry read(long position) throws IOException {
    byte[] record = log.read(position);
    if (record == null) {
      return null;
    }
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(record));
    return new Entry(
        in.readLong(), in.readLong(), Packet.readFrom(in), ChangeLog.after(position, record));
  }

  void close() {
    forEachWatched(
        (input, scan) -> {
          input.unwatch(this);
          input.countReader(scan, -1);
        });
  }

  private synchronized void publish(Head next) {
    head = next;
    notifyAll();
  }

  private void forEachWatched(BiConsumer<Stored, Plan.Scan> action) {
    for (Plan.Scan scan : scans) {
      if (!relations.get(scan.relation()).isExternalStream()) {
        action.accept(relations.get(scan.relation()), scan);
      }
    }
  }

  private void append(Packet packet) {
    ByteArrayOutputStream record = new ByteArrayOutputStream(packet.payload().length + 32);
    try (DataOutputStream out = new DataOutputStream(record)) {
      out.writeLong(now.tick());
      out.writeLong(now.clock());
      packet.writeTo(out);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    log.append(record.toByteArray(), now.tick());
  }
}
