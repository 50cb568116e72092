package io.freshet.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.catalog.Undeclared;
import io.freshet.core.column.BytesColumnBuilder;
import io.freshet.core.column.ColumnBuilder;
import io.freshet.core.geo.GeoJson;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Jsonb;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the JSON objects of one block into rows. */
final class JsonRecords {
  /** Enough for any integer, however it is written within reason. */
  private static final int MAX_INTEGER_CHARS = 64;

  private final Shape shape;
  private final JsonScanner scanner;
  private final byte[] data;
  private final BlockOutput<?> output;
  private final ColumnFiller[] fillers;
  private final JsonValue[] values;
  private final JsonValue root;
  private final ByteSink scratch = new ByteSink();

  JsonRecords(Shape shape, Block block, JsonScanner scanner, BlockOutput<?> output) {
    this.shape = shape;
    this.scanner = scanner;
    this.data = block.data();
    this.output = output;
    fillers = shape.fillers();
    values = new JsonValue[fillers.length];
    // A column with the path $ takes the whole record, and leaves nothing undeclared.
    boolean findsUndeclared =
        shape.undeclared() != Undeclared.DROP && !shape.fields().fillsColumn();
    root = new JsonValue(shape.fields(), scanner, data, findsUndeclared, values);
  }

  /** Checks the object at the scanner's record start, and returns its end. */
  int scan() {
    return root.scanRecord();
  }

  /** Appends the values of the object that was scanned last. */
  void append() {
    for (int index = 0; index < fillers.length; index++) {
      try {
        appendValue(fillers[index], values[index], output.column(index));
      } catch (FreshetException e) {
        throw Errors.inColumn(fillers[index].name(), e);
      }
    }
    if (shape.undeclared() == Undeclared.REJECT) {
      String field = root.firstUndeclared();
      if (field != null) {
        throw Errors.undeclared(field);
      }
    }
    scratch.clear();
    root.appendUndeclared(scratch);
    output.appendExtra(scratch);
  }

  private void appendValue(ColumnFiller filler, @Nullable JsonValue value, ColumnBuilder column) {
    if (value == null || !value.isPresent()) {
      filler.appendDefault(column);
      return;
    }
    byte first = data[value.from];
    if (first == 'n') {
      filler.appendNull(column);
    } else if (filler.kind() == Kind.JSONB) {
      ((BytesColumnBuilder) column).append(data, value.from, value.to - value.from);
    } else if (first == '"' && value.escaped) {
      scratch.clear();
      JsonStrings.unescape(data, value.from + 1, value.to - 1, scratch);
      filler.appendText(scratch.data(), 0, scratch.length(), column);
    } else {
      int quote = first == '"' ? 1 : 0;
      if (!filler.appendPlain(data, value.from + quote, value.to - quote, column)) {
        filler.appendBoxed(boxed(filler, filler.type(), value.from, value.to), column);
      }
    }
  }

  private @Nullable Object boxed(ColumnFiller filler, Type type, int from, int to) {
    byte first = data[from];
    if (first == 'n') {
      return null;
    }
    if (type.kind() == Kind.ARRAY && first != '"') {
      return array(filler, type, from);
    }
    if (first == '"' && type.kind() != Kind.JSONB) {
      return filler.parse(type, scanner.string(from, to));
    }
    if (type.kind().isGeometric()) {
      return GeoJson.readOrNull(type.kind(), Jsonb.of(new Bytes(data, from, to - from)));
    }
    String text = new String(data, from, to - from, UTF_8);
    boolean number = first == '-' || JsonScanner.isDigit(first);
    return filler.parse(type, number && type.kind().isInteger() ? asInteger(text) : text);
  }

  private List<@Nullable Object> array(ColumnFiller filler, Type type, int from) {
    if (data[from] != '[') {
      throw SqlState.INVALID_TEXT_REPRESENTATION.error(
          "type " + type + " takes a JSON array, not " + describe(data[from]));
    }
    List<@Nullable Object> elements = new ArrayList<>();
    int at = scanner.enter(from, ']', 0);
    while (at >= 0) {
      int end = scanner.skipValue(at, 1);
      elements.add(boxed(filler, type.elementType(), at, end));
      at = scanner.nextMember(end, ']');
    }
    return elements;
  }

  /** What kind of value starts with this byte. */
  static String describe(byte first) {
    return switch (first) {
      case '{' -> "an object";
      case '[' -> "an array";
      case '"' -> "a string";
      case 'n' -> "null";
      case 't', 'f' -> "a boolean";
      default -> "a number";
    };
  }

  /** Spells {@code 12.0} and {@code 1e3} as integers, and leaves any other number as it is. */
  private static String asInteger(String number) {
    if (number.length() > MAX_INTEGER_CHARS || Math.abs(Double.parseDouble(number)) > 1e19) {
      return number;
    }
    BigDecimal value = new BigDecimal(number).stripTrailingZeros();
    return value.scale() <= 0 ? value.toPlainString() : number;
  }
}
