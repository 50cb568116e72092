package io.freshet.formats.binary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.column.BytesColumn;
import io.freshet.core.column.Column;
import io.freshet.core.column.LongColumn;
import io.freshet.core.geo.Box;
import io.freshet.core.geo.Point;
import io.freshet.core.geo.Polygon;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Interval;
import io.freshet.core.type.Jsonb;
import io.freshet.core.type.Kind;
import io.freshet.core.type.NamedOid;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import java.math.BigDecimal;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads and writes values as PostgreSQL's receive and send functions do. */
public final class BinaryFormat {
  private static final int JSONB_VERSION = 1;
  private static final int NULL_LENGTH = -1;

  private BinaryFormat() {}

  /** The boxed value, checked and then fitted to the type. */
  public static Object decode(Type type, Bytes bytes) {
    return decode(type, PgType.oid(type), bytes);
  }

  /** The same for a value whose sender calls its type by another OID, such as json's for jsonb. */
  public static Object decode(Type type, int oid, Bytes bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes.array(), bytes.offset(), bytes.length());
    try {
      Object value =
          type.kind() == Kind.ARRAY ? readArray(type, in) : read(PgType.withOid(oid), in);
      if (in.hasRemaining()) {
        throw invalid("incorrect binary data format for type " + type);
      }
      return Values.fit(type, value);
    } catch (BufferUnderflowException e) {
      throw SqlState.INVALID_BINARY_REPRESENTATION.error(
          "insufficient binary data for type " + type, e);
    }
  }

  /** The text of bytes that must be UTF-8 without a zero. */
  public static String decodeText(Bytes bytes) {
    String text = bytes.toString();
    if (text.indexOf(0) >= 0) {
      throw notUtf8((byte) 0);
    }
    // Lenient decoding is the fast one, and marks whatever it could not read.
    if (text.indexOf('\uFFFD') >= 0) {
      ByteBuffer in = ByteBuffer.wrap(bytes.array(), bytes.offset(), bytes.length());
      if (UTF_8.newDecoder().decode(in, CharBuffer.allocate(bytes.length()), true).isError()) {
        throw notUtf8(in.get());
      }
    }
    return text;
  }

  /** Appends a value of a column that is not NULL. */
  public static void encode(Type type, Column column, int row, OutputBuffer out) {
    if (column instanceof LongColumn longs) {
      writeBits(type.kind(), longs.get(row), out);
    } else if (type.kind().isText() && type.kind() != Kind.CHAR) {
      out.put(((BytesColumn) column).get(row));
    } else {
      encode(type, requireNonNull(Values.get(type, column, row)), out);
    }
  }

  /** Appends a boxed value. */
  public static void encode(Type type, Object value, OutputBuffer out) {
    switch (type.kind()) {
      case TEXT, VARCHAR, BPCHAR, NAME, BYTEA, UUID -> out.put(Values.encode(type, value));
      case CHAR -> out.put(value.equals("") ? "\0" : (String) value);
      case REGCLASS, REGTYPE, REGPROC, REGNAMESPACE -> out.putInt((int) ((NamedOid) value).oid());
      case NUMERIC -> BinaryNumeric.write((BigDecimal) value, out);
      case JSONB -> out.put(JSONB_VERSION).put(value.toString());
      case POINT -> writePoint((Point) value, out);
      case BOX -> {
        writePoint(((Box) value).upperRight(), out);
        writePoint(((Box) value).lowerLeft(), out);
      }
      case POLYGON -> {
        List<Point> outline = ((Polygon) value).outline();
        out.putInt(outline.size());
        outline.forEach(point -> writePoint(point, out));
      }
      case ARRAY -> writeArray(type, (List<?>) value, out);
      case INTERVAL -> {
        Interval interval = (Interval) value;
        out.putLong(interval.micros()).putInt(interval.days()).putInt(interval.months());
      }
      default -> writeBits(type.kind(), Values.toBits(type, value), out);
    }
  }

  static FreshetException invalid(String message) {
    return SqlState.INVALID_BINARY_REPRESENTATION.error(message);
  }

  private static Object read(PgType type, ByteBuffer in) {
    return switch (type) {
      case BOOL -> in.get() != 0;
      case INT2 -> (long) in.getShort();
      case INT4 -> (long) in.getInt();
      case OID -> Integer.toUnsignedLong(in.getInt());
      case REGCLASS, REGTYPE, REGPROC, REGNAMESPACE ->
          NamedOid.unnamed(Integer.toUnsignedLong(in.getInt()));
      case CHAR -> {
        Bytes character = take(in, 1);
        yield character.get(0) == 0 ? "" : decodeText(character);
      }
      case RECORD ->
          throw SqlState.FEATURE_NOT_SUPPORTED.error("a record as input is not supported");
      case INT8 -> in.getLong();
      case FLOAT4 -> (double) in.getFloat();
      case FLOAT8 -> in.getDouble();
      case NUMERIC -> BinaryNumeric.read(in);
      case TEXT, VARCHAR, BPCHAR, NAME -> decodeText(take(in, in.remaining()));
      case BYTEA -> Bytes.of(take(in, in.remaining()).toArray());
      case UUID -> new UUID(in.getLong(), in.getLong());
      case DATE -> BinaryTime.readDate(in.getInt());
      case TIME -> BinaryTime.readTime(in.getLong());
      case TIMESTAMP, TIMESTAMPTZ -> BinaryTime.readTimestamp(in.getLong());
      case INTERVAL -> {
        long micros = in.getLong();
        int days = in.getInt();
        yield new Interval(in.getInt(), days, micros);
      }
      case POINT -> readPoint(in);
      case BOX -> Box.of(readPoint(in), readPoint(in));
      case POLYGON -> {
        List<Point> outline = new ArrayList<>();
        for (int count = in.getInt(); outline.size() < count; ) {
          outline.add(readPoint(in));
        }
        yield Polygon.of(outline);
      }
      case JSON -> Jsonb.parse(decodeText(take(in, in.remaining())));
      case JSONB -> {
        if (in.get() != JSONB_VERSION) {
          throw invalid("unsupported jsonb version number");
        }
        yield read(PgType.JSON, in);
      }
    };
  }

  private static List<@Nullable Object> readArray(Type type, ByteBuffer in) {
    Type element = type.elementType();
    int dimensions = in.getInt();
    int flags = in.getInt();
    int oid = in.getInt();
    if (dimensions < 0 || (flags & ~1) != 0) {
      throw invalid("invalid array header");
    }
    Kind sent = PgType.type(oid).kind();
    if (sent != element.kind() && !(sent.isText() && element.kind().isText())) {
      throw SqlState.DATATYPE_MISMATCH.error(
          "binary data has array element type " + sent.sqlName() + " instead of " + element);
    }
    List<@Nullable Object> elements = new ArrayList<>();
    if (dimensions == 0) {
      return elements;
    }
    int count = in.getInt();
    int lowerBound = in.getInt();
    if (count < 0) {
      throw invalid("invalid array length");
    }
    if (dimensions > 1 || (lowerBound != (type.isVector() ? 0 : 1) && count > 0)) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error(
          "only arrays of one dimension that start at 1 are supported");
    }
    while (elements.size() < count) {
      int length = in.getInt();
      elements.add(length == NULL_LENGTH ? null : decode(element, oid, take(in, length)));
    }
    return elements;
  }

  private static Point readPoint(ByteBuffer in) {
    return new Point(in.getDouble(), in.getDouble());
  }

  private static void writePoint(Point point, OutputBuffer out) {
    out.putLong(Double.doubleToLongBits(point.x())).putLong(Double.doubleToLongBits(point.y()));
  }

  private static Bytes take(ByteBuffer in, int length) {
    if (length < 0 || length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    Bytes taken = new Bytes(in.array(), in.arrayOffset() + in.position(), length);
    in.position(in.position() + length);
    return taken;
  }

  private static void writeBits(Kind kind, long bits, OutputBuffer out) {
    switch (kind) {
      case BOOLEAN -> out.put((int) bits);
      case SMALLINT -> out.putShort((int) bits);
      case INTEGER, OID -> out.putInt((int) bits);
      case RECORD -> {
        out.putInt(2)
            .putInt(PgType.INT2.oid())
            .putInt(Short.BYTES)
            .putShort((int) (bits >> Integer.SIZE));
        out.putInt(PgType.INT4.oid()).putInt(Integer.BYTES).putInt((int) bits);
      }
      case REAL -> out.putInt(Float.floatToIntBits((float) Double.longBitsToDouble(bits)));
      case DATE -> out.putInt(BinaryTime.writeDate(bits));
      case TIMESTAMP, TIMESTAMPTZ -> out.putLong(BinaryTime.writeTimestamp(bits));
      default -> out.putLong(bits);
    }
  }

  private static void writeArray(Type type, List<?> elements, OutputBuffer out) {
    Type element = type.elementType();
    out.putInt(elements.isEmpty() ? 0 : 1);
    out.putInt(elements.stream().anyMatch(Objects::isNull) ? 1 : 0).putInt(PgType.oid(element));
    if (!elements.isEmpty()) {
      out.putInt(elements.size()).putInt(type.isVector() ? 0 : 1);
    }
    for (Object value : elements) {
      int start = out.putInt(NULL_LENGTH).size();
      if (value != null) {
        encode(element, value, out);
        out.setInt(start - Integer.BYTES, out.size() - start);
      }
    }
  }

  private static FreshetException notUtf8(byte first) {
    return SqlState.CHARACTER_NOT_IN_REPERTOIRE.error(
        "invalid byte sequence for encoding \"UTF8\": 0x" + HexFormat.of().toHexDigits(first));
  }
}
