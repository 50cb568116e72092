package io.freshet.engine.match;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.FreshetException;
import io.freshet.core.column.Column;
import io.freshet.core.function.LikePattern;
import io.freshet.core.geo.Geometry;
import io.freshet.core.plan.Constants;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Proximity;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Ordering;
import io.freshet.core.type.Type;
import io.freshet.engine.state.ValueOrder;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One alternative of one filter, with its values: what goes into the index. */
final class Alternative {
  /** Further lists are left out once their combinations would be more than this. */
  private static final int MAX_COMBINATIONS = 64;

  private final ZoneId zone;
  private final List<Subject> equal = new ArrayList<>();

  /** Each is a row of values for the equalities. */
  private List<List<Column>> combinations = List.of(List.of());

  private final Map<Subject, Range> ranges = new LinkedHashMap<>();
  private @Nullable Fence fence;
  private boolean impossible;
  private boolean usesParameter;

  Alternative(ZoneId zone) {
    this.zone = zone;
  }

  /**
   * @param columns where the searched batches have each column that the term's subject reads
   * @param values gives each of the term's values, boxed
   */
  void require(Term term, IntUnaryOperator columns, Function<Expr, @Nullable Object> values) {
    Object value = values.apply(term.value());
    Proximity near = term.near();
    Expr subject = term.subject().move(columns);
    Subject whole = new Subject(subject, zone, 0);
    Type type = term.value().type();
    boolean used = true;
    if (value == null || term.test() == Term.Test.HOLDS) {
      impossible |= !Boolean.TRUE.equals(value);
    } else if (near != null) {
      Double limit = (Double) values.apply(near.limit());
      impossible |= limit == null;
      Fence found =
          limit == null
              ? null
              : Fence.of(whole, near, (Geometry) value, limit, term.hasParameter());
      used = found != null;
      if (found != null && (fence == null || found.isBetterThan(fence))) {
        fence = found;
      }
    } else if (term.test().isRange()) {
      Range range =
          ranges
              .getOrDefault(whole, Range.ALL)
              .limit(term.test(), Constants.column(type, value), ValueOrder.of(subject.type()));
      impossible |= range == null;
      ranges.put(whole, requireNonNullElse(range, Range.ALL));
    } else if (term.test() == Term.Test.EQUAL) {
      used = anyOf(whole, type, List.of(value));
    } else if (term.test() == Term.Test.ANY_OF) {
      Set<Object> distinct =
          new TreeSet<>((left, right) -> Ordering.compareBoxed(subject.type(), left, right));
      ((List<?>) value).stream().filter(Objects::nonNull).forEach(distinct::add);
      used = anyOf(whole, type.elementType(), distinct);
    } else {
      Bytes prefix =
          term.test() == Term.Test.LIKE ? prefix((String) value) : Bytes.of((String) value);
      used =
          prefix.length() > 0
              && anyOf(new Subject(subject, zone, prefix.length()), Type.BYTEA, List.of(prefix));
    }
    usesParameter |= used && term.hasParameter();
  }

  boolean admitsAnyRow() {
    return !impossible && equal.isEmpty() && ranges.isEmpty() && fence == null;
  }

  boolean isPossible() {
    return !impossible;
  }

  boolean usesParameter() {
    return usesParameter;
  }

  /** Whether a row may find it twice, as it has an entry on each side of the antimeridian. */
  boolean isSplit() {
    return fence != null && fence.boxes().size() > 1;
  }

  void addTo(Function<Group.Signature, Group> groups, int handle) {
    Group group =
        groups.apply(
            new Group.Signature(
                equal, List.copyOf(ranges.keySet()), fence == null ? null : fence.place()));
    List<List<Range>> boxes =
        fence == null ? List.of(List.of()) : fence.boxes().stream().map(Fences::sides).toList();
    for (List<Range> sides : boxes) {
      List<Range> all = Stream.concat(ranges.values().stream(), sides.stream()).toList();
      combinations.forEach(values -> group.add(handle, values, all));
    }
  }

  private boolean anyOf(Subject subject, Type type, Collection<?> values) {
    if (combinations.size() > 1
        && values.size() > 1
        && combinations.size() * (long) values.size() > MAX_COMBINATIONS) {
      return false;
    }
    List<List<Column>> longer = new ArrayList<>();
    for (Object value : values) {
      Column column = Constants.column(type, value);
      for (List<Column> combination : combinations) {
        longer.add(Stream.concat(combination.stream(), Stream.of(column)).toList());
      }
    }
    equal.add(subject);
    combinations = longer;
    return true;
  }

  private static Bytes prefix(String pattern) {
    try {
      return LikePattern.of(pattern).prefix();
    } catch (FreshetException invalid) {
      return Bytes.EMPTY; // The condition then fails on each row, which is reported.
    }
  }
}
