package io.freshet.bench.flink;

import io.freshet.bench.Rollup;
import io.freshet.bench.WindowTask;
import java.math.BigDecimal;
import java.util.List;

/** The tables that {@link Rollup#QUERY} and the window tasks read and fill. */
record Tables(boolean textKeys) {
  static final String INSERT = "INSERT INTO totals " + Rollup.QUERY;

  String bids(String options) {
    return "CREATE TABLE bids (auction " + keyType() + ", price BIGINT) WITH (" + options + ")";
  }

  String bidsFromJson(String path) {
    return bids(json(path));
  }

  String bidsFromKafka(String broker) {
    String timed = "'properties.interceptor.classes' = '" + TimedConsumer.class.getName() + "'";
    return bids(kafka(broker, "bids") + ", " + timed);
  }

  /** The options for a topic up to its present end, fetched in pieces as large as Freshet's. */
  static String kafka(String broker, String topic) {
    return """
        'connector' = 'kafka', 'format' = 'json', 'topic' = '%s',
        'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset',
        'properties.bootstrap.servers' = '%s',
        'properties.max.poll.records' = '32768', 'properties.max.partition.fetch.bytes' = '4000000',
        'properties.receive.buffer.bytes' = '-1', 'properties.fetch.max.wait.ms' = '10',
        'properties.enable.metrics.push' = 'false', 'properties.register.consumer.metrics' = 'false'
        """
        .formatted(topic, broker);
  }

  /** The statements that define a task's tables, and then run it. */
  List<String> windows(WindowTask task, String path) {
    String size = interval(WindowTask.SIZE_MILLIS);
    String windows =
        task.tumbles()
            ? "TUMBLE(TABLE bids, DESCRIPTOR(placed), " + size + ")"
            : "HOP(TABLE bids, DESCRIPTOR(placed), "
                + interval(task.slideMillis())
                + ", "
                + size
                + ")";
    return List.of(
"""
CREATE TABLE bids (auction %s, bidder BIGINT, `dateTime` BIGINT,
  placed AS TO_TIMESTAMP_LTZ(`dateTime`, 3),
          WATERMARK FOR placed AS placed - INTERVAL '0.001' SECOND) WITH (%s)
"""
            .formatted(keyType(), json(path)),
        "CREATE TABLE counts (window_end TIMESTAMP(3), k %s, n BIGINT) WITH ('connector' = '%s')"
            .formatted(task.key().equals("auction") ? keyType() : "BIGINT", MemoryConnector.NAME),
        "INSERT INTO counts " + task.query(windows));
  }

  String totals(String connector) {
    return "CREATE TABLE totals (auction "
        + keyType()
        + ", n BIGINT, total BIGINT, low BIGINT, high BIGINT, mean BIGINT) WITH ('connector' = '"
        + connector
        + "')";
  }

  private static String json(String path) {
    return "'connector' = 'filesystem', 'format' = 'json', 'path' = '"
        + path.replace("'", "''")
        + "'";
  }

  private static String interval(long millis) {
    return "INTERVAL '" + BigDecimal.valueOf(millis, 3) + "' SECOND";
  }

  private String keyType() {
    return textKeys ? "STRING" : "BIGINT";
  }
}
