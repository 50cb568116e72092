package io.freshet.engine.near;

import io.freshet.core.function.Letters;
import io.freshet.core.type.Bytes;
import it.unimi.dsi.fastutil.longs.LongArrays;

/** The characters of one text after another, with a hash of any run of them in constant time. */
final class HashedText {
  private static final long BASE = 0x9e3779b97f4a7c15L;

  private long[] prefixes = {0};
  private long[] powers = {1};
  private int length;
  private int parities;

  void read(Bytes text) {
    Letters letters = new Letters(text);
    length = letters.length();
    grow(length + 1);
    parities = 0;
    for (int index = 0; index < length; index++) {
      int letter = letters.at(index);
      prefixes[index + 1] = (prefixes[index] + letter) * BASE;
      parities ^= 1 << letter;
    }
  }

  int length() {
    return length;
  }

  /**
   * For each of 32 classes of characters, whether their count is odd. An edit flips two at most.
   */
  int parities() {
    return parities;
  }

  long hash(int start, int count) {
    return prefixes[start + count] - prefixes[start] * powers[count];
  }

  private void grow(int size) {
    int known = powers.length;
    if (size > known) {
      prefixes = LongArrays.grow(prefixes, size);
      powers = LongArrays.grow(powers, size);
      for (int index = known; index < powers.length; index++) {
        powers[index] = powers[index - 1] * BASE;
      }
    }
  }
}
