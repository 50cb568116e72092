package io.freshet.database.index;

import io.freshet.core.geo.Box;
import io.freshet.core.geo.Sphere;
import io.freshet.core.plan.Proximity;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Boxes that do not meet each other, one of which meets the bounds of all that a search wants. */
public record Area(List<Box> boxes) {
  private static final double MOST = Double.MAX_VALUE;

  public static final Area EVERYWHERE = new Area(List.of(new Box(-MOST, -MOST, MOST, MOST)));

  public static Area of(Sought sought) {
    Box box = Box.around(sought.near().sought().type().kind(), sought.value());
    if (sought.measure() != Proximity.Measure.METERS) {
      return new Area(
          List.of(
              sought.measure() == Proximity.Measure.OVERLAP ? box : box.widened(sought.bound())));
    }
    List<Box> boxes = new ArrayList<>(Sphere.within(box.lowerLeft(), sought.bound()));
    Box cap = boxes.get(0);
    // A stored longitude need not be wrapped.
    boxes.add(new Box(-MOST, cap.minY(), Math.nextDown(-180.0), cap.maxY()));
    boxes.add(new Box(Math.nextUp(180.0), cap.minY(), MOST, cap.maxY()));
    return new Area(boxes);
  }

  /** A box around those of its boxes that meet some bounds, or null if none does. */
  @Nullable Box within(Box bounds) {
    Box met = null;
    for (int place = 0; place < boxes.size(); place++) {
      Box box = boxes.get(place);
      if (box.meets(bounds)) {
        met = met == null ? box : met.union(box);
      }
    }
    return met;
  }
}
