package io.freshet.bench.harness;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What a cluster's REST API says of its jobs. */
record FlinkJobs(URI cluster) {
  /** Fails if the job has. */
  boolean hasFinished(String job) throws IOException {
    String status = get("/jobs/" + job + "/status").path("status").asString();
    if (status.equals("FAILED")) {
      throw new IOException("the job failed: " + get("/jobs/" + job + "/exceptions"));
    }
    return status.equals("FINISHED");
  }

  /** Waits until so many jobs have ended. */
  void awaitEnded(int jobs) throws IOException, InterruptedException {
    while (ended() < jobs) {
      Thread.sleep(100);
    }
  }

  int ended() throws IOException {
    JsonNode overview = get("/overview");
    return overview.path("jobs-finished").asInt()
        + overview.path("jobs-cancelled").asInt()
        + overview.path("jobs-failed").asInt();
  }

  /** What the tasks of a job that has ended sent to other tasks, in any TaskManager. */
  long bytesExchanged(String job) throws IOException {
    long bytes = 0;
    for (JsonNode vertex : get("/jobs/" + job).path("vertices")) {
      bytes += vertex.path("metrics").path("write-bytes").asLong();
    }
    return bytes;
  }

  private JsonNode get(String path) throws IOException {
    try (InputStream in = cluster.resolve(path).toURL().openStream()) {
      return JsonMapper.shared().readTree(in);
    }
  }
}
