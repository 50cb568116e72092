package io.freshet.engine.near;

import io.freshet.core.geo.Box;
import io.freshet.core.geo.Point;
import io.freshet.core.geo.Sphere;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Kind;
import io.freshet.engine.state.BoxTree;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Finds the geometries whose bounding boxes are within a distance of one's.
 *
 * <p>The newest boxes are in a list, and the others in {@link BoxTree}s, of which each is several
 * times as large as the next.
 */
final class PlaceFinder implements Finder {
  private static final int MOST_LISTED = 64;
  private static final int SIZE_RATIO = 4;

  private final Kind heldKind;
  private final Kind soughtKind;
  private final boolean onSphere;
  private final boolean heldReach;
  private final List<BoxTree> trees = new ArrayList<>();
  private BoxTree.Builder newest = new BoxTree.Builder();

  /**
   * @param onSphere whether the geometries are points there, and distances in meters
   * @param heldReach whether distances come with the held geometries, and not with the sought
   */
  PlaceFinder(Kind heldKind, Kind soughtKind, boolean onSphere, boolean heldReach) {
    this.heldReach = heldReach;
    this.heldKind = heldKind;
    this.soughtKind = soughtKind;
    this.onSphere = onSphere;
  }

  @Override
  public void add(int entry, int group, Bytes value, double distance) {
    boxes(heldKind, value, heldReach, distance).forEach(box -> newest.add(group, box, entry));
  }

  @Override
  public void find(int group, Bytes value, double distance, Candidates candidates) {
    if (newest.size() > MOST_LISTED) {
      plant();
    }
    IntConsumer found = candidates::offer;
    for (Box box : boxes(soughtKind, value, !heldReach, distance)) {
      newest.search(group, box, found);
      for (BoxTree tree : trees) {
        tree.search(group, box, found);
      }
    }
  }

  @Override
  public long sizeInBytes() {
    return newest.sizeInBytes() + trees.stream().mapToLong(BoxTree::sizeInBytes).sum();
  }

  private void plant() {
    while (!trees.isEmpty() && trees.get(trees.size() - 1).size() / SIZE_RATIO < newest.size()) {
      newest.addAll(trees.remove(trees.size() - 1));
    }
    trees.add(newest.build());
    newest = new BoxTree.Builder();
  }

  private List<Box> boxes(Kind kind, Bytes value, boolean reaches, double distance) {
    if (!onSphere) {
      Box box = Box.around(kind, value);
      return List.of(reaches ? box.widened(distance) : box);
    }
    Point place = Point.decode(value);
    return reaches
        ? Sphere.within(place, distance)
        : List.of(new Point(Sphere.wrapped(place.x()), place.y()).bounds());
  }
}
