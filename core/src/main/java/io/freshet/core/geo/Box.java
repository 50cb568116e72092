package io.freshet.core.geo;

import io.freshet.core.type.Bytes;
import io.freshet.core.type.Kind;

/** An upright rectangle with its edges. Its corners are finite, and are put in order. */
public record Box(double minX, double minY, double maxX, double maxY) implements Geometry {
  public Box {
    minX = Coordinates.checked(minX);
    minY = Coordinates.checked(minY);
    maxX = Coordinates.checked(maxX);
    maxY = Coordinates.checked(maxY);
    if (minX > maxX) {
      double greater = minX;
      minX = maxX;
      maxX = greater;
    }
    if (minY > maxY) {
      double greater = minY;
      minY = maxY;
      maxY = greater;
    }
  }

  /** The box with two opposite corners. */
  public static Box of(Point corner, Point opposite) {
    return new Box(corner.x(), corner.y(), opposite.x(), opposite.y());
  }

  /** The bounding box of an encoded point, box or polygon. */
  public static Box around(Kind kind, Bytes geometry) {
    return kind == Kind.POINT ? Point.decode(geometry).bounds() : decode(geometry);
  }

  public static Box decode(Bytes bytes) {
    return new Box(
        Coordinates.get(bytes, 0),
        Coordinates.get(bytes, 1),
        Coordinates.get(bytes, 2),
        Coordinates.get(bytes, 3));
  }

  @Override
  public Bytes encode() {
    byte[] bytes = new byte[Coordinates.BOX_BYTES];
    Coordinates.set(bytes, 0, minX);
    Coordinates.set(bytes, 1, minY);
    Coordinates.set(bytes, 2, maxX);
    Coordinates.set(bytes, 3, maxY);
    return Bytes.of(bytes);
  }

  @Override
  public Box bounds() {
    return this;
  }

  public Point lowerLeft() {
    return new Point(minX, minY);
  }

  public Point upperRight() {
    return new Point(maxX, maxY);
  }

  public Point center() {
    return new Point(middle(minX, maxX), middle(minY, maxY));
  }

  /** Whether the two share a point. */
  public boolean meets(Box other) {
    return minX <= other.maxX && other.minX <= maxX && minY <= other.maxY && other.minY <= maxY;
  }

  public boolean covers(Box other) {
    return minX <= other.minX && other.maxX <= maxX && minY <= other.minY && other.maxY <= maxY;
  }

  /** The least box that covers both. */
  public Box union(Box other) {
    return new Box(
        Math.min(minX, other.minX),
        Math.min(minY, other.minY),
        Math.max(maxX, other.maxX),
        Math.max(maxY, other.maxY));
  }

  /**
   * A box that meets the bounds of all that {@code <->} puts within a distance of anything in this
   * one, however it rounds. As in SQL, NaN is the greatest distance.
   */
  public Box widened(double distance) {
    double reach =
        Double.isNaN(distance) ? Double.POSITIVE_INFINITY : Math.nextUp(Math.max(0, distance));
    return new Box(
        -above(reach - minX), -above(reach - minY), above(maxX + reach), above(maxY + reach));
  }

  @Override
  public String toString() {
    return upperRight() + "," + lowerLeft();
  }

  private static double above(double rounded) {
    return Math.min(Double.MAX_VALUE, Math.nextUp(rounded));
  }

  private static double middle(double low, double high) {
    return Double.isFinite(low + high) ? (low + high) / 2 : low / 2 + high / 2;
  }
}
