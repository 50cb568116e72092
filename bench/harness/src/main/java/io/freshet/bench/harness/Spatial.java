package io.freshet.bench.harness;

import io.freshet.bench.Digest;
import io.freshet.bench.Script;
import io.freshet.bench.Script.Call;
import io.freshet.bench.Script.Case;
import io.freshet.bench.Script.Round;
import io.freshet.bench.Script.Sample;
import io.freshet.bench.harness.Points.Place;
import io.freshet.bench.harness.Suite.Goal;
import io.freshet.bench.harness.Suite.Task;
import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The spatial workload: boxes, grids and circles over stored points. No two queries are alike. */
final class Spatial {
  private static final int POINTS = 10_000_000;

  /** DuckDB reads every point for each query, so it is timed on this many at most. */
  private static final int SCANS = 32;

  /** A box's side and its cells', in degrees. */
  private enum Size {
    SMALL(0.01, 0.001),
    MEDIUM(0.2, 0.02),
    LARGE(10, 0.5);

    final double side;
    final double cell;

    Size(double side, double cell) {
      this.side = side;
      this.cell = cell;
    }
  }

  /** A task, which asks so many queries in a run. */
  private record Query(String name, int count, Size size, Function<SpatialSql, String> sql) {}

  private static final List<Query> QUERIES =
      List.of(
          new Query("fetch-small", 2048, Size.SMALL, SpatialSql::fetch),
          new Query("count-small", 2048, Size.SMALL, SpatialSql::count),
          new Query("count-medium", 32, Size.MEDIUM, SpatialSql::count),
          new Query("count-large", 4, Size.LARGE, SpatialSql::count),
          new Query("grid-small", 32, Size.MEDIUM, SpatialSql::grid),
          new Query("grid-large", 4, Size.LARGE, SpatialSql::grid),
          new Query("grid-whole", 1, Size.LARGE, SpatialSql::wholeGrid),
          new Query("grid-filtered", 8, Size.LARGE, SpatialSql::filteredGrid),
          new Query("within", 2048, Size.SMALL, SpatialSql::within));

  private final Options options;
  private final Points points;
  private final List<Query> queries;

  private Spatial(Options options) {
    this.options = options;
    this.points = new Points(options.seed, options.scaled(POINTS));
    this.queries = Options.select("--tasks", options.tasks, QUERIES, Query::name);
  }

  static Suite suite(Options options) {
    Spatial spatial = new Spatial(options);
    return new Suite(
        "spatial",
        "points=" + spatial.points.count() + " seed=" + options.seed,
        spatial.queries.stream()
            .map(query -> new Task(query.name(), query.count(), "queries"))
            .toList(),
        Dialect.contestants(options, spatial::lines, spatial::script),
        List.of(new Goal(Goal.FASTEST, "", 2)));
  }

  private Stream<String> lines(Dialect dialect) {
    return IntStream.range(0, points.count())
        .mapToObj(
            dialect.<IntFunction<String>>choose(
                id -> points.csv(id, "\"(", ",", ")\""),
                id -> points.csv(id, "POINT(", " ", ")"),
                id -> points.csv(id, "", ",", "")));
  }

  private Script script(Dialect dialect, File input) {
    SpatialSql sql = new SpatialSql(dialect);
    return new Script(
        sql.create(options.table),
        "points",
        input,
        sql.index(),
        queries.stream().map(query -> ask(dialect, query)).toList());
  }

  private Case ask(Dialect dialect, Query query) {
    SpatialSql sql = new SpatialSql(dialect);
    Sample sample = Sample.of(query.count(), dialect == Dialect.DUCKDB ? SCANS : query.count());
    String text = query.sql().apply(sql);
    IntFunction<Round> round =
        run ->
            new Round(
                IntStream.range(0, query.count())
                    .filter(sample::has)
                    .mapToObj(
                        item ->
                            Call.named(text, parameters(query, run * query.count() + item), item))
                    .toList());
    return new Case(
        sample, sql.settings(query.size() == Size.LARGE), options.rounds(round), List.of());
  }

  /**
   * A box around a place where events are, and a circle inside it. Its edges lie halfway between
   * possible coordinates, which makes PostGIS's single-precision {@code &&} exact, and spares it a
   * second test.
   */
  private Map<String, Object> parameters(Query query, int number) {
    SplittableRandom random = Digest.random(options.seed, 2 + QUERIES.indexOf(query), number);
    Place place = points.place(random);
    double x = (place.x() + 0.5) / Points.STEPS;
    double y = (place.y() + 0.5) / Points.STEPS;
    double half = query.size().side / 2;
    int tenth = points.count() / 10;
    int since = random.nextInt(points.count() - tenth);
    Map<String, Object> values = new HashMap<>();
    values.putAll(Map.of("west", x - half, "east", x + half, "south", y - half, "north", y + half));
    values.putAll(Map.of("x", x, "y", y, "cell", query.size().cell, "tag", Points.tag(random)));
    values.putAll(Map.of("since", Points.time(since), "until", Points.time(since + tenth)));
    values.put(
        "meters",
        0.99 * SpatialSql.EARTH_METERS * Math.toRadians(half) * Math.cos(Math.toRadians(y)));
    return values;
  }
}
