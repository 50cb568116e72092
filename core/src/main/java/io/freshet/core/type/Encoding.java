package io.freshet.core.type;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of variable-width values. They are part of the disk format.
 *
 * <p>A <em>count</em> is unsigned, in groups of seven bits, least significant first, with the high
 * bit set on all but the last. An <em>integer</em> is in two's complement, most significant byte
 * first, in as few bytes as hold it, and at least one.
 *
 * <ul>
 *   <li>numeric: the scale as a count, then the unscaled value as an integer.
 *   <li>interval: the microseconds in eight bytes, then the days and the months in four each, least
 *       significant byte first.
 *   <li>uuid: its sixteen bytes, most significant first.
 *   <li>array: for each element, a count that is 0 for NULL or else one more than its length, then
 *       its bytes. A fixed-width element is its bits as an integer.
 *   <li>text, bytea and jsonb: the bytes themselves.
 * </ul>
 */
final class Encoding {
  private Encoding() {}

  static Bytes encodeNumeric(BigDecimal value) {
    BigDecimal scaled = value.scale() < 0 ? value.setScale(0) : value;
    int start = countLength(scaled.scale());
    byte[] bytes;
    if (scaled.precision() <= 18) {
      long unscaled = scaled.scaleByPowerOfTen(scaled.scale()).longValue();
      bytes = integerAt(start, unscaled);
    } else {
      byte[] unscaled = scaled.unscaledValue().toByteArray();
      bytes = new byte[start + unscaled.length];
      System.arraycopy(unscaled, 0, bytes, start, unscaled.length);
    }
    writeCount(bytes, 0, scaled.scale());
    return Bytes.of(bytes);
  }

  static BigDecimal decodeNumeric(Bytes bytes) {
    int scale = readCount(bytes, 0);
    int start = countLength(scale);
    int length = bytes.length() - start;
    return length <= Long.BYTES
        ? BigDecimal.valueOf(readInteger(bytes, start), scale)
        : new BigDecimal(new BigInteger(bytes.array(), bytes.offset() + start, length), scale);
  }

  static Bytes encodeInterval(Interval value) {
    return pair(
        value.micros(), ((long) value.months() << 32) | Integer.toUnsignedLong(value.days()));
  }

  static Interval decodeInterval(Bytes bytes) {
    long monthsAndDays = half(bytes, 1);
    return new Interval((int) (monthsAndDays >> 32), (int) monthsAndDays, half(bytes, 0));
  }

  static Bytes encodeUuid(UUID value) {
    return pair(
        Long.reverseBytes(value.getMostSignificantBits()),
        Long.reverseBytes(value.getLeastSignificantBits()));
  }

  static UUID decodeUuid(Bytes bytes) {
    return new UUID(Long.reverseBytes(half(bytes, 0)), Long.reverseBytes(half(bytes, 1)));
  }

  static Bytes encodeArray(Type elementType, List<?> array) {
    EncodedArray encoded = new EncodedArray(32);
    for (Object element : array) {
      encoded.add(element == null ? null : encodeElement(elementType, element));
    }
    return encoded.build();
  }

  static List<?> decodeArray(Type elementType, Bytes bytes) {
    List<@Nullable Object> array = new ArrayList<>();
    for (Elements elements = new Elements(bytes); elements.next(); ) {
      Bytes element = elements.current();
      array.add(element == null ? null : decodeElement(elementType, element));
    }
    return array;
  }

  /** Sixteen bytes: two longs, each least significant byte first. */
  static Bytes pair(long first, long second) {
    byte[] bytes = new byte[2 * Long.BYTES];
    Bytes.setLong(bytes, 0, first);
    Bytes.setLong(bytes, Long.BYTES, second);
    return Bytes.of(bytes);
  }

  private static long half(Bytes pair, int index) {
    return Bytes.getLong(pair.array(), pair.offset() + index * Long.BYTES);
  }

  private static Bytes encodeElement(Type type, Object element) {
    return type.kind().isFixedWidth()
        ? Bytes.of(integerAt(0, Values.toBits(type, element)))
        : Values.encode(type, element);
  }

  private static Object decodeElement(Type type, Bytes bytes) {
    return type.kind().isFixedWidth()
        ? Values.fromBits(type, readInteger(bytes, 0))
        : Values.decode(type, bytes);
  }

  /** A new array that holds an integer from an index to its end. */
  private static byte[] integerAt(int start, long value) {
    int length = (Long.SIZE - Long.numberOfLeadingZeros(value ^ (value >> 63))) / Byte.SIZE + 1;
    byte[] bytes = new byte[start + length];
    for (int i = 0; i < length; i++) {
      bytes[bytes.length - 1 - i] = (byte) (value >> (i * Byte.SIZE));
    }
    return bytes;
  }

  private static long readInteger(Bytes bytes, int start) {
    long value = bytes.get(start);
    for (int i = start + 1; i < bytes.length(); i++) {
      value = (value << Byte.SIZE) | (bytes.get(i) & 0xff);
    }
    return value;
  }

  static int countLength(int count) {
    return (Integer.SIZE + 6 - Integer.numberOfLeadingZeros(count | 1)) / 7;
  }

  static int writeCount(byte[] bytes, int index, int count) {
    for (; count > 0x7f; count >>>= 7) {
      bytes[index++] = (byte) (count | 0x80);
    }
    bytes[index] = (byte) count;
    return index + 1;
  }

  static int readCount(Bytes bytes, int index) {
    int count = 0;
    for (int shift = 0; ; shift += 7) {
      byte group = bytes.get(index++);
      count |= (group & 0x7f) << shift;
      if (group >= 0) {
        return count;
      }
    }
  }
}
