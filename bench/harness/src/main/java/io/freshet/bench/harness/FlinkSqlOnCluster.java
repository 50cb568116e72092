package io.freshet.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.bench.ClusterJob;
import io.freshet.bench.Digest;
import io.freshet.bench.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Flink SQL's client, which plans the query and submits it. It is idle while the job runs. */
final class FlinkSqlOnCluster implements ClusterEngine {
  private static final Jvm CLIENT =
      Jvm.peer("flink", "io.freshet.bench.flink.ClusterClient", List.of("-XX:TieredStopAtLevel=1"));

  private final Path request;
  private final Process client;
  private final FlinkJobs jobs;
  private final List<Path> results;
  private String id = "";

  FlinkSqlOnCluster(Workspace workspace, ClusterJob job, Options options) throws Exception {
    request = workspace.directory().resolve("job");
    Job.write(request, job);
    client = workspace.start(CLIENT.command(workspace, options.flink.toArray(String[]::new)));
    jobs = new FlinkJobs(job.cluster());
    results =
        IntStream.range(0, ClusterJob.PARALLELISM)
            .mapToObj(task -> job.results().toPath().resolve(Integer.toString(task)))
            .toList();
  }

  @Override
  public void run() throws IOException, InterruptedException {
    client.outputWriter(UTF_8).append(request + "\n").flush();
    String answer = client.inputReader(UTF_8).readLine();
    if (answer == null) {
      throw new IOException("Flink SQL could not submit the job");
    }
    id = answer;
    // Asking takes the JobManager's time, so it is rare until a sink has ended.
    int ticks = 0;
    do {
      Thread.sleep(10);
    } while ((++ticks % 100 != 0 && written().isEmpty()) || !jobs.hasFinished(id));
  }

  /** A query whose last step has no key has only one sink. */
  private List<Path> written() {
    return results.stream().filter(Files::exists).toList();
  }

  @Override
  public Result collect() throws IOException, ClassNotFoundException {
    Digest answer = Digest.EMPTY;
    for (Path file : written()) {
      answer = answer.and(Job.read(file, Digest.class));
      Files.delete(file);
    }
    return new Result(answer, id);
  }

  @Override
  public List<ProcessHandle> servers() {
    return List.of();
  }

  @Override
  public void close() throws IOException {
    client.getOutputStream().close();
  }
}
