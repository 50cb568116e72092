package io.freshet;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.testbed.Loopback;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The packaged server, as a process that can be killed and started again on the same ports. */
final class ServerProcess implements AutoCloseable {
  static final Path ROOT = Path.of("../..").toAbsolutePath();

  private final List<String> command;
  private final Path log;
  private final List<Integer> ports = Loopback.freePorts(2);
  private Process process;

  ServerProcess(Path directory, URI flink) throws IOException {
    log = directory.resolve("server.log");
    command =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-jar",
            ROOT.resolve("server/target/freshet.jar").toString(),
            "serve",
            "--data=" + directory.resolve("data"),
            "--pg-port=" + ports.get(0),
            "--http-port=0",
            "--job-port=" + ports.get(1),
            "--job-checkpoint-ms=500",
            "--flink=" + flink,
            "--flink-jar=" + ROOT.resolve("flink/job/target/freshet-flink.jar"));
    start();
  }

  void start() throws IOException {
    process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
            .start();
  }

  int jobPort() {
    return ports.get(1);
  }

  /** The rows of the last statement, with bars between their values, in order. */
  List<String> sql(String... statements) throws SQLException, InterruptedException {
    List<String> rows = new ArrayList<>();
    try (Connection connection = Loopback.connectJdbc(process, ports.get(0), "freshet", "");
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        rows.clear();
        try (ResultSet result = statement.execute(sql) ? statement.getResultSet() : null) {
          while (result != null && result.next()) {
            StringJoiner row = new StringJoiner("|");
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
              row.add(result.getString(column));
            }
            rows.add(row.toString());
          }
        }
      }
    }
    return rows.stream().sorted().toList();
  }

  /** Waits until a query gives some rows. */
  void await(String query, String... rows) throws SQLException, InterruptedException {
    for (int tries = 0; tries < 600 && !sql(query).equals(List.of(rows)); tries++) {
      Thread.sleep(100);
    }
    assertThat(sql(query)).containsExactly(rows);
  }

  /** As {@code kill -9}. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
