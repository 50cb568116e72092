package io.freshet.sql.optimize;

import static java.util.Objects.requireNonNull;

import io.freshet.core.plan.Expr;
import io.freshet.core.plan.JoinKind;
import io.freshet.core.plan.Plan;
import io.freshet.core.plan.Proximity;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Orders inner joins greedily: of the pairs of parts that an equality or a proximity connects, or
 * else any other condition, it joins the one that gives the fewest rows. Columns are numbered
 * through all inputs.
 */
final class JoinOrder {
  /** Some inputs, joined. */
  private record Part(Plan plan, List<Integer> columns, Sizes.Size size) {}

  /** A conjunct that reads several inputs, and no part has applied yet. */
  private record Link(Expr conjunct, BitSet columns) {}

  /** A join that could be made next, of the parts at two places. */
  private record Candidate(int first, int second, List<Link> links, boolean keyed, double rows) {}

  private static final Comparator<Candidate> BEST_FIRST =
      Comparator.comparing((Candidate candidate) -> !candidate.keyed())
          .thenComparingDouble(Candidate::rows)
          .thenComparingInt(Candidate::first)
          .thenComparingInt(Candidate::second);

  private final List<Part> inputs = new ArrayList<>();
  private final Equalities equalities;
  private final Sizes sizes;

  /** By the place of their first input. */
  private final Map<Integer, Part> parts = new TreeMap<>();

  /** For each column, the place of the part that has it. */
  private final List<Integer> places = new ArrayList<>();

  /** For each column, the place of its input. */
  private final List<Integer> origins;

  private final Map<Integer, Double> domains = new HashMap<>();

  JoinOrder(List<Plan> plans, Equalities equalities, Sizes sizes) {
    this.equalities = equalities;
    this.sizes = sizes;
    for (Plan plan : plans) {
      int offset = places.size();
      places.addAll(Collections.nCopies(plan.types().size(), inputs.size()));
      Part part =
          new Part(plan, IntStream.range(offset, places.size()).boxed().toList(), sizes.of(plan));
      parts.put(inputs.size(), part);
      inputs.add(part);
    }
    origins = List.copyOf(places);
  }

  /** The join of all inputs by some conjuncts, with the given columns. */
  Plan join(List<Expr> conjuncts, List<Integer> outputs) {
    List<Link> pending = new ArrayList<>();
    conjuncts.forEach(conjunct -> pending.add(new Link(conjunct, Expressions.inputs(conjunct))));
    while (parts.size() > 1) {
      Candidate next = next(pending);
      Set<Link> applied = Collections.newSetFromMap(new IdentityHashMap<>());
      applied.addAll(next.links());
      pending.removeIf(applied::contains);
      merge(next);
    }
    Part all = part(0);
    return Plans.pick(
        all.plan(), outputs.stream().map(positions(all.columns())::applyAsInt).toList());
  }

  private Candidate next(List<Link> pending) {
    Map<List<Integer>, List<Link>> pairs = new HashMap<>();
    for (Link link : pending) {
      List<Integer> read = placesOf(link.columns());
      if (read.size() == 2) {
        pairs.computeIfAbsent(read, pair -> new ArrayList<>()).add(link);
      }
    }
    if (pairs.isEmpty()) {
      Collection<Integer> among =
          pending.isEmpty() ? parts.keySet() : placesOf(pending.get(0).columns());
      Comparator<Integer> bySize = Comparator.comparingDouble(place -> part(place).size().rows());
      pairs.put(among.stream().sorted(bySize).limit(2).sorted().toList(), List.of());
    }
    return pairs.entrySet().stream()
        .map(pair -> candidate(pair.getKey().get(0), pair.getKey().get(1), pair.getValue()))
        .min(BEST_FIRST)
        .orElseThrow();
  }

  /** Keys of several columns have no more values than the smaller part has rows to draw on. */
  private Candidate candidate(int first, int second, List<Link> links) {
    Sizes.Size left = part(first).size();
    Sizes.Size right = part(second).size();
    double fewer = Math.min(left.unfiltered(), right.unfiltered());
    double rows = left.rows() * right.rows();
    double product = 1;
    double largest = 0;
    for (Link link : links) {
      if (link.conjunct() instanceof Expr.Compare compare && isKey(compare)) {
        double values = domain(Expressions.column(compare.left()), fewer);
        product *= values;
        largest = Math.max(largest, values);
      } else if (Proximity.of(TextIndexes.asOverlap(link.conjunct())) != null) {
        product *= fewer;
        largest = Math.max(largest, fewer);
      } else {
        rows *= Sizes.UNKNOWN_SHARE;
      }
    }
    rows /= Math.min(product, Math.max(largest, fewer));
    return new Candidate(first, second, links, largest > 0, Math.max(1, rows));
  }

  private boolean isKey(Expr.Compare compare) {
    return compare.comparison().isEquality()
        && placesOf(Expressions.inputs(compare.left())).size() == 1
        && placesOf(Expressions.inputs(compare.right())).size() == 1;
  }

  /**
   * How many values a class of equal columns draws on: the rows of a relation whose key is among
   * them, or else of the smallest.
   */
  private double domain(int column, double otherwise) {
    List<Expr.Input> members = equalities.classOf(column);
    if (members.isEmpty()) {
      return otherwise;
    }
    return domains.computeIfAbsent(
        members.get(0).index(),
        unused -> {
          double smallest = Double.MAX_VALUE;
          double largestKey = 0;
          for (Expr.Input member : members) {
            Part input = inputs.get(origins.get(member.index()));
            smallest = Math.min(smallest, input.size().unfiltered());
            if (sizes.isUnique(input.plan(), List.of(member.index() - input.columns().get(0)))) {
              largestKey = Math.max(largestKey, input.size().unfiltered());
            }
          }
          return Math.max(smallest, largestKey);
        });
  }

  private void merge(Candidate candidate) {
    Part left = part(candidate.first());
    Part right = part(candidate.second());
    List<Integer> columns = Conditions.concat(left.columns(), right.columns());
    List<Expr> conjuncts =
        Conditions.move(
            candidate.links().stream().map(Link::conjunct).toList(), positions(columns));
    Plan plan =
        new HashJoins(sizes).plan(JoinKind.INNER, left.plan(), right.plan(), conjuncts, false);
    Sizes.Size size = left.size().joined(right.size(), candidate.rows());
    sizes.remember(plan, size);
    parts.remove(candidate.second());
    parts.put(candidate.first(), new Part(plan, columns, size));
    right.columns().forEach(column -> places.set(column, candidate.first()));
  }

  private IntUnaryOperator positions(List<Integer> columns) {
    int[] positions = new int[places.size()];
    for (int i = 0; i < columns.size(); i++) {
      positions[columns.get(i)] = i;
    }
    return column -> positions[column];
  }

  /** The parts that have some columns, in order. */
  private List<Integer> placesOf(BitSet columns) {
    Set<Integer> found = new TreeSet<>();
    for (int column = columns.nextSetBit(0); column >= 0; column = columns.nextSetBit(column + 1)) {
      found.add(places.get(column));
    }
    return List.copyOf(found);
  }

  private Part part(int place) {
    return requireNonNull(parts.get(place));
  }
}
