package io.freshet.connectors.kafka;

import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * A partition's position is named by its number. It is the next offset and, if that is known, the
 * epoch of the leader that wrote the last record, by which a later loss of records is noticed.
 */
final class Positions {
  private Positions() {}

  static String name(int partition) {
    return Integer.toString(partition);
  }

  static String format(OffsetAndMetadata position) {
    return position.offset() + position.leaderEpoch().map(epoch -> "@" + epoch).orElse("");
  }

  /** A partition that has none is new, and is read whole. */
  static OffsetAndMetadata of(int partition, Map<String, String> positions) {
    String[] parts = positions.getOrDefault(name(partition), "0").split("@", -1);
    return new OffsetAndMetadata(
        Long.parseLong(parts[0]),
        parts.length == 1 ? Optional.empty() : Optional.of(Integer.valueOf(parts[1])),
        "");
  }
}
