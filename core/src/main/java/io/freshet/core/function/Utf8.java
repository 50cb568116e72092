package io.freshet.core.function;

import io.freshet.core.type.Bytes;

/** Characters within valid UTF-8, found without decoding it. */
final class Utf8 {
  private static final int SHORT_PART_BYTES = 64;
  private static final long LOW_BITS = 0x0101010101010101L;

  private Utf8() {}

  static int length(Bytes text) {
    int characters = 0;
    for (int i = 0; i < text.length(); i++) {
      characters += startsCharacter(text.get(i)) ? 1 : 0;
    }
    return characters;
  }

  /** The index so many characters after another, or the end if that comes first. */
  static int advance(Bytes text, int index, long characters) {
    for (long left = characters; left > 0 && index < text.length(); left--) {
      do {
        index++;
      } while (index < text.length() && !startsCharacter(text.get(index)));
    }
    return index;
  }

  /** The character that starts at an index. */
  static int codePointAt(Bytes text, int index) {
    int lead = text.get(index);
    if (lead >= 0) {
      return lead;
    }
    int units = Integer.numberOfLeadingZeros(~lead << 24);
    int codePoint = lead & (0x7f >> units);
    for (int unit = 1; unit < units; unit++) {
      codePoint = codePoint << 6 | (text.get(index + unit) & 0x3f);
    }
    return codePoint;
  }

  /** The first index of a part, from an index on; or -1. */
  static int indexOf(Bytes text, Bytes part, int from) {
    if (part.length() > SHORT_PART_BYTES) {
      return indexOfLongPart(text, part, from);
    }
    byte[] array = text.array();
    int last = text.length() - part.length();
    int index = from;
    if (part.length() > 0) {
      // Eight places at a time are tested for the part's first and last bytes.
      long firsts = LOW_BITS * (part.get(0) & 0xFF);
      long lasts = LOW_BITS * (part.get(part.length() - 1) & 0xFF);
      int lastWord = Math.min(last, array.length - text.offset() - part.length() - Long.BYTES + 1);
      for (; index <= lastWord; index += Long.BYTES) {
        int start = text.offset() + index;
        long differing =
            (Bytes.getLong(array, start) ^ firsts)
                | (Bytes.getLong(array, start + part.length() - 1) ^ lasts);
        long likely = (differing - LOW_BITS) & ~differing & (LOW_BITS << 7);
        for (; likely != 0; likely &= likely - 1) {
          int place = index + Long.numberOfTrailingZeros(likely) / Byte.SIZE;
          if (text.has(part, place)) {
            return place;
          }
        }
      }
    }
    for (; index <= last; index++) {
      if (text.has(part, index)) {
        return index;
      }
    }
    return -1;
  }

  /** Knuth, Morris and Pratt's search, whose time stays linear however the part repeats itself. */
  private static int indexOfLongPart(Bytes text, Bytes part, int from) {
    int[] borders = new int[part.length() + 1];
    for (int i = 1; i < part.length(); i++) {
      borders[i + 1] = extendMatch(part, borders, borders[i], part.get(i));
    }
    int matched = 0;
    for (int index = from; index < text.length(); index++) {
      matched = extendMatch(part, borders, matched, text.get(index));
      if (matched == part.length()) {
        return index + 1 - matched;
      }
    }
    return -1;
  }

  private static int extendMatch(Bytes part, int[] borders, int matched, byte next) {
    while (matched > 0 && part.get(matched) != next) {
      matched = borders[matched];
    }
    return part.get(matched) == next ? matched + 1 : 0;
  }

  /** The text in upper or lower case, character by character: {@code ß} stays one letter. */
  static Bytes changeCase(Bytes text, boolean upper) {
    byte[] changed = new byte[text.length()];
    char first = upper ? 'a' : 'A';
    for (int i = 0; i < changed.length; i++) {
      byte next = text.get(i);
      if (next < 0) {
        StringBuilder mapped = new StringBuilder(changed.length);
        text.toString()
            .codePoints()
            .forEach(
                letter ->
                    mapped.appendCodePoint(
                        upper ? Character.toUpperCase(letter) : Character.toLowerCase(letter)));
        return Bytes.of(mapped.toString());
      }
      changed[i] = next >= first && next < first + 26 ? (byte) (next ^ 0x20) : next;
    }
    return Bytes.of(changed);
  }

  static boolean startsCharacter(byte unit) {
    return (unit & 0xc0) != 0x80;
  }
}
