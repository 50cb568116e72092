package io.freshet.engine.join;

import io.freshet.core.column.Batch;
import io.freshet.core.column.Column;
import io.freshet.core.plan.Constants;
import io.freshet.core.plan.SortKey;
import io.freshet.core.type.Type;
import io.freshet.engine.Split;
import io.freshet.engine.expression.Context;
import io.freshet.engine.near.NearIndex;
import io.freshet.engine.near.Nearness;
import io.freshet.engine.operator.MemberOutput;
import io.freshet.engine.operator.Selection;
import io.freshet.engine.state.Blobs;
import io.freshet.engine.state.Key;
import io.freshet.engine.state.OrderedColumns;
import io.freshet.engine.state.Records;
import io.freshet.engine.state.SortedBags;
import io.freshet.engine.state.State;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a join keeps of one input: for each key a bag, sorted by the column that the join's
 * inequalities bound, and for each row the weight of its matches.
 *
 * <p>If a second column is bounded too, as the end of a range is besides its start, the bag is an
 * interval tree: each node knows the row in its subtree that reaches furthest in that column. If
 * the join asks for rows that are near each other, a {@link NearIndex} finds those in large bags.
 */
final class JoinSide implements NearIndex.Held {
  /** So many rows are tested in about the time that it takes to index one and to search for one. */
  private static final int FEW_ROWS = 16;

  private final List<Type> types;
  private final List<Inequality> bounds;
  private final List<Integer> storedColumns;
  private final Records keys;
  private final int rootSlot;
  private final Records nodes;
  private final int matchesSlot;
  private final SortedBags bags;

  /** The bound on a second column, if there is one. */
  private final @Nullable Inequality reach;

  private final int reachIndex;
  private final int furthestSlot;
  private @Nullable NearIndex near;

  /**
   * How many of the rows that the index last found were out of bounds, less those that have been
   * visited by the bounds since. So neither way can cost much more than the other would have.
   */
  private int wasted;

  /**
   * @param inequalities of which the first gives the column to sort by
   */
  JoinSide(
      List<Type> types,
      boolean retracts,
      List<Inequality> inequalities,
      Records keys,
      State state,
      Blobs blobs) {
    this.types = types;
    bounds =
        inequalities.stream()
            .filter(bound -> bound.column() == inequalities.get(0).column())
            .toList();
    reach = inequalities.stream().filter(bound -> !bounds.contains(bound)).findFirst().orElse(null);
    this.keys = keys;
    rootSlot = keys.claim(1);
    nodes = new Records(state, "rows" + rootSlot);
    matchesSlot = nodes.claim(1);
    List<SortKey> order =
        bounds.isEmpty() ? List.of() : List.of(new SortKey(bounds.get(0).column(), false, false));
    OrderedColumns stored = new OrderedColumns(order, Key.positions(types.size()));
    storedColumns = stored.columns();
    reachIndex = reach == null ? -1 : storedColumns.indexOf(reach.column());
    furthestSlot = nodes.claim(reach == null ? 0 : 1);
    bags =
        new SortedBags(
            nodes,
            blobs,
            storedColumns.stream().map(types::get).toList(),
            retracts ? stored.totalOrder() : order,
            retracts ? SortedBags.Ties.MERGE_EXACT : SortedBags.Ties.KEEP,
            this::findFurthest);
  }

  /** Indexes the rows by what the join asks of this input. */
  void index(Nearness nearness, int input, Context context, State state) {
    near = new NearIndex(nearness, input, this, context);
    state.account(near::sizeInBytes);
  }

  /** Adds rows whose ids are those of their keys. */
  void add(Selection rows, long[] matches) {
    List<Column> values = rows.batch().project(storedColumns).columns();
    for (int i = 0; i < rows.count(); i++) {
      int key = rows.ids()[i];
      keys.add(key, Records.WEIGHT, rows.weight(i));
      keys.set(key, rootSlot, bags.add(root(key), values, rows.rows()[i], rows.weight(i)));
      if (bags.lastCreated() != 0) {
        nodes.set(bags.lastCreated() - 1, matchesSlot, matches[i]);
      }
      if (near != null && bags.lastCreated() != 0) {
        near.add(bags.lastCreated(), key);
      } else if (near != null && bags.lastRemoved()) {
        near.remove(bags.lastFreed());
      }
    }
  }

  /** Visits, for a key and a row of a batch of the other side, the rows that may match. */
  interface Searcher {
    void search(int key, int row);
  }

  /** It holds while no row is added. */
  Searcher searcher(Batch other, SortedBags.Visitor visitor, Runnable checkCancelled) {
    if (near == null) {
      return (key, row) -> forEachCandidate(key, other, row, visitor);
    }
    NearIndex.Seeker seeker = near.seeker(other, checkCancelled);
    return (key, row) -> {
      IntUnaryOperator place = node -> bounds.isEmpty() ? 0 : place(node, other, row);
      int most = Math.max(FEW_ROWS, wasted);
      int count = hasBounds(other, row) ? bags.countWithin(root(key), place, most) : 0;
      if (count < most) {
        wasted = Math.max(0, wasted - count);
        forEachCandidate(key, other, row, visitor);
      } else {
        wasted = 0;
        seeker.find(
            key,
            row,
            node -> {
              if (place.applyAsInt(node) == 0) {
                visitor.visit(node, weight(node));
              } else {
                wasted++;
              }
            });
      }
    };
  }

  /** Visits the rows with a key that a row of the other side does not rule out by its bounds. */
  void forEachCandidate(int key, Batch other, int row, SortedBags.Visitor visitor) {
    int root = root(key);
    if (root != 0 && (bags.before(root) | bags.after(root)) == 0) {
      // The join's condition tests a lone row faster than the bounds would.
      visitor.visit(root, weight(root));
    } else if (bounds.isEmpty()) {
      bags.forEach(root, visitor);
    } else if (hasBounds(other, row)) {
      if (reach == null) {
        bags.forEachWithin(root, node -> place(node, other, row), visitor);
      } else if (!other.column(reach.otherColumn()).isNull(row)) {
        forEachReaching(root, reach, other, row, visitor);
      }
    }
  }

  private void forEachReaching(
      int root, Inequality end, Batch other, int row, SortedBags.Visitor visitor) {
    Column value = other.column(end.otherColumn());
    for (int node = root; furthest(node) != 0; ) {
      if (!end.holds(bags.values().compare(value, row, furthest(node) - 1, reachIndex))) {
        return;
      }
      int where = place(node, other, row);
      if (where == 0) {
        forEachReaching(bags.before(node), end, other, row, visitor);
        visitor.visit(node, weight(node));
      }
      node = where > 0 ? bags.before(node) : bags.after(node);
    }
  }

  private void findFurthest(int node) {
    if (reach != null) {
      int own = bags.values().isNull(node - 1, reachIndex) ? 0 : node;
      int best =
          further(
              reach, furthest(bags.before(node)), further(reach, furthest(bags.after(node)), own));
      if (best != furthest(node)) {
        nodes.set(node - 1, furthestSlot, best);
      }
    }
  }

  private int further(Inequality end, int first, int second) {
    if (first == 0 || second == 0) {
      return first + second;
    }
    return (bags.values().compare(first - 1, second - 1, reachIndex) > 0) == end.greater()
        ? first
        : second;
  }

  /** Zero if a subtree has no value in the second column. */
  private int furthest(int subtree) {
    return subtree == 0 ? 0 : (int) nodes.get(subtree - 1, furthestSlot);
  }

  /** Visits the rows with a key that one value of their only bound admits, and another does not. */
  void forEachBetween(
      int key, Column admitting, @Nullable Column excluding, SortedBags.Visitor visitor) {
    Inequality bound = bounds.get(0);
    bags.forEachWithin(
        root(key),
        node -> {
          if (!admits(bound, node, admitting, 0)) {
            return bound.greater() ? -1 : 1;
          }
          return excluding != null && admits(bound, node, excluding, 0)
              ? (bound.greater() ? 1 : -1)
              : 0;
        },
        visitor);
  }

  long weight(int node) {
    return nodes.weight(node - 1);
  }

  /** Returns the weight of a row's matches before the change. */
  long addMatches(int node, long weight) {
    return nodes.add(node - 1, matchesSlot, weight);
  }

  int nodeLimit() {
    return nodes.idLimit() + 1;
  }

  boolean isUnmatched(int node) {
    return weight(node) != 0 && nodes.get(node - 1, matchesSlot) == 0;
  }

  @Override
  public void forEach(NearIndex.NodeVisitor visitor) {
    for (int key : keys.live(id -> true)) {
      bags.forEach(root(key), (node, weight) -> visitor.visit(node, key));
    }
  }

  @Override
  public Batch read(int[] chosen) {
    return new Batch(read(IntArrayList.wrap(chosen)), chosen.length);
  }

  List<Column> read(IntArrayList chosen) {
    List<Column> stored = bags.read(chosen.toIntArray());
    Column[] columns = new Column[types.size()];
    Arrays.setAll(columns, column -> stored.get(storedColumns.indexOf(column)));
    return Arrays.asList(columns);
  }

  /** The rows of some members, whose number leads each. */
  List<Split> ofMembers(IntPredicate members) {
    int first = storedColumns.indexOf(0);
    return MemberOutput.inPieces(
        nodes.live(id -> members.test((int) bags.values().bits(id, first))),
        Batch.TARGET_ROWS,
        ids ->
            new Batch(
                read(IntArrayList.toList(Arrays.stream(ids).map(id -> id + 1))),
                ids.length,
                Arrays.stream(ids).mapToLong(nodes::weight).toArray()));
  }

  /** So many rows of NULLs. */
  static List<Column> padding(List<Type> types, int size) {
    List<Column> columns = new ArrayList<>(types.size());
    types.forEach(type -> columns.add(Constants.column(type, null).select(new int[size], size)));
    return columns;
  }

  private boolean hasBounds(Batch other, int row) {
    for (Inequality bound : bounds) {
      if (other.column(bound.otherColumn()).isNull(row)) {
        return false;
      }
    }
    return true;
  }

  /** Negative if a stored row is below the bounds, positive if above them. */
  private int place(int node, Batch other, int row) {
    if (bags.values().isNull(node - 1, 0)) {
      return 1;
    }
    for (Inequality bound : bounds) {
      if (!admits(bound, node, other.column(bound.otherColumn()), row)) {
        return bound.greater() ? -1 : 1;
      }
    }
    return 0;
  }

  private boolean admits(Inequality bound, int node, Column other, int row) {
    return bound.holds(bags.values().compare(other, row, node - 1, 0));
  }

  private int root(int key) {
    return (int) keys.get(key, rootSlot);
  }
}
