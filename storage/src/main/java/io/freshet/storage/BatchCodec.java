package io.freshet.storage;

import io.freshet.core.column.Batch;
import io.freshet.core.column.Column;
import io.freshet.core.column.LongColumn;
import io.freshet.core.type.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A batch on its way to another process: its size, whether it has weights, and then each column as
 * a {@link ColumnCodec block} behind its length. The weights are the last.
 */
public final class BatchCodec {
  private static final int HEAD_BYTES = Integer.BYTES + 1;

  private BatchCodec() {}

  public static byte[] encode(Batch batch) {
    List<byte[]> blocks = new ArrayList<>();
    batch.columns().forEach(column -> blocks.add(ColumnCodec.encode(column)));
    long[] weights = batch.weights();
    if (weights != null) {
      blocks.add(ColumnCodec.encode(new LongColumn(weights, null, batch.size())));
    }
    int length = blocks.stream().mapToInt(block -> Integer.BYTES + block.length).sum();
    ByteBuffer out = ByteBuffer.allocate(HEAD_BYTES + length);
    out.putInt(batch.size()).put((byte) (weights == null ? 0 : 1));
    blocks.forEach(block -> out.putInt(block.length).put(block));
    return out.array();
  }

  public static Batch decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    int size = in.getInt();
    boolean weighted = in.get() != 0;
    List<Column> columns = new ArrayList<>();
    while (in.hasRemaining()) {
      int length = in.getInt();
      columns.add(ColumnCodec.decode(new Bytes(bytes, in.position(), length), size));
      in.position(in.position() + length);
    }
    long[] weights = weighted ? ((LongColumn) columns.remove(columns.size() - 1)).values() : null;
    return new Batch(columns, size, weights);
  }

  /** The number of rows in an encoded batch. */
  public static int size(byte[] bytes) {
    return ByteBuffer.wrap(bytes).getInt();
  }
}
