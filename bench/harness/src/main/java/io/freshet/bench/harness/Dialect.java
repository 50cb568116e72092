package io.freshet.bench.harness;

import io.freshet.bench.Outcome;
import io.freshet.bench.Script;
import io.freshet.bench.ScriptRunner;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** The engines that run a {@link Script}: two servers over the wire, and DuckDB embedded. */
enum Dialect {
  FRESHET,
  POSTGRES,
  DUCKDB;

  /** Each engine, with its lines of CSV and the script that it makes of their file. */
  static List<Contestant> contestants(
      Options options,
      Function<Dialect, Stream<String>> lines,
      BiFunction<Dialect, File, Script> script) {
    return Arrays.stream(values())
        .map(
            dialect ->
                new Contestant(
                    dialect.name().toLowerCase(Locale.ROOT),
                    workspace -> {
                      File input = write(workspace, lines.apply(dialect));
                      return dialect.run(script.apply(dialect, input), workspace, options);
                    }))
        .toList();
  }

  <T> T choose(T freshet, T postgres, T duckDb) {
    return switch (this) {
      case FRESHET -> freshet;
      case POSTGRES -> postgres;
      case DUCKDB -> duckDb;
    };
  }

  private static File write(Workspace workspace, Stream<String> lines) throws IOException {
    Path file = workspace.directory().resolve("input.csv");
    try (Writer out = Files.newBufferedWriter(file)) {
      for (Iterator<String> each = lines.iterator(); each.hasNext(); ) {
        out.append(each.next()).append('\n');
      }
    }
    return file.toFile();
  }

  private Outcome run(Script script, Workspace workspace, Options options) throws Exception {
    return switch (this) {
      case FRESHET ->
          run(script, workspace, FreshetServer.start(workspace, options.freshetFlags).connect());
      case POSTGRES ->
          run(
              script,
              workspace,
              PostgresServer.start(
                      workspace,
                      "shared_buffers=4GB",
                      "maintenance_work_mem=2GB",
                      "effective_cache_size=12GB",
                      "random_page_cost=1.1")
                  .connect());
      case DUCKDB -> Jvm.DUCKDB_SCRIPTS.run(workspace, script);
    };
  }

  private static Outcome run(Script script, Workspace workspace, SqlClient client)
      throws Exception {
    try (client) {
      return new ScriptRunner(client.connection(), workspace::processes)
          .run(
              script,
              (table, file) -> {
                try (InputStream input = Files.newInputStream(file.toPath())) {
                  client.copy("COPY " + table + " FROM STDIN (FORMAT csv)", input);
                }
              });
    }
  }
}
