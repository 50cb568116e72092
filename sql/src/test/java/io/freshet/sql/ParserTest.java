package io.freshet.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Plan;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParserTest {
  private final FakeCatalog catalog = new FakeCatalog();

  @Test
  void splitsScriptsAtSemicolonsOutsideQuotesAndComments() {
    assertThat(Sql.parse(";SELECT ';' /* ; /* ; */ ; */ AS \";\";; -- ;\n SELECT $a$;$a$ ;"))
        .extracting(ParsedStatement::text)
        .containsExactly("SELECT ';' /* ; /* ; */ ; */ AS \";\"", "SELECT $a$;$a$");
    assertThat(Sql.parse(" -- nothing")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      quoteCharacter = '`',
      textBlock =
          """
      'it''s' ==> it's
      'a\\nb' ==> a\\nb
      E'a\\'b''c\\\\' ==> a'b'c\\
      E'\\x41\\101\\u00e9\\xc3\\xa9\\q' ==> AAééq
      E'\\U0001F600\\ud83d\\ude00' ==> 😀😀
      $$a'b$$ ==> a'b
      $é$ $$ $e$é$ ==> ` $$ $e`
      1+-2 ==> -1
      2*-3 ==> -6
      7-/* */-1 ==> 8
      1 + 2 * 3 ^ 2 ==> 19
      -2 ^ 2 ==> 4
      10 - 3 - 2 ==> 5
      'a' || 1 + 2 ==> a3
      1 OPERATOR(pg_catalog.+) 2 ==> 3
      interval '90' minute ==> 01:30:00
      substring('abcdef' FOR 2 FROM 3) ==> cd
      trim(LEADING 'x' FROM 'xax') ==> ax
      position('c' IN 'abc') ==> 3
      'abcd'::varchar(2) ==> ab
      1e100::float8 ==> 1e+100
      """)
  void readsLiteralsAndOperators(String expression, String value) {
    assertThat(constant(expression)).isEqualTo(value);
  }

  @Test
  void joinsStringsAcrossLines() {
    assertThat(constant("'a'\n  'b'")).isEqualTo("ab");
  }

  @Test
  void takesUnreservedKeywordsAsNames() {
    List<String> words =
        List.of(
            "time",
            "user",
            "at",
            "text",
            "value",
            "key",
            "name",
            "hour",
            "timestamp",
            "begin",
            "within",
            "format",
            "path",
            "stream",
            "position",
            "interval",
            "values",
            "filter",
            "close",
            "source",
            "row");
    String list = String.join(", ", words);
    assertThat(
            names(
                "SELECT "
                    + list
                    + " FROM (VALUES ("
                    + "1, ".repeat(words.size() - 1)
                    + "1)) q ("
                    + list
                    + ") ORDER BY "
                    + list))
        .isEqualTo(words);
    assertThat(
            catalog
                .command(
                    "CREATE STREAM n (" + String.join(" int, ", words) + " int)",
                    Command.CreateStream.class)
                .definition()
                .columns())
        .hasSameSizeAs(words);
    assertThat(names("SELECT 1 at, 2 end, 3 AS from, 4 Mixed, 5 \"Mi\"\"x\""))
        .containsExactly("at", "end", "from", "mixed", "Mi\"x");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      quoteCharacter = '`',
      textBlock =
          """
      ¦SELEC 1 ==> syntax error at or near "SELEC"
      SELECT 1 +¦ ==> syntax error at end of input
      SELECT '😀'; SELECT 1 ¦1 ==> syntax error at or near "1"
      SELECT 1 ¦hour ==> syntax error at or near "hour"
      SELECT 1 < 2 ¦< 3 ==> syntax error at or near "<"
      SELECT k FROM s WHERE k IN (¦) ==> syntax error at or near ")"
      SELECT ¦'abc ==> unterminated quoted string at or near "'abc"
      SELECT ¦"abc ==> unterminated quoted identifier at or near ""abc"
      SELECT ¦$a$ x ==> unterminated dollar-quoted string at or near "$a$ x"
      SELECT ¦/* /* */ 1 ==> unterminated /* comment at or near "/* /* */ 1"
      SELECT ¦"" ==> zero-length delimited identifier at or near \"\"\"\"
      SELECT ¦1abc ==> trailing junk after numeric literal at or near "1abc"
      """)
  void wordsSyntaxErrorsAsPostgresDoes(String sql, String message) {
    Failures.check(catalog, sql, "42601", message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      quoteCharacter = '`',
      textBlock =
          """
      SELECT k FROM s EMIT ON WINDOW CLOSE ==> EMIT
      SELECT k FROM s FOR UPDATE SKIP LOCKED ==> FOR UPDATE
      SELECT ARRAY[[1], [2]] ==> more than one dimension
      SELECT 1::circle ==> circle
      SELECT to_tsvector(g) FROM s ==> to_tsvector
      SELECT CASE floor(random() * 2) WHEN 0 THEN 'a' WHEN 1 THEN 'b' END ==> volatile
      SELECT * FROM s TABLESAMPLE SYSTEM (1) ==> TABLESAMPLE
      CREATE TEMP VIEW v AS SELECT 1 ==> CREATE TEMP VIEW
      CREATE UNIQUE INDEX ON s (k) ==> INDEX
      CREATE STREAM n (k int, PRIMARY KEY (k)) ==> constraint
      UPDATE s SET k = 1 ==> UPDATE
      DELETE FROM s ==> DELETE
      INSERT INTO s SELECT k FROM s ON CONFLICT DO NOTHING ==> ON CONFLICT
      ALTER SINK k RENAME TO j ==> ALTER SINK
      COPY s FROM 'file.csv' ==> a file
      ROLLBACK TO SAVEPOINT a ==> ROLLBACK TO
      EXPLAIN ANALYZE SELECT 1 ==> ANALYZE
      EXPLAIN (ANALYZE) (FORMAT json) SELECT 1 ==> ANALYZE
      """)
  void refusesByNameWhatItDoesNotBuild(String sql, String construct) {
    FreshetException failure = Failures.of(catalog, sql);
    assertThat(failure.getMessage()).contains(construct);
    assertThat(failure.state()).isEqualTo(SqlState.FEATURE_NOT_SUPPORTED);
  }

  @Test
  void takesTwoHundredLevels() {
    assertThat(constant("(".repeat(200) + "1" + ")".repeat(200))).isEqualTo("1");
    assertThat(constant("0" + " + 1".repeat(200))).isEqualTo("200");
    assertThat(
            names(
                "SELECT * FROM "
                    + "(SELECT k + k AS k FROM ".repeat(200)
                    + "s"
                    + " WHERE k > 0) q".repeat(200)))
        .containsExactly("k");
  }

  @Test
  void refusesWhatIsDeeper() {
    List<String> statements =
        List.of(
            "SELECT " + "(".repeat(201) + "1" + ")".repeat(201),
            "SELECT k" + " + 1".repeat(5000) + " FROM s",
            "SELECT 1" + "::int".repeat(5000),
            "SELECT " + "NOT ".repeat(5000) + "true",
            "SELECT " + "CASE WHEN true THEN ".repeat(5000) + "1" + " END".repeat(5000),
            "SELECT 1 FROM s" + " JOIN s".repeat(5000),
            "SELECT " + "(".repeat(60) + "b" + " BETWEEN false AND true)".repeat(60) + " FROM s",
            "SELECT * FROM "
                + "(SELECT k, count(*) FROM ".repeat(199)
                + "s"
                + " WHERE k > 0 GROUP BY k) q".repeat(199));
    for (String sql : statements) {
      assertThat(Failures.of(catalog, sql).state()).isEqualTo(SqlState.STATEMENT_TOO_COMPLEX);
    }
  }

  @Test
  void takesLongListsAndChains() {
    assertThat(
            names(
                "SELECT k FROM s WHERE k = 0"
                    + " OR k = 1".repeat(10_000)
                    + " AND k IN (0"
                    + ", 1".repeat(10_000)
                    + ")"))
        .hasSize(1);
    Plan rows =
        catalog
            .command(
                "INSERT INTO s VALUES (0, 'a')" + ", (1, 'b')".repeat(20_000), Command.Insert.class)
            .plan();
    assertThat(((Plan.Values) rows).rows()).hasSize(20_001);
  }

  private List<String> names(String sql) {
    return catalog.command(sql, Command.Query.class).columnNames();
  }

  private String constant(String expression) {
    Plan.Project plan =
        (Plan.Project) catalog.command("SELECT " + expression, Command.Query.class).plan();
    return ((Expr.Constant) plan.expressions().get(0)).text();
  }
}
