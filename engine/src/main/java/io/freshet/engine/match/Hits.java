package io.freshet.engine.match;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * For each row of a batch, the parts of the index's lists in which its filters are. That is small
 * however many they are; {@link #pairs} spells them out, for a bounded number of rows at a time.
 */
public final class Hits {
  /** Handles, and for each the range that a row's position must be in. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Slots(int[] handles, long[] lows, long[] highs) implements Listing {}

  private sealed interface Listing {}

  /** A list of handles that need no further test. */
  non-sealed interface Lookup extends Listing {
    /** Copies the handles that a row has from one place in the list up to another. */
    void copy(int row, int from, int to, int[] out, int start);
  }

  /** So many rows, in their order, each with the handle of a filter. */
  @SuppressWarnings("ArrayRecordComponent") // Handed over, never compared.
  public record Pairs(int[] rows, int[] handles, int count) {}

  /** The hits of some whole rows, which give at most so many pairs. */
  public record Piece(int from, int to, int pairs, int lastRow) {}

  private final List<Listing> lists = new ArrayList<>();
  private final boolean mayRepeat;
  private int size;
  private int[] rows;
  private int[] listNumbers;
  private int[] froms;
  private int[] tos;
  private long[] positions;

  /** The hits in the order of their rows. */
  private int[] order = new int[0];

  /**
   * @param mayRepeat whether a row can find a filter by several of its alternatives
   */
  Hits(int expected, boolean mayRepeat) {
    this.mayRepeat = mayRepeat;
    rows = new int[expected];
    listNumbers = new int[expected];
    froms = new int[expected];
    tos = new int[expected];
    positions = new long[expected];
  }

  /** Pieces of about a batch of pairs, or of one row that has more. */
  public List<Piece> pieces(int batchRows) {
    List<Piece> pieces = new ArrayList<>();
    int from = 0;
    int pairs = 0;
    for (int index = 0; index < size; index++) {
      int hit = order[index];
      pairs = Math.addExact(pairs, tos[hit] - froms[hit]);
      if (index == size - 1 || (pairs >= batchRows && rows[order[index + 1]] != rows[hit])) {
        pieces.add(new Piece(from, index + 1, pairs, rows[hit]));
        from = index + 1;
        pairs = 0;
      }
    }
    return pieces;
  }

  /** Any number of threads may call it. Filters that have been removed may be among them. */
  public Pairs pairs(Piece piece) {
    int[] pairRows = new int[piece.pairs()];
    int[] handles = new int[piece.pairs()];
    int count = 0;
    handles[0] = fetch(piece);
    for (int index = piece.from(); index < piece.to(); ) {
      int row = rows[order[index]];
      int first = count;
      for (; index < piece.to() && rows[order[index]] == row; index++) {
        count = scan(order[index], handles, count);
      }
      count = mayRepeat ? distinct(handles, first, count) : count;
      Arrays.fill(pairRows, first, count, row);
    }
    return new Pairs(pairRows, handles, count);
  }

  int addList(Lookup lookup) {
    lists.add(lookup);
    return lists.size() - 1;
  }

  int addList(int[] handles, long[] lows, long[] highs) {
    lists.add(new Slots(handles, lows, highs));
    return lists.size() - 1;
  }

  void add(int row, int list, int from, int to, long position) {
    if (from == to) {
      return;
    }
    if (size == rows.length) {
      rows = Arrays.copyOf(rows, 2 * size);
      listNumbers = Arrays.copyOf(listNumbers, 2 * size);
      froms = Arrays.copyOf(froms, 2 * size);
      tos = Arrays.copyOf(tos, 2 * size);
      positions = Arrays.copyOf(positions, 2 * size);
    }
    rows[size] = row;
    listNumbers[size] = list;
    froms[size] = from;
    tos[size] = to;
    positions[size++] = position;
  }

  /** Ends the adding, with a counting sort. */
  void sort(int rowCount) {
    int[] next = new int[rowCount + 1];
    for (int hit = 0; hit < size; hit++) {
      next[rows[hit] + 1]++;
    }
    for (int row = 0; row < rowCount; row++) {
      next[row + 1] += next[row];
    }
    order = new int[size];
    for (int hit = 0; hit < size; hit++) {
      order[next[rows[hit]]++] = hit;
    }
  }

  /** Reads a little of each list at once, so that the scans find them in the cache. */
  private int fetch(Piece piece) {
    long sum = 0;
    for (int index = piece.from(); index < piece.to(); index++) {
      int hit = order[index];
      if (lists.get(listNumbers[hit]) instanceof Slots list) {
        long[] lows = list.lows();
        long[] highs = list.highs();
        int first = froms[hit];
        int last = tos[hit] - 1;
        int middle = (first + last) >>> 1;
        sum += list.handles()[first] + (long) list.handles()[last];
        sum += lows[first] + lows[middle] + lows[last] + highs[first] + highs[middle] + highs[last];
      }
    }
    return (int) sum;
  }

  private int scan(int hit, int[] out, int start) {
    if (lists.get(listNumbers[hit]) instanceof Lookup lookup) {
      lookup.copy(rows[hit], froms[hit], tos[hit], out, start);
      return start + tos[hit] - froms[hit];
    }
    Slots list = (Slots) lists.get(listNumbers[hit]);
    int[] handles = list.handles();
    long[] lows = list.lows();
    long[] highs = list.highs();
    long position = positions[hit];
    int count = start;
    for (int slot = froms[hit], end = tos[hit]; slot < end; slot++) {
      out[count] = handles[slot];
      count += 1 + (Windows.less(position, lows[slot]) | Windows.less(highs[slot], position));
    }
    return count;
  }

  private static int distinct(int[] handles, int from, int to) {
    Arrays.sort(handles, from, to);
    int end = Math.min(to, from + 1);
    for (int index = end; index < to; index++) {
      handles[end] = handles[index];
      end += handles[index] != handles[end - 1] ? 1 : 0;
    }
    return end;
  }
}
