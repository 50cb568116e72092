package io.freshet.bench.harness;

import io.freshet.bench.Directories;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A temporary directory and the processes that work in it. Both go when it is closed, or when the
 * harness is interrupted.
 */
final class Workspace implements AutoCloseable {
  private static final int GRACE_SECONDS = 20;

  private final Path directory = Files.createTempDirectory("freshet-bench-");
  private final List<Process> started = new ArrayList<>();
  private final List<ProcessHandle> adopted = new ArrayList<>();
  private final Thread shutdownHook = new Thread(this::clear);
  private boolean cleared;

  Workspace() throws IOException {
    Runtime.getRuntime().addShutdownHook(shutdownHook);
  }

  Path directory() {
    return directory;
  }

  /** Starts a process whose errors show on the terminal. */
  Process start(ProcessBuilder builder) throws IOException {
    return launch(builder.redirectError(ProcessBuilder.Redirect.INHERIT));
  }

  /** Starts a process whose output and errors go to a file. */
  Process startLogged(ProcessBuilder builder, Path log) throws IOException {
    return launch(builder.redirectOutput(log.toFile()).redirectErrorStream(true));
  }

  private synchronized Process launch(ProcessBuilder builder) throws IOException {
    if (cleared) {
      throw new IllegalStateException("the harness is stopping");
    }
    Process process = builder.start();
    started.add(process);
    return process;
  }

  /** Takes on daemons that a script has left running, to kill them at the end. */
  synchronized void adopt(List<ProcessHandle> daemons) {
    adopted.addAll(daemons);
  }

  /** Runs a process to its end, which must be a success. */
  void run(ProcessBuilder builder) throws IOException, InterruptedException {
    int status = start(builder).waitFor();
    if (status != 0) {
      throw new IOException(builder.command().get(0) + " ended with status " + status);
    }
  }

  /** The processes that were started here and still run, with their descendants. */
  synchronized List<ProcessHandle> processes() {
    return started.stream()
        .filter(Process::isAlive)
        .flatMap(process -> Stream.concat(Stream.of(process.toHandle()), process.descendants()))
        .toList();
  }

  /** Asks the processes to end, so that a profiler can write its file, and kills any that stay. */
  synchronized void stopProcesses() {
    List<ProcessHandle> processes = processes();
    processes.forEach(ProcessHandle::destroy);
    for (ProcessHandle process : processes) {
      process.onExit().completeOnTimeout(process, GRACE_SECONDS, TimeUnit.SECONDS).join();
      process.destroyForcibly();
    }
    started.forEach(process -> process.onExit().join());
    started.clear();
  }

  @Override
  public void close() {
    clear();
    Runtime.getRuntime().removeShutdownHook(shutdownHook);
  }

  private synchronized void clear() {
    if (cleared) {
      return;
    }
    cleared = true;
    adopted.forEach(ProcessHandle::destroyForcibly);
    stopProcesses();
    try {
      Directories.delete(directory);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
