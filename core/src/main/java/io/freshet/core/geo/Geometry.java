package io.freshet.core.geo;

import io.freshet.core.type.Bytes;

/** A point, a box or a polygon. Its {@code toString} is PostgreSQL's text. */
public sealed interface Geometry permits Point, Box, Polygon {
  /** The value of a geometric kind's bytes, which it may share. */
  static Geometry decode(Bytes bytes) {
    if (Coordinates.isPoint(bytes)) {
      return Point.decode(bytes);
    }
    return Coordinates.isPolygon(bytes) ? new Polygon(bytes) : Box.decode(bytes);
  }

  /** The bytes that a column holds. */
  Bytes encode();

  /** The least box that holds it. */
  Box bounds();
}
