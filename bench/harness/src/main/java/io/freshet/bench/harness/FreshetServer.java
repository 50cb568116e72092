package io.freshet.bench.harness;

import io.freshet.testbed.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;

/** A {@code ./freshet serve} over an empty data directory. */
record FreshetServer(Process process, int pgPort, int httpPort) {
  static final String USER = "freshet";

  /** Starts the launcher, and does not wait for the server to listen. */
  static FreshetServer start(Workspace workspace, List<String> extraFlags, String... options)
      throws IOException {
    List<Integer> ports = Loopback.freePorts(2);
    ProcessBuilder builder =
        new ProcessBuilder(
            Repository.LAUNCHER.toString(),
            "serve",
            "--data",
            Files.createTempDirectory(workspace.directory(), "data-").toString(),
            "--pg-port",
            ports.get(0).toString(),
            "--http-port",
            ports.get(1).toString());
    builder.command().addAll(List.of(options));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("FRESHET_JAVA_OPTS", String.join(" ", extraFlags));
    builder.redirectOutput(ProcessBuilder.Redirect.DISCARD);
    return new FreshetServer(workspace.start(builder), ports.get(0), ports.get(1));
  }

  /** What the launcher passes to {@code java}. Asking has it build the jar, if need be. */
  static List<String> javaArguments(Workspace workspace) throws Exception {
    FreshetServer server = start(workspace, List.of());
    server.connect().close();
    String[] arguments = server.process.info().arguments().orElseThrow();
    workspace.stopProcesses();
    return List.of(arguments);
  }

  SqlClient connect() throws SQLException, InterruptedException {
    return SqlClient.connect(process, pgPort, USER, "");
  }
}
