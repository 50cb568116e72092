package io.freshet.core.function;

import io.freshet.core.SqlState;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Elements;
import io.freshet.core.type.Ordering;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Measures how alike two texts, or two arrays, are. */
public final class SimilarityFunctions {
  private SimilarityFunctions() {}

  /** The fewest characters to insert, delete or replace to turn one text into the other. */
  @Sql("edit_distance(text, text) integer")
  @Sql("levenshtein(text, text) integer")
  public static long editDistance(Runnable checkCancelled, Bytes left, Bytes right) {
    return EditDistance.upTo(left, right, Integer.MAX_VALUE, checkCancelled);
  }

  /** The edit distance if it is at most the limit, and else one more than the limit. */
  @Sql("levenshtein_less_equal(text, text, integer) integer")
  public static long editDistanceUpTo(
      Runnable checkCancelled, Bytes left, Bytes right, long limit) {
    int distance = EditDistance.upTo(left, right, checkEdits(limit), checkCancelled);
    return distance <= limit ? distance : limit + 1;
  }

  /** Whether some part of the text is within so many edits of the pattern. */
  @Sql("edit_distance_contains(text, text, integer) boolean")
  public static boolean contains(Runnable checkCancelled, Bytes text, Bytes pattern, long edits) {
    return EditDistance.contains(text, pattern, checkEdits(edits), checkCancelled);
  }

  /**
   * The elements that two arrays share, over those that either has; 0 if one is empty. Repeats
   * count. A text stands for its {@code word_tokens}.
   */
  @Sql("similarity_jaccard(anyarray, anyarray) double")
  public static double jaccard(CallTypes types, Bytes left, Bytes right) {
    Bytes first = Ordering.canonical(types.argument(0), left);
    Bytes second = Ordering.canonical(types.argument(1), right);
    int size = Elements.count(first);
    return jaccard(overlap(first, size, second), size, Elements.count(second));
  }

  /** That of two arrays of some sizes that share so many elements. */
  public static double jaccard(int overlap, int size, int otherSize) {
    return overlap == 0 ? 0 : overlap / (double) (size + otherSize - overlap);
  }

  /** A number of edits, unless it is negative. */
  public static long checkEdits(long edits) {
    if (edits < 0) {
      throw SqlState.INVALID_PARAMETER_VALUE.error(
          "the number of edits must not be negative, but is " + edits);
    }
    return edits;
  }

  private static int overlap(Bytes array, int size, Bytes other) {
    Map<@Nullable Bytes, int[]> counts = new HashMap<>(2 * Math.min(size, 1024));
    for (Elements each = new Elements(array); each.next(); ) {
      counts.computeIfAbsent(each.current(), element -> new int[1])[0]++;
    }
    int overlap = 0;
    for (Elements each = new Elements(other); each.next(); ) {
      int[] count = counts.get(each.current());
      overlap += count != null && count[0]-- > 0 ? 1 : 0;
    }
    return overlap;
  }
}
