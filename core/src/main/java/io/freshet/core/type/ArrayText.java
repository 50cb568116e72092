package io.freshet.core.type;

import io.freshet.core.SqlState;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The text form of a one-dimensional array, such as <code>{1,"a b",NULL}</code>. */
final class ArrayText {
  private final String text;
  private final char delimiter;
  private int index;

  private ArrayText(String text, char delimiter) {
    this.text = text;
    this.delimiter = delimiter;
  }

  static List<?> parse(Type elementType, String text, ZoneId zone) {
    return Values.mapElements(
        new ArrayText(text, elementType.kind().arrayDelimiter()).readArray(),
        element -> TextFormat.parse(elementType, (String) element, zone));
  }

  static String format(Type elementType, List<?> array, ZoneId zone) {
    char delimiter = elementType.kind().arrayDelimiter();
    StringJoiner text = new StringJoiner(String.valueOf(delimiter), "{", "}");
    for (Object element : array) {
      text.add(
          element == null
              ? "NULL"
              : quoteIfNeeded(TextFormat.format(elementType, element, zone), delimiter));
      Values.checkSize(text.length());
    }
    return text.toString();
  }

  private static String quoteIfNeeded(String element, char delimiter) {
    boolean plain = !element.isEmpty() && !element.equalsIgnoreCase("NULL");
    for (int i = 0; plain && i < element.length(); i++) {
      plain =
          element.charAt(i) != delimiter
              && "{}\"\\".indexOf(element.charAt(i)) < 0
              && !TextFormat.isSpace(element.charAt(i));
    }
    return plain ? element : '"' + element.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private List<?> readArray() {
    if (accept('[') && text.contains("]=")) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error("array bounds are not supported");
    }
    index = 0;
    require(accept('{'));
    if (accept('{')) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error("multidimensional arrays are not supported");
    }
    List<@Nullable String> elements = new ArrayList<>();
    if (!accept('}')) {
      do {
        elements.add(accept('"') ? readQuoted() : readBare());
      } while (accept(delimiter));
      require(accept('}'));
    }
    require(text.substring(index).isBlank());
    return elements;
  }

  private String readQuoted() {
    StringBuilder element = new StringBuilder();
    for (char next = read(); next != '"'; next = read()) {
      element.append(next == '\\' ? read() : next);
    }
    return element.toString();
  }

  private @Nullable String readBare() {
    StringBuilder element = new StringBuilder();
    boolean escaped = false;
    int trimmedLength = 0;
    for (char next = read(); next != delimiter && next != '}'; next = read()) {
      require(next != '"' && next != '{');
      escaped |= next == '\\';
      element.append(next == '\\' ? read() : next);
      if (!TextFormat.isSpace(next)) {
        trimmedLength = element.length();
      }
    }
    index--;
    require(trimmedLength > 0);
    String trimmed = element.substring(0, trimmedLength);
    return !escaped && trimmed.equalsIgnoreCase("NULL") ? null : trimmed;
  }

  private char read() {
    require(index < text.length());
    return text.charAt(index++);
  }

  /** Skips white space, and then the character if it is next. */
  private boolean accept(char expected) {
    while (index < text.length() && TextFormat.isSpace(text.charAt(index))) {
      index++;
    }
    boolean found = index < text.length() && text.charAt(index) == expected;
    index += found ? 1 : 0;
    return found;
  }

  private void require(boolean wellFormed) {
    if (!wellFormed) {
      throw SqlState.INVALID_TEXT_REPRESENTATION.error(
          "malformed array literal: " + TextFormat.quote(text));
    }
  }
}
