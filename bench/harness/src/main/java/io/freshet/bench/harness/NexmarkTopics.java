package io.freshet.bench.harness;

import io.freshet.bench.ClusterJob;
import io.freshet.bench.Nexmark;
import io.freshet.bench.NexmarkTable;
import io.freshet.bench.Parallel;
import io.freshet.testbed.KafkaBroker;
import java.lang.management.ManagementFactory;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import javax.management.JMException;
import javax.management.ObjectName;

/** Nexmark's events as JSON in a broker of this process, with a topic for each table. */
final class NexmarkTopics {
  private static final int PARTITIONS = ClusterJob.PARALLELISM;
  private static final String BYTES_OUT =
      "kafka.server:type=BrokerTopicMetrics,name=BytesOutPerSec";

  private final KafkaBroker broker;
  private final Set<String> filled = new HashSet<>();

  NexmarkTopics(KafkaBroker broker) {
    this.broker = broker;
  }

  String address() {
    return broker.address();
  }

  /** Names the topics, and fills those that are new. Rows go to the partitions in turn. */
  Map<NexmarkTable, String> of(Nexmark events, List<NexmarkTable> tables) throws Exception {
    Map<NexmarkTable, String> topics = new EnumMap<>(NexmarkTable.class);
    for (NexmarkTable table : tables) {
      int count = events.count(table);
      String topic = table.table() + "-" + count;
      topics.put(table, topic);
      if (filled.add(topic)) {
        broker.createTopic(topic, PARTITIONS);
        Parallel.forEach(
            PARTITIONS,
            part ->
                broker.send(
                    topic,
                    part,
                    IntStream.iterate(part, row -> row < count, row -> row + PARTITIONS)
                        .mapToObj(row -> table.toJson(events.row(table, row)))));
      }
    }
    return topics;
  }

  /** All that the broker has sent to consumers. */
  long bytesRead() throws JMException {
    return (Long)
        ManagementFactory.getPlatformMBeanServer().getAttribute(new ObjectName(BYTES_OUT), "Count");
  }

  /** Waits until it has sent more than so many bytes, or the reader has ended. */
  void awaitReadBeyond(long bytes, Future<?> reader) throws JMException, InterruptedException {
    while (bytesRead() == bytes && !reader.isDone()) {
      Thread.sleep(2);
    }
  }
}
