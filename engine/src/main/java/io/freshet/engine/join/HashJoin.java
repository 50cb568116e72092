package io.freshet.engine.join;

import io.freshet.core.column.Batch;
import io.freshet.core.column.Column;
import io.freshet.core.type.Type;
import io.freshet.engine.Split;
import io.freshet.engine.expression.Condition;
import io.freshet.engine.operator.Output;
import io.freshet.engine.operator.Selection;
import io.freshet.engine.operator.Shareable;
import io.freshet.engine.state.Blobs;
import io.freshet.engine.state.Key;
import io.freshet.engine.state.KeyTable;
import io.freshet.engine.state.Records;
import io.freshet.engine.state.SortedBags;
import io.freshet.engine.state.State;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Pairs the rows of two inputs that have equal keys and meet a condition.
 *
 * <p>A change on one side meets the rows that the other has at that moment, and each pair is
 * emitted with the product of their weights. A row that an outer, semi or anti join emits on its
 * own comes and goes as the weight of its matches leaves and returns to zero. State: the rows of
 * both sides by key, each freed at weight zero. A row whose key can match nothing is not kept.
 */
public final class HashJoin implements Shareable {
  /** Where one match is enough, a row's candidates are tested at so many, and at each doubling. */
  private static final int FIRST_CANDIDATES = 16;

  private final JoinShape shape;
  private final List<Key> keys;
  private final KeyTable table;
  private final List<JoinSide> sides = new ArrayList<>();

  public HashJoin(JoinShape shape, State state) {
    this.shape = shape;
    keys = List.of(shape.key(0), shape.key(1));
    Records records = new Records(state, "keys");
    Blobs blobs = new Blobs(state);
    table = new KeyTable(keys.get(0), records, blobs);
    for (int input = 0; input < 2; input++) {
      List<Type> types = shape.plan().inputs().get(input).types();
      sides.add(
          new JoinSide(
              types,
              shape.retracts().get(input),
              Inequality.of(shape.plan(), input),
              records,
              state,
              blobs));
      if (shape.nearness() != null) {
        sides.get(input).index(shape.nearness(), input, shape.context(), state);
      }
    }
    table.open(state);
  }

  @Override
  public int accept(int input, Selection rows, long[] hashes, Output output) {
    boolean stores = input == 1 || shape.storesLeft();
    List<Column> key = keys.get(input).in(rows.batch());
    if (stores) {
      table.findOrAdd(key, hashes, rows.rows(), rows.ids(), rows.count());
    } else {
      table.find(key, hashes, rows.rows(), rows.ids(), rows.count());
    }
    Meeting meeting = new Meeting(input, rows, output);
    int taken = input == 0 || shape.storesLeft() ? meeting.run(key) : rows.count();
    if (stores) {
      store(input, rows, taken, key, meeting.matches);
    }
    return taken;
  }

  /** Where no left row is kept, the right rows that stay unmatched are known only at the end. */
  @Override
  public void flush(Output output) {
    if (shape.storesLeft() || !shape.emitsAlone(1, false)) {
      return;
    }
    JoinSide right = sides.get(1);
    for (int from = 1; from < right.nodeLimit(); from += Batch.TARGET_ROWS) {
      int to = Math.min(right.nodeLimit(), from + Batch.TARGET_ROWS);
      int[] nodes = IntStream.range(from, to).filter(right::isUnmatched).toArray();
      long[] weights = Arrays.stream(nodes).mapToLong(right::weight).toArray();
      output.emit(alone(1, new Batch(right.read(IntArrayList.wrap(nodes)), nodes.length, weights)));
    }
  }

  /** The other side's rows go on counting these among their matches. */
  @Override
  public void forget(int input, Batch removal, long[] hashes) {
    Selection rows = new Selection();
    rows.select(removal, Selection.allRows(removal.size()), 0, removal.size());
    List<Column> key = keys.get(input).in(removal);
    table.findOrAdd(key, hashes, rows.rows(), rows.ids(), rows.count());
    store(input, rows, rows.count(), key, new long[rows.count()]);
  }

  @Override
  public void drop(IntPredicate members) {
    for (int input = 0; input < 2; input++) {
      if (shape.plan().inputs().get(input).isPerMember()) {
        for (Split split : sides.get(input).ofMembers(members)) {
          Batch removal = split.load().negated();
          forget(input, removal, keys.get(input).hash(keys.get(input).in(removal), removal.size()));
        }
      }
    }
  }

  private void store(int input, Selection rows, int count, List<Column> key, long[] matches) {
    boolean keepsAll = input == 1 && !shape.storesLeft() && shape.emitsAlone(1, false);
    Selection kept = rows.startPart();
    for (int i = 0; i < count; i++) {
      if (keepsAll || shape.canMatch(key, rows.rows()[i])) {
        matches[kept.count()] = matches[i];
        kept.add(rows.rows()[i], rows.ids()[i], rows.weight(i));
      }
    }
    sides.get(input).add(kept, matches);
    if (rows.isWeighted() || kept.count() < count) {
      table.removeEmpty(rows.ids(), count);
    }
  }

  /** Rows of one input as the output has them without a partner. */
  private Batch alone(int input, Batch rows) {
    return shape.plan().kind().givesPairs()
        ? rows.withColumns(
            inOrder(
                input,
                rows.columns(),
                JoinSide.padding(shape.plan().inputs().get(1 - input).types(), rows.size())))
        : rows;
  }

  private static List<Column> inOrder(int input, List<Column> own, List<Column> other) {
    List<Column> columns = new ArrayList<>(input == 0 ? own : other);
    columns.addAll(input == 0 ? other : own);
    return columns;
  }

  /** Ends the search for a row's candidates, however deep in an index it is. */
  private static final class Matched extends RuntimeException {
    private static final long serialVersionUID = 1;

    Matched() {
      super(null, null, false, false);
    }
  }

  /** Some rows of one input meeting the stored rows of the other, a batch of pairs at a time. */
  private final class Meeting implements SortedBags.Visitor {
    private final int input;
    private final Selection rows;
    private final Output output;
    private final JoinSide other;
    private final long[] matches;
    private final IntArrayList pairPositions;
    private final IntArrayList pairNodes;
    private boolean weighted;
    private int position;

    /** Of the row at the position, so far. */
    private int candidates;

    Meeting(int input, Selection rows, Output output) {
      this.input = input;
      this.rows = rows;
      this.output = output;
      other = sides.get(1 - input);
      matches = new long[rows.count()];
      pairPositions = new IntArrayList(rows.count());
      pairNodes = new IntArrayList(rows.count());
      weighted = rows.isWeighted();
    }

    /** Returns how many of the rows it got through. */
    int run(List<Column> key) {
      boolean hasNulls = key.stream().anyMatch(column -> column.nulls() != null);
      int[] ids = rows.ids();
      int[] selected = rows.rows();
      JoinSide.Searcher searcher = other.searcher(rows.batch(), this, output::checkCancelled);
      for (; position < rows.count() && (position == 0 || !output.isFull()); position++) {
        if (ids[position] >= 0 && (!hasNulls || shape.canMatch(key, selected[position]))) {
          candidates = 0;
          try {
            searcher.search(ids[position], selected[position]);
          } catch (Matched enough) {
            // The row's other candidates would change nothing.
          }
        }
      }
      settlePairs();
      if (shape.countsMatches(input)) {
        int[] alone =
            IntStream.range(0, position)
                .filter(i -> shape.emitsAlone(input, matches[i] != 0))
                .map(i -> rows.rows()[i])
                .toArray();
        output.emit(alone(input, rows.batch().select(alone, alone.length)));
      }
      return position;
    }

    @Override
    public void visit(int node, long weight) {
      pairPositions.add(position);
      pairNodes.add(node);
      weighted |= weight != 1;
      if (++candidates >= FIRST_CANDIDATES
          && Integer.bitCount(candidates) == 1
          && shape.needsOneMatch()) {
        settlePairs();
        if (matches[position] != 0) {
          throw new Matched();
        }
      } else if (pairNodes.size() == Batch.TARGET_ROWS) {
        settlePairs();
      }
    }

    private void settlePairs() {
      int size = pairNodes.size();
      if (size == 0) {
        return;
      }
      output.addWork(size);
      int[] matching = Selection.allRows(size);
      int count = size;
      Condition condition = shape.condition();
      if (condition != null || shape.plan().kind().givesPairs()) {
        Batch pairs = pairs();
        if (condition != null) {
          count = shape.keepTrue(condition, pairs, matching, output);
        }
        if (shape.plan().kind().givesPairs()) {
          output.emit(count == size ? pairs : pairs.select(matching, count));
        }
      }
      if (shape.countsMatches(0) || shape.countsMatches(1)) {
        countMatches(matching, count);
      }
      pairPositions.clear();
      pairNodes.clear();
    }

    private Batch pairs() {
      int size = pairNodes.size();
      int[] positions = pairPositions.elements();
      int[] selected = rows.rows();
      int[] ownRows = new int[size];
      for (int pair = 0; pair < size; pair++) {
        ownRows[pair] = selected[positions[pair]];
      }
      List<Column> own = rows.batch().select(ownRows, size).columns();
      return new Batch(
          inOrder(input, own, other.read(pairNodes)), size, weighted ? weights() : null);
    }

    private long[] weights() {
      long[] weights = new long[pairNodes.size()];
      Arrays.setAll(
          weights,
          pair ->
              Math.multiplyExact(
                  rows.weight(pairPositions.getInt(pair)), other.weight(pairNodes.getInt(pair))));
      return weights;
    }

    private void countMatches(int[] matching, int count) {
      int otherInput = 1 - input;
      IntArrayList changedNodes = new IntArrayList();
      LongArrayList changes = new LongArrayList();
      for (int index = 0; index < count; index++) {
        int i = pairPositions.getInt(matching[index]);
        int node = pairNodes.getInt(matching[index]);
        matches[i] += other.weight(node);
        if (shape.countsMatches(otherInput)) {
          long before = other.addMatches(node, rows.weight(i));
          boolean was = shape.emitsAlone(otherInput, before != 0);
          if (was != shape.emitsAlone(otherInput, before + rows.weight(i) != 0)) {
            changedNodes.add(node);
            changes.add(was ? -other.weight(node) : other.weight(node));
          }
        }
      }
      if (shape.storesLeft() && !changes.isEmpty()) {
        output.emit(
            alone(
                otherInput,
                new Batch(other.read(changedNodes), changes.size(), changes.elements())));
      }
    }
  }
}
