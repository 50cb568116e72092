package io.freshet.core.similar;

/**
 * A text cut into one piece more than it may have edits, so that some piece stays whole. The pieces
 * are as even as can be, and are numbered from zero.
 *
 * @param length in characters; unless it is more than the edits, some piece is empty
 */
public record Pieces(int length, int edits) {
  public int count() {
    return edits + 1;
  }

  /** Where a piece starts, and the one before it ends. */
  public int start(int piece) {
    return (int) ((long) length * piece / count());
  }

  public int length(int piece) {
    return start(piece + 1) - start(piece);
  }

  /**
   * With {@link #latestStart}, where to look for a piece in another text. If that is within the
   * edits, some piece is whole there with no more edits before it than pieces, nor after it.
   */
  public int earliestStart(int piece, int otherLength) {
    return Math.max(0, start(piece) + Math.max(-piece, otherLength - length - (edits - piece)));
  }

  public int latestStart(int piece, int otherLength) {
    return Math.min(
        otherLength - length(piece),
        start(piece) + Math.min(piece, otherLength - length + (edits - piece)));
  }
}
