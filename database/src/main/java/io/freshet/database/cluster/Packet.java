package io.freshet.database.cluster;

import io.freshet.core.column.Batch;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Type;
import io.freshet.database.catalog.StoredForm;
import io.freshet.storage.BatchCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * One item of what the server and a job send each other: its kind, its input and its payload's
 * length, and then the payload.
 *
 * @param input the id of the relation that it is about, if it is about an input
 */
@SuppressWarnings("ArrayRecordComponent") // Packets are handed over, never compared.
public record Packet(Kind kind, long input, byte[] payload) {
  /** Reasons and payloads. */
  public static final List<Type> REJECT_TYPES = List.of(Type.TEXT, Type.TEXT);

  private static final List<Kind> KINDS = List.of(Kind.values());

  /** What the payload is: a batch as {@link BatchCodec} has it, or a record in JSON. */
  public enum Kind {
    /** A batch of changes. */
    ROWS,
    /** Nothing; it is time for the rows that the plan itself holds. */
    VALUES,
    /** A {@link Place}. It ends a tick of the job, and gives the clock of the next. */
    PLACE,
    /** A batch of {@link #REJECT_TYPES}. */
    REJECTS,
    /** A {@link Reach}. */
    REACH,
    /** A {@link Consignment}, before its rows. */
    CONSIGNMENT,
    /** Nothing; all has been sent. */
    END
  }

  public static Packet of(Kind kind, long input, Batch rows) {
    return new Packet(kind, input, BatchCodec.encode(rows));
  }

  public static Packet of(Kind kind, long input, Record content) {
    return new Packet(kind, input, StoredForm.write(content));
  }

  public static Packet of(Kind kind) {
    return new Packet(kind, 0, new byte[0]);
  }

  public static Packet readFrom(DataInput in) throws IOException {
    Kind kind = KINDS.get(in.readByte());
    long input = in.readLong();
    byte[] payload = new byte[in.readInt()];
    in.readFully(payload);
    return new Packet(kind, input, payload);
  }

  public void writeTo(DataOutput out) throws IOException {
    out.writeByte(KINDS.indexOf(kind));
    out.writeLong(input);
    out.writeInt(payload.length);
    out.write(payload);
  }

  public Batch rows() {
    return BatchCodec.decode(payload);
  }

  public <T> T content(Class<T> type) {
    return StoredForm.read(Bytes.of(payload), type);
  }
}
