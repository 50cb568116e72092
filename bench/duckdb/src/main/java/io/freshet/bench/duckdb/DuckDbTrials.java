package io.freshet.bench.duckdb;

import io.freshet.bench.Digest;
import io.freshet.bench.Job;
import io.freshet.bench.Outcome;
import io.freshet.bench.ScanInput;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** The scan workload in DuckDB, on a database file that is loaded, closed and opened again. */
public final class DuckDbTrials {
  private DuckDbTrials() {}

  public static void main(String[] arguments) throws Exception {
    Job.serve(arguments, DuckDbTrials::scan);
  }

  /** The URL of a database in a new file. */
  static String newDatabase(int threads) throws IOException {
    return "jdbc:duckdb:"
        + Files.createTempDirectory("data-").resolve("bench.duckdb")
        + ";threads="
        + threads;
  }

  static void load(Connection connection, String table, File csv) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "COPY %s FROM '%s' (FORMAT csv, HEADER false)"
              .formatted(table, csv.getPath().replace("'", "''")));
    }
  }

  private static Outcome scan(Job job) throws Exception {
    String url = newDatabase(job.threads());
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      for (ScanInput table : ScanInput.values()) {
        statement.execute("CREATE TABLE " + table.definition(job.bids()));
        for (File file : table.files(job.files())) {
          load(connection, table.sqlName(), file);
        }
      }
    }
    try (Connection connection = DriverManager.getConnection(url)) {
      return job.ask(query -> Digest.of(connection, query));
    }
  }
}
