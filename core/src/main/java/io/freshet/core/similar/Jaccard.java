package io.freshet.core.similar;

/**
 * What a least Jaccard similarity asks of the sizes of two sets and of their overlap. Each bound
 * gives way by more than a division can round.
 *
 * @param threshold above zero, since a pair that shares nothing meets any other
 */
public record Jaccard(double threshold) {
  private static final double SLACK = 1 - 1e-12;

  /** The least size of a set that is similar to one of a size, and so their least overlap. */
  public int leastSize(int size) {
    return roundedUp(threshold * size);
  }

  public int greatestSize(int size) {
    return (int) (size / threshold / SLACK);
  }

  public int leastOverlap(int size, int otherSize) {
    return roundedUp(threshold / (1 + threshold) * ((double) size + otherSize));
  }

  /** Among any so many elements of a set is one of every similar set. It may be zero. */
  public int prefix(int size) {
    return Math.max(0, size - leastSize(size) + 1);
  }

  private static int roundedUp(double count) {
    return Math.max(1, (int) Math.ceil(count * SLACK));
  }
}
