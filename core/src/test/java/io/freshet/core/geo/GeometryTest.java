package io.freshet.core.geo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.freshet.core.type.Kind;
import java.util.ArrayList;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.util.AffineTransformation;
import org.locationtech.jts.operation.union.UnaryUnionOp;

/** Polygons against JTS, and the boxes that indexes search against the distances they stand for. */
final class GeometryTest {
  private static final GeometryFactory JTS = new GeometryFactory();

  private final Random random = new Random(Long.getLong("seed", 0));

  @Test
  void polygonsWithHolesAndIslandsAgreeWithJts() {
    for (int round = 0; round < 60; round++) {
      int side = 3 + round / 2;
      org.locationtech.jts.geom.Geometry expected = patchwork(side, round % 3);
      Polygon polygon = (Polygon) GeometryText.parse(Kind.POLYGON, expected.toText());
      assertThat(polygon.area()).isEqualTo(expected.getArea());
      assertThat(GeometryText.parse(Kind.POLYGON, polygon.toString())).isEqualTo(polygon);
      assertThat(GeoJson.read(Kind.POLYGON, GeoJson.write(polygon))).isEqualTo(polygon);
      for (int probe = 0; probe < 100; probe++) {
        Point point =
            new Point(random.nextInt(-2, 3 * side) / 2.0, random.nextInt(-2, 3 * side) / 2.0);
        double distance = expected.distance(JTS.createPoint(new Coordinate(point.x(), point.y())));
        assertThat(Plane.polygonHolds(polygon.encode(), point.encode())).isEqualTo(distance == 0);
        assertThat(Plane.distance(polygon.encode(), point.encode()))
            .isCloseTo(distance, within(1e-9));
      }
    }
  }

  @Test
  void aWidenedBoxHoldsWhatIsJustWithinTheDistance() {
    for (int round = 0; round < 20_000; round++) {
      Point from = new Point(anySize(), 0);
      Point to = new Point(anySize(), random.nextBoolean() ? 0 : anySize());
      double distance = Plane.pointDistance(from.encode(), to.encode());
      assertThat(from.bounds().widened(distance).meets(to.bounds())).as("%s %s", from, to).isTrue();
    }
  }

  @Test
  void oneBoxOfACapHoldsWhatIsOnItsRim() {
    for (int round = 0; round < 50_000; round++) {
      Point from = new Point(angle(540), angle(90));
      double step = Math.pow(10, -random.nextInt(14));
      double latitude = Math.max(-90, Math.min(90, from.y() + step * angle(180)));
      Point to = new Point(from.x() + step * angle(360) + 360 * random.nextInt(-1, 2), latitude);
      Box wrapped = new Point(Sphere.wrapped(to.x()), to.y()).bounds();
      assertThat(
              Sphere.within(from, Sphere.distanceMeters(from, to)).stream()
                  .filter(wrapped::meets)
                  .count())
          .as("%s %s", from, to)
          .isOne();
    }
  }

  /** Random squares of a grid, merged and then sheared. Many touch only at a corner. */
  private org.locationtech.jts.geom.Geometry patchwork(int side, int shear) {
    var squares = new ArrayList<org.locationtech.jts.geom.Geometry>();
    for (int cell = 0; cell < side * side; cell++) {
      if (cell == 0 || random.nextInt(5) < 3) {
        int x = cell / side;
        int y = cell % side;
        squares.add(JTS.toGeometry(new Envelope(x, x + 1, y, y + 1)));
      }
    }
    return AffineTransformation.shearInstance(shear / 2.0, 0)
        .transform(UnaryUnionOp.union(squares));
  }

  private double anySize() {
    return Math.scalb(
        random.nextDouble(-1, 1),
        random.nextInt(4) == 0 ? random.nextInt(-1074, 1024) : random.nextInt(60));
  }

  /** Often a multiple of a right angle. */
  private double angle(int most) {
    return random.nextInt(3) == 0
        ? 90 * random.nextInt(-most / 90, most / 90 + 1)
        : random.nextDouble(-most, most);
  }
}
