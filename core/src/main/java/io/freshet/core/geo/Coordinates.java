package io.freshet.core.geo;

import io.freshet.core.SqlState;
import io.freshet.core.type.Bytes;

/**
 * Reads encoded geometries in place.
 *
 * <p>Each is a run of little-endian doubles, none of them -0, so equal values have equal bytes. A
 * point has two and a box four. A polygon has more, and starts with the four of its bounding box.
 */
public final class Coordinates {
  static final int POINT_BYTES = 2 * Double.BYTES;
  static final int BOX_BYTES = 4 * Double.BYTES;

  private Coordinates() {}

  public static double get(Bytes geometry, int index) {
    return Double.longBitsToDouble(
        Bytes.getLong(geometry.array(), geometry.offset() + index * Double.BYTES));
  }

  public static int count(Bytes geometry) {
    return geometry.length() / Double.BYTES;
  }

  /** Orders geometries of one kind by their least x, then least y, and so on. */
  public static int compare(Bytes left, Bytes right) {
    int order = 0;
    for (int index = 0; order == 0 && index < Math.min(count(left), count(right)); index++) {
      order = Double.compare(get(left, index), get(right, index));
    }
    return order;
  }

  static void set(byte[] geometry, int index, double value) {
    Bytes.setLong(geometry, index * Double.BYTES, Double.doubleToRawLongBits(value));
  }

  static boolean isPoint(Bytes geometry) {
    return geometry.length() == POINT_BYTES;
  }

  static boolean isPolygon(Bytes geometry) {
    return geometry.length() > BOX_BYTES;
  }

  /** Refuses what is not finite, and turns -0 into 0. */
  static double checked(double coordinate) {
    if (!Double.isFinite(coordinate)) {
      throw SqlState.INVALID_PARAMETER_VALUE.error(
          "a coordinate must be finite, not " + coordinate);
    }
    return coordinate + 0.0;
  }
}
