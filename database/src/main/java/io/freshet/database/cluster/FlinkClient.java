package io.freshet.database.cluster;

import io.freshet.ClusterSettings;
import io.freshet.connect.Urls;
import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.database.Waiting;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Flink's REST API, as far as it is needed. An unreachable cluster is error 08006. */
final class FlinkClient {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** Submitting runs the job's main method. */
  private static final Duration LONG_PATIENCE = Duration.ofMinutes(5);

  private static final JsonMapper JSON = new JsonMapper();
  private static final Set<String> ENDED = Set.of("FINISHED", "FAILED", "CANCELED", "SUSPENDED");
  private static final Pattern CAUSE = Pattern.compile("(?m)^Caused by: (?:[\\w.$]+: )*(.+)$");

  /** What has become of a job. */
  enum Status {
    UNKNOWN,
    STARTING,
    RUNNING,
    ENDED
  }

  private final ClusterSettings settings;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(PATIENCE).build();
  private @Nullable String jarName;

  FlinkClient(ClusterSettings settings) {
    this.settings = settings;
  }

  int freeSlots() {
    return required(request("overview").GET()).path("slots-available").asInt();
  }

  Status status(String job) {
    JsonNode found = send(request("jobs/" + job).GET());
    if (found == null) {
      return Status.UNKNOWN;
    } else if (ENDED.contains(found.path("state").asString())) {
      return Status.ENDED;
    }
    JsonNode vertices = found.path("vertices");
    boolean all =
        vertices.valueStream().allMatch(one -> one.path("status").asString().equals("RUNNING"));
    return all && !vertices.isEmpty() ? Status.RUNNING : Status.STARTING;
  }

  /** The cause of a job's latest failure, if it has had any. */
  Optional<String> failure(String job) {
    return Optional.ofNullable(send(request("jobs/" + job + "/exceptions?maxExceptions=1").GET()))
        .map(answer -> answer.at("/exceptionHistory/entries/0/stacktrace").asString(""))
        .filter(trace -> !trace.isEmpty())
        .map(FlinkClient::rootCause);
  }

  /** Runs the jar's main method, which submits a job with an id. */
  void submit(String job, List<String> arguments) {
    Map<String, Object> run = Map.of("jobId", job, "programArgsList", arguments);
    required(post("jars/" + uploadedJar() + "/run", run).timeout(LONG_PATIENCE));
  }

  /** Asks for a checkpoint, which the job may not be ready for. */
  void checkpoint(String job) {
    var unused = send(post("jobs/" + job + "/checkpoints", Map.of()));
  }

  /**
   * Has a job write a savepoint beside its checkpoints, and end. One that has completed none has
   * nothing to save that it did not start from, and is left as it is.
   */
  void stop(String job, Runnable checkCancelled) {
    JsonNode latest =
        required(request("jobs/" + job + "/checkpoints").GET())
            .at("/latest/completed/external_path");
    if (!latest.isString()) {
      return;
    }
    String directory = latest.asString().replaceFirst("/" + job + "/chk-\\d+$", "");
    Map<String, Object> stop =
        Map.of("drain", false, "formatType", "NATIVE", "targetDirectory", directory);
    String trigger = required(post("jobs/" + job + "/stop", stop)).path("request-id").asString();
    HttpRequest.Builder ask = request("jobs/" + job + "/savepoints/" + trigger).GET();
    Waiting.until(
        () -> required(ask).at("/status/id").asString().equals("COMPLETED"), checkCancelled);
    JsonNode failure = required(ask).at("/operation/failure-cause/stack-trace");
    if (!failure.isMissingNode()) {
      throw refusal("could not take a savepoint: " + rootCause(failure.asString()));
    }
  }

  /** Asks a job to end, and tells whether it has. */
  boolean cancel(String job) {
    if (hasEnded(job)) {
      return true;
    }
    try {
      var unused =
          send(
              request("jobs/" + job + "?mode=cancel")
                  .method("PATCH", HttpRequest.BodyPublishers.noBody()));
    } catch (FreshetException refusal) {
      // Flink refuses for a job that is ending by itself.
      if (refusal.state() == SqlState.CONNECTION_FAILURE) {
        throw refusal;
      }
    }
    return false;
  }

  private boolean hasEnded(String job) {
    Status status = status(job);
    return status == Status.UNKNOWN || status == Status.ENDED;
  }

  /** The jar's id. It is named by its content, and sent only if the cluster lacks it. */
  private synchronized String uploadedJar() {
    try {
      if (jarName == null) {
        UUID digest = UUID.nameUUIDFromBytes(Files.readAllBytes(settings.jar()));
        jarName = "freshet-" + digest + ".jar";
      }
      JsonNode known = send(request("jars").GET());
      if (known == null) {
        throw refusal("takes no jars; set web.submit.enable to true");
      }
      for (JsonNode file : known.path("files")) {
        if (file.path("name").asString().equals(jarName)) {
          return file.path("id").asString();
        }
      }
      return required(upload(jarName)).path("filename").asString().replaceFirst(".*[/\\\\]", "");
    } catch (IOException failure) {
      throw SqlState.UNDEFINED_FILE.error("cannot read the job's jar, " + settings.jar(), failure);
    }
  }

  private HttpRequest.Builder upload(String name) throws IOException {
    String boundary = UUID.randomUUID().toString();
    String head =
        "--%s\r\nContent-Disposition: form-data; name=\"jarfile\"; filename=\"%s\"\r\n\r\n";
    return request("jars/upload")
        .timeout(LONG_PATIENCE)
        .header("Content-Type", "multipart/form-data; boundary=" + boundary)
        .POST(
            HttpRequest.BodyPublishers.concat(
                HttpRequest.BodyPublishers.ofString(head.formatted(boundary, name)),
                HttpRequest.BodyPublishers.ofFile(settings.jar()),
                HttpRequest.BodyPublishers.ofString("\r\n--" + boundary + "--\r\n")));
  }

  private HttpRequest.Builder post(String path, Map<String, Object> body) {
    return request(path)
        .header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body)));
  }

  private HttpRequest.Builder request(String path) {
    String base = settings.flink().toString().replaceFirst("/+$", "");
    return HttpRequest.newBuilder(URI.create(base + "/" + path)).timeout(PATIENCE);
  }

  private JsonNode required(HttpRequest.Builder request) {
    JsonNode answer = send(request);
    if (answer == null) {
      throw refusal("does not know " + request.build().uri().getPath());
    }
    return answer;
  }

  /** Null if there is no such thing. */
  private @Nullable JsonNode send(HttpRequest.Builder request) {
    try {
      HttpResponse<byte[]> response =
          http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
      if (response.statusCode() == 404) {
        return null;
      }
      JsonNode answer = JSON.readTree(response.body());
      if (response.statusCode() >= 300) {
        throw refusal(
            "refuses: "
                + rootCause(answer.at("/errors/0").asString("status " + response.statusCode())));
      }
      return answer;
    } catch (JacksonException failure) {
      throw refusal("does not answer as a JobManager does");
    } catch (IOException | InterruptedException failure) {
      String reason = failure instanceof ConnectException ? "no connection" : failure.toString();
      throw SqlState.CONNECTION_FAILURE
          .error("cannot reach the Flink cluster at " + address() + ": " + reason, failure)
          .withHint("Its views keep their input, and catch up once it is back.");
    }
  }

  private FreshetException refusal(String what) {
    return SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE.error(
        "the Flink cluster at " + address() + " " + what);
  }

  private String address() {
    return Urls.shown(settings.flink().toString());
  }

  private static String rootCause(String trace) {
    return CAUSE
        .matcher("Caused by: " + trace)
        .results()
        .map(cause -> cause.group(1))
        .reduce((outer, inner) -> inner)
        .orElse(trace);
  }
}
