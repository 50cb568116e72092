package io.freshet.core.geo;

import io.freshet.core.type.Bytes;
import io.freshet.core.type.Floats;
import io.freshet.core.type.Kind;

/** A place in the plane, or a longitude and a latitude. Both are finite. */
public record Point(double x, double y) implements Geometry {
  public Point {
    x = Coordinates.checked(x);
    y = Coordinates.checked(y);
  }

  public static Point decode(Bytes bytes) {
    return new Point(Coordinates.get(bytes, 0), Coordinates.get(bytes, 1));
  }

  @Override
  public Bytes encode() {
    byte[] bytes = new byte[Coordinates.POINT_BYTES];
    Coordinates.set(bytes, 0, x);
    Coordinates.set(bytes, 1, y);
    return Bytes.of(bytes);
  }

  @Override
  public Box bounds() {
    return new Box(x, y, x, y);
  }

  @Override
  public String toString() {
    return "(" + Floats.format(Kind.DOUBLE, x) + "," + Floats.format(Kind.DOUBLE, y) + ")";
  }
}
