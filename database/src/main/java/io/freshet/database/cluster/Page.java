package io.freshet.database.cluster;

import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One answer to a job that asks for input. The job takes it whole, between two checkpoints, and is
 * then at its last place.
 *
 * <p>A job's tasks run side by side, so only the end of a tick orders two inputs' rows. A look-up
 * join needs that order; for it, a tick ends wherever the rows turn from one of its sides to
 * another.
 */
final class Page {
  /** A page ends with the first tick of the server that takes it past this. */
  static final int BYTES = 4 << 20;

  private enum Side {
    LOOKED_UP,
    VALUES,
    OTHER
  }

  private final DataOutputStream out;
  private final Set<Long> lookedUp;
  private Place place;
  private @Nullable Side side;
  private long bytes;

  /**
   * @param lookedUp the relations on the right of look-up joins
   */
  Page(DataOutputStream out, Place from, Set<Long> lookedUp) {
    this.out = out;
    this.lookedUp = lookedUp;
    place = from;
  }

  Place place() {
    return place;
  }

  boolean isFull() {
    return bytes >= BYTES;
  }

  /** Starts a tick. */
  void open(long clock) throws IOException {
    if (clock != place.clock()) {
      close(place.at(clock));
    }
  }

  void add(Packet rows) throws IOException {
    Side ofInput = lookedUp.contains(rows.input()) ? Side.LOOKED_UP : Side.OTHER;
    Side next = rows.kind() == Packet.Kind.VALUES ? Side.VALUES : ofInput;
    if (side != null && side != next && !lookedUp.isEmpty()) {
      close(place);
    }
    side = next;
    write(rows);
  }

  /** Ends a tick. */
  void close(Place reached) throws IOException {
    place = reached;
    side = null;
    write(Packet.of(Packet.Kind.PLACE, 0, reached));
  }

  private void write(Packet packet) throws IOException {
    packet.writeTo(out);
    bytes += packet.payload().length;
  }
}
