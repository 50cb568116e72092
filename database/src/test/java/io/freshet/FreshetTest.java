package io.freshet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.core.geo.Box;
import io.freshet.core.geo.Point;
import io.freshet.core.geo.Polygon;
import io.freshet.core.type.Interval;
import io.freshet.formats.ReadOptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Java API, as a program uses it. */
class FreshetTest {
  private final Freshet db = Freshet.inMemory(Settings.defaults().withFileAccess(true));

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void aDirectoryOpensOnceAndKeepsItsViews(@TempDir Path parent) {
    Path directory = parent.resolve("new/data");
    try (Freshet first = Freshet.open(directory)) {
      first.execute("CREATE STREAM clicks (url text)");
      first.execute(
          "CREATE MATERIALIZED VIEW hits AS SELECT url, count(*) FROM clicks GROUP BY url");
      first.execute("INSERT INTO clicks VALUES ($1), ($1)", "/home");
      assertThatThrownBy(() -> Freshet.open(directory)).hasMessageContaining("is in use");
    }
    try (Freshet second = Freshet.open(directory)) {
      Row row = second.query("TABLE hits").iterator().next();
      assertThat(List.of(row.get("url"), row.get("count"))).containsExactly("/home", 2L);
    }
  }

  @Test
  void everyTypeGoesInAndComesOutAsItsJavaClass() {
    db.execute(
        """
        CREATE STREAM s (a bool, b int2, c int, d int8, e real, f float8, g numeric, h text, i uuid, j date,
          k time, l timestamp, m timestamptz, n interval, o jsonb, p int[], q timestamptz, r point, s box, t polygon)""");
    List<Object> values =
        List.of(
            true,
            (short) 1,
            2,
            3L,
            0.1f,
            0.2,
            new BigDecimal("1.50"),
            "é'",
            new UUID(1, 2),
            LocalDate.of(1969, 12, 31),
            LocalTime.of(1, 2, 3, 4000),
            LocalDateTime.of(1900, 1, 2, 3, 4),
            Instant.parse("2026-01-02T03:04:05.000006Z"),
            new Interval(1, 2, 3),
            "{\"a\": 1}",
            Arrays.asList(1, null),
            Instant.MAX,
            new Point(1, -2),
            new Box(0, 1, 2, 3),
            Polygon.of(new Box(0, 1, 2, 3)));
    db.execute(
        "INSERT INTO s VALUES ($1,$2,$3,$4,$5,$6,$7,$8,$9,$10,$11,$12,$13,$14,$15,$16,$17,$18,$19,$20)",
        values.toArray());
    try (Appender appender = db.appender("s")) {
      values.forEach(appender::add);
      appender.endRow();
    }
    assertThat(db.query("TABLE s").toList()).containsExactly(values, values);
  }

  @Test
  void anAppenderRefusesABadRowAndKeepsTheOthers() {
    db.execute("CREATE STREAM s (a bigint, b smallint NOT NULL)");
    try (Appender appender = db.appender("s")) {
      appender.add(1).add(2).endRow();
      assertThatThrownBy(() -> appender.add(3).add(70_000))
          .hasMessage("column \"b\": smallint out of range");
      assertThatThrownBy(() -> appender.add(1.5))
          .hasMessageContaining("1.5 is not a value of type bigint");
      assertThatThrownBy(() -> appender.add(3).add(null)).hasMessageContaining("not-null");
      assertThatThrownBy(() -> appender.add(3).endRow()).hasMessageContaining("fewer values");
      assertThatThrownBy(() -> appender.add(3).add(4).add(5)).hasMessageContaining("more values");
      appender.add(null).add("6").endRow();
    }
    assertThat(Script.lines(db.query("TABLE s"))).containsExactly("1 | 2", "NULL | 6");
  }

  @Test
  void aPreparedStatementFollowsTheCatalog() {
    db.execute("CREATE STREAM s (n int); INSERT INTO s VALUES (1)");
    Prepared above = db.prepare("SELECT n FROM s WHERE n > $1");
    assertThat(Script.lines(above.execute(0))).containsExactly("1");
    db.execute("DROP STREAM s; CREATE STREAM s (n int); INSERT INTO s VALUES (5)");
    assertThat(Script.lines(above.execute(0))).containsExactly("5");
    db.execute("DROP STREAM s; CREATE STREAM s (n bigint)");
    assertThatThrownBy(() -> above.execute(0))
        .hasMessage("cached plan must not change result type");
  }

  @Test
  void aScriptsWritesFailTogether() {
    db.execute("CREATE STREAM s (n int)");
    assertThatThrownBy(() -> db.execute("INSERT INTO s VALUES (1); INSERT INTO s VALUES (1 / 0)"))
        .hasMessage("division by zero");
    assertThatThrownBy(() -> db.execute("BEGIN; INSERT INTO s VALUES (1)"))
        .hasMessageContaining("transaction open");
    assertThatThrownBy(() -> db.query("BEGIN")).hasMessageContaining("transaction open");
    assertThat(db.execute("TABLE s")).isZero();
  }

  @Test
  void aStreamIsInferredOnlyFromInputThatIsAccepted() {
    IngestOptions create = new IngestOptions(ReadOptions.json(), true, null);
    String lateFailure = "{\"n\":1}\n".repeat(1500) + "{\"n\":\"x\"}";
    assertThatThrownBy(() -> db.ingest("s", input(lateFailure), create))
        .hasMessageContaining("line 1501");
    assertThat(db.execute("TABLE freshet.streams")).isZero();
    assertThat(db.ingest("s", input("{\"n\":1,\"isNew\":true}"), create))
        .isEqualTo(new Ingested(1, 0));
    assertThat(db.query("SELECT n, isNew FROM s").toList()).containsExactly(List.of(1L, true));
  }

  @Test
  void badRecordsAreCountedAndListed() {
    db.execute("CREATE STREAM s (n int, source text DEFAULT 'we' || 'b', deep int PATH '$.a[1]')");
    IngestOptions skip =
        new IngestOptions(ReadOptions.json().withSkipBadRecords(true), false, null);
    assertThat(db.ingest("s", input("{\"n\":1,\"a\":[7,8]}\n{\"n\":\"x\"}\n"), skip))
        .isEqualTo(new Ingested(1, 1));
    assertThat(Script.lines(db.query("TABLE s"))).containsExactly("1 | web | 8");
    assertThat(
            Script.lines(
                db.query("SELECT relation, payload, reason LIKE '%line 2%' FROM freshet.rejects")))
        .containsExactly("s | {\"n\":\"x\"} | t");
    assertThat(Script.lines(db.query("SELECT accepted, rejected FROM freshet.streams")))
        .containsExactly("1 | 1");
  }

  @Test
  void filesAreReadOnlyWhereThatIsAllowed(@TempDir Path directory) throws IOException {
    Path file =
        Files.writeString(directory.resolve("e.jsonl"), "{\"a\":1,\"b\":\"x\"}\n{\"a\":2}\n");
    String query = "SELECT sum(a) FROM '" + file + "'";
    assertThat(Script.lines(db.query(query))).containsExactly("3");
    try (Freshet guarded = Freshet.inMemory()) {
      assertThatThrownBy(() -> guarded.query(query))
          .hasMessage("this database does not read files");
    }
  }

  @Test
  void aClosedDatabaseSaysSo() {
    db.execute("CREATE STREAM s (n int)");
    db.close();
    assertThatThrownBy(() -> db.execute("INSERT INTO s VALUES (1)"))
        .hasMessage("the database is closed");
  }

  private static InputStream input(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }
}
