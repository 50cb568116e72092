package io.freshet.core.geo;

import static java.util.Objects.requireNonNull;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.type.Floats;
import io.freshet.core.type.JsonTree;
import io.freshet.core.type.JsonTree.Elements;
import io.freshet.core.type.JsonTree.Members;
import io.freshet.core.type.Jsonb;
import io.freshet.core.type.Kind;
import io.freshet.core.type.TextFormat;
import io.freshet.core.type.Type;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Geometries to and from GeoJSON (RFC 7946), as nodes of a {@link JsonTree}. */
public final class GeoJson {
  /** The pairs of keys by which objects that are not GeoJSON give a point. */
  private static final List<String> AXES =
      List.of("x", "y", "lon", "lat", "lng", "lat", "longitude", "latitude");

  private final Kind kind;

  private GeoJson(Kind kind) {
    this.kind = kind;
  }

  /**
   * Reads a geometry, a feature's geometry, bare coordinates or a string of text. An altitude is
   * dropped.
   */
  static Geometry read(Kind kind, Object node) {
    return node instanceof String text
        ? GeometryText.parse(kind, text)
        : as(kind, new GeoJson(kind).geometry(node));
  }

  /** The same, but null for JSON's null and for a feature that has no place. */
  public static @Nullable Geometry readOrNull(Kind kind, Jsonb json) {
    Object node = json.tree();
    Object place = node instanceof Members object ? object.map().get("geometry") : node;
    return place == JsonTree.Null.VALUE ? null : read(kind, node);
  }

  /** A box is written as the polygon of its corners. */
  public static Object write(Geometry geometry) {
    if (geometry instanceof Point point) {
      return object("Point", position(point));
    } else if (geometry instanceof Box box) {
      List<Point> ring = Rings.closed(Rings.corners(box));
      Collections.reverse(ring);
      return object("Polygon", array(List.of(ring), points -> array(points, GeoJson::position)));
    }
    Elements parts =
        array(
            ((Polygon) geometry).parts(),
            part -> array(part, ring -> array(Rings.closed(ring), GeoJson::position)));
    return parts.list().size() == 1
        ? object("Polygon", parts.list().get(0))
        : object("MultiPolygon", parts);
  }

  /** The geometry as a kind, if that loses nothing. */
  static Geometry as(Kind kind, Geometry geometry) {
    if (geometry instanceof Point != (kind == Kind.POINT)) {
      throw new GeoJson(kind).invalid(kind == Kind.POINT ? "it is an area" : "it is a point");
    } else if (kind != Kind.BOX || geometry instanceof Box) {
      return geometry;
    } else if (!Topology.covers(geometry, geometry.bounds())) {
      throw new GeoJson(kind).invalid("it is not an upright rectangle");
    }
    return geometry.bounds();
  }

  /** How a kind may be written, for a hint. */
  static String forms(Kind kind) {
    return switch (kind) {
      case POINT -> "Write (x,y), [x, y] or a GeoJSON Point.";
      case BOX -> "Write (x1,y1),(x2,y2) or [x1, y1, x2, y2].";
      default -> "Write ((x1,y1),(x2,y2),...), or a GeoJSON Polygon or MultiPolygon.";
    };
  }

  private Geometry geometry(Object node) {
    if (!(node instanceof Members object)) {
      return bare(list(node));
    } else if (object.map().get("geometry") instanceof Members inner) {
      return geometry(inner);
    }
    Object coordinates = object.map().get("coordinates");
    for (int axis = 0; coordinates == null && axis < AXES.size(); axis += 2) {
      Object x = object.map().get(AXES.get(axis));
      Object y = object.map().get(AXES.get(axis + 1));
      if (x != null && y != null) {
        return new Point(number(x), number(y));
      }
    }
    if (!(object.map().get("type") instanceof String type)) {
      throw invalid("the object has no \"type\"");
    }
    return switch (type.toLowerCase(Locale.ROOT)) {
      case "point" -> point(coordinates);
      case "polygon" -> area(List.of(rings(coordinates)));
      case "multipolygon" -> area(each(coordinates, this::rings));
      default -> throw invalid("its GeoJSON type is " + TextFormat.quote(type));
    };
  }

  /** Coordinates with no object around them. Their depth tells what they are. */
  private Geometry bare(List<Object> coordinates) {
    Object node = new Elements(coordinates);
    int depth = 0;
    for (Object inner = node; inner instanceof Elements array && !array.list().isEmpty(); depth++) {
      inner = array.list().get(0);
    }
    if (kind == Kind.BOX && depth == 1 && List.of(4, 6).contains(coordinates.size())) {
      return boundingBox(coordinates);
    } else if (kind == Kind.BOX && depth == 2 && coordinates.size() == 2) {
      return Box.of(point(coordinates.get(0)), point(coordinates.get(1)));
    }
    return switch (kind == Kind.POINT ? 1 : depth) {
      case 0, 1 -> point(node);
      case 2 -> area(List.of(List.of(each(node, this::point))));
      case 3 -> area(List.of(rings(node)));
      default -> area(each(node, this::rings));
    };
  }

  private Box boundingBox(List<Object> numbers) {
    int half = numbers.size() / 2;
    Point southwest = point(new Elements(numbers.subList(0, half)));
    Point northeast = point(new Elements(numbers.subList(half, numbers.size())));
    if (southwest.x() > northeast.x()) {
      throw invalid("its west is beyond its east, and a box cannot cross the antimeridian");
    }
    return Box.of(southwest, northeast);
  }

  /** A box that is only a line or a point is written as a ring too, but is no polygon. */
  private Geometry area(List<List<List<Point>>> parts) {
    List<Point> points = parts.stream().flatMap(List::stream).flatMap(List::stream).toList();
    Box bounds = points.stream().map(Point::bounds).reduce(Box::union).orElse(null);
    boolean flat =
        bounds != null && (bounds.minX() == bounds.maxX() || bounds.minY() == bounds.maxY());
    return kind == Kind.BOX && flat ? requireNonNull(bounds) : Polygon.ofParts(parts);
  }

  private List<List<Point>> rings(@Nullable Object node) {
    return each(node, ring -> each(ring, this::point));
  }

  private Point point(@Nullable Object node) {
    List<Object> numbers = list(node);
    if (numbers.size() < 2 || numbers.size() > 3) {
      throw invalid("a position has 2 numbers, or 3 with an altitude, not " + numbers.size());
    }
    if (numbers.size() == 3 && numbers.get(2) != JsonTree.Null.VALUE) {
      number(numbers.get(2));
    }
    return new Point(number(numbers.get(0)), number(numbers.get(1)));
  }

  private double number(Object node) {
    if (!(node instanceof BigDecimal || node instanceof String)) {
      throw invalid("the coordinate " + quote(node) + " is not a number");
    }
    return Floats.parse(Kind.DOUBLE, node.toString());
  }

  private <T> List<T> each(@Nullable Object node, Function<Object, T> read) {
    return list(node).stream().map(read).toList();
  }

  private List<Object> list(@Nullable Object node) {
    if (node instanceof Elements array) {
      return array.list();
    }
    throw invalid(
        node == null ? "the object has no \"coordinates\"" : quote(node) + " is not an array");
  }

  private FreshetException invalid(String problem) {
    return SqlState.INVALID_TEXT_REPRESENTATION
        .error("invalid " + kind.sqlName() + ": " + problem)
        .withHint(forms(kind));
  }

  private static String quote(Object node) {
    return TextFormat.quote(Jsonb.ofTree(node).toString());
  }

  private static Members object(String type, Object coordinates) {
    Members object = new Members();
    object.map().put("type", type);
    object.map().put("coordinates", coordinates);
    return object;
  }

  private static Object position(Point point) {
    return JsonTree.of(Type.arrayOf(Type.DOUBLE), List.of(point.x(), point.y()), ZoneOffset.UTC);
  }

  private static <T> Elements array(List<T> items, Function<T, Object> write) {
    return new Elements(items.stream().map(write).toList());
  }
}
