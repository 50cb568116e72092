package io.freshet.core.type;

import io.freshet.core.SqlState;
import io.freshet.core.column.BytesColumn;
import io.freshet.core.column.BytesColumnBuilder;
import io.freshet.core.column.Column;
import io.freshet.core.column.ColumnBuilder;
import io.freshet.core.column.LongColumn;
import io.freshet.core.column.LongColumnBuilder;
import io.freshet.core.geo.Geometry;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Moves boxed values, as {@link Kind} defines them, in and out of columns. */
public final class Values {
  /** The most bytes, or characters, of a value that a function builds. */
  public static final int MAX_SIZE = 1 << 28;

  private Values() {}

  public static @Nullable Object get(Type type, Column column, int row) {
    if (column.isNull(row)) {
      return null;
    }
    return column instanceof LongColumn longs
        ? fromBits(type, longs.get(row))
        : decode(type, ((BytesColumn) column).get(row));
  }

  public static void append(Type type, ColumnBuilder builder, @Nullable Object value) {
    if (value == null) {
      builder.appendNull();
    } else if (builder instanceof LongColumnBuilder longs) {
      longs.append(toBits(type, value));
    } else {
      ((BytesColumnBuilder) builder).append(encode(type, value));
    }
  }

  /** The bytes of a variable-width value. A numeric may have any size. */
  public static Bytes encode(Type type, Object value) {
    return switch (type.kind()) {
      case TEXT, VARCHAR, BPCHAR, NAME, CHAR -> Bytes.of((String) value);
      case REGCLASS, REGTYPE, REGPROC, REGNAMESPACE -> ((NamedOid) value).encode();
      case NUMERIC -> Encoding.encodeNumeric((BigDecimal) value);
      case UUID -> Encoding.encodeUuid((UUID) value);
      case INTERVAL -> Encoding.encodeInterval((Interval) value);
      case JSONB -> ((Jsonb) value).bytes();
      case POINT, BOX, POLYGON -> ((Geometry) value).encode();
      case ARRAY -> Encoding.encodeArray(type.elementType(), (List<?>) value);
      default -> (Bytes) value;
    };
  }

  /** The variable-width value of some bytes, which it may share. */
  public static Object decode(Type type, Bytes bytes) {
    return switch (type.kind()) {
      case TEXT, VARCHAR, BPCHAR, NAME, CHAR -> bytes.toString();
      case REGCLASS, REGTYPE, REGPROC, REGNAMESPACE -> NamedOid.decode(bytes);
      case NUMERIC -> Encoding.decodeNumeric(bytes);
      case UUID -> Encoding.decodeUuid(bytes);
      case INTERVAL -> Encoding.decodeInterval(bytes);
      case JSONB -> Jsonb.of(bytes);
      case POINT, BOX, POLYGON -> Geometry.decode(bytes);
      case ARRAY -> Encoding.decodeArray(type.elementType(), bytes);
      default -> bytes;
    };
  }

  /** The long that a column holds for a fixed-width value. */
  public static long toBits(Type type, Object value) {
    return switch (type.kind()) {
      case BOOLEAN -> (Boolean) value ? 1 : 0;
      case REAL, DOUBLE -> Double.doubleToLongBits((Double) value);
      default -> (Long) value;
    };
  }

  public static Object fromBits(Type type, long bits) {
    return switch (type.kind()) {
      case BOOLEAN -> Boolean.valueOf(bits != 0);
      case REAL, DOUBLE -> Double.valueOf(Double.longBitsToDouble(bits));
      default -> Long.valueOf(bits);
    };
  }

  /** Applies the type's range, precision, scale and length, as an assignment does. */
  public static Object fit(Type type, Object value) {
    return fit(type, value, false);
  }

  /** As {@link #fit}, but cuts text that is too long, as an explicit cast does. */
  public static Object fitOrCut(Type type, Object value) {
    return fit(type, value, true);
  }

  /** Applies a function to each element that is not NULL. */
  public static List<?> mapElements(List<?> array, Function<Object, @Nullable Object> function) {
    List<@Nullable Object> mapped = new ArrayList<>(array.size());
    for (Object element : array) {
      mapped.add(element == null ? null : function.apply(element));
    }
    return mapped;
  }

  /** The size of a value about to be built, if it is within {@link #MAX_SIZE}. */
  public static int checkSize(long size) {
    if (size > MAX_SIZE) {
      throw SqlState.PROGRAM_LIMIT_EXCEEDED
          .error("requested length too large")
          .withDetail("A value holds at most 256 MiB.");
    }
    return (int) size;
  }

  private static Object fit(Type type, Object value, boolean cut) {
    return switch (type.kind()) {
      case SMALLINT, INTEGER -> Integers.check(type.kind(), (Long) value);
      case REAL -> Floats.toReal((Double) value);
      case NUMERIC -> Numerics.fit(type, (BigDecimal) value);
      case VARCHAR -> fitLength(type, (String) value, cut);
      case BPCHAR -> pad(type.precision(), fitLength(type, (String) value, cut));
      case CHAR -> fitLength(Type.varchar(1), (String) value, true);
      case OID -> NamedOid.check((Long) value);
      case DATE -> DateTimes.isFinite((Long) value) ? DateTimes.checkDate((Long) value) : value;
      case TIME -> DateTimes.round((Long) value, type.precision());
      case TIMESTAMP, TIMESTAMPTZ -> DateTimes.fitTimestamp((Long) value, type.precision());
      case INTERVAL -> ((Interval) value).round(type.precision());
      case ARRAY -> mapElements((List<?>) value, element -> fit(type.elementType(), element, cut));
      default -> value;
    };
  }

  private static String pad(@Nullable Integer length, String text) {
    return length == null
        ? text
        : text + " ".repeat(length - text.codePointCount(0, text.length()));
  }

  private static String fitLength(Type type, String text, boolean cut) {
    Integer length = type.precision();
    if (length == null || text.codePointCount(0, text.length()) <= length) {
      return text;
    }
    int end = text.offsetByCodePoints(0, length);
    if (!cut && text.chars().skip(end).anyMatch(character -> character != ' ')) {
      throw SqlState.STRING_DATA_RIGHT_TRUNCATION.error("value too long for type " + type);
    }
    return text.substring(0, end);
  }
}
