package io.freshet.bench.harness;

import java.util.List;

/** The statements of the spatial workload, in one engine's SQL. */
record SpatialSql(Dialect dialect) {
  /** The radius of the sphere of {@code distance_meters}. */
  static final double EARTH_METERS = 6_371_008.771415059;

  List<String> create(boolean table) {
    String columns = " points (id bigint%s, seen timestamp, %s, tag text)";
    return dialect.choose(
        List.of(
            table
                ? "CREATE TABLE" + columns.formatted(" PRIMARY KEY", "location point")
                : "CREATE STREAM" + columns.formatted("", "location point")),
        List.of(
            "CREATE EXTENSION postgis",
            "CREATE TABLE" + columns.formatted("", "location geometry(Point)")),
        List.of("CREATE TABLE" + columns.formatted("", "x double, y double")));
  }

  List<String> index() {
    return dialect.choose(
        List.of("CREATE INDEX ON points USING rtree (location)", "CHECKPOINT"),
        List.of(
            "CREATE INDEX ON points USING gist (location) WITH (fillfactor = 100)",
            "CREATE INDEX ON points USING brin (seen)",
            "VACUUM ANALYZE points",
            "CHECKPOINT",
            "CREATE EXTENSION pg_prewarm",
            "SELECT pg_prewarm('points'), pg_prewarm('points_location_idx')"),
        List.of("CHECKPOINT"));
  }

  /** PostgreSQL plans a small query once, and each large one by itself, with a worker allowed. */
  List<String> settings(boolean large) {
    return dialect != Dialect.POSTGRES
        ? List.of()
        : List.of(
            "SET plan_cache_mode = " + (large ? "force_custom_plan" : "force_generic_plan"),
            "SET max_parallel_workers_per_gather = " + (large ? 1 : 0));
  }

  String fetch() {
    return "SELECT id, seen, " + x() + ", " + y() + ", tag FROM points WHERE " + inBox();
  }

  String count() {
    return "SELECT count(*) FROM points WHERE " + inBox();
  }

  String grid() {
    return cells(" WHERE " + inBox());
  }

  String wholeGrid() {
    return cells("");
  }

  String filteredGrid() {
    return cells(" WHERE " + inBox() + " AND seen >= {since} AND seen < {until} AND tag = {tag}");
  }

  /** The peers are given a box around the circle, and test what it holds by the haversine. */
  String within() {
    String haversine =
        ("2 * %s * asin(sqrt(pow(sin(radians(%3$s - {y}) / 2), 2)"
                + " + cos(radians(%3$s)) * cos(radians({y})) * pow(sin(radians(%2$s - {x}) / 2), 2)))")
            .formatted(EARTH_METERS, x(), y());
    return "SELECT id FROM points WHERE "
        + (dialect == Dialect.FRESHET
            ? "distance_meters(location, point({x}, {y}))"
            : inBox() + " AND " + haversine)
        + " <= {meters}";
  }

  /** The lower corner and the count of each cell that has points. */
  private String cells(String where) {
    if (dialect == Dialect.FRESHET) {
      return "SELECT (cell[1])[0], (cell[1])[1], n FROM (SELECT"
          + " spatial_cell(location, point({west}, {south}), {cell}, {cell}) AS cell,"
          + (" count(*) AS n FROM points" + where + " GROUP BY 1) cells");
    }
    return "SELECT {west} + i * {cell}, {south} + j * {cell}, n FROM (SELECT"
        + (" floor((" + x() + " - {west}) / {cell})::int AS i,")
        + (" floor((" + y() + " - {south}) / {cell})::int AS j,")
        + (" count(*) AS n FROM points" + where + " GROUP BY 1, 2) cells");
  }

  private String inBox() {
    return dialect.choose(
        "location <@ box(point({west}, {south}), point({east}, {north}))",
        "location && ST_MakeEnvelope({west}, {south}, {east}, {north})",
        "x BETWEEN {west} AND {east} AND y BETWEEN {south} AND {north}");
  }

  private String x() {
    return dialect.choose("location[0]", "ST_X(location)", "x");
  }

  private String y() {
    return dialect.choose("location[1]", "ST_Y(location)", "y");
  }
}
