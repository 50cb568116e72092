package io.freshet.engine.match;

import io.freshet.core.column.Column;
import io.freshet.core.type.Type;
import io.freshet.engine.state.Key;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The entries that test the same subjects, in blocks of falling size. New ones make a small block,
 * and blocks of like size are merged, so adding one takes logarithmic time on average.
 */
final class Group {
  /** A block is merged into the next if that is at most so many times its size. */
  private static final int GROWTH = 8;

  /** Blocks become one when so many rows for each entry have paid for searching several. */
  private static final int ROWS_PER_ENTRY = 4;

  /**
   * The subjects that must be equal to something, those that must be in a range, and one that must
   * meet a box.
   */
  record Signature(List<Subject> equal, List<Subject> ranged, Fence.@Nullable Place place) {
    Stream<Subject> subjects() {
      return Stream.concat(equal.stream(), searched());
    }

    /** Those that are not found by hash. */
    Stream<Subject> searched() {
      return Stream.concat(ranged.stream(), Stream.ofNullable(place).map(Fence.Place::subject));
    }

    Key key() {
      return Key.of(Key.positions(equal.size()), equal.stream().map(Subject::type).toList());
    }
  }

  /**
   * A batch as a block needs it.
   *
   * @param excluded the rows that have no value for an equality
   * @param unhashed those of them for which one fails
   * @param unranged the rows for which the subject of a range or a box fails
   */
  @SuppressWarnings("ArrayRecordComponent") // Handed over, never compared.
  record Rows(long[] hashes, boolean[] excluded, BitSet unhashed, BitSet unranged) {}

  private final Signature signature;
  private final Key key;
  private final List<Block> blocks = new ArrayList<>();
  private Entries added;
  private long rowsSinceWhole;

  Group(Signature signature) {
    this.signature = signature;
    key = signature.key();
    added = none();
  }

  /**
   * @param equal one row, with a value for each equality
   */
  void add(int handle, List<Column> equal, Collection<Range> ranges) {
    added.add(handle, key.hash(equal, 1)[0], ranges);
  }

  /** Gets ready for searches with so many rows. */
  void prepare(long rows, IntPredicate removed) {
    rowsSinceWhole += rows;
    if (blocks.size() > 1
        && rowsSinceWhole > (long) ROWS_PER_ENTRY * blocks.get(0).entries().size()) {
      compact(removed);
    } else if (added.size() > 0) {
      merge(GROWTH, removed);
    }
  }

  /** Leaves out all removed entries, and returns whether any others remain. */
  boolean compact(IntPredicate removed) {
    merge(Integer.MAX_VALUE, removed);
    return !blocks.isEmpty();
  }

  void search(Evaluation batch, Hits hits) {
    Rows rows =
        new Rows(new long[batch.size()], new boolean[batch.size()], new BitSet(), new BitSet());
    List<Column> equal =
        signature.equal().stream().map(subject -> batch.of(subject, rows.unhashed())).toList();
    List<Column> ranged =
        signature.searched().map(subject -> batch.of(subject, rows.unranged())).toList();
    key.hash(equal, batch.size(), rows.hashes());
    for (Column column : equal) {
      for (int row = 0; column.nulls() != null && row < batch.size(); row++) {
        rows.excluded()[row] |= column.isNull(row);
      }
    }
    blocks.forEach(block -> block.search(rows, ranged, hits));
  }

  private void merge(long growth, IntPredicate removed) {
    Entries merged = none();
    copy(added, merged, removed);
    added = none();
    while (!blocks.isEmpty()
        && blocks.get(blocks.size() - 1).entries().size() <= growth * Math.max(1, merged.size())) {
      copy(blocks.remove(blocks.size() - 1).entries(), merged, removed);
    }
    rowsSinceWhole = blocks.isEmpty() ? 0 : rowsSinceWhole;
    if (merged.size() > 0) {
      blocks.add(new Block(merged, signature));
    }
  }

  private static void copy(Entries from, Entries to, IntPredicate removed) {
    for (int entry = 0; entry < from.size(); entry++) {
      if (!removed.test(from.handles.getInt(entry))) {
        to.add(from, entry);
      }
    }
  }

  private Entries none() {
    List<Type> types = new ArrayList<>(signature.ranged().stream().map(Subject::type).toList());
    if (signature.place() != null) {
      types.addAll(List.of(Type.DOUBLE, Type.DOUBLE));
    }
    return new Entries(types);
  }
}
