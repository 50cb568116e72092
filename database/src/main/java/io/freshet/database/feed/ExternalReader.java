package io.freshet.database.feed;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.connect.Delivery;
import io.freshet.connect.Intake;
import io.freshet.connect.SourceException;
import io.freshet.core.catalog.Relation;
import io.freshet.core.column.Batch;
import io.freshet.core.column.LongColumn;
import io.freshet.core.function.Environment;
import io.freshet.core.plan.Plan;
import io.freshet.database.Secrets;
import io.freshet.database.catalog.Reach;
import io.freshet.database.catalog.Rejects;
import io.freshet.database.catalog.StoredStream;
import io.freshet.database.cluster.JobSpec;
import io.freshet.database.cluster.Place;
import io.freshet.database.tick.Clock;
import io.freshet.database.write.Ingestion;
import io.freshet.formats.BadRecord;
import io.freshet.formats.Shape;
import io.freshet.storage.Events;
import io.freshet.storage.History;
import io.freshet.storage.MemoryChunk;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Reads and decodes one task's share of an external stream, in a job on the cluster. */
public final class ExternalReader implements Intake {
  /**
   * What one delivery brought.
   *
   * @param rows as they would be written to the stream
   */
  public record Taken(
      String partition, List<Batch> rows, List<BadRecord> bad, Map<String, String> positions) {}

  /** The task's own thread. */
  public interface Hand {
    /** Has work done there, in order. It waits while too much is under way. */
    void over(Runnable work);

    /** Called there for each delivery, which it is to {@link #admit}. */
    void take(ExternalReader reader, Taken taken);
  }

  private final JobSpec spec;
  private final JobSpec.External external;
  private final StoredStream stream;
  private final int task;
  private final Hand hand;
  private final Partitions partitions;
  private final Map<String, String> start;
  private final Map<String, String> positions;
  private final Shape shape;
  private long newest = Long.MIN_VALUE;

  /**
   * @param positions those of all tasks
   */
  public ExternalReader(
      JobSpec spec, JobSpec.External external, int task, Map<String, String> positions, Hand hand) {
    this.spec = spec;
    this.external = external;
    this.task = task;
    this.hand = hand;
    start = Map.copyOf(positions);
    this.positions = new HashMap<>(positions);
    stream = new StoredStream(0, Relation.PUBLIC, external.stream(), new History());
    partitions = new Partitions(spec.parallelism() > 1);
    shape = shapeAt(0);
  }

  /** Ends only by an exception, on a thread of its own. */
  public void run() throws SourceException, IOException, InterruptedException {
    Adapters.open(external.feed(), spec.limits(), new Secrets()).run(this);
  }

  /**
   * On the task's thread, counts a delivery as read, and gives the events that are not late.
   *
   * @param rejects hears each reason with its payload
   */
  public List<Batch> admit(
      Taken taken, Plan.Scan scan, Place place, BiConsumer<String, String> rejects) {
    long now = spec.manualClock() ? place.clock() : Math.max(place.clock(), new Clock(false).now());
    String origin = taken.partition().isEmpty() ? "" : taken.partition() + ": ";
    taken.bad().forEach(bad -> rejects.accept(origin + Rejects.reason(bad.error()), bad.payload()));
    List<Batch> admitted = new ArrayList<>();
    for (Batch written : taken.rows()) {
      Batch rows = stream.timely(written, place.watermark(scan.relation()), rejects);
      Integer column = external.stream().eventTime();
      long time = column == null ? now : ((LongColumn) rows.column(column)).greatestUpTo(now);
      partitions.delivered(taken.partition(), time);
      newest = Math.max(newest, time);
      Events events = new Events(MemoryChunk.of(rows), 0, now);
      admitted.add(
          requireNonNull(stream.splits(List.of(events).iterator(), 0, scan).next()).load());
    }
    positions.putAll(taken.positions());
    positions.values().removeIf(String::isEmpty);
    return admitted;
  }

  /** How far what has been admitted goes. */
  public Reach reach() {
    Map<String, String> own = new HashMap<>(positions);
    own.keySet().removeIf(name -> !takes(name.matches("\\d+") ? Integer.parseInt(name) : 0));
    Long hold = partitions.isConnected() ? partitions.hold() : Long.valueOf(Long.MIN_VALUE);
    return new Reach(own, requireNonNullElse(partitions.lag(), 0L), newest, hold);
  }

  @Override
  public Map<String, String> positions() {
    return start;
  }

  @Override
  public boolean takes(int partition) {
    return partition % spec.parallelism() == task;
  }

  @Override
  public int threads() {
    return 1;
  }

  @Override
  public void take(Delivery delivery) {
    Taken taken =
        new Taken(
            delivery.partition(),
            new ArrayList<>(),
            new ArrayList<>(delivery.rejects()),
            Map.copyOf(delivery.positions()));
    boolean hasDefaults =
        external.stream().columns().stream().anyMatch(column -> column.defaultValue() != null);
    Shape current = hasDefaults ? shapeAt(new Clock(false).now()) : shape;
    new ContentReader<Batch>(
            Runnable::run, 1, spec.limits(), current, delivery.read(), batch -> batch)
        .read(
            delivery.content(),
            part -> {
              taken.bad().addAll(part.badRecords());
              if (part.value() != null) {
                taken.rows().add(stream.rules().completeOrSetAside(part.value(), taken.bad()::add));
              }
            });
    hand.over(() -> hand.take(this, taken));
  }

  @Override
  public void connected() {
    hand.over(partitions::setConnected);
  }

  @Override
  public void lag(String partition, long amount) {
    hand.over(() -> partitions.setLag(partition, amount));
  }

  private Shape shapeAt(long now) {
    ZoneId zone = ZoneId.of(external.feed().zone());
    return Ingestion.shape(external.stream(), new Environment(zone, now, name -> null));
  }
}
