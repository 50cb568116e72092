package io.freshet.engine.near;

import io.freshet.core.similar.Pieces;
import io.freshet.core.type.Bytes;
import java.util.BitSet;

/**
 * Finds the texts within so many edits of one.
 *
 * <p>A text is listed under each of its {@link Pieces}, with its length. A search takes each length
 * that is close enough, and looks for the pieces at the few positions where one must be. An item is
 * an entry with its text's {@link HashedText#parities}, which rule most of the rest out.
 */
final class SpellingFinder implements Finder {
  /** So many items are tested in the time of one look-up. */
  private static final int ITEMS_PER_LOOK_UP = 16;

  private final int edits;
  private final Postings byLength = new Postings();
  private final Postings byPiece = new Postings();
  private final BitSet lengths = new BitSet();
  private final HashedText text = new HashedText();

  SpellingFinder(int edits) {
    this.edits = edits;
  }

  @Override
  public void add(int entry, int group, Bytes value, double bound) {
    text.read(value);
    long item = (long) text.parities() << Integer.SIZE | entry;
    lengths.set(text.length());
    byLength.add(group, text.length(), item);
    if (text.length() > edits) {
      Pieces pieces = new Pieces(text.length(), edits);
      for (int piece = 0; piece < pieces.count(); piece++) {
        byPiece.add(group, signature(pieces, piece, pieces.start(piece)), item);
      }
    }
  }

  @Override
  public void find(int group, Bytes value, double bound, Candidates candidates) {
    text.read(value);
    for (int length = lengths.nextSetBit(Math.max(0, text.length() - edits));
        length >= 0 && length - text.length() <= edits;
        length = lengths.nextSetBit(length + 1)) {
      long all = byLength.find(group, length);
      if (length <= edits || Postings.size(all) <= ITEMS_PER_LOOK_UP * Math.pow(edits + 1, 2) / 2) {
        offer(byLength, all, candidates);
      } else {
        find(group, new Pieces(length, edits), candidates);
      }
    }
  }

  @Override
  public long sizeInBytes() {
    return byLength.sizeInBytes() + byPiece.sizeInBytes();
  }

  private void find(int group, Pieces pieces, Candidates candidates) {
    for (int piece = 0; piece < pieces.count(); piece++) {
      int last = pieces.latestStart(piece, text.length());
      for (int start = pieces.earliestStart(piece, text.length()); start <= last; start++) {
        offer(byPiece, byPiece.find(group, signature(pieces, piece, start)), candidates);
      }
    }
  }

  private void offer(Postings postings, long list, Candidates candidates) {
    int parities = text.parities();
    for (int index = 0; index < Postings.size(list); index++) {
      long item = postings.get(list, index);
      if (Integer.bitCount((int) (item >>> Integer.SIZE) ^ parities) <= 2L * edits) {
        candidates.offer((int) item);
      }
    }
  }

  /** Of the present text from some start on, as a piece of another. */
  private long signature(Pieces pieces, int piece, int start) {
    return text.hash(start, pieces.length(piece))
        + ((long) pieces.length() << Integer.SIZE)
        + piece;
  }
}
