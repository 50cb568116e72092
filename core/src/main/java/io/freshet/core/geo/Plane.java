package io.freshet.core.geo;

import static io.freshet.core.geo.Coordinates.get;
import static io.freshet.core.geo.Coordinates.isPoint;
import static io.freshet.core.geo.Coordinates.isPolygon;

import io.freshet.core.type.Bytes;

/**
 * How encoded geometries lie to each other. Borders count, and nothing is rounded to a tolerance.
 *
 * <p>Indexes rely on two things: what intersects or covers has bounding boxes that meet, and a
 * distance is no less than the gap between the bounding boxes along either axis.
 */
public final class Plane {
  private Plane() {}

  /** Whether a box, or a polygon's bounding box, holds a point. */
  @SuppressWarnings("ShortCircuitBoolean") // Branches on scattered points would be mispredicted.
  public static boolean boxHolds(Bytes box, Bytes point) {
    double x = get(point, 0);
    double y = get(point, 1);
    boolean across = get(box, 0) <= x & x <= get(box, 2);
    boolean along = get(box, 1) <= y & y <= get(box, 3);
    return across & along;
  }

  public static boolean polygonHolds(Bytes polygon, Bytes point) {
    return boxHolds(polygon, point) && Edges.covers(polygon, get(point, 0), get(point, 1));
  }

  /** For boxes and polygons. */
  public static boolean intersects(Bytes first, Bytes second) {
    Box one = Box.decode(first);
    Box other = Box.decode(second);
    if (!one.meets(other)) {
      return false;
    }
    return !(isPolygon(first) || isPolygon(second))
        || (!isPolygon(first) && one.covers(other))
        || (!isPolygon(second) && other.covers(one))
        || Topology.intersects(Geometry.decode(first), Geometry.decode(second));
  }

  /** For boxes and polygons. */
  public static boolean covers(Bytes outer, Bytes inner) {
    return Box.decode(outer).covers(Box.decode(inner))
        && (!isPolygon(outer) || Topology.covers(Geometry.decode(outer), Geometry.decode(inner)));
  }

  /** Whether two geometries of one kind have the same corners. */
  public static boolean same(Bytes first, Bytes second) {
    return first.equals(second)
        || (isPolygon(first)
            && Box.decode(first).equals(Box.decode(second))
            && Topology.same(Geometry.decode(first), Geometry.decode(second)));
  }

  public static double pointDistance(Bytes first, Bytes second) {
    return hypotenuse(
        Math.abs(get(first, 0) - get(second, 0)), Math.abs(get(first, 1) - get(second, 1)));
  }

  /** The shortest way from a box or a polygon to any geometry. */
  public static double distance(Bytes area, Bytes other) {
    Geometry target = Geometry.decode(other);
    double gap = gap(Box.decode(area), target.bounds());
    if (!isPolygon(area) && !isPolygon(other)) {
      return gap;
    } else if (isPoint(other)) {
      return polygonHolds(area, other) ? 0 : Math.max(gap, Edges.distance(area, (Point) target));
    }
    return intersects(area, other)
        ? 0
        : Math.max(gap, Topology.distance(Geometry.decode(area), target));
  }

  static double gap(Box first, Box second) {
    return hypotenuse(
        Math.max(0, Math.max(first.minX() - second.maxX(), second.minX() - first.maxX())),
        Math.max(0, Math.max(first.minY() - second.maxY(), second.minY() - first.maxY())));
  }

  /** Rounds as PostgreSQL does, and is never less than either side. */
  private static double hypotenuse(double width, double height) {
    double longer = Math.max(width, height);
    double shorter = Math.min(width, height);
    if (shorter == 0 || longer == Double.POSITIVE_INFINITY) {
      return longer;
    }
    double ratio = shorter / longer;
    return longer * Math.sqrt(1 + ratio * ratio);
  }
}
