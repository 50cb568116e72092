package io.freshet.database.index;

import io.freshet.core.column.Batch;
import io.freshet.core.geo.Box;
import io.freshet.core.geo.Point;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Kind;
import io.freshet.engine.Split;
import io.freshet.engine.Splits;
import io.freshet.storage.SortedEntries;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rtree of a table, as a quadtree laid out in sorted keys.
 *
 * <p>A geometry has one key: its level in two bytes, the {@link ZOrder} of its lower left corner
 * and, unless it is a point, that of its upper right. Those of a level are smaller than its {@link
 * #reach}, so a search reads at each level the corners in its box widened by that much, and jumps
 * over the stretches of the curve that are outside.
 */
public final class RtreeMethod implements IndexMethod {
  /** So many entries are passed over in about the time of a jump. */
  private static final int MISSES_BEFORE_JUMP = 24;

  /** Each level is for extents of up to four times those of the one before. */
  private static final int BITS_PER_LEVEL = 2;

  private static final int LEAST_EXPONENT = Double.MIN_EXPONENT - 1;

  /** Takes the entries whose bounds meet an area. */
  @FunctionalInterface
  private interface Visitor {
    /** Returns whether to go on. If not, it is still given the other entries with those bounds. */
    boolean visit(Box bounds, long row);
  }

  private final Kind kind;

  RtreeMethod(Kind kind) {
    this.kind = kind;
  }

  @Override
  public void keys(Bytes value, Consumer<Bytes> keys) {
    Box box = Box.around(kind, value);
    double extent = Math.max(box.maxX() - box.minX(), box.maxY() - box.minY());
    int level = (Math.getExponent(extent) - LEAST_EXPONENT) / BITS_PER_LEVEL;
    keys.accept(key(level, ZOrder.of(box.lowerLeft()), ZOrder.of(box.upperRight())));
  }

  @Override
  public Finder finder(Sought sought) {
    Area area = Area.of(sought);
    return entries -> {
      LongArrayList rows = new LongArrayList();
      Walk walk = new Walk(area, entries);
      walk.advance((bounds, row) -> rows.add(row) && rows.size() <= entries.affordableRows());
      return rows.size() > entries.affordableRows() ? null : rows.toLongArray();
    };
  }

  /** The points or boxes that meet an area, read from the keys alone. */
  public Splits geometries(Area area, SortedEntries entries) {
    Walk walk = new Walk(area, entries);
    return () -> {
      if (walk.isDone()) {
        return null;
      }
      WeightedGeometries found = new WeightedGeometries();
      walk.advance(
          (bounds, row) -> {
            if (found.size() == Batch.TARGET_ROWS) {
              found.repeat();
            } else {
              found.add(kind == Kind.POINT ? bounds.lowerLeft() : bounds, 1);
            }
            return found.size() < Batch.TARGET_ROWS;
          });
      return Split.of(found.build());
    };
  }

  private Bytes key(int level, ZOrder lowerLeft, ZOrder upperRight) {
    ByteBuffer key = ByteBuffer.allocate(Short.BYTES + (kind == Kind.POINT ? 1 : 2) * ZOrder.BYTES);
    lowerLeft.write(key.putShort((short) level));
    if (key.hasRemaining()) {
      upperRight.write(key);
    }
    return Bytes.of(key.array());
  }

  private static double reach(int level) {
    return Math.scalb(1.0, (level + 1) * BITS_PER_LEVEL + LEAST_EXPONENT);
  }

  /** A search that can be stopped, and taken up again. */
  private final class Walk {
    private static final ZOrder FIRST = new ZOrder(0, 0);
    private static final ZOrder LAST = new ZOrder(-1, -1);

    private final SortedEntries entries;
    private final Deque<Box> boxes;

    /** Where the search of the first box goes on, once it has begun. */
    private @Nullable Bytes next;

    private int level;

    /** Where the lower left corners of this level must be. */
    private Box window;

    private int misses;
    private @Nullable Bytes stopAfter;

    private Walk(Area area, SortedEntries entries) {
      this.entries = entries;
      boxes = new ArrayDeque<>(area.boxes());
      window = boxes.element();
    }

    boolean isDone() {
      return boxes.isEmpty();
    }

    /** Goes on to the end, or until the visitor asks it to stop. */
    void advance(Visitor visitor) {
      stopAfter = null;
      while (!isDone() && stopAfter == null) {
        Bytes from = next != null ? next : enter(0);
        Bytes to =
            kind == Kind.POINT
                ? key(0, ZOrder.of(window.upperRight()), LAST)
                : key(Short.MAX_VALUE, LAST, LAST);
        misses = 0;
        if (entries.read(from, to, (key, row) -> visit(key, row, visitor))) {
          boxes.remove();
          next = null;
        }
      }
    }

    /** Returns the least key that the level can have for the box. */
    private Bytes enter(int newLevel) {
      Box box = boxes.element();
      level = newLevel;
      window =
          kind == Kind.POINT
              ? box
              : Box.of(box.widened(reach(level)).lowerLeft(), box.upperRight());
      return key(level, ZOrder.of(window.lowerLeft()), FIRST);
    }

    private boolean visit(Bytes key, long row, Visitor visitor) {
      if (stopAfter != null && !stopAfter.equals(key)) {
        next = key;
        return false;
      }
      ByteBuffer in = ByteBuffer.wrap(key.array(), key.offset(), key.length());
      int keyLevel = in.getShort();
      if (keyLevel != level) {
        var unused = enter(keyLevel);
      }
      ZOrder place = ZOrder.read(in);
      Point corner = place.point();
      if (window.meets(corner.bounds())) {
        misses = 0;
        Box bounds = Box.of(corner, in.hasRemaining() ? ZOrder.read(in).point() : corner);
        if (bounds.meets(boxes.element()) && !visitor.visit(bounds, row)) {
          stopAfter = key;
        }
      } else if (++misses == MISSES_BEFORE_JUMP) {
        ZOrder later =
            place.nextWithin(ZOrder.of(window.lowerLeft()), ZOrder.of(window.upperRight()));
        next = later != null ? key(level, later, FIRST) : enter(level + 1);
        return false;
      }
      return true;
    }
  }
}
