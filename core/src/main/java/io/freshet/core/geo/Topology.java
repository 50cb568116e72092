package io.freshet.core.geo;

import java.io.BufferedReader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.algorithm.Orientation;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.LineString;
import org.locationtech.jts.geom.LinearRing;
import org.locationtech.jts.geom.MultiPolygon;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKTReader;
import org.locationtech.jts.operation.distance.IndexedFacetDistance;
import org.locationtech.jts.operation.valid.IsValidOp;
import org.locationtech.jts.operation.valid.TopologyValidationError;

/** What JTS works out about polygons. Points and boxes alone never load it. */
final class Topology {
  private static final GeometryFactory FACTORY = new GeometryFactory();

  private Topology() {}

  static void check(List<List<List<Point>>> parts) {
    TopologyValidationError error = new IsValidOp(toJts(parts)).getValidationError();
    if (error != null) {
      throw Rings.invalid(
              error.getMessage().toLowerCase(Locale.ROOT) + " at " + point(error.getCoordinate()))
          .withHint("No ring may cross itself or another, and a hole lies inside its outer ring.");
    }
  }

  static boolean isCounterclockwise(List<Point> ring) {
    return Orientation.isCCW(coordinates(ring));
  }

  static double area(Polygon polygon) {
    return toJts(polygon).getArea();
  }

  static boolean intersects(Geometry first, Geometry second) {
    return toJts(first).intersects(toJts(second));
  }

  static boolean covers(Geometry outer, Geometry inner) {
    return toJts(outer).covers(toJts(inner));
  }

  /** Whether two polygons have the same rings, wherever those start and whichever way they run. */
  static boolean same(Geometry first, Geometry second) {
    return toJts(first).equalsNorm(toJts(second));
  }

  /** The distance between two borders. */
  static double distance(Geometry first, Geometry second) {
    return IndexedFacetDistance.distance(toJts(first), toJts(second));
  }

  /** Reads the well-known text of a point, a polygon or a multipolygon; null if it is malformed. */
  static @Nullable Geometry readWkt(String text) {
    WKTReader reader = new WKTReader(FACTORY);
    reader.setFixStructure(true);
    BufferedReader rest = new BufferedReader(new StringReader(text));
    org.locationtech.jts.geom.Geometry read;
    try {
      read = reader.read(rest);
    } catch (ParseException | IllegalArgumentException malformed) {
      return null;
    }
    if (read.isEmpty() || !rest.lines().allMatch(String::isBlank)) {
      return null;
    } else if (read.getDimension() == 0) {
      return point(read.getCoordinate());
    }
    List<List<List<Point>>> parts = new ArrayList<>();
    for (int index = 0; index < read.getNumGeometries(); index++) {
      var part = (org.locationtech.jts.geom.Polygon) read.getGeometryN(index);
      List<List<Point>> rings = new ArrayList<>(List.of(points(part.getExteriorRing())));
      for (int hole = 0; hole < part.getNumInteriorRing(); hole++) {
        rings.add(points(part.getInteriorRingN(hole)));
      }
      parts.add(rings);
    }
    return Polygon.ofParts(parts);
  }

  private static org.locationtech.jts.geom.Geometry toJts(Geometry geometry) {
    if (geometry instanceof Polygon polygon) {
      return toJts(polygon.parts());
    }
    Box box = geometry.bounds();
    return FACTORY.toGeometry(new Envelope(box.minX(), box.maxX(), box.minY(), box.maxY()));
  }

  private static MultiPolygon toJts(List<List<List<Point>>> parts) {
    var polygons = new org.locationtech.jts.geom.Polygon[parts.size()];
    for (int index = 0; index < polygons.length; index++) {
      LinearRing[] rings =
          parts.get(index).stream()
              .map(ring -> FACTORY.createLinearRing(coordinates(ring)))
              .toArray(LinearRing[]::new);
      polygons[index] = FACTORY.createPolygon(rings[0], Arrays.copyOfRange(rings, 1, rings.length));
    }
    return FACTORY.createMultiPolygon(polygons);
  }

  private static Coordinate[] coordinates(List<Point> ring) {
    return Rings.closed(ring).stream()
        .map(point -> new Coordinate(point.x(), point.y()))
        .toArray(Coordinate[]::new);
  }

  private static List<Point> points(LineString ring) {
    return Arrays.stream(ring.getCoordinates()).map(Topology::point).toList();
  }

  private static Point point(Coordinate coordinate) {
    return new Point(coordinate.x, coordinate.y);
  }
}
