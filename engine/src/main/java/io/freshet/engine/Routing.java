package io.freshet.engine;

import io.freshet.core.column.Batch;
import io.freshet.core.column.LongColumn;
import io.freshet.engine.aggregate.Combiner;
import io.freshet.engine.operator.Selection;
import io.freshet.engine.state.Key;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The exchange within one process: a batch's rows, sorted by their shard. */
final class Routing {
  private static final int FEWEST_MOVED = 2048;
  private static final int MOST_MOVED_COLUMNS = 6;

  private final Combiner.Scratch scratch = new Combiner.Scratch();
  private Batch batch = new Batch(List.of(), 0);
  private long[] hashes = new long[0];
  private long[] spareHashes = new long[0];
  private int[] rows = new int[0];
  private int[] ends = new int[0];

  /** The shard, of so many, that keeps the key with this hash. */
  static int shardOf(long hash, int shards) {
    return (int) (((hash >>> Integer.SIZE) * shards) >>> Integer.SIZE);
  }

  void route(Batch input, @Nullable Combiner combiner, Key key, int shards) {
    batch = combiner == null ? input : combiner.combine(input, scratch);
    int size = batch.size();
    if (rows.length < size) {
      rows = new int[size];
      hashes = new long[size];
    }
    if (ends.length < shards) {
      ends = new int[shards];
    }
    key.hash(key.in(batch), size, hashes);
    if (shards == 1) {
      for (int row = 0; row < size; row++) {
        rows[row] = row;
      }
      ends[0] = size;
    } else {
      sortByShard(size, shards);
      if (size >= FEWEST_MOVED && isNarrow(batch)) {
        moveIntoOrder(size);
      }
    }
  }

  /** Lets go of the batch. */
  void clear() {
    batch = new Batch(List.of(), 0);
  }

  long[] hashes() {
    return hashes;
  }

  int count(int shard) {
    return ends[shard] - start(shard);
  }

  /** Selects a shard's rows, in their order, but for the first so many. */
  void select(int shard, int skipped, Selection selection) {
    selection.select(batch, rows, start(shard) + skipped, ends[shard]);
  }

  /** The rows of some shards, each named once. */
  Batch rowsOf(IntStream shards) {
    IntArrayList chosen = new IntArrayList(batch.size());
    shards.forEach(shard -> chosen.addElements(chosen.size(), rows, start(shard), count(shard)));
    return chosen.size() == batch.size() ? batch : batch.select(chosen.elements(), chosen.size());
  }

  private int start(int shard) {
    return shard == 0 ? 0 : ends[shard - 1];
  }

  private static boolean isNarrow(Batch batch) {
    return batch.columns().size() <= MOST_MOVED_COLUMNS
        && batch.columns().stream().allMatch(LongColumn.class::isInstance);
  }

  /**
   * Copying the rows while they are in the cache spares each shard a miss for each of its values.
   */
  private void moveIntoOrder(int size) {
    batch = batch.select(rows, size);
    long[] moved = spareHashes.length < hashes.length ? new long[hashes.length] : spareHashes;
    for (int row = 0; row < size; row++) {
      moved[row] = hashes[rows[row]];
      rows[row] = row;
    }
    spareHashes = hashes;
    hashes = moved;
  }

  private void sortByShard(int size, int shards) {
    int[] next = ends;
    Arrays.fill(next, 0);
    for (int row = 0; row < size; row++) {
      next[shardOf(hashes[row], shards)]++;
    }
    for (int shard = 0, start = 0; shard < shards; shard++) {
      int count = next[shard];
      next[shard] = start;
      start += count;
    }
    for (int row = 0; row < size; row++) {
      rows[next[shardOf(hashes[row], shards)]++] = row;
    }
  }
}
