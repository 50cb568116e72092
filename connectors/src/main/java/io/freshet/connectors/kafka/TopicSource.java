package io.freshet.connectors.kafka;

import io.freshet.connect.Delivery;
import io.freshet.connect.DivisibleSource;
import io.freshet.connect.Intake;
import io.freshet.connect.SourceException;
import io.freshet.core.FreshetException;
import io.freshet.formats.ReadOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;

/**
 * One run of a feed from a topic. It deals the partitions out to a reader for each core, and then
 * watches for new partitions and for brokers that do not answer.
 */
final class TopicSource implements DivisibleSource {
  /** The position that says of which topic the others are. */
  private static final String TOPIC_ID = "topic";

  private static final int WATCH_SECONDS = 2;

  private final Topic topic;
  private final boolean fromLatest;
  private final ReadOptions read;
  private final int maxMessageBytes;
  private final List<PartitionReader> readers = new ArrayList<>();
  private final List<Thread> threads = new ArrayList<>();
  private final BlockingQueue<Throwable> firstFailure = new ArrayBlockingQueue<>(1);
  private int seen;
  private int dealt;

  TopicSource(Topic topic, boolean fromLatest, ReadOptions read, int maxMessageBytes) {
    this.topic = topic;
    this.fromLatest = fromLatest;
    this.read = read;
    this.maxMessageBytes = maxMessageBytes;
  }

  @Override
  public void run(Intake intake) throws SourceException, InterruptedException {
    try (Brokers brokers = new Brokers(topic)) {
      try {
        follow(brokers, intake);
      } finally {
        stopReaders();
      }
    } catch (KafkaException failure) {
      throw new SourceException(topic.explain(failure));
    }
  }

  @Override
  public Map<String, String> start(boolean fromNow) throws SourceException, InterruptedException {
    return ask(brokers -> firstPositions(brokers, brokers.describe(), fromNow || fromLatest));
  }

  @Override
  public Predicate<Map<String, String>> end() throws SourceException, InterruptedException {
    long[] ends =
        ask(
            brokers ->
                brokers.offsets(brokers.describe().partitions().size(), OffsetSpec.latest()));
    return positions ->
        IntStream.range(0, ends.length)
            .allMatch(partition -> Positions.of(partition, positions).offset() >= ends[partition]);
  }

  private interface Question<T> {
    T ask(Brokers brokers) throws SourceException, InterruptedException;
  }

  private <T> T ask(Question<T> question) throws SourceException, InterruptedException {
    try (Brokers brokers = new Brokers(topic)) {
      return question.ask(brokers);
    } catch (KafkaException failure) {
      throw new SourceException(topic.explain(failure));
    }
  }

  private static Map<String, String> firstPositions(
      Brokers brokers, TopicDescription description, boolean latest)
      throws SourceException, InterruptedException {
    OffsetSpec which = latest ? OffsetSpec.latest() : OffsetSpec.earliest();
    long[] offsets = brokers.offsets(description.partitions().size(), which);
    Map<String, String> positions =
        new HashMap<>(Map.of(TOPIC_ID, description.topicId().toString()));
    for (int partition = 0; partition < offsets.length; partition++) {
      positions.put(Positions.name(partition), Long.toString(offsets[partition]));
    }
    return positions;
  }

  private void follow(Brokers brokers, Intake intake) throws SourceException, InterruptedException {
    TopicDescription description = brokers.describe();
    Delivery start = Delivery.empty();
    Map<String, String> positions = begin(brokers, description, intake.positions(), start);
    deal(brokers, description, positions, intake);
    if (!start.positions().isEmpty()) {
      intake.take(start);
    }
    intake.connected();
    startReaders();
    Throwable failure;
    while ((failure = firstFailure.poll(WATCH_SECONDS, TimeUnit.SECONDS)) == null) {
      deal(brokers, brokers.describe(), positions, intake);
      startReaders();
    }
    if (failure instanceof SourceException known) {
      throw known;
    }
    throw failure instanceof KafkaException kafka ? kafka : FreshetException.from(failure);
  }

  /**
   * Returns the positions to read from.
   *
   * @param start gets whatever must be committed first
   */
  private Map<String, String> begin(
      Brokers brokers, TopicDescription description, Map<String, String> committed, Delivery start)
      throws SourceException, InterruptedException {
    String id = description.topicId().toString();
    String known = committed.get(TOPIC_ID);
    if (id.equals(known)) {
      return committed;
    }
    Map<String, String> positions = new HashMap<>();
    if (known == null) {
      positions.putAll(firstPositions(brokers, description, fromLatest));
    } else if (known.equals(Uuid.ZERO_UUID.toString())) {
      // Topics have had ids since Kafka 2.8, to which the brokers have been upgraded.
      positions.putAll(committed);
    } else {
      committed.keySet().forEach(name -> start.position(name, ""));
      start.reject(
          "topic \"%s\" was deleted and created again; any messages past these offsets are lost"
              .formatted(topic.name()),
          new TreeMap<>(committed).toString());
    }
    positions.put(TOPIC_ID, id);
    positions.forEach(start::position);
    return positions;
  }

  /** Asks for the partitions' ends even if none is new, for that shows their leaders to be up. */
  private void deal(
      Brokers brokers, TopicDescription description, Map<String, String> positions, Intake intake)
      throws SourceException, InterruptedException {
    long[] ends = brokers.offsets(description.partitions().size(), OffsetSpec.latest());
    for (; seen < ends.length; seen++) {
      if (intake.takes(seen)) {
        OffsetAndMetadata start = Positions.of(seen, positions);
        intake.lag(Positions.name(seen), Math.max(0, ends[seen] - start.offset()));
        if (readers.size() < intake.threads()) {
          readers.add(new PartitionReader(topic, brokers, intake, read, maxMessageBytes));
        }
        readers.get(dealt++ % intake.threads()).add(seen, start);
      }
    }
  }

  private void startReaders() {
    while (threads.size() < readers.size()) {
      threads.add(start(readers.get(threads.size())));
    }
  }

  private Thread start(PartitionReader reader) {
    Runnable work =
        () -> {
          try {
            reader.run();
          } catch (SourceException | InterruptedException | RuntimeException | Error failure) {
            var unused = firstFailure.offer(failure);
          }
        };
    Thread thread = new Thread(work, "freshet-kafka");
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** No reader may deliver once the run is over, even if this thread is interrupted meanwhile. */
  private void stopReaders() {
    threads.forEach(Thread::interrupt);
    boolean interrupted = false;
    for (Thread thread : threads) {
      while (thread.isAlive()) {
        try {
          thread.join();
        } catch (InterruptedException interruption) {
          interrupted = true;
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
