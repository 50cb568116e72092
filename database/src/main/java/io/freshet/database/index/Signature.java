package io.freshet.database.index;

/**
 * A value in a few bits, which rule out most values that are not near another without reading them.
 *
 * @param size in tokens or in characters
 * @param low with {@code high}, a bit for each token or gram, which several may share
 */
public record Signature(int size, long low, long high) {
  /** At least so many of its tokens or grams are not among those of the other. */
  int missingIn(Signature other) {
    return Long.bitCount(low & ~other.low) + Long.bitCount(high & ~other.high);
  }
}
