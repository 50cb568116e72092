package io.freshet.engine.near;

import io.freshet.core.similar.Pieces;
import io.freshet.core.type.Bytes;
import java.util.BitSet;

/**
 * Finds the patterns that are within so many edits of some part of a text. A pattern is listed
 * under the start of each of its {@link Pieces}, which a search looks for at every position.
 */
final class PatternFinder implements Finder {
  private static final int LONGEST_GRAM = 6;

  private final int edits;
  private final Postings postings = new Postings();
  private final BitSet gramLengths = new BitSet();
  private final HashedText text = new HashedText();

  PatternFinder(int edits) {
    this.edits = edits;
  }

  @Override
  public void add(int entry, int group, Bytes pattern, double bound) {
    text.read(pattern);
    // A pattern that can be deleted whole needs only its first piece, which is empty.
    Pieces pieces = new Pieces(text.length(), Math.min(edits, text.length()));
    for (int piece = 0; piece < pieces.count(); piece++) {
      int length = Math.min(LONGEST_GRAM, pieces.length(piece));
      gramLengths.set(length);
      postings.add(group, text.hash(pieces.start(piece), length), entry);
      if (length == 0) {
        return;
      }
    }
  }

  @Override
  public void find(int group, Bytes value, double bound, Candidates candidates) {
    text.read(value);
    for (int length = gramLengths.nextSetBit(0);
        length >= 0;
        length = gramLengths.nextSetBit(length + 1)) {
      for (int start = length == 0 ? 0 : text.length() - length; start >= 0; start--) {
        postings.offer(postings.find(group, text.hash(start, length)), candidates);
      }
    }
  }

  @Override
  public long sizeInBytes() {
    return postings.sizeInBytes();
  }
}
