package io.freshet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.core.FreshetException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Functions from jars that the test compiles. */
class JavaFunctionTest {
  private static final String SOURCE =
      """
      package com.example;
      import java.math.BigDecimal;
      import java.time.*;
      import java.util.*;
      public class Own {
        private static int calls;
        public static int version() { return VERSION; }
        public static int next() { return ++calls; }
        public static long half(long n) {
          if (n == 3) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("three");
          }
          if (n == 5) throw new OutOfMemoryError("five");
          return n == 7 ? half(n) + 1 : n / 2;
        }
        public static String show(Integer n) { return "int " + n; }
        public static String show(String s) { return "text " + s; }
        public static String wrap(String json) { return "{\\"r\\": " + json + "}"; }
        public static String same(String s) { return s; }
        public static String nul() { return "a\\0b"; }
        public static int sum(int[] all) { return Arrays.stream(all).sum(); }
        public static String[] names(List<Long> all) {
          return all.stream().map(n -> n == null ? null : "n" + n).toArray(String[]::new);
        }
        public static String all(boolean b, short s, float f, Double d, BigDecimal n, byte[] y,
            UUID u, LocalDate date, LocalTime time, LocalDateTime local) {
          return List.of(b, s, f, d, n, y.length, u.version(), date, time, local).toString();
        }
        public static Instant later(Instant at, Duration by) { return at.plus(by); }
        public static double[] corner(double[] box) { return new double[] {box[0], box[3]}; }
        public static int resource() throws Exception {
          return Own.class.getResourceAsStream("/filler").readAllBytes().length;
        }
        public int instance() { return 1; }
        public static class Broken {
          static final int N = Integer.parseInt("x");
          public static int n() { return N; }
        }
      }
      """;
  private static final int FILLER_BYTES = 3_000_000;

  @TempDir private static Path shared;
  private static Path first;
  private static Path second;

  private final Freshet db = Freshet.inMemory(Settings.defaults().withFileAccess(true));

  @BeforeAll
  static void compile() throws IOException {
    first = jar(1);
    second = jar(2);
  }

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void valuesPassBothWays() {
    create("show(int) RETURNS text");
    create("show(text) RETURNS text STRICT");
    create("half(bigint) RETURNS bigint");
    create("wrap(jsonb) RETURNS jsonb");
    db.execute(definition("total(int[]) RETURNS int", first, "Own.sum"));
    create("names(bigint[]) RETURNS text[]");
    create("later(timestamptz, interval) RETURNS timestamptz");
    create("resource() RETURNS int");
    create("corner(box) RETURNS point");
    create("show(polygon) RETURNS text");
    db.execute(
        definition(
            "each(bool, int2, real, float8, numeric, bytea, uuid, date, time, timestamp) RETURNS text",
            first,
            "Own.all"));

    assertThat(row("show(1), show('a'), show(NULL::int), show(NULL::text), half(NULL), half(9)"))
        .isEqualTo("int 1 | text a | int null | NULL | NULL | 4");
    assertThat(row("wrap('[1]') -> 'r', total('{1,2}'), names('{1,NULL}'), resource()"))
        .isEqualTo("[1] | 3 | {n1,NULL} | " + FILLER_BYTES);
    assertThat(row("corner('(1,0),(2,4)'), left(show(polygon '0,0,1,0,1,1'), 23)"))
        .isEqualTo("(1,4) | text {\"type\": \"Polygon\"");
    assertThat(row("later('2000-01-01', '1 day 1 second')")).isEqualTo("2000-01-02 00:00:01+00");
    assertThat(
            row(
                "each(true, '1', '1.5', 2, 1.50, 'abc', gen_random_uuid(), '2000-01-02', '03:04', '2000-01-01')"))
        .isEqualTo("[true, 1, 1.5, 2.0, 1.50, 3, 4, 2000-01-02, 03:04, 2000-01-01T00:00]");
    assertFails("SELECT total('{1,NULL}')", "22004", "int[]");
  }

  @Test
  void whatAMethodThrowsFailsOnlyItsRow() {
    create("half(bigint) RETURNS bigint IMMUTABLE");
    create("same(text) RETURNS jsonb");
    create("nul() RETURNS text");
    db.execute(
        "CREATE TABLE t (n bigint); CREATE MATERIALIZED VIEW v AS SELECT sum(half(n)) FROM t");
    db.execute("INSERT INTO t SELECT generate_series(2, 8)");
    assertThat(row("* FROM v")).isEqualTo("10");
    assertThat(Script.lines(db.query("SELECT reason FROM freshet.rejects")))
        .containsExactlyInAnyOrder(
            "function half threw java.lang.IllegalStateException: three",
            "function half threw java.lang.OutOfMemoryError: five",
            "function half threw java.lang.StackOverflowError");
    assertFails("SELECT half(n) FROM t WHERE n > 3", "38000", "threw");
    db.execute("DELETE FROM t WHERE n > 2");
    assertThat(row("* FROM v")).isEqualTo("1");
    assertFails("SELECT same('{')", "22P02", "function same gave an invalid result");
    assertFails("SELECT nul()", "22021", "function nul gave an invalid result");
  }

  @Test
  void aMethodIsVolatileUnlessDeclaredOtherwise() {
    create("next() RETURNS int");
    db.execute("CREATE FUNCTION twice(n int) RETURNS int IMMUTABLE RETURN n + n");
    db.execute("CREATE FUNCTION hidden() RETURNS int IMMUTABLE RETURN next()");
    db.execute("CREATE STREAM s (n int DEFAULT next())");
    assertThat(row("sum(twice(next())) FROM generate_series(1, 4)")).isEqualTo("20");
    assertThat(Script.lines(db.query("INSERT INTO s DEFAULT VALUES RETURNING n")))
        .containsExactly("5");
    assertFails(
        "CREATE MATERIALIZED VIEW v AS SELECT hidden() FROM s",
        "0A000",
        "the VOLATILE function next()");
    assertFails(
        "CREATE TABLE t (n int GENERATED ALWAYS AS (next()) STORED)", "42P17", "not immutable");
  }

  @Test
  void eachDatabaseHasItsOwn() {
    create("next() RETURNS int");
    assertThat(row("next(), next()")).isEqualTo("1 | 2");
    try (Freshet other = Freshet.inMemory(Settings.defaults().withFileAccess(true))) {
      assertThatThrownBy(() -> other.query("SELECT next()")).hasMessageContaining("does not exist");
      other.execute(definition("next() RETURNS int", first, "Own.next"));
      assertThat(Script.lines(other.query("SELECT next()"))).containsExactly("1");
    }
  }

  @Test
  void aDefinitionIsChecked(@TempDir Path directory) throws IOException {
    Path text = Files.writeString(directory.resolve("text.jar"), "not a jar");
    assertFails(definition("f() RETURNS int", text, "Own.next"), "42P13", "not a jar");
    assertFails(
        definition("f() RETURNS int", directory.resolve("no.jar"), "Own.next"),
        "58P01",
        "does not exist");
    assertFails(
        definition("f() RETURNS int", first, "Other.next"), "42P13", "no class com.example.Other");
    assertFails(
        definition("f() RETURNS int", first, "Own$Broken.n"), "42P13", "NumberFormatException");
    assertFails(definition("f() RETURNS int", first, "Own.instance"), "42P13", "no method");
    assertFails(definition("f() RETURNS text", first, "Own.next"), "42P13", "no method");
    assertFails(definition("f(int) RETURNS bigint", first, "Own.half"), "42P13", "no method");
    assertFails(definition("f(int[]) RETURNS text[]", first, "Own.names"), "42P13", "no method");
    assertFails(definition("f(oid) RETURNS bigint", first, "Own.half"), "0A000", "type oid");
    try (Freshet guarded = Freshet.inMemory()) {
      assertThatThrownBy(() -> guarded.execute(definition("f() RETURNS int", first, "Own.next")))
          .hasMessage("this database does not read files");
    }
  }

  @Test
  void aJarOutlivesItsFileAndEveryCrash(@TempDir Path directory) throws IOException {
    Path copy = Files.copy(first, directory.resolve("copy.jar"));
    try (TestDatabase database = new TestDatabase()) {
      database.execute(definition("half(bigint) RETURNS bigint IMMUTABLE", copy, "Own.half"));
      database.execute(definition("edition() RETURNS int", copy, "Own.version"));
      Files.delete(copy);
      database.execute("CREATE STREAM s (n bigint); CREATE INDEX ON s (half(n))");
      database.execute("ALTER STREAM s ADD h bigint GENERATED ALWAYS AS (half(n)) STORED");
      // So many alike make a family.
      for (int view = 0; view < 12; view++) {
        database.execute(
            "CREATE MATERIALIZED VIEW v%d AS SELECT half(sum(h)::bigint) FROM s WHERE half(n) > %d"
                .formatted(view, view));
      }
      for (int round = 1; round <= 4; round++) {
        database.execute("INSERT INTO s VALUES (2), (40)");
        if (round % 2 == 1) {
          database.crash(new Random(round));
        } else {
          database.restart();
        }
        assertThat(database.rows("SELECT *, edition() FROM v1, v11"))
            .containsExactly(10 * round + " | " + 10 * round + " | " + (round <= 2 ? 1 : 2));
        assertThat(database.rows("SELECT count(*) FROM s WHERE half(n) = 20"))
            .containsExactly("" + round);
        if (round == 2) {
          database.execute(
              definition("edition() RETURNS int", second, "Own.version")
                  .replace("CREATE", "CREATE OR REPLACE"));
        }
      }
    }
  }

  private void create(String head) {
    db.execute(definition(head, first, "Own." + head.substring(0, head.indexOf('('))));
  }

  private static String definition(String head, Path jar, String method) {
    return "CREATE FUNCTION %s LANGUAGE java AS '%s', 'com.example.%s'"
        .formatted(head, jar, method);
  }

  private String row(String select) {
    return String.join("\n", Script.lines(db.query("SELECT " + select)));
  }

  private void assertFails(String sql, String code, String words) {
    assertThatThrownBy(() -> db.execute(sql))
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            FreshetException.class, failure -> assertThat(failure.state().code()).isEqualTo(code));
  }

  private static Path jar(int version) throws IOException {
    Path directory = Files.createDirectory(shared.resolve("v" + version));
    Path source =
        Files.writeString(directory.resolve("Own.java"), SOURCE.replace("VERSION", "" + version));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-d", directory.toString(), source.toString()))
        .isZero();
    byte[] filler = new byte[FILLER_BYTES];
    new Random(version).nextBytes(filler);
    Files.write(directory.resolve("filler"), filler);
    Path jar = shared.resolve(version + ".jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
        Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        out.putNextEntry(new JarEntry(directory.relativize(file).toString()));
        Files.copy(file, out);
      }
    }
    return jar;
  }
}
