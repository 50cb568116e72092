package io.freshet.core.geo;

import io.freshet.core.SqlState;
import java.util.List;

/** The Earth as a sphere, on which a point is a longitude and a latitude in degrees. */
public final class Sphere {
  /** The mean radius, as PostGIS takes it. */
  private static final double RADIUS_METERS = 6_371_008.771415059;

  /** Far more than rounding moves a distance, even between antipodes. */
  private static final double SLACK = 1e-7;

  private static final double SLACK_DEGREES = 1e-9;

  private Sphere() {}

  /** The length of the shortest way between two places. */
  public static double distanceMeters(Point from, Point to) {
    double north = Math.sin(Math.toRadians(latitude(from) - latitude(to)) / 2);
    double east = Math.sin(Math.toRadians(wrapped(from.x()) - wrapped(to.x())) / 2);
    double parallels = Math.cos(Math.toRadians(from.y())) * Math.cos(Math.toRadians(to.y()));
    double haversine = north * north + parallels * east * east;
    return 2 * RADIUS_METERS * Math.asin(Math.sqrt(Math.min(1, haversine)));
  }

  /**
   * One box, or two that do not meet, with longitudes from -180 to 180. They cover every point that
   * is within a distance of the center, once its longitude is {@link #wrapped}.
   */
  public static List<Box> within(Point center, double meters) {
    double angle = Double.isNaN(meters) ? Math.PI : Math.max(0, meters) / RADIUS_METERS;
    double reach = Math.toDegrees(angle) * (1 + SLACK) + SLACK_DEGREES;
    double south = Math.max(-90, latitude(center) - reach);
    double north = Math.min(90, center.y() + reach);
    double sine = Math.sin(Math.toRadians(reach)) / Math.cos(Math.toRadians(center.y()));
    if (south == -90 || north == 90 || sine >= 1 - SLACK) {
      return List.of(new Box(-180, south, 180, north));
    }
    double spread = Math.toDegrees(Math.asin(sine)) + SLACK_DEGREES;
    double west = wrapped(wrapped(center.x()) - spread);
    double east = wrapped(wrapped(center.x()) + spread);
    if (west > -180 && east < 180 && west <= east) {
      return List.of(new Box(west, south, east, north));
    }
    // 180 and -180 are one meridian, so a box that reaches either needs the other.
    return List.of(
        new Box(-180, south, east == 180 ? -180 : east, north),
        new Box(west == -180 ? 180 : west, south, 180, north));
  }

  /** The same meridian, from -180 to 180. It is exact. */
  public static double wrapped(double longitude) {
    return Math.abs(longitude) <= 180 ? longitude : Math.IEEEremainder(longitude, 360);
  }

  /** The point's y, which is refused if it is beyond a pole. */
  public static double latitude(Point point) {
    if (Math.abs(point.y()) > 90) {
      throw SqlState.NUMERIC_VALUE_OUT_OF_RANGE
          .error("the latitude of " + point + " is not between -90 and 90")
          .withHint("A point is (longitude, latitude), in that order.");
    }
    return point.y();
  }
}
