package io.freshet.sql.bind;

import io.freshet.core.FreshetException;
import io.freshet.core.function.SpatialFunctions;
import io.freshet.core.geo.Point;
import io.freshet.core.geo.Sphere;
import io.freshet.core.plan.Constants;
import io.freshet.core.plan.Expr;
import java.util.List;
import java.util.stream.Stream;

/** Refuses constants on which a spatial function would fail for every row, before any is read. */
final class SpatialArguments {
  private SpatialArguments() {}

  static void check(String function, List<Expr> arguments, int position) {
    try {
      if (function.equals("spatial_cell")) {
        constants(arguments.subList(2, 4))
            .forEach(size -> SpatialFunctions.checkCellSize((Double) size));
      } else if (function.equals("distance_meters")) {
        constants(arguments).forEach(point -> Sphere.latitude((Point) point));
      }
    } catch (FreshetException failure) {
      throw failure.atPosition(position);
    }
  }

  private static Stream<Object> constants(List<Expr> arguments) {
    return arguments.stream()
        .flatMap(
            argument ->
                Stream.ofNullable(
                    argument instanceof Expr.Constant constant ? Constants.value(constant) : null));
  }
}
