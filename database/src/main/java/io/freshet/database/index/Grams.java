package io.freshet.database.index;

import io.freshet.core.function.Letters;
import io.freshet.core.function.StringFunctions;
import io.freshet.core.type.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A text in lower case, and its keys in an ngram index.
 *
 * <p>It has a key for each position, or if it is not short for every other one. That is a byte for
 * the class of its length; the <em>window</em> of twelve characters from there on, hashed one by
 * one into eight bytes; its length and the position in two bytes each; and a byte for the character
 * before. So the texts with a gram of any size are one or two ranges of keys in each class.
 *
 * <p>One more key, in class 0, is its {@link Signature}.
 */
final class Grams {
  /** A longer text has only its signature, with a length of one more than this. */
  static final int MAX_LENGTH = 30_000;

  /** The size of the grams in a signature. */
  static final int SIGNED_SIZE = 3;

  /** The bits for each character of a window; the first must tell short grams apart. */
  private static final int[] WIDTHS = {10, 10, 8, 4, 4, 4, 4, 4, 4, 4, 4, 4};

  /** The least length of each class after the first. Short texts are sought by short grams. */
  private static final int[] CLASSES = {8, 12, 18, 26, 38};

  /** From this class on, only even positions have keys. */
  private static final int SPARSE_CLASS = 4;

  /** A longer part of a pattern would be found no better. */
  static final int LONGEST_PART = WIDTHS.length + 1;

  private static final int LENGTH_AT = 9;
  private static final int POSITION_AT = 11;
  private static final int PREVIOUS_AT = 13;

  /** Whether a text may be near, given by how much it is longer before a part and after it. */
  interface Shifts {
    boolean allow(int before, int after);
  }

  private final Letters letters;

  Grams(Bytes text) {
    letters = new Letters(StringFunctions.lower(text));
  }

  /** The texts of some lengths whose signatures pass a test, or that are too long to tell. */
  static Clues.Range ofLengths(int least, int greatest, Predicate<Signature> sieve) {
    return new Clues.Range(
        key(new Signature(least, 0, 0)),
        key(new Signature(greatest, -1, -1)),
        key -> {
          ByteBuffer fields = ByteBuffer.wrap(key.array(), key.offset() + 1, key.length() - 1);
          Signature row = new Signature(fields.getShort(), fields.getLong(), fields.getLong());
          return row.size() > MAX_LENGTH || sieve.test(row);
        });
  }

  int length() {
    return letters.length();
  }

  void keys(Consumer<Bytes> keys) {
    keys.accept(key(signature()));
    int length = length();
    int lengthClass = classOf(length);
    for (int at = 0; length <= MAX_LENGTH && at < length; at += stride(lengthClass)) {
      keys.accept(key(lengthClass, window(at, length - at), length, at, previous(at)));
    }
  }

  /** At least the keys of the texts, of some lengths, that have a part of this one. */
  List<Clues.Range> ranges(
      int start, int size, int leastLength, int greatestLength, Shifts shifts) {
    List<Clues.Range> ranges = new ArrayList<>();
    for (int each = classOf(leastLength); each <= classOf(greatestLength); each++) {
      for (int skipped = 0; skipped < stride(each); skipped++) {
        int at = start + skipped;
        long first = window(at, size - skipped);
        ranges.add(
            new Clues.Range(
                key(each, first, leastLength, 0, 0),
                key(each, first | bitsAfter(size - skipped), greatestLength, -1, -1),
                fits(at, skipped > 0, shifts)));
      }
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
        long bit = (gram * 0x9e3779b97f4a7c15L) >>> 57;
        low |= (~bit >>> 6 & 1) << bit;
        high |= (bit >>> 6) << bit;
      }
    }
    return new Signature(length(), low, high);
  }

  private Predicate<Bytes> fits(int at, boolean needsPrevious, Shifts shifts) {
    return key -> {
      ByteBuffer fields = ByteBuffer.wrap(key.array());
      int before = fields.getShort(key.offset() + POSITION_AT) - at;
      return shifts.allow(before, fields.getShort(key.offset() + LENGTH_AT) - length() - before)
          && (!needsPrevious || key.get(PREVIOUS_AT) == previous(at));
    };
  }

  private byte previous(int position) {
    return position == 0 ? 0 : (byte) letters.at(position - 1);
  }

  /** With zeros for the characters beyond a size. */
  private long window(int start, int size) {
    long window = 0;
    for (int place = 0; place < WIDTHS.length; place++) {
      int hash = place < size ? letters.at(start + place) * 0x9e3779b9 : 0;
      window = window << WIDTHS[place] | hash >>> (Integer.SIZE - WIDTHS[place]);
    }
    return window;
  }

  private static long bitsAfter(int size) {
    long bits = -1;
    for (int place = 0; place < Math.min(size, WIDTHS.length); place++) {
      bits >>>= WIDTHS[place];
    }
    return bits;
  }

  private static int stride(int lengthClass) {
    return lengthClass < SPARSE_CLASS ? 1 : 2;
  }

  private static int classOf(int length) {
    int above = 0;
    while (above < CLASSES.length && length >= CLASSES[above]) {
      above++;
    }
    return above + 1;
  }

  private static Bytes key(int lengthClass, long window, int length, int position, int previous) {
    return Bytes.of(
        ByteBuffer.allocate(PREVIOUS_AT + 1)
            .put((byte) lengthClass)
            .putLong(window)
            .putShort(capped(length))
            .putShort((short) position)
            .put((byte) previous)
            .array());
  }

  private static Bytes key(Signature signature) {
    return Bytes.of(
        ByteBuffer.allocate(1 + Short.BYTES + 2 * Long.BYTES)
            .put((byte) 0)
            .putShort(capped(signature.size()))
            .putLong(signature.low())
            .putLong(signature.high())
            .array());
  }

  private static short capped(int length) {
    return (short) Math.min(length, MAX_LENGTH + 1);
  }
}
