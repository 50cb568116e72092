package io.freshet.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.column.BytesColumnBuilder;
import io.freshet.core.column.ColumnBuilder;
import io.freshet.core.column.LongColumnBuilder;
import io.freshet.core.geo.Point;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Floats;
import io.freshet.core.type.Kind;
import io.freshet.core.type.TextFormat;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import java.time.ZoneId;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts the values of one column in their place, whatever the format. The commonest spellings go
 * straight from bytes to the column; {@link TextFormat} reads all others, and reports the errors.
 */
final class ColumnFiller {
  private final InputColumn column;
  private final Type type;
  private final Kind kind;
  private final ZoneId zone;
  private final @Nullable TimeParser times;

  /** The largest value of an integer type, or the bytes that always fit a text type. */
  private final long limit;

  /** Checks the column's FORMAT. */
  ColumnFiller(InputColumn column, ZoneId zone) {
    this.column = column;
    this.type = column.type();
    this.kind = type.kind();
    this.zone = zone;
    times = TimeParser.of(kind == Kind.ARRAY ? type.elementType() : type, column.format(), zone);
    limit =
        switch (kind) {
          case SMALLINT -> Short.MAX_VALUE;
          case INTEGER -> Integer.MAX_VALUE;
          case CHAR -> 1;
          case VARCHAR -> type.precision() == null ? Long.MAX_VALUE : type.precision();
          default -> Long.MAX_VALUE;
        };
  }

  String name() {
    return column.name();
  }

  Type type() {
    return type;
  }

  Kind kind() {
    return kind;
  }

  void appendDefault(ColumnBuilder target) {
    Supplier<@Nullable Object> value = column.defaultValue();
    appendBoxed(value == null ? null : value.get(), target);
  }

  void appendNull(ColumnBuilder target) {
    if (column.notNull()) {
      throw SqlState.NOT_NULL_VIOLATION.error("null value violates not-null constraint");
    }
    target.appendNull();
  }

  void appendBoxed(@Nullable Object value, ColumnBuilder target) {
    if (value == null) {
      appendNull(target);
    } else {
      Values.append(type, target, value);
    }
  }

  /** Appends a value from its text, which is valid UTF-8 in an array with a block's padding. */
  void appendText(byte[] data, int from, int to, ColumnBuilder target) {
    if (!appendPlain(data, from, to, target)) {
      appendBoxed(parse(type, new String(data, from, to - from, UTF_8)), target);
    }
  }

  /** As {@link #appendText}, but {@code 12.0} is an integer, as data frames write it. */
  void appendUntyped(byte[] data, int from, int to, ColumnBuilder target) {
    appendText(data, from, kind.isInteger() ? withoutZeroFraction(data, from, to) : to, target);
  }

  /** As {@link #appendText}, but does nothing and returns false unless the spelling is common. */
  boolean appendPlain(byte[] data, int from, int to, ColumnBuilder target) {
    if (target instanceof BytesColumnBuilder bytes) {
      if (kind == Kind.POINT) {
        return appendPoint(data, from, to, bytes);
      }
      boolean fits = kind.isText() && to - from <= limit;
      if (fits) {
        bytes.append(data, from, to - from);
      }
      return fits;
    }
    LongColumnBuilder longs = (LongColumnBuilder) target;
    if (kind.isInteger()) {
      return appendInteger(data, from, to, longs);
    }
    if (times != null) {
      return times.appendPlain(data, from, to, longs);
    }
    return kind == Kind.BOOLEAN
        ? appendBoolean(data, from, to, longs)
        : kind == Kind.DOUBLE && appendDouble(data, from, to, longs);
  }

  /** The boxed value of a text, for this column's type or for its elements'. */
  Object parse(Type target, String text) {
    return times == null || target.kind() == Kind.ARRAY
        ? TextFormat.parse(target, text, zone)
        : times.parse(text);
  }

  private static int withoutZeroFraction(byte[] data, int from, int to) {
    int at = to - 1;
    while (at > from && data[at] == '0') {
      at--;
    }
    return at > from && data[at] == '.' ? at : to;
  }

  private boolean appendInteger(byte[] data, int from, int to, LongColumnBuilder target) {
    boolean negative = data[from] == '-';
    long magnitude = Digits.unsigned(data, negative ? from + 1 : from, to);
    if (magnitude < 0 || magnitude > limit) {
      return false;
    }
    target.append(negative ? -magnitude : magnitude);
    return true;
  }

  private static boolean appendDouble(byte[] data, int from, int to, LongColumnBuilder target) {
    boolean negative = data[from] == '-';
    double magnitude = Digits.unsignedDecimal(data, negative ? from + 1 : from, to);
    if (magnitude < 0) {
      return false;
    }
    target.appendDouble(negative ? -magnitude : magnitude);
    return true;
  }

  /** Reads {@code [x, y]} and {@code (x,y)}. */
  private static boolean appendPoint(byte[] data, int from, int to, BytesColumnBuilder target) {
    int comma = from;
    while (comma < to && data[comma] != ',') {
      comma++;
    }
    if (comma == to
        || !((data[from] == '[' && data[to - 1] == ']')
            || (data[from] == '(' && data[to - 1] == ')'))) {
      return false;
    }
    double x = coordinate(data, from + 1, comma);
    double y = coordinate(data, data[comma + 1] == ' ' ? comma + 2 : comma + 1, to - 1);
    if (!Double.isFinite(x + y)) {
      return false;
    }
    target.append(new Point(x, y).encode());
    return true;
  }

  /** NaN if it is no number. */
  private static double coordinate(byte[] data, int from, int to) {
    boolean negative = data[from] == '-';
    double magnitude = Digits.unsignedDecimal(data, negative ? from + 1 : from, to);
    if (magnitude >= 0) {
      return negative ? -magnitude : magnitude;
    }
    try {
      return Floats.parse(Kind.DOUBLE, new String(data, from, to - from, UTF_8));
    } catch (FreshetException otherSpelling) {
      return Double.NaN;
    }
  }

  private static boolean appendBoolean(byte[] data, int from, int to, LongColumnBuilder target) {
    long word = Bytes.getLong(data, from);
    boolean isTrue = to - from == 4 && (int) word == JsonScanner.TRUE;
    if (!isTrue && !(to - from == 5 && (word & 0xffffffffffL) == JsonScanner.FALSE)) {
      return false;
    }
    target.appendBoolean(isTrue);
    return true;
  }
}
