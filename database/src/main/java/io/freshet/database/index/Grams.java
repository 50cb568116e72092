package io.freshet.database.index;

import io.freshet.core.function.Letters;
import io.freshet.core.function.StringFunctions;
import io.freshet.core.type.Bytes;
import it.unimi.dsi.fastutil.HashCommon;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * A text in lower case, and its keys in an ngram index.
 *
 * <p>It has a key for each position: a byte for the class of its length, the <em>window</em> of
 * twelve characters from there on, hashed one by one into eight bytes, and then its length and the
 * position in two bytes each. So the texts with a gram of any size up to twelve are a range of keys
 * in each class. One more key, in class 0, has its length alone.
 */
final class Grams {
  /** A longer text has only the key of its length, which is taken as one more than this. */
  static final int MAX_LENGTH = 30_000;

  /** The size of the grams in a signature. */
  static final int SIGNED_SIZE = 3;

  /** The bits for each character of a window; the first must tell short grams apart. */
  private static final int[] WIDTHS = {10, 10, 8, 4, 4, 4, 4, 4, 4, 4, 4, 4};

  /** The least length of each class after the first. Short texts are sought by short grams. */
  private static final int[] CLASSES = {8, 12, 18, 26, 38};

  static final int WINDOW = WIDTHS.length;

  private static final int KEY_BYTES = 13;
  private static final int LENGTH_AT = 9;
  private static final int POSITION_AT = 11;

  private final Letters letters;

  Grams(Bytes text) {
    letters = new Letters(StringFunctions.lower(text));
  }

  /** The keys of the texts whose lengths are in a range. */
  static Clues.Range ofLengths(int least, int greatest) {
    return new Clues.Range(key(0, 0, least, 0), key(0, 0, greatest, 0));
  }

  static int lengthIn(Bytes key) {
    return ByteBuffer.wrap(key.array()).getShort(key.offset() + LENGTH_AT);
  }

  static int positionIn(Bytes key) {
    return ByteBuffer.wrap(key.array()).getShort(key.offset() + POSITION_AT);
  }

  int length() {
    return letters.length();
  }

  void keys(Consumer<Bytes> keys) {
    int length = length();
    keys.accept(key(0, 0, length, 0));
    for (int position = 0; length <= MAX_LENGTH && position < length; position++) {
      keys.accept(key(classOf(length), window(position, length - position), length, position));
    }
  }

  /** At least the keys at which a part of this text stands in texts of some lengths. */
  List<Clues.Range> ranges(int start, int size, int leastLength, int greatestLength) {
    long first = window(start, size);
    long last = first | ((1L << Arrays.stream(WIDTHS).skip(size).sum()) - 1);
    List<Clues.Range> ranges = new ArrayList<>();
    for (int each = classOf(leastLength); each <= classOf(greatestLength); each++) {
      ranges.add(
          new Clues.Range(key(each, first, leastLength, 0), key(each, last, greatestLength, -1)));
    }
    return ranges;
  }

  Signature signature() {
    long low = 0;
    long high = 0;
    long gram = 0;
    for (int end = 0; end < length(); end++) {
      gram = (gram << 21 | letters.at(end)) & Long.MAX_VALUE;
      if (end >= SIGNED_SIZE - 1) {
        long bit = HashCommon.mix(gram) >>> 57;
        low |= (~bit >>> 6 & 1) << bit;
        high |= (bit >>> 6) << bit;
      }
    }
    return new Signature(length(), low, high);
  }

  /** With zeros for the characters beyond a size. */
  private long window(int start, int size) {
    long window = 0;
    for (int place = 0; place < WINDOW; place++) {
      int hash = place < size ? letters.at(start + place) * 0x9e3779b9 : 0;
      window = window << WIDTHS[place] | hash >>> (Integer.SIZE - WIDTHS[place]);
    }
    return window;
  }

  private static int classOf(int length) {
    int above = 0;
    while (above < CLASSES.length && length >= CLASSES[above]) {
      above++;
    }
    return above + 1;
  }

  private static Bytes key(int lengthClass, long window, int length, int position) {
    return Bytes.of(
        ByteBuffer.allocate(KEY_BYTES)
            .put((byte) lengthClass)
            .putLong(window)
            .putShort((short) Math.min(length, MAX_LENGTH + 1))
            .putShort((short) position)
            .array());
  }
}
