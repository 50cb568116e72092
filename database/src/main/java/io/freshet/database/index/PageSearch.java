package io.freshet.database.index;

import static java.util.Objects.requireNonNull;

import io.freshet.core.column.Batch;
import io.freshet.core.column.BytesColumnBuilder;
import io.freshet.core.column.Column;
import io.freshet.core.column.ColumnBuilder;
import io.freshet.core.column.LongColumnBuilder;
import io.freshet.core.geo.Box;
import io.freshet.core.type.Bytes;
import io.freshet.storage.BoxPages;
import io.freshet.storage.Stretch;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * A search of one run of a stream's rtree. It finds its pages at once, and reads them on any
 * thread.
 */
public final class PageSearch {
  private static final int MOST_PAGES_AT_ONCE = 16;

  /**
   * Pages that a search wants.
   *
   * @param sought a box around all of the area that meets their bounds
   * @param to more than one past the first only if they are alike, and are only counted
   * @param areAlike whether any point in the bounds can stand for all of theirs
   */
  public record Visit(Box bounds, Box sought, int from, int to, boolean areAlike) {}

  /** The rows of a page that a search wants, which are the first so many of some entries. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Chosen(Visit visit, BoxPages.Reader reader, int[] entries, int count) {
    BoxPages.Entries page() {
      return reader.entries(visit.from);
    }
  }

  private final BoxPages pages;
  private final PageQuery query;
  private final long firstOffset;
  private final int firstRow;
  private final List<Visit> visits = new ArrayList<>();

  public PageSearch(Stretch run, PageQuery query) {
    this.query = query;
    pages = requireNonNull(run.pages());
    firstOffset = run.firstOffset();
    firstRow = (int) Math.max(0, query.fromOffset() - firstOffset);
    pages.walk(this::visit);
  }

  public List<Visit> visits() {
    return visits;
  }

  /** Whether the pages have every column. */
  public boolean isCovered() {
    for (int column : query.columns()) {
      if (column >= 0 && !pages.keeps(column)) {
        return false;
      }
    }
    return true;
  }

  /** How many rows a visit looks at. */
  public int cost(Visit visit) {
    return isCounted(visit) ? 1 : pages.size(visit.from, visit.to);
  }

  /** The places in the run of at least the rows that are wanted, in order. */
  public long[] places() {
    LongArrayList places = new LongArrayList();
    choose(
        visits,
        chosen -> {
          BoxPages.Entries page = chosen.page();
          for (int place = 0; place < chosen.count; place++) {
            places.add(page.row(chosen.entries[place]));
          }
        });
    places.sort(null);
    return places.toLongArray();
  }

  /** At least the wanted rows of some visits, in any order. It must be covered. */
  public Batch read(List<Visit> some) {
    if (!query.counts()) {
      return rows(some, chosen -> {});
    }
    WeightedGeometries points = new WeightedGeometries();
    List<Visit> mixed = new ArrayList<>();
    for (Visit visit : some) {
      if (visit.areAlike) {
        points.add(visit.bounds.lowerLeft(), pages.size(visit.from, visit.to));
      } else {
        mixed.add(visit);
      }
    }
    Grid grid = requireNonNull(query.grid());
    choose(
        mixed,
        chosen ->
            grid.count(chosen.visit.bounds, chosen.page(), chosen.entries, chosen.count, points));
    return points.build();
  }

  /** The same for all visits, in the stream's order. */
  public Batch readInOrder() {
    LongArrayList order = new LongArrayList();
    Batch batch =
        rows(
            visits,
            chosen -> {
              BoxPages.Entries page = chosen.page();
              for (int place = 0; place < chosen.count; place++) {
                order.add((long) page.row(chosen.entries[place]) << Integer.SIZE | order.size());
              }
            });
    Arrays.sort(order.elements(), 0, order.size());
    int[] rows = new int[order.size()];
    Arrays.setAll(rows, row -> (int) order.getLong(row));
    return batch.select(rows, rows.length);
  }

  private boolean visit(Box bounds, int from, int to) {
    Box sought = query.area().within(bounds);
    if (sought == null) {
      return false;
    }
    Grid grid = query.grid();
    boolean isPage = to - from == 1;
    boolean areAlike =
        grid != null
            && firstRow == 0
            && (isPage || query.counts())
            && sought.covers(bounds)
            && grid.holds(bounds);
    if (isPage || areAlike) {
      visits.add(new Visit(bounds, sought, from, to, areAlike));
    }
    return !areAlike;
  }

  private boolean isCounted(Visit visit) {
    return visit.areAlike && query.counts();
  }

  private Batch rows(List<Visit> some, Consumer<Chosen> then) {
    List<ColumnBuilder> builders = new ArrayList<>();
    query.types().forEach(type -> builders.add(ColumnBuilder.of(type, 16)));
    choose(
        some,
        chosen -> {
          for (int column = 0; column < builders.size(); column++) {
            append(builders.get(column), query.columns().get(column), chosen);
          }
          then.accept(chosen);
        });
    List<Column> columns = new ArrayList<>();
    builders.forEach(builder -> columns.add(builder.build()));
    return new Batch(columns, columns.get(0).size());
  }

  private void append(ColumnBuilder to, int column, Chosen chosen) {
    if (column >= 0) {
      Column values = chosen.reader.column(chosen.visit.from, column);
      for (int place = 0; place < chosen.count; place++) {
        to.append(values, chosen.entries[place]);
      }
    } else if (column == PageQuery.BOUNDS && chosen.visit.areAlike) {
      Bytes point = chosen.visit.bounds.lowerLeft().encode();
      for (int place = 0; place < chosen.count; place++) {
        ((BytesColumnBuilder) to).append(point);
      }
    } else {
      BoxPages.Entries page = chosen.page();
      for (int place = 0; place < chosen.count; place++) {
        if (to instanceof BytesColumnBuilder bounds) {
          bounds.append(page.bounds(chosen.entries[place]));
        } else {
          ((LongColumnBuilder) to).append(firstOffset + page.row(chosen.entries[place]));
        }
      }
    }
  }

  /**
   * Hands over each of some single pages that has wanted rows. Consecutive ones are read together.
   */
  private void choose(List<Visit> some, Consumer<Chosen> take) {
    int[] entries = new int[pages.size(0, 1)];
    for (int start = 0, end = 1; start < some.size(); start = end++) {
      while (end < some.size()
          && end - start < MOST_PAGES_AT_ONCE
          && some.get(end).from == some.get(end - 1).to) {
        end++;
      }
      BoxPages.Reader reader = pages.reader(some.get(start).from, some.get(end - 1).to);
      for (int visit = start; visit < end; visit++) {
        int count = choose(some.get(visit), reader, entries);
        if (count > 0) {
          take.accept(new Chosen(some.get(visit), reader, entries, count));
        }
      }
    }
  }

  private int choose(Visit visit, BoxPages.Reader reader, int[] entries) {
    int count = pages.size(visit.from, visit.to);
    for (int entry = 0; entry < count; entry++) {
      entries[entry] = entry;
    }
    if (firstRow > 0) {
      BoxPages.Entries page = reader.entries(visit.from);
      int size = count;
      count = 0;
      for (int entry = 0; entry < size; entry++) {
        entries[count] = entry;
        count += page.row(entry) >= firstRow ? 1 : 0;
      }
    }
    if (!visit.sought.covers(visit.bounds)) {
      count = reader.entries(visit.from).keepMeeting(visit.sought, entries, count);
    }
    for (Sieve sieve : query.sieves()) {
      if (count > 0 && pages.keeps(sieve.column())) {
        count = sieve.keep(reader.column(visit.from, sieve.column()), entries, count);
      }
    }
    return count;
  }
}
