package io.freshet.database.catalog;

import io.freshet.core.column.Batch;
import io.freshet.core.plan.Plan;
import io.freshet.database.index.PageQuery;
import io.freshet.database.index.PageSearch;
import io.freshet.database.index.WeightedGeometries;
import io.freshet.engine.Split;
import io.freshet.engine.Splits;
import io.freshet.storage.BoxPages;
import io.freshet.storage.Events;
import io.freshet.storage.Found;
import io.freshet.storage.Stretch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A search of a stream by its rtree. For each run it takes the cheapest way: the pages alone, the
 * rows of the chunks that the pages name, or the chunks that zone maps allow.
 */
final class RtreeSearch implements Splits {
  /** The most rows that are taken from pages and put back in order, which makes them one batch. */
  private static final int MOST_SORTED_ROWS = 1 << 16;

  /** A row of a page costs about as much as so many of a chunk. */
  private static final int SCANNED_PER_VISITED = 2;

  private final Plan.Search search;
  private final PageQuery query;
  private final Iterator<Stretch> stretches;
  private final @Nullable Predicate<Events> zones;
  private final Function<Found, Split> chunk;
  private Iterator<Split> splits = Collections.emptyIterator();

  /**
   * @param zones null if they rule out no chunk
   * @param chunk reads the scan's columns of a chunk's rows
   */
  RtreeSearch(
      Plan.Search search,
      PageQuery query,
      Iterator<Stretch> stretches,
      @Nullable Predicate<Events> zones,
      Function<Found, Split> chunk) {
    this.search = search;
    this.query = query;
    this.stretches = stretches;
    this.zones = zones;
    this.chunk = chunk;
  }

  @Override
  public @Nullable Split next() {
    while (!splits.hasNext() && stretches.hasNext()) {
      splits = search(stretches.next()).iterator();
    }
    return splits.hasNext() ? splits.next() : null;
  }

  private List<Split> search(Stretch run) {
    BoxPages pages = run.pages();
    boolean wantsNulls = search.near() == null;
    if (pages == null
        || (wantsNulls && (!query.counts() || run.firstOffset() < query.fromOffset()))) {
      return scan(run);
    }
    long scanned =
        zones == null
            ? run.endOffset() - run.firstOffset()
            : allowed(run).mapToLong(events -> events.chunk().size()).sum();
    if (scanned == 0) {
      return List.of();
    }
    PageSearch found = new PageSearch(run, query);
    int cost = 0;
    for (PageSearch.Visit visit : found.visits()) {
      cost += found.cost(visit);
    }
    if (query.counts()) {
      List<Split> counted = inBatches(found);
      if (wantsNulls && pages.unbounded() > 0) {
        WeightedGeometries nulls = new WeightedGeometries();
        nulls.add(null, pages.unbounded());
        counted.add(Split.of(nulls.build()));
      }
      return counted;
    } else if (cost == 0) {
      return List.of();
    } else if (cost > Math.max(Batch.TARGET_ROWS, scanned / SCANNED_PER_VISITED)) {
      return scan(run);
    } else if (found.isCovered() && search.tally() != null) {
      return inBatches(found);
    } else if (found.isCovered() && cost <= MOST_SORTED_ROWS) {
      return List.of(new Split(cost, found::readInOrder));
    }
    return Found.among(run.events().get(), found.places()).stream()
        .filter(some -> zones == null || zones.test(some.events()))
        .map(chunk)
        .toList();
  }

  private List<Split> inBatches(PageSearch found) {
    List<Split> batches = new ArrayList<>();
    List<PageSearch.Visit> visits = found.visits();
    for (int start = 0, end = 0; start < visits.size(); start = end) {
      int cost = 0;
      while (end < visits.size() && cost < Batch.TARGET_ROWS) {
        cost += found.cost(visits.get(end++));
      }
      List<PageSearch.Visit> some = visits.subList(start, end);
      batches.add(new Split(cost, () -> found.read(some)));
    }
    return batches;
  }

  private List<Split> scan(Stretch run) {
    return allowed(run).map(events -> chunk.apply(new Found(events, null))).toList();
  }

  private Stream<Events> allowed(Stretch run) {
    return run.events().get().stream()
        .filter(
            events ->
                events.endOffset() > query.fromOffset() && (zones == null || zones.test(events)));
  }
}
