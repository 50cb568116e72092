package io.freshet.core.function;

import io.freshet.core.SqlState;
import io.freshet.core.type.Bytes;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** A compiled LIKE pattern. A match takes at worst the pattern's length times the text's. */
public final class LikePattern {
  /** What stands between the percent signs: each part is its texts between the underscores. */
  private final Bytes[][] parts;

  /** A pattern for ILIKE, which matches in lower case. */
  public record Folded(LikePattern pattern) {
    public static Folded of(String pattern) {
      return new Folded(new LikePattern(Utf8.changeCase(Bytes.of(pattern), false)));
    }
  }

  private LikePattern(Bytes pattern) {
    List<Bytes[]> parsed = new ArrayList<>();
    List<Bytes> texts = new ArrayList<>();
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    int index = 0;
    while (index <= pattern.length()) {
      byte next = index == pattern.length() ? (byte) '%' : pattern.get(index);
      index++;
      if (next == '%' || next == '_') {
        texts.add(Bytes.of(text.toByteArray()).padded());
        text.reset();
      } else if (next != '\\') {
        text.write(next);
      } else if (index < pattern.length()) {
        text.write(pattern.get(index++));
      } else {
        throw SqlState.INVALID_ESCAPE_SEQUENCE.error(
            "LIKE pattern must not end with escape character");
      }
      if (next == '%') {
        parsed.add(texts.toArray(Bytes[]::new));
        texts.clear();
      }
    }
    parts = parsed.toArray(Bytes[][]::new);
  }

  public static LikePattern of(String pattern) {
    return new LikePattern(Bytes.of(pattern));
  }

  /** What every text that matches begins with. */
  public Bytes prefix() {
    return parts[0][0];
  }

  /** The longest text that stands in every text that matches. */
  @Sql("$like_literal(text) text")
  public static Bytes longestLiteral(LikePattern pattern) {
    return Arrays.stream(pattern.parts)
        .flatMap(Arrays::stream)
        .max(Comparator.comparingInt(Utf8::length))
        .orElseThrow();
  }

  /** {@code LIKE}. */
  @Sql("~~(text, text) boolean")
  @Sql("~~(bpchar, text) boolean")
  public static boolean like(Bytes text, LikePattern pattern) {
    return pattern.matches(text);
  }

  /** {@code NOT LIKE}. */
  @Sql("!~~(text, text) boolean")
  @Sql("!~~(bpchar, text) boolean")
  public static boolean notLike(Bytes text, LikePattern pattern) {
    return !pattern.matches(text);
  }

  /** {@code ILIKE}. */
  @Sql("~~*(text, text) boolean")
  @Sql("~~*(bpchar, text) boolean")
  public static boolean ilike(Bytes text, Folded folded) {
    return folded.pattern.matches(Utf8.changeCase(text, false));
  }

  /** {@code NOT ILIKE}. */
  @Sql("!~~*(text, text) boolean")
  @Sql("!~~*(bpchar, text) boolean")
  public static boolean notIlike(Bytes text, Folded folded) {
    return !ilike(text, folded);
  }

  /** Rewrites a pattern that has another escape character, or none, to use the backslash. */
  @Sql("like_escape(text, text) text")
  public static String likeEscape(String pattern, String escape) {
    int marker = escapeCharacter(escape);
    StringBuilder rewritten = new StringBuilder();
    boolean escaped = false;
    for (int next : pattern.codePoints().toArray()) {
      if (!escaped && next == '\\' && marker != '\\') {
        rewritten.append('\\');
      }
      escaped = !escaped && next == marker;
      rewritten.appendCodePoint(escaped ? '\\' : next);
    }
    return rewritten.toString();
  }

  /** The character of an ESCAPE clause, or -1 if it is empty. */
  static int escapeCharacter(String escape) {
    if (escape.codePointCount(0, escape.length()) > 1) {
      throw SqlState.INVALID_ESCAPE_SEQUENCE
          .error("invalid escape string")
          .withHint("Escape string must be empty or one character.");
    }
    return escape.isEmpty() ? -1 : escape.codePointAt(0);
  }

  /** Each part between the first and the last takes its first place: a later would gain nothing. */
  private boolean matches(Bytes text) {
    int index = endOf(parts[0], text, 0);
    if (parts.length == 1) {
      return index == text.length();
    }
    for (int part = 1; index >= 0 && part < parts.length - 1; part++) {
      index = find(parts[part], text, index, 0);
    }
    if (index < 0) {
      return false;
    }
    Bytes[] last = parts[parts.length - 1];
    if (last.length > 1) {
      return find(last, text, index, text.length()) >= 0;
    }
    int start = text.length() - last[0].length();
    return start >= index && text.has(last[0], start);
  }

  /** The end of a part's first match from an index on that reaches far enough, or -1. */
  private static int find(Bytes[] part, Bytes text, int from, int leastEnd) {
    for (int start = Utf8.indexOf(text, part[0], from); start >= 0; ) {
      int end = endAfterFirst(part, text, start + part[0].length());
      if (end >= leastEnd) {
        return end;
      }
      start =
          start < text.length() ? Utf8.indexOf(text, part[0], Utf8.advance(text, start, 1)) : -1;
    }
    return -1;
  }

  /** The end of a part if it stands at an index, or -1. */
  private static int endOf(Bytes[] part, Bytes text, int index) {
    return part[0].length() == 0 || text.has(part[0], index)
        ? endAfterFirst(part, text, index + part[0].length())
        : -1;
  }

  private static int endAfterFirst(Bytes[] part, Bytes text, int endOfFirst) {
    int index = endOfFirst;
    for (int next = 1; next < part.length; next++) {
      if (index == text.length()) {
        return -1;
      }
      index = Utf8.advance(text, index, 1);
      if (!text.has(part[next], index)) {
        return -1;
      }
      index += part[next].length();
    }
    return index;
  }
}
