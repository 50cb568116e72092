package io.freshet.storage;

import io.freshet.core.column.Column;
import io.freshet.core.type.Bytes;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One index of one segment. It is deleted when the last who holds it lets go. Its last frame lists
 * the others; see {@link SortedRuns} and {@link BoxPages}.
 */
final class IndexFile {
  private final Directory directory;
  private final long number;
  private final String name;
  private final long listPosition;
  private final AtomicInteger holders = new AtomicInteger(1);
  private volatile @Nullable Object contents;

  /** The caller holds it. */
  IndexFile(Directory directory, long number, long listPosition) {
    this.directory = directory;
    this.number = number;
    this.listPosition = listPosition;
    name = Directory.Content.INDEX.name(number);
  }

  static IndexFile readFrom(ByteBuffer in, Directory directory) {
    return new IndexFile(directory, in.getLong(), in.getLong());
  }

  void writeTo(DataOutputStream out) throws IOException {
    out.writeLong(number);
    out.writeLong(listPosition);
  }

  /** Someone must hold it already. */
  IndexFile hold() {
    holders.incrementAndGet();
    return this;
  }

  void release() {
    if (holders.decrementAndGet() == 0) {
      directory.discard(Directory.Content.INDEX, number);
    }
  }

  long number() {
    return number;
  }

  long sizeInBytes() {
    return listPosition;
  }

  /** What the last frame lists, which is read once. */
  <T> T contents(Class<T> form, Function<ByteBuffer, T> parse) {
    Object known = contents;
    if (known == null) {
      known = parse.apply(ByteBuffer.wrap(directory.read(name, file -> file.read(listPosition))));
      contents = known;
    }
    return form.cast(known);
  }

  /** The frames between consecutive positions. */
  List<Bytes> frames(long[] positions) {
    return directory.read(name, file -> file.readEach(positions));
  }

  /** The column that is the frame between two positions. */
  Column block(long position, long end, int size) {
    return directory.read(name, file -> ColumnCodec.decode(file.readBetween(position, end), size));
  }
}
