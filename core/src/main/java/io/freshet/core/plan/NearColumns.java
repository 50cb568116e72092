package io.freshet.core.plan;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The first proximity that a join asks of a bare column of each input, by which it indexes them.
 *
 * @param columns of each input, counted within it
 * @param firstInput the input that has the proximity's first value
 * @param limitInput the only input that the limit reads, or -1 if it reads none
 * @param limit over that input's columns
 */
public record NearColumns(
    Proximity proximity, List<Integer> columns, int firstInput, int limitInput, Expr limit) {
  /** Null if it asks for none. */
  public static @Nullable NearColumns of(Plan.Join join) {
    return join.condition() == null ? null : in(join.condition(), join.left().types().size());
  }

  private static @Nullable NearColumns in(Expr condition, int leftWidth) {
    if (condition instanceof Expr.And) {
      return condition.operands().stream()
          .map(conjunct -> in(conjunct, leftWidth))
          .filter(Objects::nonNull)
          .findFirst()
          .orElse(null);
    }
    Proximity proximity = Proximity.of(condition);
    if (proximity == null) {
      return null;
    }
    int first = proximity.first().bareColumn();
    int left = Math.min(first, proximity.second().bareColumn());
    int right = Math.max(first, proximity.second().bareColumn());
    Set<Integer> limiting = new HashSet<>();
    proximity
        .limit()
        .walk(
            node -> {
              if (node instanceof Expr.Input input) {
                limiting.add(input.index() < leftWidth ? 0 : 1);
              }
            });
    if (left < 0 || left >= leftWidth || right < leftWidth || limiting.size() > 1) {
      return null;
    }
    return new NearColumns(
        proximity,
        List.of(left, right - leftWidth),
        first == left ? 0 : 1,
        limiting.stream().findAny().orElse(-1),
        proximity.limit().move(column -> column < leftWidth ? column : column - leftWidth));
  }
}
