package io.freshet.engine.near;

import io.freshet.core.similar.Jaccard;
import io.freshet.core.similar.TokenBag;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Type;
import it.unimi.dsi.fastutil.Hash;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.Long2IntMaps;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Finds the arrays whose Jaccard similarity to one reaches a threshold.
 *
 * <p>Tokens have ranks, and a set is held as its ranks in ascending order. It is listed under the
 * first few, of which a similar set must have one among its own first few. An item then gives the
 * set's size, the token's position and a summary of all tokens, which rule out most pairs before
 * their overlap is counted.
 *
 * <p>Any order is right, and the rarest first is fastest. A token that is new is taken for rarer
 * than all before it, and when a list grows long all are ranked anew by their counts.
 */
final class SetFinder implements Finder {
  private static final int LONG_LIST = 1 << 11;

  /** The rank of a search's tokens that no set has. */
  private static final int UNKNOWN = Integer.MIN_VALUE;

  private final Type type;
  private final Jaccard jaccard;

  /** From -1 down. */
  private final Long2IntOpenHashMap rankOfToken = new Long2IntOpenHashMap(0, Hash.FAST_LOAD_FACTOR);

  /** The sets end to end, each as its group, its size and its ranks. */
  private final IntArrayList sets = new IntArrayList();

  /**
   * Two items for each listing: the summary and the set's number, then the size and the position.
   */
  private Postings postings = new Postings();

  private final IntArrayList entries = new IntArrayList();
  private final IntArrayList starts = new IntArrayList();
  private int countWhenRanked;

  SetFinder(Type type, double threshold) {
    this.type = type;
    jaccard = new Jaccard(threshold);
    rankOfToken.defaultReturnValue(UNKNOWN);
  }

  @Override
  public void add(int entry, int group, Bytes value, double bound) {
    int start = sets.size();
    long[] tokens = TokenBag.of(type, value);
    sets.add(group);
    sets.add(tokens.length);
    for (long token : tokens) {
      int next = ~rankOfToken.size();
      int known = rankOfToken.putIfAbsent(token, next);
      sets.add(known == UNKNOWN ? next : known);
    }
    entries.add(entry);
    starts.add(start);
    if (list(entries.size() - 1) >= LONG_LIST && entries.size() >= 2 * countWhenRanked) {
      rankAnew();
    }
  }

  @Override
  public void find(int group, Bytes value, double bound, Candidates candidates) {
    long[] tokens = TokenBag.of(type, value);
    int[] ranks = new int[tokens.length];
    Arrays.setAll(ranks, token -> rankOfToken.get(tokens[token]));
    Arrays.sort(ranks);
    int summary = summary(ranks, 0, ranks.length);
    for (int position = 0; position < jaccard.prefix(ranks.length); position++) {
      if (ranks[position] != UNKNOWN) {
        offer(postings.find(group, ranks[position]), ranks, position, summary, candidates);
      }
    }
  }

  @Override
  public long sizeInBytes() {
    return postings.sizeInBytes()
        + (long) (Long.BYTES + Integer.BYTES)
            * HashCommon.arraySize(rankOfToken.size(), Hash.FAST_LOAD_FACTOR)
        + Integer.BYTES * (sets.elements().length + 2L * starts.elements().length);
  }

  /** A set that fails by the positions of the first token it shares fails by the later ones too. */
  private void offer(long list, int[] ranks, int position, int summary, Candidates candidates) {
    int leastSize = jaccard.leastSize(ranks.length);
    int greatestSize = jaccard.greatestSize(ranks.length);
    for (int index = 0; index < Postings.size(list); index += 2) {
      long place = postings.get(list, index + 1);
      int size = (int) (place >>> Integer.SIZE);
      if (size < leastSize || size > greatestSize) {
        continue;
      }
      long item = postings.get(list, index);
      int needed = jaccard.leastOverlap(size, ranks.length);
      int differing = Integer.bitCount((int) (item >>> Integer.SIZE) ^ summary);
      if (differing <= size + ranks.length - 2 * needed
          && Math.min(size - (int) place, ranks.length - position) >= needed
          && candidates.isNew(entries.getInt((int) item))
          && overlap((int) item, ranks) >= needed) {
        candidates.take(entries.getInt((int) item));
      }
    }
  }

  private int overlap(int set, int[] ranks) {
    int[] held = sets.elements();
    int at = starts.getInt(set) + 2;
    int end = at + held[at - 1];
    int shared = 0;
    for (int position = 0; position < ranks.length && at < end; ) {
      int order = Integer.compare(ranks[position], held[at]);
      shared += order == 0 ? 1 : 0;
      position += order <= 0 ? 1 : 0;
      at += order >= 0 ? 1 : 0;
    }
    return shared;
  }

  /** Sorts a set and lists it. Returns the size of the longest list that it is on. */
  private int list(int set) {
    int[] held = sets.elements();
    int first = starts.getInt(set) + 2;
    int size = held[first - 1];
    Arrays.sort(held, first, first + size);
    long item = (long) summary(held, first, first + size) << Integer.SIZE | set;
    int longest = 0;
    for (int position = 0; position < jaccard.prefix(size); position++) {
      postings.add(held[first - 2], held[first + position], item);
      long place = (long) size << Integer.SIZE | position;
      longest = Math.max(longest, postings.add(held[first - 2], held[first + position], place));
    }
    return longest;
  }

  private void rankAnew() {
    int[] counts = new int[rankOfToken.size()];
    int[] held = sets.elements();
    forEachRank(at -> counts[~held[at]]--);
    int[] commonestFirst = IntStream.range(0, counts.length).toArray();
    IntArrays.radixSortIndirect(commonestFirst, counts, true);
    int[] renamed = new int[counts.length];
    for (int place = 0; place < renamed.length; place++) {
      renamed[commonestFirst[place]] = ~place;
    }
    forEachRank(at -> held[at] = renamed[~held[at]]);
    Long2IntMaps.fastForEach(rankOfToken, token -> token.setValue(renamed[~token.getIntValue()]));
    postings = new Postings();
    for (int set = 0; set < entries.size(); set++) {
      list(set);
    }
    countWhenRanked = entries.size();
  }

  /** Visits the places in {@link #sets} that hold a rank. */
  private void forEachRank(IntConsumer visitor) {
    starts.forEach(
        start -> IntStream.range(start + 2, start + 2 + sets.getInt(start + 1)).forEach(visitor));
  }

  /** A token that only one of two sets has flips at most one bit between their summaries. */
  private static int summary(int[] ranks, int from, int to) {
    int summary = 0;
    for (int at = from; at < to; at++) {
      summary ^= 1 << ranks[at];
    }
    return summary;
  }
}
