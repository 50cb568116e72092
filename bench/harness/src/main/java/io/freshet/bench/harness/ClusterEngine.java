package io.freshet.bench.harness;

import io.freshet.bench.ClusterJob;
import io.freshet.bench.Digest;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** What runs one query on a cluster, again and again. */
interface ClusterEngine extends AutoCloseable {
  /** Starts an engine for a job. */
  @FunctionalInterface
  interface Starter {
    ClusterEngine start(Workspace workspace, ClusterJob job, Options options) throws Exception;
  }

  /** What a run answered, and the id of its job. */
  record Result(Digest answer, String job) {}

  /** Starts a job, and returns once its results cover all the input and are checkpointed. */
  void run() throws Exception;

  /** Reads the results, and returns once the cluster is idle. */
  Result collect() throws Exception;

  /** The processes outside the cluster that have a part in a run. */
  List<ProcessHandle> servers();

  @Override
  void close() throws IOException, SQLException;
}
