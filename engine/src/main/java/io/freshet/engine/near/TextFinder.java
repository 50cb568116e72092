package io.freshet.engine.near;

import io.freshet.core.function.Letters;
import io.freshet.core.similar.Pieces;
import io.freshet.core.type.Bytes;

/**
 * Finds the texts of which some part is within a search's edits of its pattern. A text is listed
 * under each of its grams, and a search takes the rarest gram of each of its {@link Pieces}.
 */
final class TextFinder implements Finder {
  private static final int LONGEST_GRAM = 3;

  private final int gramLength;
  private final int leastEdits;
  private final Postings postings = new Postings();
  private final Finder everything = new BlindFinder();
  private final HashedText text = new HashedText();

  private TextFinder(int gramLength, int leastEdits) {
    this.gramLength = gramLength;
    this.leastEdits = leastEdits;
  }

  /** For the searches that have some {@link #gramLength(Bytes, double)}. */
  static Finder ofGrams(int length) {
    return length == 0 ? new BlindFinder() : new TextFinder(length, 0);
  }

  /** For texts that bring their edits, and any pattern. */
  static Finder forEdits(int edits) {
    return new TextFinder(2, edits);
  }

  /** No piece of the pattern is shorter. */
  static int gramLength(Bytes pattern, double edits) {
    return (int) Math.min(LONGEST_GRAM, new Letters(pattern).length() / (edits + 1));
  }

  @Override
  public void add(int entry, int group, Bytes value, double bound) {
    everything.add(entry, group, value, bound);
    text.read(value);
    for (int start = 0; start + gramLength <= text.length(); start++) {
      long gram = text.hash(start, gramLength);
      long list = postings.find(group, gram);
      if (Postings.size(list) == 0 || postings.get(list, Postings.size(list) - 1) != entry) {
        postings.add(group, gram, entry);
      }
    }
  }

  @Override
  public void find(int group, Bytes pattern, double edits, Candidates candidates) {
    text.read(pattern);
    Pieces pieces = new Pieces(text.length(), Math.max(leastEdits, (int) edits));
    if (pieces.length(0) < gramLength) {
      everything.find(group, pattern, edits, candidates);
      return;
    }
    for (int piece = 0; piece < pieces.count(); piece++) {
      long rarest = postings.find(group, text.hash(pieces.start(piece), gramLength));
      for (int start = pieces.start(piece) + 1;
          start + gramLength <= pieces.start(piece + 1);
          start++) {
        long list = postings.find(group, text.hash(start, gramLength));
        rarest = Postings.size(list) < Postings.size(rarest) ? list : rarest;
      }
      postings.offer(rarest, candidates);
    }
  }

  @Override
  public long sizeInBytes() {
    return postings.sizeInBytes() + everything.sizeInBytes();
  }
}
