package io.freshet.storage.disk;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.type.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the frames of a file, and checks each. */
public final class FrameReader implements Closeable {
  /** Where the first frame of every file starts. */
  public static final long FIRST = Frames.FILE_HEADER_BYTES;

  private static final int SEARCH_BYTES = 1 << 16;
  private static final int MOST_KEPT_BYTES = 1 << 17;

  private final String name;
  private final Disk.File file;
  private final long size;
  private byte[] buffer = new byte[0];

  public FrameReader(Disk disk, String name) throws IOException {
    this.name = name;
    file = disk.open(name);
    try {
      size = file.size();
      checkFileHeader();
    } catch (IOException | RuntimeException failure) {
      file.close();
      throw failure;
    }
  }

  /** Where the frame after the one with this position and payload starts. */
  public static long after(long position, byte[] payload) {
    return position + Frames.HEADER_BYTES + payload.length;
  }

  public String name() {
    return name;
  }

  public long size() {
    return size;
  }

  /** The payload of the frame that must be at a position. */
  public byte[] read(long position) throws IOException {
    byte[] payload = readIfWhole(position);
    if (payload == null) {
      throw damaged(position);
    }
    return payload;
  }

  /** The payload of the frame between two positions, in one read. It is valid until the next. */
  public Bytes readBetween(long position, long end) throws IOException {
    int length = lengthBetween(position, end);
    byte[] bytes = length <= buffer.length ? buffer : new byte[length];
    buffer = length <= MOST_KEPT_BYTES ? bytes : buffer;
    file.read(position, ByteBuffer.wrap(bytes, 0, length));
    return payload(bytes, 0, length, position);
  }

  /** The payloads of the frames between consecutive positions, in one read. */
  public List<Bytes> readEach(long[] positions) throws IOException {
    long start = positions[0];
    byte[] frames = bytes(start, lengthBetween(start, positions[positions.length - 1])).array();
    List<Bytes> payloads = new ArrayList<>(positions.length - 1);
    for (int frame = 0; frame < positions.length - 1; frame++) {
      long position = positions[frame];
      payloads.add(
          payload(
              frames,
              (int) (position - start),
              lengthBetween(position, positions[frame + 1]),
              position));
    }
    return payloads;
  }

  /**
   * The payload at a position in a file whose last write may have been torn, or null at its end. A
   * bad frame that a good one follows was not the last write, and is reported.
   */
  public byte @Nullable [] readUnlessTorn(long position) throws IOException {
    byte[] payload = readIfWhole(position);
    if (payload == null && hasFrameAfter(position)) {
      throw damaged(position);
    }
    return payload;
  }

  public void sync() throws IOException {
    file.sync();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private int lengthBetween(long position, long end) {
    if (end > size || end - position <= Frames.HEADER_BYTES) {
      throw damaged(position);
    }
    return Math.toIntExact(end - position);
  }

  /** Checks the frame at an index of some bytes, which is from a position of the file. */
  private Bytes payload(byte[] array, int index, int length, long position) {
    ByteBuffer bytes = ByteBuffer.wrap(array);
    Bytes payload = new Bytes(array, index + Frames.HEADER_BYTES, length - Frames.HEADER_BYTES);
    if (!isHeader(bytes, index, position)
        || Frames.checksum(payload) != bytes.getInt(index + Integer.BYTES)) {
      throw damaged(position);
    }
    return payload;
  }

  private void checkFileHeader() throws IOException {
    if (size < FIRST) {
      throw damaged(0);
    }
    ByteBuffer header = bytes(0, Frames.FILE_HEADER_BYTES);
    if (!header.slice(0, Frames.MAGIC.length).equals(ByteBuffer.wrap(Frames.MAGIC))) {
      throw damaged(0);
    }
    int version = header.getInt(Frames.MAGIC.length);
    if (version != Frames.FORMAT_VERSION) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error(
          "file \"%s\" has format version %d, but this Freshet reads version %d"
              .formatted(name, version, Frames.FORMAT_VERSION));
    }
  }

  private byte @Nullable [] readIfWhole(long position) throws IOException {
    if (position + Frames.HEADER_BYTES > size) {
      return null;
    }
    ByteBuffer header = bytes(position, Frames.HEADER_BYTES);
    if (!isHeader(header, 0, position)) {
      return null;
    }
    byte[] payload = bytes(position + Frames.HEADER_BYTES, header.getInt(0)).array();
    return Frames.checksum(List.of(payload)) == header.getInt(Integer.BYTES) ? payload : null;
  }

  private boolean isHeader(ByteBuffer bytes, int index, long position) {
    int length = bytes.getInt(index);
    return length > 0
        && length <= size - position - Frames.HEADER_BYTES
        && bytes.getInt(index + 2 * Integer.BYTES)
            == Frames.headerChecksum(position, length, bytes.getInt(index + Integer.BYTES));
  }

  private boolean hasFrameAfter(long position) throws IOException {
    for (long start = position + 1; start < size; start += SEARCH_BYTES) {
      ByteBuffer window =
          bytes(start, (int) Math.min(size - start, SEARCH_BYTES + Frames.HEADER_BYTES));
      for (int index = 0; index + Frames.HEADER_BYTES <= window.limit(); index++) {
        if (isHeader(window, index, start + index) && readIfWhole(start + index) != null) {
          return true;
        }
      }
    }
    return false;
  }

  private ByteBuffer bytes(long position, int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    file.read(position, bytes);
    return bytes;
  }

  private FreshetException damaged(long position) {
    return SqlState.DATA_CORRUPTED.error("file \"" + name + "\" is damaged at byte " + position);
  }
}
