package io.freshet.database.catalog;

import io.freshet.core.catalog.IndexDefinition;
import io.freshet.core.column.Batch;
import io.freshet.core.column.BytesColumn;
import io.freshet.core.column.BytesColumnBuilder;
import io.freshet.core.column.Column;
import io.freshet.core.geo.Box;
import io.freshet.core.plan.Bound;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Near;
import io.freshet.core.plan.Plan;
import io.freshet.core.plan.Tally;
import io.freshet.core.type.Kind;
import io.freshet.database.index.Area;
import io.freshet.database.index.Grid;
import io.freshet.database.index.PageQuery;
import io.freshet.database.index.PageSearch;
import io.freshet.database.index.Sieve;
import io.freshet.database.index.Sought;
import io.freshet.engine.expression.RowFailures;
import io.freshet.storage.Events;
import io.freshet.storage.Found;
import io.freshet.storage.Indexer;
import io.freshet.storage.Stretch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the rtree of a stream keeps: the bounds of its key, and any other column that is narrow. */
final class StreamRtree implements Indexer.Boxes {
  private final Expr key;
  private final IndexKeys keys;
  private final Supplier<EventReader> reader;

  StreamRtree(IndexDefinition definition, Supplier<EventReader> reader) {
    key = definition.keys().get(0);
    keys = new IndexKeys(definition, reader);
    this.reader = reader;
  }

  /**
   * What a search asks of the pages, given its values as one row of columns. Null if it allows no
   * row.
   */
  static @Nullable PageQuery query(
      Plan.Search search, List<Column> values, Expr key, EventReader reader, long fromOffset) {
    Near near = search.near();
    Sought sought = near == null ? null : Sought.of(near, values);
    if (near != null && sought == null) {
      return null;
    }
    int bounds = search.bounds().size();
    List<Sieve> sieves = new ArrayList<>();
    for (int place = 0; place < bounds; place++) {
      Bound bound = search.bounds().get(place).moved(-1);
      if (Sieve.takes(bound.value().type(), values.get(place))) {
        sieves.add(
            new Sieve(inPages(bound.column(), key, reader), bound.comparison(), values.get(place)));
      }
    }
    List<Integer> columns = new ArrayList<>(search.scan().columns());
    columns.replaceAll(place -> inPages(place, key, reader));
    Tally tally = search.tally();
    return new PageQuery(
        fromOffset,
        sought == null ? Area.EVERYWHERE : Area.of(sought),
        sieves,
        tally != null && tally.merges()
            ? Grid.of(values.subList(bounds, bounds + tally.grid().size()))
            : null,
        columns,
        search.types());
  }

  /** What {@link PageQuery} calls a column of the stream. */
  private static int inPages(int place, Expr key, EventReader reader) {
    if (place == key.bareColumn() && key.type().kind() != Kind.POLYGON) {
      return PageQuery.BOUNDS;
    }
    int time = reader.definition().hiddenStart() + 1;
    Integer eventTime = reader.definition().eventTime();
    if (place == time && eventTime != null && eventTime < time - 1) {
      return eventTime;
    }
    return place == time + 1 ? PageQuery.OFFSETS : place;
  }

  @Override
  public Kind kind() {
    return key.type().kind() == Kind.POINT ? Kind.POINT : Kind.BOX;
  }

  @Override
  public @Nullable BytesColumn bounds(Events events) {
    RowFailures failures = new RowFailures(events.chunk().size());
    BytesColumn values = (BytesColumn) keys.of(events, failures).get(0);
    if (IntStream.range(0, values.size()).anyMatch(row -> failures.of(row) != null)) {
      return null;
    } else if (key.type().kind() != Kind.POLYGON) {
      return values;
    }
    BytesColumnBuilder boxes = new BytesColumnBuilder(values.size(), 0);
    for (int row = 0; row < values.size(); row++) {
      if (values.isNull(row)) {
        boxes.appendNull();
      } else {
        boxes.append(Box.around(Kind.POLYGON, values.get(row)).encode());
      }
    }
    return boxes.build();
  }

  /** {@code _time} comes first, and {@code _extra} not at all. */
  @Override
  public List<Integer> columns() {
    EventReader known = reader.get();
    int extra = known.definition().hiddenStart();
    return IntStream.concat(
            IntStream.of(extra + 1), IntStream.range(0, known.definition().fields().size()))
        .map(place -> inPages(place, key, known))
        .distinct()
        .filter(place -> place != extra && place >= 0)
        .boxed()
        .toList();
  }

  @Override
  public Column column(Events events, int column) {
    return reader.get().read(events, List.of(column)).column(0);
  }

  /** The chunks of some runs, with at least the rows that are near any of some values. */
  Iterator<Found> near(Iterator<Stretch> runs, long fromOffset, List<Sought> all) {
    List<Area> areas = all.stream().map(Area::of).toList();
    List<Found> found = new ArrayList<>();
    runs.forEachRemaining(run -> found.addAll(within(run, fromOffset, areas)));
    found.removeIf(some -> some.events().endOffset() <= fromOffset);
    return found.iterator();
  }

  private List<Found> within(Stretch run, long fromOffset, List<Area> areas) {
    List<Events> chunks = run.events().get();
    List<PageSearch> searches = new ArrayList<>();
    long affordable =
        run.pages() == null ? -1 : Math.max(Batch.TARGET_ROWS, run.endOffset() - run.firstOffset());
    for (int area = 0; area < areas.size() && affordable >= 0; area++) {
      PageSearch search =
          new PageSearch(
              run,
              new PageQuery(fromOffset, areas.get(area), List.of(), null, List.of(), List.of()));
      affordable -= search.visits().stream().mapToLong(search::cost).sum();
      searches.add(search);
    }
    if (affordable < 0) {
      return chunks.stream().map(events -> new Found(events, null)).toList();
    }
    return Found.among(
        chunks,
        searches.stream()
            .flatMapToLong(search -> Arrays.stream(search.places()))
            .sorted()
            .distinct()
            .toArray());
  }
}
