package io.freshet.core.function;

import io.freshet.core.SqlState;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.EncodedArray;
import io.freshet.core.type.Values;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the parts of a text. */
public final class TokenFunctions {
  private static final String WORD = "[\\p{L}\\p{M}\\p{Nd}_\\u200c\\u200d]";

  /** After a word, {@code &} or {@code /}, the sign is part of a name, an entity or a URL. */
  private static final Pattern HASHTAG =
      Pattern.compile("(?<![\\p{L}\\p{Nd}_&/])[#\\uff03]((?!\\p{M})" + WORD + "++)");

  private TokenFunctions() {}

  /**
   * The tags in lower case and without {@code #}, in order and with repeats. A tag is a run of
   * letters, digits and {@code _} in any script, whose {@code #} follows none of these, nor {@code
   * &} or a slash.
   */
  @Sql("hashtags(text) text[]")
  public static List<?> hashtags(String text) {
    return HASHTAG
        .matcher(text)
        .results()
        .map(tag -> StringFunctions.lower(Bytes.of(tag.group(1))).toString())
        .toList();
  }

  /**
   * The runs of letters and digits in lower case, in order and with repeats. An accent or a vowel
   * sign stays with its letter.
   */
  @Sql("word_tokens(text) text[]")
  public static Bytes words(Bytes original) {
    Bytes text = Utf8.changeCase(original, false);
    EncodedArray words = new EncodedArray(text.length() + 1);
    int start = 0;
    for (int index = 0; index < text.length(); ) {
      int letter = Utf8.codePointAt(text, index);
      int next = letter < 0x80 ? index + 1 : Utf8.advance(text, index, 1);
      if (!Character.isLetterOrDigit(letter) && (start == index || !isMark(letter))) {
        if (start < index) {
          words.add(text.slice(start, index));
        }
        start = next;
      }
      index = next;
    }
    if (start < text.length()) {
      words.add(text.slice(start, text.length()));
    }
    return words.build();
  }

  /** Each run of so many characters in lower case, in order and with repeats. */
  @Sql("gram_tokens(text, integer) text[]")
  public static Bytes grams(Bytes original, long size) {
    Bytes text = Utf8.changeCase(original, false);
    long count = Math.max(0, Utf8.length(text) - checkGramSize(size) + 1);
    EncodedArray grams = new EncodedArray(Values.checkSize(count * (size + 1)));
    int start = 0;
    int end = Utf8.advance(text, 0, size);
    for (long gram = 0; gram < count; gram++) {
      grams.add(text.slice(start, end));
      start = Utf8.advance(text, start, 1);
      end = Utf8.advance(text, end, 1);
    }
    return grams.build();
  }

  /** The size of a gram, unless it is below 1. */
  public static long checkGramSize(long size) {
    if (size < 1) {
      throw SqlState.INVALID_PARAMETER_VALUE.error(
          "the size of a gram must be at least 1, but is " + size);
    }
    return size;
  }

  private static boolean isMark(int letter) {
    int type = Character.getType(letter);
    return type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK;
  }
}
