package io.freshet.bench.duckdb;

import io.freshet.bench.Job;
import io.freshet.bench.Script;
import io.freshet.bench.ScriptRunner;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;

/** Runs the script in the file that its argument names, and leaves the outcome in its place. */
public final class DuckDbScripts {
  private static final int THREADS = 2;

  private DuckDbScripts() {}

  public static void main(String[] arguments) throws Exception {
    Path file = Path.of(arguments[0]);
    try (Connection connection = DriverManager.getConnection(DuckDbTrials.newDatabase(THREADS))) {
      Job.write(
          file,
          new ScriptRunner(connection, () -> List.of(ProcessHandle.current()))
              .run(
                  Job.read(file, Script.class),
                  (table, input) -> DuckDbTrials.load(connection, table, input)));
    }
  }
}
