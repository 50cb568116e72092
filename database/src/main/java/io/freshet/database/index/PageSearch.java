package io.freshet.database.index;

import static java.util.Objects.requireNonNull;

import io.freshet.core.column.Batch;
import io.freshet.core.column.BytesColumnBuilder;
import io.freshet.core.column.Column;
import io.freshet.core.column.ColumnBuilder;
import io.freshet.core.column.LongColumnBuilder;
import io.freshet.core.geo.Box;
import io.freshet.core.geo.Coordinates;
import io.freshet.core.geo.Point;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import io.freshet.storage.BoxPages;
import io.freshet.storage.Stretch;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A search of one run of a stream's rtree. It finds its pages at once, and reads them on any
 * thread.
 */
public final class PageSearch {
  /** The column that the bounds are. */
  public static final int BOUNDS = -1;

  /** The column of the events' offsets. */
  public static final int OFFSETS = -2;

  /** A page that reaches into more cells gives its points one by one. */
  private static final int MOST_CELLS = 1024;

  /**
   * Pages that a search wants.
   *
   * @param to more than one past the first only if they are alike, and nothing else is read
   * @param areAlike whether any point of the box can stand for all of theirs
   */
  public record Visit(Box bounds, int from, int to, boolean areAlike) {}

  private final BoxPages pages;
  private final long firstOffset;
  private final int firstRow;
  private final Kind kind;
  private final Area area;
  private final @Nullable Grid grid;
  private final List<Integer> columns;
  private final List<Visit> visits = new ArrayList<>();

  /**
   * @param fromOffset earlier events are left out
   * @param kind of the bounds
   * @param grid null unless points may be merged
   */
  public PageSearch(
      Stretch run,
      long fromOffset,
      Kind kind,
      Area area,
      @Nullable Grid grid,
      List<Integer> columns) {
    pages = requireNonNull(run.pages());
    firstOffset = run.firstOffset();
    firstRow = (int) Math.max(0, fromOffset - firstOffset);
    this.kind = kind;
    this.area = area;
    this.grid = grid;
    this.columns = columns;
    boolean counts = counts();
    pages.walk(
        (bounds, from, to) -> {
          if (!area.meets(bounds)) {
            return false;
          }
          boolean isPage = to - from == 1;
          boolean areAlike =
              (isPage || counts)
                  && grid != null
                  && firstRow == 0
                  && area.covers(bounds)
                  && grid.holds(bounds);
          if (isPage || areAlike) {
            visits.add(new Visit(bounds, from, to, areAlike));
          }
          return !areAlike;
        });
  }

  public List<Visit> visits() {
    return visits;
  }

  /** Whether it gives weighted points. */
  public boolean counts() {
    return grid != null && columns.equals(List.of(BOUNDS));
  }

  /** Whether the pages have every column. */
  public boolean isCovered() {
    return columns.stream().allMatch(column -> column < 0 || pages.keeps(column));
  }

  /** How many rows a visit looks at. */
  public int cost(Visit visit) {
    return visit.areAlike && counts() ? 1 : pages.size(visit.from, visit.to);
  }

  /** The places in the run of the rows whose bounds meet the area, in order. */
  public long[] places() {
    LongArrayList places = new LongArrayList();
    for (Visit visit : visits) {
      BoxPages.Entries entries = pages.entries(visit.from);
      choose(entries).forEach((int entry) -> places.add(entries.row(entry)));
    }
    places.sort(null);
    return places.toLongArray();
  }

  /** The rows of some visits whose bounds meet the area. It must be covered. */
  public Batch read(List<Visit> some, List<Type> types, boolean inOrder) {
    if (counts()) {
      return count(some, requireNonNull(grid));
    }
    List<ColumnBuilder> built = types.stream().map(type -> ColumnBuilder.of(type, 16)).toList();
    LongArrayList order = new LongArrayList();
    for (Visit visit : some) {
      BoxPages.Entries entries = pages.entries(visit.from);
      IntArrayList chosen = choose(entries);
      for (int column = 0; column < columns.size() && !chosen.isEmpty(); column++) {
        append(built.get(column), columns.get(column), visit.from, entries, chosen);
      }
      chosen.forEach(
          (int entry) -> order.add((long) entries.row(entry) << Integer.SIZE | order.size()));
    }
    Batch batch = new Batch(built.stream().map(ColumnBuilder::build).toList(), order.size());
    if (!inOrder) {
      return batch;
    }
    order.sort(null);
    int[] rows = new int[order.size()];
    Arrays.setAll(rows, row -> (int) order.getLong(row));
    return batch.select(rows, rows.length);
  }

  private void append(
      ColumnBuilder to, int column, int page, BoxPages.Entries entries, IntArrayList chosen) {
    if (column == BOUNDS) {
      chosen.forEach((int entry) -> ((BytesColumnBuilder) to).append(entries.bounds(entry)));
    } else if (column == OFFSETS) {
      chosen.forEach(
          (int entry) -> ((LongColumnBuilder) to).append(firstOffset + entries.row(entry)));
    } else {
      Column values = pages.column(page, column);
      chosen.forEach((int entry) -> to.append(values, entry));
    }
  }

  private IntArrayList choose(BoxPages.Entries entries) {
    IntArrayList chosen = new IntArrayList(entries.size());
    for (int entry = 0; entry < entries.size(); entry++) {
      if (area.meets(Box.around(kind, entries.bounds(entry))) && entries.row(entry) >= firstRow) {
        chosen.add(entry);
      }
    }
    return chosen;
  }

  private Batch count(List<Visit> some, Grid cells) {
    WeightedGeometries points = new WeightedGeometries();
    for (Visit visit : some) {
      if (visit.areAlike) {
        points.add(visit.bounds.lowerLeft(), pages.size(visit.from, visit.to));
      } else {
        count(visit, cells, points);
      }
    }
    return points.build();
  }

  /** Gives one point of a page for each cell. */
  private void count(Visit visit, Grid cells, WeightedGeometries points) {
    BoxPages.Entries entries = pages.entries(visit.from);
    IntArrayList chosen = choose(entries);
    double left = cells.column(visit.bounds.minX());
    double bottom = cells.row(visit.bounds.minY());
    double width = cells.column(visit.bounds.maxX()) - left + 1;
    double size = width * (cells.row(visit.bounds.maxY()) - bottom + 1);
    if (!(size <= MOST_CELLS)) {
      chosen.forEach((int entry) -> points.add(Point.decode(entries.bounds(entry)), 1));
      return;
    }
    int[] counts = new int[(int) size];
    int[] examples = new int[counts.length];
    for (int place = 0; place < chosen.size(); place++) {
      int entry = chosen.getInt(place);
      Bytes point = entries.bounds(entry);
      int cell =
          (int)
              ((cells.row(Coordinates.get(point, 1)) - bottom) * width
                  + (cells.column(Coordinates.get(point, 0)) - left));
      counts[cell]++;
      examples[cell] = entry;
    }
    for (int cell = 0; cell < counts.length; cell++) {
      if (counts[cell] > 0) {
        points.add(Point.decode(entries.bounds(examples[cell])), counts[cell]);
      }
    }
  }
}
