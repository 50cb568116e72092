package io.freshet.engine.match;

import io.freshet.core.column.Batch;
import io.freshet.core.plan.Expr;
import io.freshet.core.type.Type;
import io.freshet.engine.expression.Compilation;
import io.freshet.engine.expression.Expression;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the filters that each row may pass, in time that follows their number and not that of all
 * filters. Equalities, lists and prefixes are found by hash, ranges by {@link Windows}, and places
 * by {@link Fences}.
 *
 * <p>One thread changes and prepares it. Any number may then search it, until the next change.
 */
public final class PredicateIndex {
  /** What {@link #add} returns for a filter that the index would not help with. */
  public static final int NOT_INDEXED = -1;

  /** About what a filter with one range takes. */
  public static final long BYTES_PER_FILTER = 96;

  private final Map<Group.Signature, Group> groups = new LinkedHashMap<>();
  private final Map<Expr, Expression> compiled = new ConcurrentHashMap<>();

  /** The handles whose entries are still to be left out. Only then are they free. */
  private final BitSet removed = new BitSet();

  private final IntArrayList free = new IntArrayList();
  private int removedCount;
  private int handleLimit;
  private boolean hasAlternatives;

  /**
   * Adds a filter, and returns its handle.
   *
   * @param columns where the searched batches have each column that the selector's subjects read
   * @param values gives the boxed value of each of the selector's values
   */
  public int add(
      Selector selector,
      IntUnaryOperator columns,
      ZoneId zone,
      Function<Expr, @Nullable Object> values) {
    List<Alternative> alternatives = new ArrayList<>();
    boolean particular = !selector.hasParameters();
    for (List<Term> terms : selector.alternatives()) {
      Alternative alternative = new Alternative(zone);
      for (Term term : terms) {
        alternative.require(term, columns, values);
      }
      if (alternative.admitsAnyRow()) {
        return NOT_INDEXED;
      }
      particular |= alternative.usesParameter();
      if (alternative.isPossible()) {
        alternatives.add(alternative);
      }
    }
    return particular ? add(alternatives) : NOT_INDEXED;
  }

  /** Adds a filter that every row finds. */
  public int addUnconditional() {
    return add(List.of(new Alternative(ZoneOffset.UTC)));
  }

  private int add(List<Alternative> alternatives) {
    int handle = free.isEmpty() ? handleLimit++ : free.popInt();
    hasAlternatives |=
        alternatives.size() > 1 || alternatives.stream().anyMatch(Alternative::isSplit);
    for (Alternative alternative : alternatives) {
      alternative.addTo(signature -> groups.computeIfAbsent(signature, Group::new), handle);
    }
    return handle;
  }

  /** Searches may go on finding the handle, until {@link #add} returns it again. */
  public void remove(int handle) {
    removed.set(handle);
    if (++removedCount > size()) {
      groups.values().removeIf(group -> !group.compact(removed::get));
      compiled.clear();
      removed.stream().forEach(free::add);
      removed.clear();
      removedCount = 0;
    }
  }

  /** The number of filters. */
  public int size() {
    return handleLimit - free.size() - removedCount;
  }

  /** The columns that a searched batch must have, each with its type. */
  public Map<Integer, Type> columns() {
    Map<Integer, Type> columns = new HashMap<>();
    for (Group.Signature signature : groups.keySet()) {
      signature
          .subjects()
          .forEach(
              subject ->
                  subject
                      .expression()
                      .walk(
                          node -> {
                            if (node instanceof Expr.Input input) {
                              columns.put(input.index(), input.type());
                            }
                          }));
    }
    return columns;
  }

  /** Call it after changes, before searches with about so many rows. */
  public void prepare(long rows) {
    groups.values().forEach(group -> group.prepare(rows, removed::get));
  }

  public Hits search(Batch batch) {
    Hits hits = new Hits(batch.size(), hasAlternatives);
    Evaluation evaluation =
        new Evaluation(
            batch,
            subject ->
                compiled.computeIfAbsent(
                    subject, expr -> Expression.compile(expr, Compilation.WHEN_HOT)));
    groups.values().forEach(group -> group.search(evaluation, hits));
    hits.sort(batch.size());
    return hits;
  }
}
