package io.freshet.core.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A run of bytes that nobody changes, ordered as unsigned. For UTF-8 that is by code point. */
public final class Bytes implements Comparable<Bytes> {
  public static final Bytes EMPTY = of(new byte[0]);

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final int SHORT_BYTES = 2 * Long.BYTES;

  /** For each short length, the masks of the two words that hold so many bytes. */
  private static final long[] MASKS = masks();

  private final byte[] array;
  private final int offset;
  private final int length;

  /** Shares the array. */
  public Bytes(byte[] array, int offset, int length) {
    this.array = array;
    this.offset = offset;
    this.length = length;
  }

  /** Shares the array. */
  public static Bytes of(byte[] array) {
    return new Bytes(array, 0, array.length);
  }

  /** The text in UTF-8. */
  public static Bytes of(String text) {
    return of(text.getBytes(UTF_8));
  }

  /** The eight bytes at an index, least significant first. */
  public static long getLong(byte[] array, int index) {
    return (long) LONGS.get(array, index);
  }

  /** Stores eight bytes at an index, least significant first. */
  public static void setLong(byte[] array, int index, long value) {
    LONGS.set(array, index, value);
  }

  public byte[] array() {
    return array;
  }

  public int offset() {
    return offset;
  }

  public int length() {
    return length;
  }

  public byte get(int index) {
    return array[offset + index];
  }

  /** The bytes from one index up to another, shared. */
  public Bytes slice(int from, int to) {
    return new Bytes(array, offset + from, to - from);
  }

  /** Whether two words hold it. Such a run is compared and hashed without a loop. */
  public boolean isShort() {
    return length <= SHORT_BYTES;
  }

  /** The first or the second eight bytes of a short run, with zeros past its end. */
  public long word(int index) {
    int start = offset + index * Long.BYTES;
    long bits =
        start + Long.BYTES <= array.length ? getLong(array, start) : lastBytes(array, start);
    return bits & MASKS[2 * length + index];
  }

  /** The first or the second eight bytes of any run, as a signed number that is in their order. */
  public long orderedWord(int index) {
    return Long.reverseBytes(slice(0, Math.min(length, SHORT_BYTES)).word(index)) ^ Long.MIN_VALUE;
  }

  /** The same bytes, in an array that is long enough for whole words to be read. */
  public Bytes padded() {
    return isShort()
        ? new Bytes(Arrays.copyOfRange(array, offset, offset + SHORT_BYTES), 0, length)
        : this;
  }

  /** Whether another run stands at an index of this one. */
  public boolean has(Bytes part, int index) {
    return part.length <= length - index && slice(index, index + part.length).equals(part);
  }

  /** A copy. */
  public byte[] toArray() {
    return Arrays.copyOfRange(array, offset, offset + length);
  }

  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(
        array, offset, offset + length, other.array, other.offset, other.offset + other.length);
  }

  @Override
  public boolean equals(@Nullable Object object) {
    if (!(object instanceof Bytes other) || length != other.length) {
      return false;
    }
    if (isShort()) {
      return ((word(0) ^ other.word(0)) | (word(1) ^ other.word(1))) == 0;
    }
    if (length <= 2 * SHORT_BYTES) {
      return (difference(other, 0) | difference(other, length - SHORT_BYTES)) == 0;
    }
    return Arrays.equals(
        array, offset, offset + length, other.array, other.offset, other.offset + other.length);
  }

  @Override
  public int hashCode() {
    long hash = length;
    int rest = 0;
    for (; length - rest > SHORT_BYTES; rest += Long.BYTES) {
      hash = stir(hash + getLong(array, offset + rest));
    }
    Bytes end = slice(rest, length);
    return Long.hashCode(stir(stir(hash + end.word(0)) + end.word(1)));
  }

  /** The bytes read as UTF-8. */
  @Override
  public String toString() {
    return new String(array, offset, length, UTF_8);
  }

  /** The bits in which the two words at an index differ. */
  private long difference(Bytes other, int index) {
    int own = offset + index;
    int others = other.offset + index;
    return (getLong(array, own) ^ getLong(other.array, others))
        | (getLong(array, own + Long.BYTES) ^ getLong(other.array, others + Long.BYTES));
  }

  private static long stir(long bits) {
    return (bits ^ (bits >>> 32)) * 0x9e3779b97f4a7c15L;
  }

  private static long lastBytes(byte[] array, int start) {
    long bits = 0;
    for (int index = array.length - 1; index >= start; index--) {
      bits = bits << Byte.SIZE | (array[index] & 0xFF);
    }
    return bits;
  }

  private static long[] masks() {
    long[] masks = new long[2 * (SHORT_BYTES + 1)];
    for (int index = 0; index < masks.length; index++) {
      int bytes = Math.min(Long.BYTES, index / 2 - index % 2 * Long.BYTES);
      masks[index] = bytes <= 0 ? 0 : -1L >>> (Long.SIZE - bytes * Byte.SIZE);
    }
    return masks;
  }
}
