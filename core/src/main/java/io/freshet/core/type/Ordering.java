package io.freshet.core.type;

import io.freshet.core.geo.Coordinates;
import java.math.BigDecimal;
import java.util.List;
import java.util.UUID;

/** SQL's order and equality of values that are not NULL. */
public final class Ordering {
  private Ordering() {}

  /** The two zeros are equal, and NaN equals itself and is greatest. */
  public static int compare(double left, double right) {
    return left == right ? 0 : Double.compare(left, right);
  }

  /** Compares two encoded values. */
  public static int compare(Type type, Bytes left, Bytes right) {
    return switch (type.kind()) {
      case NUMERIC, INTERVAL, JSONB, ARRAY ->
          compareBoxed(type, Values.decode(type, left), Values.decode(type, right));
      case BPCHAR -> unpadded(left).compareTo(unpadded(right));
      case POINT, BOX, POLYGON -> Coordinates.compare(left, right);
      default -> left.compareTo(right);
    };
  }

  /** Compares two boxed values. */
  public static int compareBoxed(Type type, Object left, Object right) {
    return switch (type.kind()) {
      case BOOLEAN -> ((Boolean) left).compareTo((Boolean) right);
      case SMALLINT, INTEGER, BIGINT, DATE, TIME, TIMESTAMP, TIMESTAMPTZ, OID, RECORD ->
          ((Long) left).compareTo((Long) right);
      case REAL, DOUBLE -> compare((Double) left, (Double) right);
      case NUMERIC -> ((BigDecimal) left).compareTo((BigDecimal) right);
      case TEXT,
          VARCHAR,
          BPCHAR,
          NAME,
          CHAR,
          BYTEA,
          UUID,
          POINT,
          BOX,
          POLYGON,
          REGCLASS,
          REGTYPE,
          REGPROC,
          REGNAMESPACE ->
          compare(type, Values.encode(type, left), Values.encode(type, right));
      case INTERVAL -> compareIntervals((Interval) left, (Interval) right);
      case JSONB -> JsonTree.compareRoots(((Jsonb) left).tree(), ((Jsonb) right).tree());
      case ARRAY -> compareArrays(type.elementType(), (List<?>) left, (List<?>) right);
    };
  }

  /** Whether equal values always have equal bytes, or bits. */
  public static boolean isBytewise(Type type) {
    return switch (type.kind()) {
      case REAL, DOUBLE, NUMERIC, INTERVAL, JSONB, BPCHAR -> false;
      case ARRAY -> isBytewise(type.elementType());
      default -> true;
    };
  }

  /** The same bytes for all equal values, such as 1.0 and 1.00. Only for hashing and equality. */
  public static Bytes canonical(Type type, Bytes value) {
    if (isBytewise(type)) {
      return value;
    }
    return type.kind() == Kind.BPCHAR
        ? unpadded(value)
        : canonicalBytes(type, Values.decode(type, value));
  }

  private static Bytes unpadded(Bytes text) {
    int end = text.length();
    while (end > 0 && text.get(end - 1) == ' ') {
      end--;
    }
    return text.slice(0, end);
  }

  private static Bytes canonicalBytes(Type type, Object value) {
    if (value instanceof List<?> array) {
      return Encoding.encodeArray(
          Type.BYTEA,
          Values.mapElements(array, element -> canonicalBytes(type.elementType(), element)));
    }
    if (value instanceof String padded) {
      return unpadded(Bytes.of(padded));
    }
    if (value instanceof Interval interval) {
      return Encoding.pair(interval.wholeDays(), DateTimes.timeOf(interval.micros()));
    }
    if (value instanceof Jsonb json) {
      return Bytes.of(JsonPrinter.canonical(json.tree()));
    }
    if (value instanceof BigDecimal number) {
      return Encoding.encodeNumeric(number.stripTrailingZeros());
    }
    // Adding zero turns -0 into 0.
    return Encoding.pair(Double.doubleToLongBits((Double) value + 0.0), 0);
  }

  private static int compareIntervals(Interval left, Interval right) {
    int order = Long.compare(left.wholeDays(), right.wholeDays());
    return order != 0
        ? order
        : Long.compare(DateTimes.timeOf(left.micros()), DateTimes.timeOf(right.micros()));
  }

  private static int compareArrays(Type elementType, List<?> left, List<?> right) {
    for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
      Object first = left.get(i);
      Object second = right.get(i);
      int order =
          first == null || second == null
              ? Boolean.compare(first == null, second == null)
              : compareBoxed(elementType, first, second);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(left.size(), right.size());
  }
}
