package io.freshet.storage.table;

import io.freshet.core.column.BytesColumn;
import io.freshet.core.column.Column;
import io.freshet.core.column.ColumnBuilder;
import io.freshet.core.column.LongColumn;
import io.freshet.core.geo.Coordinates;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.DateTimes;
import io.freshet.core.type.Interval;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Ordering;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * Builds a key whose bytes are equal, and ordered, as SQL's values are.
 *
 * <p>A key is its <em>space</em>, the id of a table or an index, in eight bytes, and then values.
 * NULL is the byte 2. Any other value is the byte 1 and then:
 *
 * <ul>
 *   <li>an integer or a time: eight bytes, most significant first, with the sign inverted.
 *   <li>a float: the same for its bits, all but the sign inverted if it is negative; -0 is 0.
 *   <li>a numeric: 0, 1 or 2 for its sign, then its exponent as an integer, its digits without
 *       trailing zeros and a zero byte, all inverted if it is negative.
 *   <li>an interval: its whole days and the rest, as integers.
 *   <li>an array: its elements, then a zero byte.
 *   <li>anything else: its canonical bytes with 255 after each zero, then two zeros.
 * </ul>
 */
public final class KeyBuilder {
  public static final int SPACE_BYTES = Long.BYTES;

  private static final int END = 0;
  private static final int PRESENT = 1;
  private static final int NULL = 2;

  private byte[] bytes = new byte[32];
  private int length;

  public KeyBuilder(long space) {
    putLong(space ^ Long.MIN_VALUE);
  }

  /** Goes on from a key. */
  public KeyBuilder(byte[] start) {
    bytes = Arrays.copyOf(start, start.length + 16);
    length = start.length;
  }

  /** Whether the keys of a type are in its order. Those of any type are equal when it is. */
  public static boolean keepsOrder(Type type) {
    return type.kind() == Kind.ARRAY ? keepsOrder(type.elementType()) : type.kind() != Kind.JSONB;
  }

  static long spaceOf(byte[] key) {
    return ByteBuffer.wrap(key).getLong();
  }

  /** One key followed by the values of another. */
  public static byte[] join(byte[] first, byte[] second) {
    byte[] joined = Arrays.copyOf(first, first.length + second.length - SPACE_BYTES);
    System.arraycopy(second, SPACE_BYTES, joined, first.length, second.length - SPACE_BYTES);
    return joined;
  }

  /** The first of two keys that were joined, given the second. */
  public static Bytes firstOfJoined(byte[] joined, byte[] second) {
    return new Bytes(joined, 0, joined.length - second.length + SPACE_BYTES);
  }

  public KeyBuilder add(Type type, Column column, int row) {
    if (column.isNull(row)) {
      return addNull();
    }
    put(PRESENT);
    if (column instanceof LongColumn longs) {
      putBits(type, longs.get(row));
    } else {
      putEncoded(type, ((BytesColumn) column).get(row));
    }
    return this;
  }

  public KeyBuilder addNull() {
    put(NULL);
    return this;
  }

  public byte[] build() {
    return Arrays.copyOf(bytes, length);
  }

  private void putBits(Type type, long bits) {
    if (type.kind().isFloat()) {
      long canonical = Double.doubleToLongBits(Double.longBitsToDouble(bits) + 0.0);
      putLong(canonical < 0 ? canonical ^ Long.MAX_VALUE : canonical);
    } else {
      putLong(bits);
    }
  }

  private void putEncoded(Type type, Bytes value) {
    switch (type.kind()) {
      case NUMERIC -> putNumeric((BigDecimal) Values.decode(type, value));
      case INTERVAL -> {
        Interval interval = (Interval) Values.decode(type, value);
        putLong(interval.wholeDays());
        putLong(DateTimes.timeOf(interval.micros()));
      }
      case POINT, BOX, POLYGON -> {
        for (int index = 0; index < Coordinates.count(value); index++) {
          putBits(Type.DOUBLE, Double.doubleToLongBits(Coordinates.get(value, index)));
        }
      }
      case ARRAY -> putArray(type.elementType(), (List<?>) Values.decode(type, value));
      default -> putEscaped(Ordering.canonical(type, value));
    }
  }

  private void putNumeric(BigDecimal value) {
    put(value.signum() + 1);
    if (value.signum() == 0) {
      return;
    }
    int start = length;
    BigDecimal magnitude = value.abs().stripTrailingZeros();
    putLong((long) magnitude.precision() - magnitude.scale());
    magnitude.unscaledValue().toString().chars().forEach(this::put);
    put(END);
    for (int index = start; value.signum() < 0 && index < length; index++) {
      bytes[index] = (byte) ~bytes[index];
    }
  }

  private void putArray(Type type, List<?> elements) {
    ColumnBuilder builder = ColumnBuilder.of(type, elements.size());
    elements.forEach(element -> Values.append(type, builder, element));
    Column column = builder.build();
    for (int index = 0; index < elements.size(); index++) {
      add(type, column, index);
    }
    put(END);
  }

  private void putEscaped(Bytes value) {
    for (int index = 0; index < value.length(); index++) {
      put(value.get(index));
      if (value.get(index) == 0) {
        put(0xff);
      }
    }
    put(END);
    put(END);
  }

  private void putLong(long value) {
    for (int shift = Long.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
      put((int) ((value ^ Long.MIN_VALUE) >>> shift));
    }
  }

  private void put(int value) {
    if (length == bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * length);
    }
    bytes[length++] = (byte) value;
  }
}
