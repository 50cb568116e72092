package io.freshet.core.similar;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Elements;
import io.freshet.core.type.Ordering;
import io.freshet.core.type.Type;
import java.util.Arrays;

/** An array as a set of numbers, of which two arrays share at least as many as they do elements. */
public final class TokenBag {
  private static final Hasher64 HASHER = Hashing.komihash5_0();

  private TokenBag() {}

  /**
   * A hash for each element, in ascending order. Repeats of an element differ by their count, so a
   * multiset becomes a set. The hashes are part of the disk format.
   */
  public static long[] of(Type arrayType, Bytes array) {
    Bytes canonical = Ordering.canonical(arrayType, array);
    long[] hashes = new long[Elements.count(canonical)];
    Elements elements = new Elements(canonical);
    for (int index = 0; elements.next(); index++) {
      Bytes element = elements.current();
      hashes[index] =
          element == null
              ? 0
              : HASHER.hashBytesToLong(element.array(), element.offset(), element.length());
    }
    Arrays.sort(hashes);
    boolean repeats = false;
    for (int first = 0, index = 1; index < hashes.length; index++) {
      if (hashes[index] == hashes[first]) {
        hashes[index] = HASHER.hashLongIntToLong(hashes[first], index - first);
        repeats = true;
      } else {
        first = index;
      }
    }
    if (repeats) {
      Arrays.sort(hashes);
    }
    return hashes;
  }
}
