package io.freshet.engine.near;

import it.unimi.dsi.fastutil.Hash;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrays;

/**
 * Lists of numbers that only grow, by a group and a signature. Lists whose names collide are one.
 *
 * <p>All lie in one array, and a list that has filled a power of two moves to the end of that. A
 * list is known by its start and its size in one long, until the next addition.
 */
final class Postings {
  private final Long2LongOpenHashMap lists = new Long2LongOpenHashMap(0, Hash.FAST_LOAD_FACTOR);
  private long[] items = LongArrays.EMPTY_ARRAY;
  private int used;

  /** Returns the list's new size. */
  int add(int group, long signature, long item) {
    long name = name(group, signature);
    long list = lists.get(name);
    int start = start(list);
    int size = size(list);
    if ((size & (size - 1)) == 0) {
      int end = Math.addExact(used, Math.max(1, 2 * size));
      items = LongArrays.grow(items, end, used);
      System.arraycopy(items, start, items, used, size);
      start = used;
      used = end;
    }
    items[start + size] = item;
    lists.put(name, (long) start << Integer.SIZE | (size + 1));
    return size + 1;
  }

  /** A list, which is empty if there is none. */
  long find(int group, long signature) {
    return lists.get(name(group, signature));
  }

  long get(long list, int index) {
    return items[start(list) + index];
  }

  /** Offers each item of a list whose items are entries. */
  void offer(long list, Finder.Candidates candidates) {
    for (int index = 0; index < size(list); index++) {
      candidates.offer((int) get(list, index));
    }
  }

  static int size(long list) {
    return (int) list;
  }

  long sizeInBytes() {
    return Long.BYTES
        * (items.length + 2L * HashCommon.arraySize(lists.size(), Hash.FAST_LOAD_FACTOR));
  }

  private static int start(long list) {
    return (int) (list >>> Integer.SIZE);
  }

  private static long name(int group, long signature) {
    return HashCommon.murmurHash3(signature) + group;
  }
}
