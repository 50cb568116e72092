package io.freshet.core.function;

import io.freshet.core.geo.Plane;
import io.freshet.core.geo.Point;
import io.freshet.core.geo.Sphere;
import io.freshet.core.type.Bytes;

/** Spatial relations and distances. */
public final class SpatialOperators {
  private SpatialOperators() {}

  /** Whether the first lies within the second, or on its border. */
  @Sql("<@(box, box) boolean")
  @Sql("<@(box, polygon) boolean")
  @Sql("<@(polygon, box) boolean")
  @Sql("<@(polygon, polygon) boolean")
  public static boolean within(Bytes inner, Bytes outer) {
    return Plane.covers(outer, inner);
  }

  /** Whether the first covers the second. */
  @Sql("@>(box, box) boolean")
  @Sql("@>(box, polygon) boolean")
  @Sql("@>(polygon, box) boolean")
  @Sql("@>(polygon, polygon) boolean")
  public static boolean covers(Bytes outer, Bytes inner) {
    return Plane.covers(outer, inner);
  }

  /** Whether the two share a point. Borders count. */
  @Sql("&&(box, box) boolean")
  @Sql("&&(box, polygon) boolean")
  @Sql("&&(polygon, box) boolean")
  @Sql("&&(polygon, polygon) boolean")
  @Sql("spatial_intersect(box, box) boolean")
  @Sql("spatial_intersect(box, polygon) boolean")
  @Sql("spatial_intersect(polygon, box) boolean")
  @Sql("spatial_intersect(polygon, polygon) boolean")
  public static boolean intersects(Bytes first, Bytes second) {
    return Plane.intersects(first, second);
  }

  @Sql("<@(point, box) boolean")
  @Sql("&&(point, box) boolean")
  @Sql("spatial_intersect(point, box) boolean")
  public static boolean inBox(Bytes point, Bytes box) {
    return Plane.boxHolds(box, point);
  }

  @Sql("@>(box, point) boolean")
  @Sql("&&(box, point) boolean")
  @Sql("spatial_intersect(box, point) boolean")
  public static boolean boxHolds(Bytes box, Bytes point) {
    return Plane.boxHolds(box, point);
  }

  @Sql("<@(point, polygon) boolean")
  @Sql("&&(point, polygon) boolean")
  @Sql("spatial_intersect(point, polygon) boolean")
  public static boolean inPolygon(Bytes point, Bytes polygon) {
    return Plane.polygonHolds(polygon, point);
  }

  @Sql("@>(polygon, point) boolean")
  @Sql("&&(polygon, point) boolean")
  @Sql("spatial_intersect(polygon, point) boolean")
  public static boolean polygonHolds(Bytes polygon, Bytes point) {
    return Plane.polygonHolds(polygon, point);
  }

  @Sql("&&(point, point) boolean")
  @Sql("spatial_intersect(point, point) boolean")
  public static boolean coincide(Bytes first, Bytes second) {
    return first.equals(second);
  }

  /** Whether the two have the same corners. */
  @Sql("~=(point, point) boolean")
  @Sql("~=(box, box) boolean")
  @Sql("~=(polygon, polygon) boolean")
  public static boolean same(Bytes first, Bytes second) {
    return Plane.same(first, second);
  }

  /** The shortest distance in the plane; for two boxes, that of their centers. */
  @Sql("<->(point, point) double")
  public static double pointDistance(Bytes first, Bytes second) {
    return Plane.pointDistance(first, second);
  }

  @Sql("<->(box, box) double")
  public static double centerDistance(Bytes first, Bytes second) {
    return Plane.pointDistance(SpatialFunctions.center(first), SpatialFunctions.center(second));
  }

  @Sql("<->(box, point) double")
  @Sql("<->(polygon, point) double")
  @Sql("<->(box, polygon) double")
  @Sql("<->(polygon, box) double")
  @Sql("<->(polygon, polygon) double")
  public static double distance(Bytes area, Bytes other) {
    return Plane.distance(area, other);
  }

  @Sql("<->(point, box) double")
  @Sql("<->(point, polygon) double")
  public static double distanceToArea(Bytes point, Bytes area) {
    return Plane.distance(area, point);
  }

  /** The meters between two points of (longitude, latitude), on a sphere of the Earth's size. */
  @Sql("distance_meters(point, point) double")
  public static double distanceMeters(Bytes from, Bytes to) {
    return Sphere.distanceMeters(Point.decode(from), Point.decode(to));
  }

  /** The point, if it is a place. A join refuses any other once, rather than in every pair. */
  @Sql("$on_sphere(point) point")
  public static Bytes onSphere(Bytes point) {
    var unused = Sphere.latitude(Point.decode(point));
    return point;
  }
}
