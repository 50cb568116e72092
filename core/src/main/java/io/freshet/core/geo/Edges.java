package io.freshet.core.geo;

import static io.freshet.core.geo.Coordinates.get;

import io.freshet.core.type.Bytes;
import io.freshet.core.type.Values;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import org.locationtech.jts.algorithm.CGAlgorithmsDD;
import org.locationtech.jts.algorithm.Distance;
import org.locationtech.jts.algorithm.Orientation;
import org.locationtech.jts.geom.Coordinate;

/**
 * The bytes of a polygon. They hold a tree over its edges, so a point is tested against the few
 * edges near it, with nothing decoded or prepared.
 *
 * <p>All are doubles: the bounding box, the number of slots, the slots, then the tree. A slot is an
 * x and a y. Each ring has a slot of NaN and 1 for a hole or 0 for an outer ring, then its points,
 * then its first point again. An edge leads from a point to one in the next slot. The tree's lowest
 * level has a box around the edges that start in each eight slots, and each further level a box
 * around eight of the one before, until at most eight are left.
 */
final class Edges {
  private static final int COUNT = 4;
  private static final int FIRST_SLOT = 5;
  private static final int FAN_BITS = 3;
  private static final int FAN = 1 << FAN_BITS;

  /** A bit beside the one that tells whether an odd number of edges were crossed. */
  private static final int ON_BORDER = 2;

  private Edges() {}

  static Bytes encode(List<List<List<Point>>> parts) {
    int slots = parts.stream().flatMap(List::stream).mapToInt(ring -> ring.size() + 2).sum();
    int top = top(slots);
    byte[] array = new byte[Values.checkSize((long) start(slots, top + 1) * Double.BYTES)];
    Coordinates.set(array, COUNT, slots);
    int index = FIRST_SLOT;
    for (List<List<Point>> part : parts) {
      for (int ring = 0; ring < part.size(); ring++) {
        Coordinates.set(array, index++, Double.NaN);
        Coordinates.set(array, index++, Math.min(1, ring));
        for (Point point : Rings.closed(part.get(ring))) {
          Coordinates.set(array, index++, point.x());
          Coordinates.set(array, index++, point.y());
        }
      }
    }
    Bytes polygon = Bytes.of(array);
    for (int level = 1; level <= top; level++) {
      for (int node = 0; node < size(slots, level); node++, index += 4) {
        put(array, index, around(polygon, node << (FAN_BITS * level), 1 << (FAN_BITS * level)));
      }
    }
    put(array, 0, around(polygon, 0, slots));
    return polygon;
  }

  static List<List<List<Point>>> decode(Bytes polygon) {
    List<List<List<Point>>> parts = new ArrayList<>();
    List<Point> ring = new ArrayList<>();
    for (int slot = 0; slot < slots(polygon); slot++) {
      if (Double.isNaN(x(polygon, slot))) {
        if (y(polygon, slot) == 0) {
          parts.add(new ArrayList<>());
        }
        ring = new ArrayList<>();
        parts.get(parts.size() - 1).add(ring);
      } else if (startsEdge(polygon, slot)) {
        ring.add(new Point(x(polygon, slot), y(polygon, slot)));
      }
    }
    return parts;
  }

  /** Whether a point is inside or on the border. */
  static boolean covers(Bytes polygon, double x, double y) {
    return crossings(polygon, top(slots(polygon)), 0, x, y) != 0;
  }

  /** How far a point is from the border. */
  static double distance(Bytes polygon, Point point) {
    return nearest(polygon, top(slots(polygon)), 0, point, Double.POSITIVE_INFINITY);
  }

  /** Follows a ray from the point to the right, through up to eight nodes of a level. */
  private static int crossings(Bytes polygon, int level, int first, double x, double y) {
    int slots = slots(polygon);
    int start = start(slots, level);
    int end = Math.min(first + FAN, size(slots, level));
    int found = 0;
    for (int node = first; node < end && found < ON_BORDER; node++) {
      int box = start + 4 * node;
      if (level == 0) {
        found ^= crossing(polygon, node, x, y);
      } else if (get(polygon, box + 1) <= y
          && y <= get(polygon, box + 3)
          && x <= get(polygon, box + 2)) {
        found ^= crossings(polygon, level - 1, node * FAN, x, y);
      }
    }
    return found;
  }

  private static int crossing(Bytes polygon, int slot, double x, double y) {
    double fromY = y(polygon, slot);
    double toY = y(polygon, slot + 1);
    if ((fromY < y && toY < y) || (fromY > y && toY > y) || !startsEdge(polygon, slot)) {
      return 0;
    }
    double fromX = x(polygon, slot);
    double toX = x(polygon, slot + 1);
    if (fromY == toY) {
      return Math.min(fromX, toX) <= x && x <= Math.max(fromX, toX) ? ON_BORDER : 0;
    }
    int side = CGAlgorithmsDD.orientationIndex(fromX, fromY, toX, toY, x, y);
    if (side == Orientation.COLLINEAR) {
      return ON_BORDER;
    }
    // An edge counts with its lower end but not its upper one, so a corner is not crossed twice.
    return y < Math.max(fromY, toY) && (side == Orientation.LEFT) == (fromY < toY) ? 1 : 0;
  }

  private static double nearest(Bytes polygon, int level, int first, Point point, double best) {
    int slots = slots(polygon);
    for (int node = first; node < Math.min(first + FAN, size(slots, level)); node++) {
      if (level > 0) {
        int box = (start(slots, level) + 4 * node) * Double.BYTES;
        if (Plane.gap(Box.decode(polygon.slice(box, polygon.length())), point.bounds()) < best) {
          best = nearest(polygon, level - 1, node * FAN, point, best);
        }
      } else if (startsEdge(polygon, node)) {
        double distance =
            Distance.pointToSegment(
                new Coordinate(point.x(), point.y()),
                new Coordinate(x(polygon, node), y(polygon, node)),
                new Coordinate(x(polygon, node + 1), y(polygon, node + 1)));
        best = distance < best ? distance : best;
      }
    }
    return best;
  }

  /** The box around the edges that start in some slots. */
  private static Box around(Bytes polygon, int first, int count) {
    DoubleSummaryStatistics xs = new DoubleSummaryStatistics();
    DoubleSummaryStatistics ys = new DoubleSummaryStatistics();
    for (int slot = first; slot <= Math.min(first + count, slots(polygon) - 1); slot++) {
      if (!Double.isNaN(x(polygon, slot))) {
        xs.accept(x(polygon, slot));
        ys.accept(y(polygon, slot));
      }
    }
    return new Box(xs.getMin(), ys.getMin(), xs.getMax(), ys.getMax());
  }

  private static void put(byte[] array, int index, Box box) {
    System.arraycopy(box.encode().array(), 0, array, index * Double.BYTES, Coordinates.BOX_BYTES);
  }

  private static boolean startsEdge(Bytes polygon, int slot) {
    return slot + 1 < slots(polygon) && !Double.isNaN(x(polygon, slot) + x(polygon, slot + 1));
  }

  private static int slots(Bytes polygon) {
    return (int) get(polygon, COUNT);
  }

  private static double x(Bytes polygon, int slot) {
    return get(polygon, FIRST_SLOT + 2 * slot);
  }

  private static double y(Bytes polygon, int slot) {
    return get(polygon, FIRST_SLOT + 2 * slot + 1);
  }

  /** The nodes of a level. Those of level 0 are the slots, but for the last. */
  private static int size(int slots, int level) {
    return ((slots - 2) >> (FAN_BITS * level)) + 1;
  }

  private static int top(int slots) {
    return (Integer.SIZE - 1 - Integer.numberOfLeadingZeros(slots - 2)) / FAN_BITS;
  }

  /** Where the boxes of a level above 0 start. */
  private static int start(int slots, int level) {
    int start = FIRST_SLOT + 2 * slots;
    for (int below = 1; below < level; below++) {
      start += 4 * size(slots, below);
    }
    return start;
  }
}
