package io.freshet.engine.state;

import io.freshet.core.column.Column;
import io.freshet.core.column.ColumnBuilder;
import io.freshet.core.plan.SortKey;
import io.freshet.core.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;

/**
 * Any number of sorted multisets of rows, each known by its root, which is zero while it is empty.
 *
 * <p>Each is a treap whose nodes are records: a row, its weight, and two children. A node is named
 * by its id plus one, and its priority is a hash of that, so a change costs a logarithm whatever
 * the order of the input.
 */
public final class SortedBags {
  /** What becomes of rows that the order calls equal. */
  public enum Ties {
    /** They are one row, in the form that came first. The order covers every value. */
    MERGE,
    /** They are one row only if written alike. The order covers every value. */
    MERGE_EXACT,
    /** They stay apart, in the order they came. No row can be removed. */
    KEEP,
    /**
     * They stay apart, ordered by how they are written and then as they came. The order covers
     * every value. A row is removed by its place, not by a weight.
     */
    KEEP_EXACT
  }

  /** Receives a node and its weight. */
  public interface Visitor {
    void visit(int node, long weight);
  }

  private final Records nodes;
  private final StoredRow rows;
  private final List<SortKey> order;
  private final Ties ties;
  private final int left;
  private final int right;
  private final IntConsumer changed;
  private int lastCreated;
  private int lastFreed;

  /** The first of the types are those of the order's keys. */
  public SortedBags(Records nodes, Blobs blobs, List<Type> types, List<SortKey> order, Ties ties) {
    this(nodes, blobs, types, order, ties, node -> {});
  }

  /**
   * @param changed hears of each node that is new or whose subtree has changed, after its children
   */
  public SortedBags(
      Records nodes,
      Blobs blobs,
      List<Type> types,
      List<SortKey> order,
      Ties ties,
      IntConsumer changed) {
    this.changed = changed;
    this.nodes = nodes;
    this.order = order;
    this.ties = ties;
    left = nodes.claim(1);
    right = nodes.claim(1);
    rows = new StoredRow(nodes, blobs, types.stream().map(ValueOrder::of).toList());
  }

  /** Adds a row with a weight, which may be negative, and returns the bag's new root. */
  public int add(int root, List<Column> values, int row, long weight) {
    if (root == 0) {
      int id = nodes.allocate();
      nodes.set(id, Records.WEIGHT, weight);
      rows.write(id, values, row);
      lastCreated = id + 1;
      lastFreed = 0;
      changed.accept(lastCreated);
      return lastCreated;
    }
    int comparison = compare(values, row, root);
    if (comparison == 0 && (ties == Ties.MERGE || ties == Ties.MERGE_EXACT)) {
      lastCreated = 0;
      lastFreed = nodes.add(root - 1, Records.WEIGHT, weight) + weight == 0 ? root : 0;
      if (lastFreed != 0) {
        return remove(root);
      }
      changed.accept(root);
      return root;
    }
    int side = comparison < 0 ? left : right;
    int child = add(child(root, side), values, row, weight);
    if (child == 0 || priority(child) < priority(root)) {
      return link(root, side, child);
    }
    int otherSide = left + right - side;
    return link(child, otherSide, link(root, side, child(child, otherSide)));
  }

  /** Frees a bag's nodes. */
  public void clear(int root) {
    for (int node = root, next; node != 0; node = next) {
      clear(child(node, left));
      next = child(node, right);
      rows.clear(node - 1);
      nodes.free(node - 1);
    }
  }

  /** The nodes' values, by their ids. */
  public StoredRow values() {
    return rows;
  }

  /** The node that the latest addition created, or zero if its row was there already. */
  public int lastCreated() {
    return lastCreated;
  }

  /** Whether the latest addition brought its row's weight to zero. */
  public boolean lastRemoved() {
    return lastFreed != 0;
  }

  /** The node that the latest addition freed, or zero. */
  public int lastFreed() {
    return lastFreed;
  }

  /** The first node of a bag that is not empty. */
  public int first(int root) {
    return outermost(root, left);
  }

  /** The last node of a bag that is not empty. */
  public int last(int root) {
    return outermost(root, right);
  }

  private int outermost(int root, int side) {
    int node = root;
    while (child(node, side) != 0) {
      node = child(node, side);
    }
    return node;
  }

  /** Visits a bag's nodes in order. */
  public void forEach(int root, Visitor visitor) {
    for (int node = root; node != 0; node = child(node, right)) {
      forEach(child(node, left), visitor);
      visitor.visit(node, nodes.weight(node - 1));
    }
  }

  /**
   * Visits the nodes in a range, in order.
   *
   * @param place negative for a node before the range, and positive for one after it
   */
  public void forEachWithin(int root, IntUnaryOperator place, Visitor visitor) {
    for (int node = root; node != 0; ) {
      int where = place.applyAsInt(node);
      if (where == 0) {
        forEachWithin(child(node, left), place, visitor);
        visitor.visit(node, nodes.weight(node - 1));
      }
      node = child(node, where > 0 ? left : right);
    }
  }

  /** How many nodes {@link #forEachWithin} would visit, or the most if there are that many. */
  public int countWithin(int root, IntUnaryOperator place, int most) {
    int count = 0;
    for (int node = root; node != 0 && count < most; ) {
      int where = place.applyAsInt(node);
      if (where == 0) {
        count += 1 + countWithin(child(node, left), place, most - count - 1);
      }
      node = child(node, where > 0 ? left : right);
    }
    return count;
  }

  /** Negative if a row comes before a node's, by as many first values as an order has keys. */
  public int compare(List<Column> values, int row, int node, List<SortKey> prefix) {
    return rows.compare(values, row, node - 1, prefix);
  }

  /** Appends one value of a node's row. */
  public void read(int node, int index, ColumnBuilder out) {
    rows.read(node - 1, index, out);
  }

  /** The rows of some nodes. */
  public List<Column> read(int[] wanted) {
    int[] ids = new int[wanted.length];
    Arrays.setAll(ids, index -> wanted[index] - 1);
    return rows.read(ids);
  }

  /** Negative if a row comes before a node's, and zero if the bag cannot tell them apart. */
  public int compare(List<Column> values, int row, int node) {
    int comparison = rows.compare(values, row, node - 1, order);
    return comparison == 0 && (ties == Ties.MERGE_EXACT || ties == Ties.KEEP_EXACT)
        ? rows.compareForms(values, row, node - 1)
        : comparison;
  }

  /** The subtree of the rows that come before a node's, or zero. */
  public int before(int node) {
    return child(node, left);
  }

  /** The subtree of the rows that come after a node's, or zero. */
  public int after(int node) {
    return child(node, right);
  }

  /**
   * Removes a node, and returns the bag's new root.
   *
   * @param place is asked from the root down: negative for a node before it, positive for one after
   */
  int remove(int root, IntUnaryOperator place) {
    int where = place.applyAsInt(root);
    int side = where > 0 ? left : right;
    return where == 0 ? remove(root) : link(root, side, remove(child(root, side), place));
  }

  private int remove(int node) {
    int rest = join(child(node, left), child(node, right));
    rows.clear(node - 1);
    nodes.free(node - 1);
    return rest;
  }

  private int join(int before, int after) {
    if (before == 0 || after == 0) {
      return before + after;
    }
    return priority(before) > priority(after)
        ? link(before, right, join(child(before, right), after))
        : link(after, left, join(before, child(after, left)));
  }

  private int child(int node, int side) {
    return (int) nodes.get(node - 1, side);
  }

  /** Sets a child, leaving the page clean if it is the same, and returns the parent. */
  private int link(int node, int side, int child) {
    if (child(node, side) != child) {
      nodes.set(node - 1, side, child);
    }
    changed.accept(node);
    return node;
  }

  private static long priority(int node) {
    return Key.mix(node);
  }
}
