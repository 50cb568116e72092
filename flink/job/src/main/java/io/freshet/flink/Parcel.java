package io.freshet.flink;

import io.freshet.database.cluster.Packet;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.OutputTag;

/**
 * A {@link Packet} on its way from one task to another.
 *
 * @param key takes it to its task
 * @param tick counts the ticks that its sender has ended since the job last started
 */
@SuppressWarnings("ArrayRecordComponent") // Parcels are handed over, never compared.
public record Parcel(int key, long tick, Packet.Kind kind, long input, byte[] payload) {
  static final TypeInformation<Parcel> TYPE = TypeInformation.of(Parcel.class);

  Parcel(int key, long tick, Packet packet) {
    this(key, tick, packet.kind(), packet.input(), packet.payload());
  }

  /** Marks the parcels for a stage, or for {@link Fragment#RESULTS}. */
  static OutputTag<Parcel> tag(int stage) {
    return new OutputTag<>("for " + stage, TYPE);
  }

  Packet packet() {
    return new Packet(kind, input, payload);
  }
}
