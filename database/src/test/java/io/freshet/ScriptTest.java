package io.freshet;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.FreshetException;
import io.freshet.core.column.Batch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each script of {@code src/test/resources/sql} on a new database. */
class ScriptTest {
  static List<Path> scripts() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/sql"))) {
      return files.sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void script(Path file) throws IOException {
    check(file, 0);
  }

  /** Repeated over its three rows, each expression gets a class of its own. */
  @Test
  void hotExpressions() throws IOException {
    check(Path.of("src/test/resources/sql/expressions.sql"), Batch.TARGET_ROWS / 3 + 1);
  }

  private static void check(Path file, int repeatsOfQueries) throws IOException {
    List<String> differences = new ArrayList<>();
    try (TestDatabase database = new TestDatabase()) {
      boolean asViews = false;
      for (Script.Step step : Script.read(file).steps()) {
        if (step.sql().equals("\\views")) {
          asViews = !asViews;
          continue;
        }
        String outcome = run(step, database);
        int repeats = step.sql().startsWith("SELECT") ? repeatsOfQueries : 0;
        for (int repeat = 0; repeat < repeats && outcome == null; repeat++) {
          outcome = run(step, database);
        }
        if (outcome == null && asViews && step.isQuery() && step.error() == null) {
          outcome = runAsView(step, "", database);
        }
        if (outcome != null) {
          differences.add(
              "%n%s:%d: %s%n  gave %s"
                  .formatted(file.getFileName(), step.line(), step.sql(), outcome));
        }
      }
    }
    assertThat(String.join("", differences)).isEmpty();
  }

  /** What a step gave, if that is not what it expects. */
  static @Nullable String run(Script.Step step, TestDatabase database) {
    if (step.sql().equals("\\restart")) {
      database.restart();
      return null;
    }
    if (step.sql().equals("\\crash")) {
      database.crash(new Random(step.line()));
      return null;
    }
    try {
      List<String> rows = database.rows(step.sql());
      List<String> notices = database.takeNotices();
      boolean sameRows =
          step.isOrdered() ? rows.equals(step.rows()) : sorted(rows).equals(sorted(step.rows()));
      return sameRows && notices.equals(step.notices()) && step.error() == null
          ? null
          : rows + " " + notices;
    } catch (FreshetException failure) {
      String expected = step.error();
      boolean same =
          expected != null
              && expected.startsWith(failure.state().code())
              && failure.getMessage().contains(expected.substring(5).strip());
      return same ? null : failure.state().code() + " " + failure.getMessage();
    }
  }

  /** The same for a query that is made a view, with a WITH clause or none. */
  static @Nullable String runAsView(Script.Step step, String options, TestDatabase database) {
    String columns =
        IntStream.range(0, database.session().query(step.sql()).columns().size())
            .mapToObj(column -> "c" + column)
            .collect(Collectors.joining(", "));
    try {
      database.execute(
          "CREATE MATERIALIZED VIEW as_view (" + columns + ") " + options + " AS " + step.sql());
      List<String> rows = database.rows("TABLE as_view");
      database.execute("DROP MATERIALIZED VIEW as_view");
      return sorted(rows).equals(sorted(step.rows())) ? null : "as a view " + rows;
    } catch (FreshetException failure) {
      return "as a view " + failure.state().code() + " " + failure.getMessage();
    }
  }

  private static List<String> sorted(List<String> rows) {
    return rows.stream().sorted().toList();
  }
}
