package io.freshet.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A JobManager and two TaskManagers, each a process, as {@code flink/cluster} runs them. */
public final class FlinkCluster implements AutoCloseable {
  private final Path script;
  private final Path directory;
  private final Map<String, String> environment;
  private final int port;

  /**
   * @param root of the repository
   * @param settings more of the script's variables
   */
  public FlinkCluster(Path root, Path directory, Map<String, String> settings) throws IOException {
    List<Integer> ports = Loopback.freePorts(2);
    port = ports.get(0);
    this.directory = directory;
    script = root.resolve("flink/cluster").toAbsolutePath();
    environment = new HashMap<>(settings);
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("FLINK_DIR", directory.toString());
    environment.put("FLINK_PORT", Integer.toString(port));
    environment.put("FLINK_RPC_PORT", ports.get(1).toString());
    try {
      run("start");
    } catch (IOException failure) {
      close();
      throw failure;
    }
  }

  public URI url() {
    return URI.create("http://" + Loopback.HOST + ":" + port);
  }

  /** The running processes whose names have a prefix, such as {@code taskmanager}. */
  public List<ProcessHandle> processes(String prefix) throws IOException {
    List<ProcessHandle> processes = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, prefix + "*.pid")) {
      for (Path file : files) {
        ProcessHandle.of(Long.parseLong(Files.readString(file).trim())).ifPresent(processes::add);
      }
    }
    return processes;
  }

  /** Runs the script, as in {@code run("kill", "taskmanager-1")}. */
  public void run(String... arguments) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Stream.concat(Stream.of(script.toString()), Stream.of(arguments)).toList());
    builder.environment().putAll(environment);
    Process process = builder.redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(said);
    }
  }

  @Override
  public void close() throws IOException {
    run("kill");
  }
}
