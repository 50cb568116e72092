package io.freshet.core.geo;

import io.freshet.core.type.Bytes;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An area with its border: one or more parts, each an outer ring and the rings of its holes. No
 * ring crosses itself or another.
 *
 * <p>PostgreSQL's polygon is one ring, so its formats carry the {@link #outline}.
 */
public final class Polygon implements Geometry {
  private final Bytes bytes;

  Polygon(Bytes bytes) {
    this.bytes = bytes;
  }

  /**
   * The polygon of some parts, each a list of rings with the outer one first. A ring may run either
   * way, repeat a point, and leave out its closing point.
   */
  public static Polygon ofParts(List<List<List<Point>>> parts) {
    List<List<List<Point>>> tidy = Rings.tidy(parts);
    Topology.check(tidy);
    return new Polygon(Edges.encode(tidy));
  }

  /** The polygon of one ring, or of an {@link #outline}. */
  public static Polygon of(List<Point> outline) {
    return ofParts(Rings.split(outline));
  }

  public static Polygon of(Box box) {
    return of(Rings.corners(box));
  }

  /** The parts and their rings, without closing points. */
  public List<List<List<Point>>> parts() {
    return Edges.decode(bytes);
  }

  /**
   * One path around all rings. It goes from the first point to each further ring, around it and
   * back, and so encloses the same area. Holes run against the first ring.
   */
  public List<Point> outline() {
    return Rings.join(parts());
  }

  public double area() {
    return Topology.area(this);
  }

  @Override
  public Bytes encode() {
    return bytes;
  }

  @Override
  public Box bounds() {
    return Box.decode(bytes);
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object instanceof Polygon other && bytes.equals(other.bytes);
  }

  @Override
  public int hashCode() {
    return bytes.hashCode();
  }

  @Override
  public String toString() {
    return outline().stream().map(Point::toString).collect(Collectors.joining(",", "(", ")"));
  }
}
