package io.freshet.core.function;

import static io.freshet.core.function.Cast.Context.ASSIGNMENT;

import io.freshet.core.SqlState;
import io.freshet.core.geo.Box;
import io.freshet.core.geo.Coordinates;
import io.freshet.core.geo.GeoJson;
import io.freshet.core.geo.Geometry;
import io.freshet.core.geo.Point;
import io.freshet.core.geo.Polygon;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Floats;
import io.freshet.core.type.Jsonb;
import io.freshet.core.type.Kind;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Points, boxes and polygons. */
public final class SpatialFunctions {
  private SpatialFunctions() {}

  /** The point at an x and a y, or the center of a box or a polygon. */
  @Sql("point(double, double) point")
  public static Bytes point(double x, double y) {
    return new Point(x, y).encode();
  }

  /** The box with two opposite corners, or the least one around a point or a polygon. */
  @Sql("box(point, point) box")
  public static Bytes box(Bytes corner, Bytes opposite) {
    return Box.of(Point.decode(corner), Point.decode(opposite)).encode();
  }

  @Sql("box(point) box")
  @Sql("box(polygon) box")
  @Sql(value = "::box(point) box", cast = ASSIGNMENT)
  @Sql("::box(polygon) box")
  public static Bytes bounds(Bytes geometry) {
    return Geometry.decode(geometry).bounds().encode();
  }

  /** The least box around two boxes. */
  @Sql("bound_box(box, box) box")
  public static Bytes boundBox(Bytes first, Bytes second) {
    return Box.decode(first).union(Box.decode(second)).encode();
  }

  /** The box that two boxes share, or NULL. */
  @Sql("#(box, box) box")
  public static @Nullable Bytes intersection(Bytes first, Bytes second) {
    Box one = Box.decode(first);
    Box other = Box.decode(second);
    if (!one.meets(other)) {
      return null;
    }
    return new Box(
            Math.max(one.minX(), other.minX()),
            Math.max(one.minY(), other.minY()),
            Math.min(one.maxX(), other.maxX()),
            Math.min(one.maxY(), other.maxY()))
        .encode();
  }

  /** The polygon of a box's corners, or of an array's points. */
  @Sql("polygon(box) polygon")
  @Sql(value = "::polygon(box) polygon", cast = ASSIGNMENT)
  public static Bytes polygon(Bytes box) {
    return Polygon.of(Box.decode(box)).encode();
  }

  @Sql("polygon(point[]) polygon")
  public static Bytes polygonThrough(List<?> points) {
    if (points.stream().anyMatch(Objects::isNull)) {
      throw SqlState.NULL_VALUE_NOT_ALLOWED.error("a polygon's point cannot be NULL");
    }
    return Polygon.of(points.stream().map(Point.class::cast).toList()).encode();
  }

  /** The middle of a box, or the mean of a polygon's points. */
  @Sql("center(box) point")
  @Sql("point(box) point")
  @Sql("::point(box) point")
  public static Bytes center(Bytes box) {
    return Box.decode(box).center().encode();
  }

  @Sql("center(polygon) point")
  @Sql("point(polygon) point")
  @Sql("::point(polygon) point")
  public static Bytes meanPoint(Object polygon) {
    List<Point> points = points(polygon);
    double x = 0;
    double y = 0;
    for (Point point : points) {
      x += point.x();
      y += point.y();
    }
    return point(x / points.size(), y / points.size());
  }

  /** How many points a polygon's rings have. */
  @Sql("npoints(polygon) integer")
  public static long pointCount(Object polygon) {
    return points(polygon).size();
  }

  /** The area in the plane, without holes. */
  @Sql("area(box) double")
  public static double boxArea(Bytes box) {
    return FloatFunctions.multiply(width(box), height(box));
  }

  @Sql("area(polygon) double")
  public static double polygonArea(Object polygon) {
    return ((Polygon) polygon).area();
  }

  /** A box's extent along x. */
  @Sql("width(box) double")
  public static double width(Bytes box) {
    return FloatFunctions.subtract(Coordinates.get(box, 2), x(box));
  }

  /** A box's extent along y. */
  @Sql("height(box) double")
  public static double height(Bytes box) {
    return FloatFunctions.subtract(Coordinates.get(box, 3), y(box));
  }

  /** Moves a point or a box by a point. */
  @Sql("+(point, point) point")
  @Sql("+(box, point) box")
  public static Bytes plus(Bytes geometry, Bytes offset) {
    return moved(geometry, x(offset), y(offset));
  }

  /** Moves a point or a box back by a point. */
  @Sql("-(point, point) point")
  @Sql("-(box, point) box")
  public static Bytes minus(Bytes geometry, Bytes offset) {
    return moved(geometry, -x(offset), -y(offset));
  }

  /**
   * The box that holds a point, in the grid with a corner at an origin and cells of a width and a
   * height.
   */
  @Sql("spatial_cell(point, point, double, double) box")
  public static Bytes cell(Bytes point, Bytes origin, double width, double height) {
    checkCellSize(width);
    checkCellSize(height);
    double column = cellNumber(x(point), x(origin), width);
    double row = cellNumber(y(point), y(origin), height);
    if (!Double.isFinite(column) || !Double.isFinite(row)) {
      throw SqlState.NUMERIC_VALUE_OUT_OF_RANGE.error(
          "point " + Point.decode(point) + " is too many cells from the origin of spatial_cell");
    }
    // Neighbours get their common edge by the same arithmetic.
    return new Box(
            x(origin) + column * width,
            y(origin) + row * height,
            x(origin) + (column + 1) * width,
            y(origin) + (row + 1) * height)
        .encode();
  }

  /** The column or the row of a grid that holds a coordinate. It never falls as that grows. */
  public static double cellNumber(double coordinate, double origin, double size) {
    return Math.floor((coordinate - origin) / size);
  }

  /** Refuses a width or a height that no grid has. */
  public static void checkCellSize(double size) {
    if (!(size > 0 && size <= Double.MAX_VALUE)) {
      throw SqlState.INVALID_PARAMETER_VALUE.error(
          "the cell size of spatial_cell must be finite and greater than zero, not "
              + Floats.format(Kind.DOUBLE, size));
    }
  }

  /** A point, a box or a polygon as GeoJSON. */
  @Sql("to_geojson(point) jsonb")
  @Sql("to_geojson(box) jsonb")
  @Sql("to_geojson(polygon) jsonb")
  @Sql("::jsonb(point) jsonb")
  @Sql("::jsonb(box) jsonb")
  @Sql("::jsonb(polygon) jsonb")
  public static Jsonb toGeoJson(Object geometry) {
    return Jsonb.ofTree(GeoJson.write((Geometry) geometry));
  }

  @Sql("::point(jsonb) point")
  @Sql("::box(jsonb) box")
  @Sql("::polygon(jsonb) polygon")
  public static @Nullable Object fromGeoJson(CallTypes types, Jsonb json) {
    return GeoJson.readOrNull(types.result().kind(), json);
  }

  @Sql("$x(point) double")
  public static double x(Bytes point) {
    return Coordinates.get(point, 0);
  }

  @Sql("$y(point) double")
  public static double y(Bytes point) {
    return Coordinates.get(point, 1);
  }

  @Sql("$subscript(point, integer) double")
  public static @Nullable Double coordinate(Bytes point, long index) {
    return index == 0 || index == 1 ? Coordinates.get(point, (int) index) : null;
  }

  @Sql("$subscript(box, integer) point")
  public static @Nullable Bytes corner(Bytes box, long index) {
    int half = box.length() / 2;
    return index == 0 ? box.slice(half, box.length()) : index == 1 ? box.slice(0, half) : null;
  }

  private static Bytes moved(Bytes geometry, double x, double y) {
    Geometry from = Geometry.decode(geometry);
    Box box = from.bounds();
    Box to = new Box(box.minX() + x, box.minY() + y, box.maxX() + x, box.maxY() + y);
    return from instanceof Point ? to.lowerLeft().encode() : to.encode();
  }

  private static List<Point> points(Object polygon) {
    return ((Polygon) polygon)
        .parts().stream().flatMap(List::stream).flatMap(List::stream).toList();
  }
}
