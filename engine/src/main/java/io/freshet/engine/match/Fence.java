package io.freshet.engine.match;

import io.freshet.core.FreshetException;
import io.freshet.core.geo.Box;
import io.freshet.core.geo.Geometry;
import io.freshet.core.geo.Point;
import io.freshet.core.geo.Sphere;
import io.freshet.core.plan.Proximity;
import io.freshet.core.type.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a filter wants a geometry to be: its bounding box must meet one of some boxes.
 *
 * @param own whether the boxes differ among the filters that share a condition
 */
record Fence(Place place, List<Box> boxes, boolean own) {
  /**
   * A geometry of the row.
   *
   * @param onSphere whether it is a point whose longitude goes around
   */
  record Place(Subject subject, boolean onSphere) {
    Box bounds(Bytes geometry) {
      Box box = Box.around(subject.type().kind(), geometry);
      return onSphere ? new Point(Sphere.wrapped(box.minX()), box.minY()).bounds() : box;
    }
  }

  /** Null if the condition would fail on each row, which is then reported. */
  static @Nullable Fence of(
      Subject subject, Proximity near, Geometry geometry, double limit, boolean own) {
    boolean onSphere = near.measure() == Proximity.Measure.METERS;
    try {
      List<Box> boxes =
          switch (near.measure()) {
            case METERS -> Sphere.within((Point) geometry, near.bound(limit));
            case DISTANCE -> List.of(geometry.bounds().widened(near.bound(limit)));
            default -> List.of(geometry.bounds());
          };
      return new Fence(new Place(subject, onSphere), boxes, own);
    } catch (FreshetException beyondAPole) {
      return null;
    }
  }

  /** Whether it seems to tell filters apart better. */
  boolean isBetterThan(Fence other) {
    return own == other.own ? area() < other.area() : own;
  }

  private double area() {
    return boxes.stream()
        .mapToDouble(box -> (box.maxX() - box.minX()) * (box.maxY() - box.minY()))
        .sum();
  }
}
