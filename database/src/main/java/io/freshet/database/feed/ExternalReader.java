package io.freshet.database.feed;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.connect.Delivery;
import io.freshet.connect.Intake;
import io.freshet.connect.SourceException;
import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.StreamDefinition;
import io.freshet.core.catalog.Undeclared;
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
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/** Reads and decodes one task's share of an external stream, in a job on the cluster. */
public final class ExternalReader implements Intake {
  /** So many in a row, with nothing read between them, restart the whole job. */
  private static final int MOST_FAILURES = 4;

  private static final long PAUSE_MILLIS = 1000;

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
  private final Plan.Scan scan;
  private final StoredStream stream;
  private final int task;
  private final Hand hand;
  private final Partitions partitions;
  private final Map<String, String> handedOver;
  private final Map<String, String> admitted;
  private final Shape shape;
  private final Clock systemClock = new Clock(false);
  private long newest = Long.MIN_VALUE;

  /** When it last told that it was up to date, or infinity if it was not. */
  private long currentSince = Long.MAX_VALUE;

  /**
   * @param positions those of all tasks
   */
  public ExternalReader(
      JobSpec spec, JobSpec.Input input, int task, Map<String, String> positions, Hand hand) {
    this.spec = spec;
    external = requireNonNull(input.external());
    scan = input.scan();
    this.task = task;
    this.hand = hand;
    handedOver = new ConcurrentHashMap<>(positions);
    admitted = new HashMap<>(positions);
    stream = new StoredStream(0, Relation.PUBLIC, needed(external.stream(), scan), new History());
    partitions = new Partitions(spec.parallelism() > 1);
    shape = shapeAt(0);
  }

  /** Runs on a thread of its own, until that is interrupted or the source keeps failing. */
  public void run() throws SourceException, IOException, InterruptedException {
    for (int failures = 1; ; failures++) {
      Map<String, String> before = positions();
      try {
        Adapters.open(external.feed(), spec.limits(), new Secrets()).run(this);
      } catch (SourceException failure) {
        failures = positions().equals(before) ? failures : 1;
        if (failures == MOST_FAILURES) {
          throw failure;
        }
        hand.over(partitions::setDisconnected);
        Thread.sleep(PAUSE_MILLIS);
      }
    }
  }

  /**
   * On the task's thread, counts a delivery as read, and gives the events that are not late.
   *
   * @param rejects hears each reason with its payload
   */
  public List<Batch> admit(Taken taken, Place place, BiConsumer<String, String> rejects) {
    long now = now(place);
    String origin = taken.partition().isEmpty() ? "" : taken.partition() + ": ";
    taken.bad().forEach(bad -> rejects.accept(origin + Rejects.reason(bad.error()), bad.payload()));
    List<Batch> events = new ArrayList<>();
    for (Batch written : taken.rows()) {
      Batch rows = stream.timely(written, place.watermark(scan.relation()), rejects);
      Integer column = external.stream().eventTime();
      long time = column == null ? now : ((LongColumn) rows.column(column)).greatestUpTo(now);
      partitions.delivered(taken.partition(), time);
      newest = Math.max(newest, time);
      Events chunk = new Events(MemoryChunk.of(rows), 0, now);
      events.add(requireNonNull(stream.splits(List.of(chunk).iterator(), 0, scan).next()).load());
    }
    move(admitted, taken);
    return events;
  }

  /** The positions of its own partitions, after what has been admitted. */
  public Map<String, String> admitted() {
    Map<String, String> own = new HashMap<>(admitted);
    own.keySet().removeIf(name -> !takes(name.matches("\\d+") ? Integer.parseInt(name) : 0));
    return own;
  }

  /** On the task's thread, tells how far it has come, and what it has seen since the last call. */
  public Reach report(Place place) {
    Long hold = partitions.isConnected() ? partitions.hold() : Long.valueOf(Long.MIN_VALUE);
    long now = now(place);
    boolean counts =
        hold == null && currentSince != Long.MAX_VALUE && external.stream().lateness() != null;
    Reach reach =
        new Reach(
            admitted(),
            requireNonNullElse(partitions.lag(), 0L),
            newest,
            counts ? now - currentSince : 0,
            hold);
    newest = Long.MIN_VALUE;
    currentSince = hold == null ? now : Long.MAX_VALUE;
    return reach;
  }

  @Override
  public Map<String, String> positions() {
    return Map.copyOf(handedOver);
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
    Shape current = hasDefaults ? shapeAt(systemClock.now()) : shape;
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
    move(handedOver, taken);
  }

  @Override
  public void connected() {
    hand.over(partitions::setConnected);
  }

  @Override
  public void lag(String partition, long amount) {
    hand.over(() -> partitions.setLag(partition, amount));
  }

  /**
   * Nothing keeps the events, so their undeclared keys are of use only to the scan and to rejects.
   */
  private static StreamDefinition needed(StreamDefinition stream, Plan.Scan scan) {
    boolean unused =
        stream.undeclared() == Undeclared.KEEP
            && !scan.columns().contains(stream.hiddenStart())
            && stream.lateness() == null
            && stream.columns().stream().allMatch(column -> column.generated() == null);
    return unused ? stream.withOptions(stream.retention(), Undeclared.DROP, null) : stream;
  }

  private static void move(Map<String, String> positions, Taken taken) {
    positions.putAll(taken.positions());
    positions.values().removeIf(String::isEmpty);
  }

  private long now(Place place) {
    return spec.manualClock() ? place.clock() : Math.max(place.clock(), systemClock.now());
  }

  private Shape shapeAt(long now) {
    ZoneId zone = ZoneId.of(external.feed().zone());
    return Ingestion.shape(stream.definition(), new Environment(zone, now, name -> null));
  }
}
