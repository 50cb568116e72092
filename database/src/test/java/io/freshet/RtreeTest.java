package io.freshet;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.storage.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A search by an rtree gives the rows of a scan. */
class RtreeTest {
  private static final double[] ODD = {
    0, 1, -1, 180, -180, 90, -90, Double.MIN_VALUE, -1e-300, 1e15, 1e150, -1e150
  };

  private static final List<String> KEYS =
      List.of("p", "b", "g", "place", "(point(id % 97, id % 89))");

  private static final String COLUMNS =
      " (id int, p point, b box, g polygon, place point, tag text, note text)";

  /** With a box, a point, a distance, a place, meters and a number for parameters. */
  private static final List<String> QUERIES =
      List.of(
          "SELECT id, p, tag FROM @ WHERE p <@ $1::box",
          "SELECT p FROM @ WHERE $1::box @> p",
          "SELECT id, note FROM @ WHERE spatial_intersect(p, $1::box) AND id > $6::int",
          "SELECT id FROM @ WHERE p <@ polygon(box(point($3::float8, 3), point(50, 60)))",
          "SELECT count(*) FROM @ WHERE p <@ $1::box",
          "SELECT count(*), sum(id), min(p[0]) FROM @ WHERE p <@ $1::box AND tag = 't1'",
          "SELECT id FROM @ WHERE p <-> $2::point <= $3::float8",
          "SELECT count(*) FROM @ WHERE $2::point <-> p < $3::float8",
          "SELECT spatial_cell(p, $2::point, $3::float8 + 1, 7), count(*) FROM @ WHERE p <@ $1::box GROUP BY 1",
          "SELECT spatial_cell(p, point(1, 1), 40, $3::float8 + 30), count(*) FROM @ GROUP BY 1",
          "SELECT spatial_cell(p, point(0, 0), 50, 50), tag, max(id) FROM @ WHERE p <@ $1::box AND id < $6::int GROUP BY 1, 2",
          "SELECT b FROM @ WHERE b && $1::box",
          "SELECT id FROM @ WHERE b @> $2::point",
          "SELECT count(*) FROM @ WHERE b <@ $1::box",
          "SELECT id, g FROM @ WHERE spatial_intersect(g, $1::box)",
          "SELECT id FROM @ WHERE $2::point <@ g",
          "SELECT id FROM @ WHERE point(id % 97, id % 89) <@ $1::box",
          "SELECT id FROM @ WHERE distance_meters(place, $4::point) <= $5::float8");

  @Test
  void streamsEqualScans() {
    Random random = new Random(2);
    Sizes sizes = new Sizes(1 << 20, 4 << 20, 8 << 10, 1 << 30, 1 << 20);
    try (TestDatabase database = new TestDatabase(new SimulatedDisk(), sizes, 2)) {
      both(database, "CREATE STREAM @" + COLUMNS + " WITH (retention = '150 minutes')");
      for (int step = 0, rows = 0; step < 6; step++) {
        database.execute("ALTER SYSTEM SET clock = '2000-01-01 0%d:00'".formatted(step + 1));
        rows += insert(database, random, rows, step == 2 ? 20 : 3000);
        if (step == 1) {
          index(database, true);
        }
        // Odd steps share a segment with the one before, which then expires in part.
        if (step % 2 == 1) {
          database.execute("CHECKPOINT");
        }
        if (step == 4) {
          database.crash(random);
        }
        if (step > 0) {
          compare(database, random);
        }
        String query = "SELECT _offset, id FROM @ WHERE p <@ box '(0,0),(30,30)'";
        assertThat(database.rows(named(query, "indexed")))
            .isEqualTo(database.rows(named(query, "plain")));
      }
    }
  }

  @Test
  void tablesEqualScans() {
    Random random = new Random(3);
    try (TestDatabase database = new TestDatabase()) {
      both(database, "CREATE TABLE @" + COLUMNS.replace("id int", "id int PRIMARY KEY"));
      for (int step = 0, rows = 0; step < 3; step++) {
        rows += insert(database, random, rows, 1000);
        if (step == 0) {
          index(database, false);
        }
        database.execute("BEGIN");
        both(
            database,
            "UPDATE @ SET p = p + point(3, -2), tag = 't1' WHERE p <@ box '%s'"
                .formatted(box(random)));
        both(
            database,
            "UPDATE @ SET b = box(p), g = NULL WHERE p <-> point '%s' <= 9"
                .formatted(point(random)));
        both(database, "DELETE FROM @ WHERE b && box '%s' AND id %% 3 = 0".formatted(box(random)));
        database.execute("COMMIT");
        if (step % 2 == 1) {
          database.crash(random);
        }
        compare(database, random);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"TABLE", "STREAM"})
  void manyEqualPointsAndTheWholeRangeOfDoubles(String relation) {
    try (TestDatabase database = new TestDatabase()) {
      database.execute(
          """
          CREATE %s r (p point, b box);
          INSERT INTO r SELECT point(i %% 2, 0) FROM generate_series(1, 17000) i;
          INSERT INTO r VALUES ('(-1.7e308,1.7e308)', '(-1.7e308,-1.7e308),(1.7e308,1.7e308)'), ('(5e-324,0)', '(0,0),(5e-324,0)');
          CREATE INDEX ON r USING rtree (p); CREATE INDEX ON r USING rtree (b); CHECKPOINT
          """
              .formatted(relation));
      String count = "SELECT count(*) FROM r WHERE ";
      assertThat(database.rows(count + "p <@ box '(-1.7e308,0),(1,1.7e308)'"))
          .containsExactly("17002");
      assertThat(database.rows(count + "p <@ box '(5e-324,0),(0.5,0)'")).containsExactly("1");
      assertThat(database.rows(count + "b @> point '(5e-324,0)'")).containsExactly("2");
      assertThat(database.rows(count + "b @> point '(1.7e308,0)'")).containsExactly("1");
    }
  }

  private static void index(TestDatabase database, boolean isStream) {
    KEYS.forEach(key -> database.execute("CREATE INDEX ON indexed USING rtree (" + key + ")"));
    for (String query : QUERIES) {
      String plan = "EXPLAIN " + bound(named(query, "indexed"), new Random(0));
      assertThat(String.join("\n", database.rows(plan)).contains("(rtree)"))
          .as(plan)
          .isEqualTo(isStream || query.contains("WHERE"));
    }
  }

  private static void compare(TestDatabase database, Random random) {
    for (String query : QUERIES) {
      for (int round = 0; round < 2; round++) {
        String bound = bound(query, random);
        assertThat(sorted(database, named(bound, "indexed")))
            .as(bound)
            .isEqualTo(sorted(database, named(bound, "plain")));
      }
    }
  }

  private static List<String> sorted(TestDatabase database, String query) {
    return database.rows(query).stream().sorted().toList();
  }

  private static String bound(String query, Random random) {
    List<Object> values =
        List.of(
            box(random),
            point(random),
            random.nextInt(20),
            place(random),
            Math.pow(10, 4 + 3.4 * random.nextDouble()),
            random.nextInt(9000));
    String bound = query;
    for (int number = 1; number <= values.size(); number++) {
      bound = bound.replace("$" + number, "'" + values.get(number - 1) + "'");
    }
    return bound;
  }

  private static String named(String statement, String relation) {
    return statement.replaceFirst("(FROM|INTO|UPDATE|TABLE|STREAM) @", "$1 " + relation);
  }

  private static void both(TestDatabase database, String statement) {
    assertThat(database.execute(named(statement, "indexed")))
        .isEqualTo(database.execute(named(statement, "plain")));
  }

  private static int insert(TestDatabase database, Random random, int first, int count) {
    List<String> points = new ArrayList<>();
    List<String> boxes = new ArrayList<>();
    List<String> places = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      points.add(random.nextInt(20) == 0 ? "" : point(random));
      boxes.add(random.nextInt(20) == 0 ? "" : box(random));
      places.add(place(random));
    }
    for (String relation : List.of("indexed", "plain")) {
      database.execute(
          """
          INSERT INTO %s SELECT %d + i, nullif(p, '')::point, b, CASE WHEN width(b) > 0 AND height(b) > 0 THEN polygon(b) END,
                 place::point, nullif('t' || i %% 4, 't3'), repeat('x', 40) || i
          FROM unnest(string_to_array($1, ';'), string_to_array($2, ';'), string_to_array($3, ';'))
               WITH ORDINALITY u (p, corners, place, i), LATERAL (SELECT nullif(corners, '')::box AS b) c
          """
              .formatted(relation, first),
          String.join(";", points),
          String.join(";", boxes),
          String.join(";", places));
    }
    return count;
  }

  /** Most are whole, so that points repeat and lie on edges. */
  private static double coordinate(Random random) {
    return switch (random.nextInt(12)) {
      case 0 -> ODD[random.nextInt(ODD.length)];
      case 1, 2 -> 20 + random.nextGaussian();
      default -> random.nextInt(-40, 90);
    };
  }

  private static String point(Random random) {
    return "(" + coordinate(random) + "," + coordinate(random) + ")";
  }

  private static String box(Random random) {
    if (random.nextInt(4) == 0) {
      return point(random) + "," + point(random);
    }
    double x = coordinate(random);
    double y = coordinate(random);
    return "(%s,%s),(%s,%s)".formatted(x, y, x + random.nextInt(9), y + random.nextInt(9) / 2.0);
  }

  /** Often near a pole or the antimeridian, and sometimes beyond that. */
  private static String place(Random random) {
    double longitude =
        random.nextBoolean() ? random.nextInt(-400, 400) : 180 + random.nextInt(-4, 5) / 4.0;
    double latitude = random.nextBoolean() ? random.nextInt(-90, 91) : 90 - random.nextInt(8) / 4.0;
    return "(" + (random.nextBoolean() ? longitude : -longitude) + "," + latitude + ")";
  }
}
