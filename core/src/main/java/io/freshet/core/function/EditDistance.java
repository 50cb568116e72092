package io.freshet.core.function;

import io.freshet.core.SqlState;
import io.freshet.core.type.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Levenshtein's distance over code points. */
final class EditDistance {
  /** The largest table of distances that is filled: about half a second's work. */
  private static final long MAX_CELLS = 1L << 32;

  /** Up to so many edits are found between texts of any length. */
  private static final int MAX_EDITS_OF_LONG_TEXTS = 256;

  /** Up to so many edits, following diagonals is faster than filling even a small table. */
  private static final int FEW_EDITS = 4;

  private static final int LONG_TEXT_LETTERS = 1024;

  private EditDistance() {}

  /** The distance if it is at most the limit, and else some greater number. */
  static int upTo(Bytes left, Bytes right, long limit, Runnable checkCancelled) {
    int start = commonPrefix(left, right);
    int end = commonSuffix(left, right, start);
    Letters first = new Letters(left.slice(start, left.length() - end));
    Letters second = new Letters(right.slice(start, right.length() - end));
    Letters shorter = first.length() <= second.length() ? first : second;
    Letters longer = first.length() <= second.length() ? second : first;
    if (shorter.length() == 0 || longer.length() - shorter.length() > limit) {
      return longer.length() - shorter.length();
    }
    if (limit <= FEW_EDITS || shorter.length() > LONG_TEXT_LETTERS) {
      int tried = (int) Math.min(limit, MAX_EDITS_OF_LONG_TEXTS);
      int distance = alongDiagonals(shorter, longer, tried, checkCancelled);
      if (distance <= tried || tried == limit) {
        return distance;
      }
    }
    byte[] steps = lastRow(shorter, longer, 1, checkCancelled);
    int distance = shorter.length();
    for (byte step : steps) {
      distance += step;
    }
    return distance;
  }

  /** Whether some part of a text is within so many edits of a pattern. */
  static boolean contains(Bytes text, Bytes pattern, long edits, Runnable checkCancelled) {
    if (edits == 0) {
      return Utf8.indexOf(text, pattern, 0) >= 0;
    }
    Letters wanted = new Letters(pattern);
    if (wanted.length() <= edits) {
      return true;
    }
    int distance = wanted.length();
    for (byte step : lastRow(wanted, new Letters(text), 0, checkCancelled)) {
      distance += step;
      if (distance <= edits) {
        return true;
      }
    }
    return false;
  }

  /** The bytes of the whole characters with which both begin. */
  private static int commonPrefix(Bytes left, Bytes right) {
    int most = Math.min(left.length(), right.length());
    int length = 0;
    while (length < most && left.get(length) == right.get(length)) {
      length++;
    }
    while (length < most && !Utf8.startsCharacter(left.get(length))) {
      length--;
    }
    return length;
  }

  private static int commonSuffix(Bytes left, Bytes right, int prefix) {
    int most = Math.min(left.length(), right.length()) - prefix;
    int length = 0;
    while (length < most
        && left.get(left.length() - 1 - length) == right.get(right.length() - 1 - length)) {
      length++;
    }
    while (length > 0 && !Utf8.startsCharacter(left.get(left.length() - length))) {
      length--;
    }
    return length;
  }

  /**
   * Ukkonen's method: for each number of edits in turn, how far each diagonal of the table gets. It
   * gives one more than the limit for any greater distance.
   */
  private static int alongDiagonals(
      Letters shorter, Letters longer, int limit, Runnable checkCancelled) {
    int goal = longer.length() - shorter.length();
    int middle = limit + 1;
    int[] rows = new int[2 * middle + 1];
    Arrays.fill(rows, -1);
    for (int edits = 0; edits <= limit; edits++) {
      if (shorter.length() > LONG_TEXT_LETTERS) {
        checkCancelled.run();
      }
      // The other diagonals are out of the table, or too far from the goal for the edits left.
      int from = Math.max(Math.max(-edits, -shorter.length()), goal - (limit - edits));
      int to = Math.min(Math.min(edits, longer.length()), goal + (limit - edits));
      int before = from > to ? -1 : rows[middle + from - 1];
      for (int diagonal = from; diagonal <= to; diagonal++) {
        int same = rows[middle + diagonal];
        int end = Math.min(shorter.length(), longer.length() - diagonal);
        int row = Math.min(end, Math.max(before, Math.max(same, rows[middle + diagonal + 1]) + 1));
        while (row < end && shorter.at(row) == longer.at(row + diagonal)) {
          row++;
        }
        if (diagonal == goal && row == shorter.length()) {
          return edits;
        }
        before = same;
        rows[middle + diagonal] = row;
      }
    }
    return limit + 1;
  }

  /**
   * Myers's method, which fills 64 rows of the table at a time. It gives the difference of each
   * cell in the last row from the one before.
   *
   * @param firstStep that difference in the first row: 0 lets the pattern start anywhere
   */
  private static byte[] lastRow(
      Letters pattern, Letters text, int firstStep, Runnable checkCancelled) {
    if (pattern.length() > Long.SIZE && (long) pattern.length() * text.length() > MAX_CELLS) {
      throw SqlState.PROGRAM_LIMIT_EXCEEDED
          .error("texts are too long for edit distance")
          .withDetail(
              "Their lengths, %d and %d, multiply to more than %d."
                  .formatted(pattern.length(), text.length(), MAX_CELLS));
    }
    byte[] steps = new byte[text.length()];
    Arrays.fill(steps, (byte) firstStep);
    for (int top = 0; top < pattern.length(); top += Long.SIZE) {
      if (text.length() > LONG_TEXT_LETTERS) {
        checkCancelled.run();
      }
      int height = Math.min(Long.SIZE, pattern.length() - top);
      Places places = new Places(pattern, top, height);
      long rises = -1;
      long falls = 0;
      for (int column = 0; column < steps.length; column++) {
        int fellAbove = steps[column] >>> 31;
        int roseAbove = -steps[column] >>> 31;
        long equal = places.of(text.at(column));
        long vertical = equal | falls;
        equal |= fellAbove;
        long horizontal = (((equal & rises) + rises) ^ rises) | equal;
        long rose = falls | ~(horizontal | rises);
        long fell = rises & horizontal;
        steps[column] = (byte) ((rose >>> (height - 1) & 1) - (fell >>> (height - 1) & 1));
        rose = rose << 1 | roseAbove;
        rises = (fell << 1 | fellAbove) | ~(vertical | rose);
        falls = rose & vertical;
      }
    }
    return steps;
  }

  /** For each letter, the bits of its places among up to 64 letters of a pattern. */
  private static final class Places {
    private static final int SLOTS = 128;

    private final long[] bits = new long[SLOTS];

    /** The letter in each slot; null where each letter is its own slot. */
    private final int @Nullable [] letters;

    Places(Letters pattern, int from, int count) {
      letters = pattern.isAscii() ? null : new int[SLOTS];
      for (int place = 0; place < count; place++) {
        int letter = pattern.at(from + place);
        int slot = letters == null ? letter : slot(letters, letter);
        bits[slot] |= 1L << place;
        if (letters != null) {
          letters[slot] = letter;
        }
      }
    }

    long of(int letter) {
      if (letters != null) {
        return bits[slot(letters, letter)];
      }
      return letter < SLOTS ? bits[letter] : 0;
    }

    private int slot(int[] taken, int letter) {
      int slot = letter % SLOTS;
      while (bits[slot] != 0 && taken[slot] != letter) {
        slot = (slot + 1) % SLOTS;
      }
      return slot;
    }
  }
}
