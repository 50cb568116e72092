package io.freshet.core.function;

import io.freshet.core.type.Bytes;
import org.jspecify.annotations.Nullable;

/** A text's code points by index. Text in ASCII is read where it lies. */
public final class Letters {
  private static final long HIGH_BITS = 0x8080808080808080L;

  private final byte[] bytes;
  private final int offset;
  private final int @Nullable [] decoded;
  private final int length;

  public Letters(Bytes text) {
    bytes = text.array();
    offset = text.offset();
    decoded = isAscii(text) ? null : decode(text);
    length = decoded == null ? text.length() : decoded.length;
  }

  boolean isAscii() {
    return decoded == null;
  }

  public int length() {
    return length;
  }

  public int at(int index) {
    return decoded == null ? bytes[offset + index] : decoded[index];
  }

  private static boolean isAscii(Bytes text) {
    long bits = 0;
    int index = 0;
    for (; index + Long.BYTES <= text.length(); index += Long.BYTES) {
      bits |= Bytes.getLong(text.array(), text.offset() + index);
    }
    for (; index < text.length(); index++) {
      bits |= text.get(index);
    }
    return (bits & HIGH_BITS) == 0;
  }

  private static int[] decode(Bytes text) {
    int[] codePoints = new int[Utf8.length(text)];
    for (int letter = 0, index = 0; letter < codePoints.length; letter++) {
      codePoints[letter] = Utf8.codePointAt(text, index);
      index = Utf8.advance(text, index, 1);
    }
    return codePoints;
  }
}
