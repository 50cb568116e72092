package io.freshet.core.geo;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Puts a polygon's rings in their stored form, and joins them into one path and back. */
final class Rings {
  /** Products of coordinates must stay finite. */
  private static final double MAX_COORDINATE = 1e150;

  private Rings() {}

  /** In PostgreSQL's order. */
  static List<Point> corners(Box box) {
    return List.of(
        box.lowerLeft(),
        new Point(box.minX(), box.maxY()),
        box.upperRight(),
        new Point(box.maxX(), box.minY()));
  }

  static List<Point> closed(List<Point> ring) {
    List<Point> closed = new ArrayList<>(ring);
    closed.add(ring.get(0));
    return closed;
  }

  /**
   * Drops repeated and closing points. The first ring stays as it is. Other outer rings are turned
   * its way and holes the other, and none starts where it does, so that {@link #split} knows them.
   */
  static List<List<List<Point>>> tidy(List<List<List<Point>>> parts) {
    if (parts.isEmpty() || parts.stream().anyMatch(List::isEmpty)) {
      throw invalid("it has no ring");
    }
    List<Point> first = open(parts.get(0).get(0));
    boolean way = Topology.isCounterclockwise(first);
    List<List<List<Point>>> tidy = new ArrayList<>();
    for (List<List<Point>> part : parts) {
      List<List<Point>> rings = new ArrayList<>();
      for (List<Point> given : part) {
        List<Point> ring = open(given);
        if (Topology.isCounterclockwise(ring) != (way == rings.isEmpty())) {
          Collections.reverse(ring.subList(1, ring.size()));
        }
        if (!(tidy.isEmpty() && rings.isEmpty()) && ring.get(0).equals(first.get(0))) {
          Collections.rotate(ring, -1);
        }
        rings.add(ring);
      }
      tidy.add(rings);
    }
    return tidy;
  }

  static List<Point> join(List<List<List<Point>>> parts) {
    List<List<Point>> rings = parts.stream().flatMap(List::stream).toList();
    List<Point> path = new ArrayList<>(rings.get(0));
    for (List<Point> ring : rings.subList(1, rings.size())) {
      path.add(path.get(0));
      path.addAll(closed(ring));
    }
    return path;
  }

  /** Undoes {@link #join}. Any other path is one ring. */
  static List<List<List<Point>>> split(List<Point> outline) {
    List<Point> path = open(outline);
    List<List<Point>> rings = new ArrayList<>();
    for (int start = 0; start < path.size(); ) {
      int length = path.subList(start + 1, path.size()).indexOf(path.get(start)) + 1;
      // The point that closes the first ring is also the one from which the next is reached.
      int end = start == 0 ? length : start + length + 1;
      if (length < 3 || (end < path.size() && !path.get(end).equals(path.get(0)))) {
        return List.of(List.of(path));
      }
      rings.add(open(path.subList(start, end)));
      start = end + 1;
    }
    boolean way = Topology.isCounterclockwise(rings.get(0));
    List<List<List<Point>>> parts = new ArrayList<>();
    for (List<Point> ring : rings) {
      if (Topology.isCounterclockwise(ring) == way) {
        parts.add(new ArrayList<>());
      }
      parts.get(parts.size() - 1).add(ring);
    }
    return parts;
  }

  static FreshetException invalid(String problem) {
    return SqlState.INVALID_PARAMETER_VALUE.error("invalid polygon: " + problem);
  }

  private static List<Point> open(List<Point> given) {
    List<Point> ring = new ArrayList<>(given.size());
    for (Point point : given) {
      if (Math.max(Math.abs(point.x()), Math.abs(point.y())) > MAX_COORDINATE) {
        throw invalid("a coordinate of " + point + " is beyond 1e+150");
      }
      if (ring.isEmpty() || !point.equals(ring.get(ring.size() - 1))) {
        ring.add(point);
      }
    }
    if (ring.size() > 1 && ring.get(0).equals(ring.get(ring.size() - 1))) {
      ring.remove(ring.size() - 1);
    }
    if (ring.size() < 3) {
      throw invalid(
          (ring.isEmpty() ? "a ring" : "the ring at " + ring.get(0))
              + " has fewer than 3 different points");
    }
    return ring;
  }
}
