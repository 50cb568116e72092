package io.freshet.sql.optimize;

import io.freshet.core.catalog.Index;
import io.freshet.core.catalog.IndexKind;
import io.freshet.core.catalog.Relation;
import io.freshet.core.function.Functions;
import io.freshet.core.function.Volatility;
import io.freshet.core.plan.Bound;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Near;
import io.freshet.core.plan.Plan;
import io.freshet.sql.Catalog;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads less than a whole relation where the filter above a scan allows it: by a view's key, a
 * relation's best index, or a stream's zone maps. The filter stays, and decides.
 */
final class AccessPaths {
  /** A longer IN list is read as one range. */
  private static final int MAX_SEARCHES = 256;

  /** The same for values that are not known yet, each of which is compared with those before it. */
  private static final int MAX_UNKNOWN_SEARCHES = 32;

  /**
   * A way to read an index.
   *
   * @param equal for its first keys
   * @param range for the key after those
   */
  private record Match(Index index, List<Restriction> equal, List<Bound> range) {
    boolean isPoint() {
      return index.unique() && equal.size() == index.keys().size();
    }
  }

  private static final Comparator<Match> WORST_FIRST =
      Comparator.comparing(Match::isPoint)
          .thenComparingInt(match -> match.equal().size())
          .thenComparingInt(match -> match.range().size())
          .thenComparing(match -> match.index().primary());

  private final Plan.Scan scan;
  private final Relation relation;
  private final List<Restriction> restrictions = new ArrayList<>();
  private final List<Near> nears = new ArrayList<>();

  /**
   * A conjunct that reads no column may be there to guard a value, which a search computes first.
   */
  private AccessPaths(Plan.Scan scan, Relation relation, List<Expr> conjuncts) {
    this.scan = scan;
    this.relation = relation;
    boolean guarded = false;
    for (Expr conjunct : conjuncts) {
      Restriction restriction = Restriction.of(conjunct);
      if (Expressions.inputs(conjunct).isEmpty()) {
        guarded = true;
      } else if (restriction != null && canCompute(restriction.values(), guarded)) {
        restrictions.add(restriction.distinct());
      }
      addNears(conjunct, guarded);
    }
    restrictions.removeIf(restriction -> restriction.values().isEmpty());
    restrictions.sort(Comparator.comparingInt(restriction -> restriction.values().size()));
  }

  static Plan choose(Plan plan, Catalog catalog) {
    List<Expr> conjuncts = new ArrayList<>();
    Plan below = plan;
    for (; below instanceof Plan.Filter filter; below = filter.input()) {
      conjuncts.addAll(0, Expressions.conjuncts(filter.condition()));
    }
    if (conjuncts.contains(Folding.FALSE)) {
      return new Plan.Values(List.of(), plan.types());
    } else if (below instanceof Plan.Scan scan && !conjuncts.isEmpty()) {
      Plan path = new AccessPaths(scan, catalog.relation(scan.relation()), conjuncts).best();
      return Conditions.filter(path, conjuncts);
    }
    return Plans.mapInputs(plan, input -> choose(input, catalog));
  }

  /**
   * Constant bounds on a stream's columns, within which are all rows of a scan that meet a
   * condition.
   */
  static List<Bound> zoneBounds(Plan.Scan scan, Expr condition, Relation stream) {
    return new AccessPaths(scan, stream, Expressions.conjuncts(condition))
        .zoneBounds().stream().filter(bound -> bound.value() instanceof Expr.Constant).toList();
  }

  /** One search of a stream, by constants, that finds all rows of a scan that meet a condition. */
  static Plan.Search search(Plan.Scan scan, Expr condition, Relation stream) {
    return new AccessPaths(scan, stream, Expressions.conjuncts(condition)).best()
                instanceof Plan.Search search
            && search.values().stream().allMatch(Expr.Constant.class::isInstance)
        ? search
        : new Plan.Search(scan, null, zoneBounds(scan, condition, stream));
  }

  private void addNears(Expr conjunct, boolean guarded) {
    NearIndexes.asked(conjunct.move(scan.columns()::get))
        .filter(near -> !Restriction.isFixed(near.indexed()))
        .filter(near -> canCompute(List.of(near.sought(), near.proximity().limit()), guarded))
        .forEach(nears::add);
  }

  /** A call on constants alone is one that failed when the binder tried it. */
  static boolean canCompute(List<Expr> values, boolean guarded) {
    Predicate<Expr> mayFail =
        node ->
            node instanceof Expr.Call call
                && (guarded
                    || (Functions.byId(call.function()).volatility() == Volatility.IMMUTABLE
                        && call.operands().stream().allMatch(Expr.Constant.class::isInstance)));
    return values.stream().allMatch(value -> Expressions.find(value, mayFail) == null);
  }

  private Plan best() {
    List<Restriction> key = prefix(relation.key().stream().map(this::column).toList());
    boolean readsStates =
        scan.columns().stream().anyMatch(column -> column >= relation.fields().size());
    if (!key.isEmpty() && key.size() == relation.key().size() && !readsStates) {
      return each(key, values -> new Plan.Lookup(scan, values));
    }
    List<Bound> zones = zoneBounds();
    Match btree =
        relation.indexes().stream()
            .filter(index -> index.kind() == IndexKind.BTREE)
            .map(this::match)
            .filter(match -> !match.equal().isEmpty() || !match.range().isEmpty())
            .max(WORST_FIRST)
            .orElse(null);
    Plan.Search near = near(btree != null && !btree.equal().isEmpty(), zones);
    if (near != null) {
      return near;
    } else if (btree != null) {
      return each(btree.equal(), values -> search(btree, values));
    }
    return zones.isEmpty() ? scan : new Plan.Search(scan, null, zones);
  }

  /**
   * A search by proximity, or null. A stream's rtree comes first, since it seldom has to fetch a
   * row. Any other index gives way to an equality in a btree.
   */
  private Plan.@Nullable Search near(boolean hasEquality, List<Bound> zones) {
    Plan.Search best = null;
    for (Index index : relation.indexes()) {
      boolean first =
          index.kind() == IndexKind.RTREE && relation.category() == Relation.Category.STREAM;
      for (Near near : nears) {
        if ((first || (best == null && !hasEquality)) && NearIndexes.serves(index, near)) {
          List<Bound> bounds = zones.stream().map(bound -> bound.moved(1)).toList();
          best = new Plan.Search(scan, index.id(), bounds, near, null);
          if (first) {
            return best;
          }
        }
      }
    }
    return best;
  }

  private List<Bound> zoneBounds() {
    if (relation.category() != Relation.Category.STREAM) {
      return List.of();
    }
    return scan.columns().stream()
        .flatMap(column -> bounds(column(column), column).stream())
        .toList();
  }

  private Match match(Index index) {
    List<Restriction> equal = prefix(index.keys());
    int next = equal.size();
    return new Match(
        index,
        equal,
        next < index.keys().size() ? bounds(index.keys().get(next), next) : List.of());
  }

  private Plan search(Match match, List<Expr> values) {
    List<Bound> bounds = new ArrayList<>();
    for (Restriction equal : match.equal()) {
      bounds.add(new Bound(bounds.size(), equal.comparison(), values.get(bounds.size())));
    }
    bounds.addAll(match.range());
    zoneBounds().forEach(bound -> bounds.add(bound.moved(match.index().keys().size())));
    return new Plan.Search(scan, match.index().id(), List.copyOf(bounds));
  }

  /** An equality for each of the first keys; at most one of them is an IN list. */
  private List<Restriction> prefix(List<Expr> keys) {
    List<Restriction> prefix = new ArrayList<>();
    boolean hasList = false;
    // Each search of a stream reads the events that came since the last checkpoint.
    boolean cheap = relation.category() != Relation.Category.STREAM;
    for (Expr key : keys) {
      Restriction equal =
          on(key).filter(one -> one.comparison().isEquality()).findFirst().orElse(null);
      int count = equal == null ? 0 : equal.values().size();
      if (equal == null
          || count
              > (hasList ? 1 : cheap && equal.isConstant() ? MAX_SEARCHES : MAX_UNKNOWN_SEARCHES)) {
        break;
      }
      hasList |= count > 1;
      prefix.add(equal);
    }
    return prefix;
  }

  /** One read for each value of the IN list among some equalities, which share no row. */
  private Plan each(List<Restriction> equal, Function<List<Expr>, Plan> read) {
    List<Expr> values = new ArrayList<>(equal.stream().map(one -> one.values().get(0)).toList());
    for (int key = 0; key < equal.size(); key++) {
      Restriction list = equal.get(key);
      if (list.values().size() > 1) {
        List<Plan> reads = new ArrayList<>();
        for (Expr value : list.values()) {
          values.set(key, value);
          reads.add(
              Conditions.filter(read.apply(List.copyOf(values)), list.firstEquals(reads.size())));
        }
        return new Plan.Union(List.copyOf(reads), scan.types());
      }
    }
    return read.apply(List.copyOf(values));
  }

  private List<Bound> bounds(Expr key, int place) {
    return on(key).flatMap(restriction -> restriction.bounds(place).stream()).toList();
  }

  /** The restrictions of an expression over the relation's columns, the narrowest first. */
  private Stream<Restriction> on(Expr key) {
    Expr wanted = Expressions.unlabelled(key);
    return restrictions.stream()
        .filter(
            one -> wanted.equals(Expressions.unlabelled(one.subject()).move(scan.columns()::get)));
  }

  private Expr column(int index) {
    return new Expr.Input(index, relation.fields().get(index).type());
  }
}
