package io.freshet.core.type;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.geo.GeometryText;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;

/** PostgreSQL's text form of every type. */
public final class TextFormat {
  private static final int MAX_QUOTED_CHARACTERS = 200;

  private TextFormat() {}

  /** Reads a value and fits it to the type. The zone is for a timestamptz that names none. */
  public static Object parse(Type type, String text, ZoneId zone) {
    Kind kind = type.kind();
    Object value =
        switch (kind) {
          case BOOLEAN -> parseBoolean(text);
          case SMALLINT, INTEGER, BIGINT, OID -> Integers.parse(kind, text);
          case REAL, DOUBLE -> Floats.parse(kind, text);
          case NUMERIC -> Numerics.parse(text);
          case TEXT, VARCHAR, BPCHAR, NAME, CHAR -> checkText(text);
          case REGCLASS, REGTYPE, REGPROC, REGNAMESPACE ->
              NamedOid.unnamed(text.equals("-") ? 0 : (Long) parse(Type.OID, text, zone));
          case RECORD -> parseRecord(text);
          case BYTEA -> ByteaText.parse(text);
          case UUID -> parseUuid(text);
          case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> DateTimeParser.parse(kind, text, zone);
          case INTERVAL -> IntervalParser.parse(text);
          case JSONB -> Jsonb.parse(text);
          case POINT, BOX, POLYGON -> GeometryText.parse(kind, text);
          case ARRAY ->
              ArrayText.parse(
                  type.elementType(),
                  type.isVector() ? "{" + text.strip().replaceAll("\\s+", ",") + "}" : text,
                  zone);
        };
    return Values.fit(type, value);
  }

  /** As {@link #parse} for timestamp and timestamptz, without boxing or copying the text. */
  public static long parseTimestamp(Type type, CharSequence text, ZoneId zone) {
    return DateTimes.fitTimestamp(DateTimeParser.parse(type.kind(), text, zone), type.precision());
  }

  public static String format(Type type, Object value, ZoneId zone) {
    return switch (type.kind()) {
      case BOOLEAN -> (Boolean) value ? "t" : "f";
      case SMALLINT, INTEGER, BIGINT, TEXT, VARCHAR, UUID, INTERVAL, JSONB -> value.toString();
      case BPCHAR, NAME, CHAR, OID, REGCLASS, REGTYPE, REGPROC, REGNAMESPACE -> value.toString();
      case POINT, BOX, POLYGON -> value.toString();
      case RECORD -> "(" + ((Long) value >> Integer.SIZE) + "," + ((Long) value).intValue() + ")";
      case REAL, DOUBLE -> Floats.format(type.kind(), (Double) value);
      case NUMERIC -> ((BigDecimal) value).toPlainString();
      case BYTEA -> "\\x" + ByteaText.toHex((Bytes) value);
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ ->
          DateTimeText.format(type.kind(), (Long) value, zone, false);
      case ARRAY ->
          type.isVector()
              ? ((List<?>) value).stream().map(String::valueOf).collect(Collectors.joining(" "))
              : ArrayText.format(type.elementType(), (List<?>) value, zone);
    };
  }

  /** A user's text in quotes, for a message; cut if it is long. */
  public static String quote(CharSequence text) {
    return text.length() <= MAX_QUOTED_CHARACTERS
        ? "\"" + text + "\""
        : "\"" + text.subSequence(0, MAX_QUOTED_CHARACTERS) + "...\"";
  }

  /** The error for text that is no value of a kind. */
  public static FreshetException invalid(Kind kind, CharSequence text) {
    SqlState state =
        switch (kind) {
          case DATE, TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL -> SqlState.INVALID_DATETIME_FORMAT;
          default -> SqlState.INVALID_TEXT_REPRESENTATION;
        };
    String name = kind.sqlName().replace(" without time zone", "");
    return state.error("invalid input syntax for type " + name + ": " + quote(text));
  }

  /** Whether the text is a signed number in digits, with an optional point and exponent. */
  static boolean isDecimal(String text) {
    int start = skipSign(text, 0);
    int end = skipDigits(text, start);
    boolean point = text.startsWith(".", end);
    end = point ? skipDigits(text, end + 1) : end;
    if (end - start == (point ? 1 : 0)) {
      return false;
    }
    if (text.regionMatches(true, end, "e", 0, 1)) {
      int exponent = skipSign(text, end + 1);
      return exponent < text.length() && skipDigits(text, exponent) == text.length();
    }
    return end == text.length();
  }

  static int skipSign(String text, int index) {
    return text.startsWith("-", index) || text.startsWith("+", index) ? index + 1 : index;
  }

  static int skipDigits(String text, int index) {
    while (index < text.length() && isDigit(text.charAt(index))) {
      index++;
    }
    return index;
  }

  static boolean isDigit(char character) {
    return character >= '0' && character <= '9';
  }

  static boolean isSpace(char character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
  }

  private static String checkText(String text) {
    if (text.indexOf(0) >= 0) {
      throw SqlState.CHARACTER_NOT_IN_REPERTOIRE.error(
          "invalid byte sequence for encoding \"UTF8\": 0x00");
    }
    return text;
  }

  private static long parseRecord(String text) {
    int comma = text.indexOf(',');
    if (comma < 0 || !text.startsWith("(") || !text.endsWith(")")) {
      throw invalid(Kind.RECORD, text);
    }
    return Integers.parse(Kind.SMALLINT, text.substring(1, comma)) << Integer.SIZE
        | Integers.parse(Kind.SMALLINT, text.substring(comma + 1, text.length() - 1));
  }

  private static boolean parseBoolean(String text) {
    return switch (text.trim().toLowerCase(Locale.ROOT)) {
      case "t", "tr", "tru", "true", "y", "ye", "yes", "on", "1" -> true;
      case "f", "fa", "fal", "fals", "false", "n", "no", "of", "off", "0" -> false;
      default -> throw invalid(Kind.BOOLEAN, text);
    };
  }

  /** Reads 32 hexadecimal digits, perhaps in braces, with a hyphen allowed after any four. */
  private static UUID parseUuid(String text) {
    int braces = text.startsWith("{") && text.endsWith("}") ? 1 : 0;
    int index = braces;
    long[] halves = new long[2];
    for (int digit = 0; digit < 32; digit++) {
      if (digit > 0 && digit % 4 == 0 && text.startsWith("-", index)) {
        index++;
      }
      if (index >= text.length() || !HexFormat.isHexDigit(text.charAt(index))) {
        throw invalid(Kind.UUID, text);
      }
      halves[digit / 16] = (halves[digit / 16] << 4) | HexFormat.fromHexDigit(text.charAt(index++));
    }
    if (index != text.length() - braces) {
      throw invalid(Kind.UUID, text);
    }
    return new UUID(halves[0], halves[1]);
  }
}
