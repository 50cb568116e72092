package io.freshet.server.cli;

import io.freshet.Freshet;
import io.freshet.Session;
import io.freshet.Settings;
import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.formats.Limits;
import io.freshet.server.Server;
import io.freshet.server.ServerOptions;
import io.freshet.server.exchange.Scripts;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code freshet serve}. */
@Command(name = "serve", description = "Run the server.")
final class ServeCommand implements Callable<Integer> {
  enum Clock {
    SYSTEM,
    MANUAL
  }

  private final Console console;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where the database lives (default: ./freshet-data).")
  private Path data = Path.of("freshet-data");

  @Option(
      names = "--pg-port",
      paramLabel = "N",
      description = "The PostgreSQL port; 0 picks a free one (default: ${DEFAULT-VALUE}).")
  private int postgresPort = ServerOptions.POSTGRES_PORT;

  @Option(
      names = "--http-port",
      paramLabel = "N",
      description = "The HTTP port; 0 picks a free one (default: ${DEFAULT-VALUE}).")
  private int httpPort = ServerOptions.HTTP_PORT;

  @Option(
      names = "--listen",
      paramLabel = "ADDR",
      description = "The loopback address to listen on (default: 127.0.0.1).")
  private InetAddress address = InetAddress.getLoopbackAddress();

  @Option(
      names = "--cors",
      paramLabel = "ORIGIN",
      split = ",",
      description = "A site whose pages may call the HTTP port.")
  private List<String> trustedOrigins = new ArrayList<>();

  @Option(
      names = "--clock",
      paramLabel = "system|manual",
      description = "A manual clock moves only by ALTER SYSTEM SET clock.")
  private Clock clock = Clock.SYSTEM;

  @Option(
      names = "--init",
      paramLabel = "FILE",
      description = "SQL to run at each start, before any client is served.")
  private @Nullable Path init;

  @Option(
      names = "--max-request-bytes",
      paramLabel = "SIZE",
      converter = Size.class,
      description = "The size of one request to /ingest, after unzipping (default: 256m).")
  private long requestBytes = Limits.defaults().inputBytes();

  @Option(
      names = "--max-statement-bytes",
      paramLabel = "SIZE",
      converter = Size.class,
      description = "The size of one SQL script, or of its parameters (default: 64m).")
  private long statementBytes = ServerOptions.STATEMENT_BYTES;

  @Mixin private LimitOptions limits = new LimitOptions();
  @Mixin private ClusterOptions cluster = new ClusterOptions();

  ServeCommand(Console console) {
    this.console = console;
  }

  /** Serves until the process is told to end. */
  @Override
  public Integer call() throws InterruptedException {
    ServerOptions options =
        new ServerOptions(
            address, postgresPort, httpPort, trustedOrigins, Size.toInt(statementBytes));
    Settings settings =
        cluster
            .addTo(Settings.defaults())
            .withManualClock(clock == Clock.MANUAL)
            .withFileAccess(true)
            .withLimits(limits.limits().withInputBytes(requestBytes));
    String script = init == null ? "" : read(init);
    Server server = Server.start(options, () -> open(settings, script));
    try (Cleanup cleanup = new Cleanup(server::close)) {
      String host = address.getHostAddress();
      String urlHost = address instanceof Inet6Address ? "[" + host + "]" : host;
      console.print(
          "Freshet is ready.\n  PostgreSQL  postgresql://freshet@%s:%d/freshet\n  HTTP        http://%s:%d\n"
              .formatted(urlHost, server.postgresPort(), urlHost, server.httpPort()));
      cleanup.await();
    }
    return 0;
  }

  private Freshet open(Settings settings, String script) {
    Freshet database = Freshet.open(data, settings);
    if (script.isEmpty()) {
      return database;
    }
    try (Session session = database.connect()) {
      session.listen(console::complain);
      Scripts.run(session, script, (prepared, result) -> {});
      return database;
    } catch (FreshetException failure) {
      database.close();
      throw inScript(failure, script);
    }
  }

  private FreshetException inScript(FreshetException failure, String script) {
    FreshetException placed = failure.reworded(init + ": " + failure.getMessage());
    if (failure.position() > 0) {
      IntStream before = script.codePoints().limit(failure.position() - 1L);
      placed.atLine(1 + before.filter(character -> character == '\n').count());
    }
    return placed;
  }

  private static String read(Path file) {
    try {
      return Scripts.text(Files.readAllBytes(file));
    } catch (NoSuchFileException e) {
      throw SqlState.UNDEFINED_FILE.error("there is no file " + file, e);
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error("cannot read " + file + ": " + e.getMessage(), e);
    }
  }
}
