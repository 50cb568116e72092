package io.freshet;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.storage.Sizes;
import io.freshet.testbed.FlinkCluster;
import io.freshet.testbed.Loopback;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the SQL scripts with their materialized views on a cluster, and FLUSH before each query. As
 * each view is a job that takes a second to start, a run takes a seeded sample of the queries that
 * are checked as views; {@code -Dshare=1} takes them all.
 */
@Tag("slow")
@Timeout(1800)
class ClusterScriptTest {
  private static final String OPTIONS = "runs_on = 'cluster', parallelism = 2";
  private static final Pattern CREATION =
      Pattern.compile(
          "(?s)(CREATE MATERIALIZED VIEW (?:IF NOT EXISTS )?(\\w+)\\s*(?:\\([^)]*\\))?)\\s*(?:WITH \\(([^)]*)\\))?\\s*AS\\b(.*)");

  /** A view on the cluster has no state here to combine, to measure, or to hand to a successor. */
  private static final Pattern ABOUT_STATE =
      Pattern.compile("(?s).*(OR REPLACE|combine\\(|memory_bytes|EXPLAIN).*");

  /** These are about what only views in the server do. */
  private static final Set<String> LOCAL =
      Set.of("replacing_views.sql", "sharing.sql", "without_cluster.sql");

  @TempDir static Path directory;
  private static FlinkCluster cluster;

  @BeforeAll
  static void start() throws IOException {
    cluster = new FlinkCluster(ServerProcess.ROOT, directory, Map.of("FLINK_SLOTS", "64"));
  }

  @AfterAll
  static void stop() throws IOException {
    cluster.close();
  }

  static List<Path> scripts() throws IOException {
    try (Stream<Path> files =
        Files.list(ServerProcess.ROOT.resolve("database/src/test/resources/sql"))) {
      return files
          .filter(file -> file.toString().matches(System.getProperty("scripts", ".*")))
          .filter(file -> !LOCAL.contains(file.getFileName().toString()))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void script(Path file) throws IOException {
    List<Script.Step> steps = Script.read(file).steps();
    Random random = new Random(Long.getLong("seed", 0) + steps.size());
    double share = Double.parseDouble(System.getProperty("share", "0.03"));
    List<String> differences = new ArrayList<>();
    try (TestDatabase database = new TestDatabase(new SimulatedDisk(), Sizes.DEFAULT, settings())) {
      boolean asViews = false;
      for (Script.Step step : steps) {
        asViews ^= step.sql().equals("\\views");
        String outcome =
            step.sql().equals("\\views") ? null : run(onCluster(step, steps), database);
        if (outcome == null
            && asViews
            && step.isQuery()
            && step.error() == null
            && random.nextDouble() < share) {
          outcome = ScriptTest.runAsView(step, "WITH (" + OPTIONS + ")", database);
        }
        if (outcome != null) {
          differences.add(
              "%n%s:%d: %s%n  gave %s"
                  .formatted(file.getFileName(), step.line(), step.sql(), outcome));
        }
      }
      dropViews(database);
    }
    assertThat(String.join("", differences)).isEmpty();
  }

  private static Settings settings() throws IOException {
    InetSocketAddress listen = new InetSocketAddress(Loopback.HOST, Loopback.freePorts(1).get(0));
    Path jar = ServerProcess.ROOT.resolve("flink/job/target/freshet-flink.jar");
    return Settings.defaults()
        .withCluster(new ClusterSettings(cluster.url(), jar, listen, null, Duration.ofSeconds(1)));
  }

  private static @Nullable String run(Script.Step step, TestDatabase database) {
    if (step.isQuery() || step.sql().startsWith("CREATE MATERIALIZED")) {
      try (Session other = database.connect()) {
        other.execute("FLUSH");
      }
    }
    return ScriptTest.run(step, database);
  }

  private static Script.Step onCluster(Script.Step step, List<Script.Step> all) {
    Matcher creation = CREATION.matcher(step.sql());
    if (!creation.matches()
        || all.stream().anyMatch(other -> needsState(other.sql(), creation.group(2), step.sql()))) {
      return step;
    }
    String options = creation.group(3) == null ? OPTIONS : creation.group(3) + ", " + OPTIONS;
    String sql = "%s WITH (%s) AS%s".formatted(creation.group(1), options, creation.group(4));
    return new Script.Step(step.line(), sql, step.rows(), step.notices(), step.error());
  }

  private static boolean needsState(String sql, String view, String creation) {
    Matcher replaced =
        Pattern.compile("OR REPLACE (?:MATERIALIZED VIEW|VIEW|FUNCTION) (\\w+)").matcher(sql);
    return (ABOUT_STATE.matcher(sql).matches() && names(sql, view))
        || (replaced.find() && names(creation, replaced.group(1)));
  }

  private static boolean names(String sql, String name) {
    return Pattern.compile("\\b" + name + "\\b").matcher(sql).find();
  }

  private static void dropViews(TestDatabase database) {
    try (Session session = database.connect()) {
      for (String view :
          Script.lines(session.query("SELECT name FROM freshet.views WHERE runs_on = 'cluster'"))) {
        session.execute("DROP MATERIALIZED VIEW IF EXISTS " + view + " CASCADE");
      }
    }
  }
}
