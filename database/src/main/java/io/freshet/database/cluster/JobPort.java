package io.freshet.database.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.freshet.ClusterSettings;
import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.database.Database;
import io.freshet.database.catalog.JobState;
import io.freshet.database.catalog.StoredForm;
import io.freshet.database.tick.Ticker;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.URI;
import java.security.MessageDigest;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The HTTP port on which jobs reach the server, at {@code /jobs/VIEW/ATTEMPT/ACTION}. Each shows
 * its view's token, which opens nothing else. Status 403 tells a job to end; after any other
 * failure it tries again.
 */
final class JobPort implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(JobPort.class);
  private static final Pattern PATH =
      Pattern.compile("/jobs/(\\d{1,18})/(\\d{1,9})/(spec|greeting|input|results)");
  private static final int BUFFER_BYTES = 1 << 16;

  private final Database database;
  private final ClusterSettings settings;
  private final LongFunction<@Nullable Warden> wardens;
  private final HttpServer server;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(task -> Ticker.daemon("freshet-jobs", task));

  JobPort(Database database, ClusterSettings settings, LongFunction<@Nullable Warden> wardens) {
    this.database = database;
    this.settings = settings;
    this.wardens = wardens;
    try {
      server = HttpServer.create(settings.listen(), 0);
    } catch (IOException failure) {
      throw SqlState.IO_ERROR.error(
          "cannot listen for jobs on port %d: %s"
              .formatted(settings.listen().getPort(), failure.getMessage()),
          failure);
    }
    server.setExecutor(threads);
    server.createContext("/", this::handle);
  }

  /** Until then, callers wait. */
  void start() {
    server.start();
  }

  /** By which the cluster reaches it. */
  String url() {
    URI advertised = settings.advertised();
    if (advertised != null) {
      return advertised.toString().replaceFirst("/+$", "");
    }
    String host = settings.listen().getHostString();
    return "http://%s:%d"
        .formatted(host.contains(":") ? "[" + host + "]" : host, server.getAddress().getPort());
  }

  /** The threads are not interrupted, for that would close any file that one is reading. */
  @Override
  public void close() {
    server.stop(0);
    threads.shutdown();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try {
      Matcher path = PATH.matcher(exchange.getRequestURI().getPath());
      Warden warden = path.matches() ? wardens.apply(Long.parseLong(path.group(1))) : null;
      if (warden == null || !hasToken(exchange, warden.view().job())) {
        throw Counterpart.unwanted("the server has no view with this token");
      }
      int attempt = Integer.parseInt(path.group(2));
      if (attempt != warden.view().job().attempt()) {
        throw Counterpart.unwanted("the job has been replaced");
      }
      try {
        answer(exchange, warden, attempt, path.group(3));
      } catch (FreshetException refusal) {
        warden.refused(attempt, refusal);
        throw refusal;
      }
    } catch (FreshetException | InterruptedException failure) {
      LOG.debug("a job's request failed", failure);
      boolean ends =
          failure instanceof FreshetException known
              && known.state() == SqlState.INVALID_AUTHORIZATION_SPECIFICATION;
      reply(exchange, ends ? 403 : 503, String.valueOf(failure.getMessage()).getBytes(UTF_8));
    }
    exchange.close();
  }

  private void answer(HttpExchange exchange, Warden warden, int attempt, String action)
      throws IOException, InterruptedException {
    DataInputStream in =
        new DataInputStream(new BufferedInputStream(exchange.getRequestBody(), BUFFER_BYTES));
    switch (action) {
      case "spec" -> {
        JobSpec spec = database.ticker().read(() -> JobSpec.of(warden.view(), database, settings));
        reply(exchange, 200, StoredForm.write(spec));
      }
      case "greeting" -> {
        warden.counterpart().greet(Packet.readFrom(in).content(Consignment.class).sequence());
        reply(exchange, 200, new byte[0]);
      }
      case "results" -> {
        warden.heard(attempt);
        warden.counterpart().receive(attempt, in);
        warden.delivered();
        reply(exchange, 200, new byte[0]);
      }
      default -> {
        Place from = Packet.readFrom(in).content(Place.class);
        warden.counterpart().check(from);
        warden.heard(attempt);
        exchange.sendResponseHeaders(200, 0);
        DataOutputStream out =
            new DataOutputStream(
                new BufferedOutputStream(exchange.getResponseBody(), BUFFER_BYTES));
        warden.counterpart().send(from, out);
        out.flush();
      }
    }
  }

  private static boolean hasToken(HttpExchange exchange, JobState job) {
    String given = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
    return MessageDigest.isEqual(("Bearer " + job.token()).getBytes(UTF_8), given.getBytes(UTF_8));
  }

  private static void reply(HttpExchange exchange, int status, byte[] body) throws IOException {
    exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
    exchange.getResponseBody().write(body);
  }
}
