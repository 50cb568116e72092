package io.freshet.bench.harness;

import static java.util.stream.Collectors.joining;

import io.freshet.bench.ClusterJob;
import io.freshet.bench.Digest;
import io.freshet.bench.NexmarkTable;
import io.freshet.testbed.Loopback;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A server that runs the query as a view on the cluster, over external streams. */
record FreshetOnCluster(ClusterJob job, FreshetServer server, SqlClient sql)
    implements ClusterEngine {
  static ClusterEngine start(Workspace workspace, ClusterJob job, Options options)
      throws Exception {
    FreshetServer server =
        FreshetServer.start(
            workspace,
            options.freshetFlags,
            "--flink=" + job.cluster(),
            "--job-port=" + Loopback.freePorts(1).get(0),
            "--job-checkpoint-ms=" + ClusterJob.CHECKPOINT_MILLIS);
    SqlClient sql = server.connect();
    sql.execute("SET TIME ZONE 'UTC'");
    for (NexmarkTable table : job.query().tables()) {
      String columns =
          job.query().columns(table).stream().map(FreshetOnCluster::declare).collect(joining(", "));
      sql.execute(
          "CREATE EXTERNAL STREAM %s (%s) FROM 'kafka://%s/%s'"
              .formatted(table.table(), columns, job.broker(), job.topics().get(table)));
    }
    return new FreshetOnCluster(job, server, sql);
  }

  private static String declare(String column) {
    String type =
        switch (NexmarkTable.typeOf(column)) {
          case NUMBER -> "bigint";
          case TIME -> "timestamptz";
          case TEXT -> "text";
        };
    return "\"" + column + "\" " + type;
  }

  @Override
  public void run() throws SQLException {
    sql.execute(
        "CREATE MATERIALIZED VIEW results WITH (runs_on = 'cluster', parallelism = %d) AS %s"
            .formatted(ClusterJob.PARALLELISM, job.query().sql()),
        "FLUSH");
  }

  @Override
  public Result collect() throws Exception {
    Digest answer = sql.digest("SELECT * FROM results");
    String id;
    try (Statement statement = sql.connection().createStatement();
        ResultSet view = statement.executeQuery("SELECT job_id FROM freshet.views")) {
      view.next();
      id = view.getString(1);
    }
    FlinkJobs jobs = new FlinkJobs(job.cluster());
    int ended = jobs.ended();
    sql.execute("DROP MATERIALIZED VIEW results");
    // The view's job, and the one that deletes its checkpoints.
    jobs.awaitEnded(ended + 2);
    return new Result(answer, id);
  }

  @Override
  public List<ProcessHandle> servers() {
    return List.of(server.process().toHandle());
  }

  @Override
  public void close() throws SQLException {
    sql.close();
  }
}
