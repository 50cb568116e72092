package io.freshet.engine.near;

import io.freshet.core.column.Batch;
import io.freshet.core.column.BytesColumn;
import io.freshet.core.type.Bytes;
import io.freshet.engine.expression.Context;
import it.unimi.dsi.fastutil.doubles.Double2ObjectArrayMap;
import it.unimi.dsi.fastutil.doubles.Double2ObjectMap;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds, among the rows that a join holds of one input, at least those near a row of the other.
 *
 * <p>A finder is made when a search first needs it, so an input that is never searched costs
 * nothing. A row that leaves is only marked; once most have left, all is made anew.
 */
public final class NearIndex {
  private static final int GONE = 0;

  /** The rows that the join holds, each known by a node, which is never zero. */
  public interface Held {
    /** Visits each node with its group. */
    void forEach(NodeVisitor visitor);

    Batch read(int[] nodes);
  }

  /** Receives a node and its group. */
  public interface NodeVisitor {
    void visit(int node, int group);
  }

  private final Nearness nearness;
  private final int input;
  private final Held held;
  private final Context context;
  private final Double2ObjectMap<Finder> finders = new Double2ObjectArrayMap<>();
  private final Search search = new Search();

  /** For each entry: its node, its group, and the number of the search that last came upon it. */
  private int[] nodes = IntArrays.EMPTY_ARRAY;

  private int[] groups = IntArrays.EMPTY_ARRAY;
  private int[] searches = IntArrays.EMPTY_ARRAY;

  private int[] entryOfNode = IntArrays.EMPTY_ARRAY;
  private boolean open;
  private int entries;
  private int gone;

  /** The entries before this one are in the finders. */
  private int indexed;

  public NearIndex(Nearness nearness, int input, Held held, Context context) {
    this.nearness = nearness;
    this.input = input;
    this.held = held;
    this.context = context;
  }

  /** Hears of a new node. */
  public void add(int node, int group) {
    if (open) {
      nodes = IntArrays.grow(nodes, entries + 1);
      groups = IntArrays.grow(groups, entries + 1);
      searches = IntArrays.grow(searches, entries + 1);
      entryOfNode = IntArrays.grow(entryOfNode, node + 1);
      nodes[entries] = node;
      groups[entries] = group;
      entryOfNode[node] = entries++;
    }
  }

  /** Hears that a node is free. */
  public void remove(int node) {
    if (open) {
      nodes[entryOfNode[node]] = GONE;
      if (++gone > entries / 2) {
        close();
      }
    }
  }

  /** Prepares to search for some rows of the other input. None is added or removed meanwhile. */
  public Seeker seeker(Batch sought, Runnable checkCancelled) {
    return new Seeker(sought, checkCancelled);
  }

  public long sizeInBytes() {
    return Integer.BYTES * (3L * nodes.length + entryOfNode.length)
        + finders.values().stream().mapToLong(Finder::sizeInBytes).sum();
  }

  private void close() {
    finders.clear();
    nodes = groups = searches = entryOfNode = IntArrays.EMPTY_ARRAY;
    open = false;
    entries = gone = indexed = 0;
  }

  /** Enters a range of entries in some finders, or each in its own if it brings its limit. */
  private void index(int from, int to, Collection<Finder> targets, Runnable checkCancelled) {
    for (int first = from; first < to; first += Batch.TARGET_ROWS) {
      checkCancelled.run();
      int[] standing =
          IntStream.range(first, Math.min(to, first + Batch.TARGET_ROWS))
              .filter(entry -> nodes[entry] != GONE)
              .toArray();
      Batch rows = held.read(Arrays.stream(standing).map(entry -> nodes[entry]).toArray());
      BytesColumn values = (BytesColumn) rows.column(nearness.column(input));
      double[] bounds = nearness.isLimitedBy(input) ? nearness.bounds(rows, context) : null;
      for (int row = 0; row < standing.length; row++) {
        if (values.isNull(row)) {
          continue;
        }
        int entry = standing[row];
        Bytes value = values.get(row);
        if (bounds == null) {
          targets.forEach(finder -> finder.add(entry, groups[entry], value, 0));
        } else if (!Double.isNaN(bounds[row])) {
          finders
              .computeIfAbsent(
                  nearness.grade(input, value, bounds[row]), grade -> nearness.finder(input, grade))
              .add(entry, groups[entry], value, bounds[row]);
        }
      }
    }
  }

  /** The searches for the rows of one batch. */
  public final class Seeker {
    private final Batch sought;
    private final BytesColumn values;
    private final Runnable checkCancelled;
    private double @Nullable [] bounds;

    private Seeker(Batch sought, Runnable checkCancelled) {
      this.sought = sought;
      this.checkCancelled = checkCancelled;
      values = (BytesColumn) sought.column(nearness.column(1 - input));
    }

    /** Visits each node of a group that may be near a row, once. */
    public void find(int group, int row, IntConsumer found) {
      if (values.isNull(row)) {
        return;
      }
      catchUp();
      search.start(found);
      Bytes value = values.get(row);
      if (nearness.isLimitedBy(input)) {
        finders.values().forEach(finder -> finder.find(group, value, 0, search));
        return;
      }
      bounds = bounds != null ? bounds : nearness.bounds(sought, context);
      if (!Double.isNaN(bounds[row])) {
        finder(nearness.grade(input, value, bounds[row])).find(group, value, bounds[row], search);
      }
    }

    private void catchUp() {
      if (!open) {
        open = true;
        held.forEach(NearIndex.this::add);
      }
      if (indexed < entries && (nearness.isLimitedBy(input) || !finders.isEmpty())) {
        index(indexed, entries, finders.values(), checkCancelled);
      }
      indexed = entries;
    }

    private Finder finder(double grade) {
      Finder finder = finders.get(grade);
      if (finder == null) {
        finder = nearness.finder(input, grade);
        index(0, entries, List.of(finder), checkCancelled);
        finders.put(grade, finder);
      }
      return finder;
    }
  }

  private final class Search implements Finder.Candidates {
    private IntConsumer found = node -> {};
    private int number;

    void start(IntConsumer listener) {
      found = listener;
      if (++number == Integer.MAX_VALUE) {
        Arrays.fill(searches, 0);
        number = 1;
      }
    }

    @Override
    public boolean isNew(int entry) {
      boolean isNew = searches[entry] != number;
      searches[entry] = number;
      return isNew && nodes[entry] != GONE;
    }

    @Override
    public void take(int entry) {
      found.accept(nodes[entry]);
    }
  }
}
