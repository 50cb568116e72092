package io.freshet.bench.harness;

import io.freshet.bench.Job;
import io.freshet.bench.Outcome;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A JVM that embeds one engine, with that engine's own flags and class path. */
@FunctionalInterface
interface Jvm {
  Jvm DUCKDB = peer("duckdb", "io.freshet.bench.duckdb.DuckDbTrials", List.of());
  Jvm DUCKDB_SCRIPTS = peer("duckdb", "io.freshet.bench.duckdb.DuckDbScripts", List.of());
  Jvm ESPER = peer("esper", "io.freshet.bench.esper.EsperTrials", List.of());
  Jvm FLINK = peer("flink", "io.freshet.bench.flink.FlinkTrials", List.of());

  /** What follows {@code java} on the command line, up to the main class. */
  List<String> arguments(Workspace workspace) throws Exception;

  /** The shipped jar under the launcher's flags, which are read off a server that it starts. */
  static Jvm freshet(List<String> extraFlags) {
    return workspace -> {
      List<String> server = FreshetServer.javaArguments(workspace);
      int jarOption = server.indexOf("-jar");
      List<String> arguments = new ArrayList<>(server.subList(0, jarOption));
      arguments.addAll(extraFlags);
      String classPath = server.get(jarOption + 1) + ":" + Repository.classPath("embedded");
      arguments.addAll(List.of("-cp", classPath, "io.freshet.bench.embedded.FreshetTrials"));
      return arguments;
    };
  }

  /** A peer, under the collector with the best throughput. */
  static Jvm peer(String module, String mainClass, List<String> extraFlags) {
    return workspace -> {
      List<String> arguments = new ArrayList<>(extraFlags);
      arguments.addAll(
          List.of("-XX:+UseParallelGC", "-cp", Repository.classPath(module), mainClass));
      return arguments;
    };
  }

  default ProcessBuilder command(Workspace workspace, String... mainArguments) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-Djava.io.tmpdir=" + workspace.directory());
    command.addAll(arguments(workspace));
    command.addAll(List.of(mainArguments));
    return new ProcessBuilder(command);
  }

  default Outcome run(Workspace workspace, Serializable job) throws Exception {
    Path file = workspace.directory().resolve("job");
    Job.write(file, job);
    workspace.run(command(workspace, file.toString()).inheritIO());
    return Job.read(file, Outcome.class);
  }
}
