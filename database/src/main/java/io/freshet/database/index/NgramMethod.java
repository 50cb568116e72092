package io.freshet.database.index;

import io.freshet.core.function.SimilarityFunctions;
import io.freshet.core.plan.Constants;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Proximity;
import io.freshet.core.similar.Jaccard;
import io.freshet.core.similar.Pieces;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Elements;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An index of a text's {@link Grams}. An edit spoils at most one of any pieces that do not overlap,
 * so one piece more than there may be edits finds every row. Lowering the case of both texts adds
 * no edit.
 */
final class NgramMethod implements Signing {
  private static final int ANY_LENGTH = Integer.MAX_VALUE;

  /** Far more than any text has characters, and small enough to add to a length. */
  private static final int ENDLESS_EDITS = 1 << 30;

  @Override
  public void keys(Bytes value, Consumer<Bytes> keys) {
    new Grams(value).keys(keys);
  }

  @Override
  public Signature signature(Bytes value) {
    return new Grams(value).signature();
  }

  @Override
  public Predicate<Signature> sieve(Sought sought) {
    if (sought.measure() == Proximity.Measure.JACCARD) {
      return gramSieve(sought);
    }
    Signature wanted = signature(sought.value());
    double edits = sought.bound();
    double spoilt = Grams.SIGNED_SIZE * edits;
    return sought.measure() == Proximity.Measure.CONTAINS
        ? row -> wanted.missingIn(row) <= spoilt
        : row ->
            Math.abs(row.size() - wanted.size()) <= edits
                && wanted.missingIn(row) <= spoilt
                && row.missingIn(wanted) <= spoilt;
  }

  @Override
  public @Nullable Finder finder(Sought sought) {
    if (sought.measure() == Proximity.Measure.JACCARD) {
      return sought.bound() <= 0 ? null : withGrams(sought);
    }
    int edits = (int) Math.min(sought.bound(), ENDLESS_EDITS);
    boolean whole = sought.measure() == Proximity.Measure.EDITS;
    if (edits < 0) {
      // As an argument, a negative number is an error, which the condition must raise.
      return whole ? entries -> new long[0] : null;
    }
    Grams pattern = new Grams(sought.value());
    boolean hasPieces = pattern.length() > edits && pattern.length() <= Grams.MAX_LENGTH;
    if (!whole) {
      Grams.Shifts inside = (before, after) -> Math.max(0, -before) + Math.max(0, -after) <= edits;
      return hasPieces ? pieces(pattern, edits, ANY_LENGTH, inside) : null;
    }
    int greatest = pattern.length() + edits;
    Finder byLength =
        Clues.of(Grams.ofLengths(Math.max(0, pattern.length() - edits), greatest, sieve(sought)));
    if (!hasPieces) {
      return byLength;
    }
    Finder byPieces =
        pieces(
            pattern,
            edits,
            greatest,
            (before, after) -> Math.abs(before) + Math.abs(after) <= edits);
    return entries -> {
      long[] rows = byPieces.find(entries);
      return rows != null ? rows : byLength.find(entries);
    };
  }

  /** A long pattern is cut into more pieces than are needed, which gives a choice. */
  private static Finder pieces(Grams pattern, int edits, int greatestLength, Grams.Shifts shifts) {
    int least = pattern.length() - edits;
    Pieces pieces =
        new Pieces(pattern.length(), Math.max(edits, pattern.length() / Grams.LONGEST_PART - 1));
    List<Clues.Clue> clues = new ArrayList<>();
    for (int piece = 0; piece < pieces.count(); piece++) {
      int start = pieces.start(piece);
      int size = pieces.length(piece);
      clues.add(done -> pattern.ranges(start, size, least, greatestLength, shifts));
    }
    Finder search = new Clues(clues, edits + 1);
    return greatestLength <= Grams.MAX_LENGTH
        ? search
        : new AnyOf(
            List.of(search, Clues.of(Grams.ofLengths(ANY_LENGTH, ANY_LENGTH, row -> true))));
  }

  /** Single grams are in so many texts that it is quicker to test those of a fitting length. */
  private static Finder withGrams(Sought sought) {
    int count = Elements.count(sought.value());
    int size = gramSize(sought);
    Jaccard jaccard = new Jaccard(sought.bound());
    return Clues.of(
        Grams.ofLengths(
            lengthFor(jaccard.leastSize(count), size),
            lengthFor(jaccard.greatestSize(count), size),
            gramSieve(sought)));
  }

  private static Predicate<Signature> gramSieve(Sought sought) {
    int size = gramSize(sought);
    int count = Elements.count(sought.value());
    long low = 0;
    long high = 0;
    for (Elements grams = new Elements(sought.value());
        size == Grams.SIGNED_SIZE && grams.next(); ) {
      Signature gram =
          new Grams(Objects.requireNonNullElse(grams.current(), Bytes.EMPTY)).signature();
      if (gram.size() == size) {
        low |= gram.low();
        high |= gram.high();
      }
    }
    Signature wanted = new Signature(count, low, high);
    return row -> {
      int rowCount = Math.max(0, row.size() - size + 1);
      int most = Math.min(count - wanted.missingIn(row), rowCount);
      return SimilarityFunctions.jaccard(most, count, rowCount) >= sought.bound();
    };
  }

  private static int gramSize(Sought sought) {
    Expr size = sought.near().indexed().operands().get(1);
    return ((Long) Objects.requireNonNull(Constants.value((Expr.Constant) size))).intValue();
  }

  private static int lengthFor(int grams, int size) {
    return (int) Math.min(ANY_LENGTH, (long) grams + size - 1);
  }
}
