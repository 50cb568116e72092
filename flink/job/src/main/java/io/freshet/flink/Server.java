package io.freshet.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.database.Backoff;
import io.freshet.database.cluster.Packet;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The server, as one attempt of a job reaches it.
 *
 * @param url ends in a slash
 */
record Server(String url, String token) implements Serializable {
  private static final Logger LOG = LoggerFactory.getLogger(Server.class);
  private static final int CONNECT_MILLIS = 10_000;
  private static final int READ_MILLIS = 300_000;
  private static final int BUFFER_BYTES = 1 << 16;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);

  /** Work that may be done again. */
  interface Attempt<T> {
    T make() throws IOException;
  }

  /**
   * Sends some packets, and gives the answer. If the server says that the job is not wanted, that
   * ends the job.
   */
  DataInputStream call(String action, List<Packet> packets) throws IOException {
    // Unlike HttpClient, this has no threads that would outlive the job and keep its classes.
    HttpURLConnection connection =
        (HttpURLConnection) URI.create(url + action).toURL().openConnection(Proxy.NO_PROXY);
    connection.setConnectTimeout(CONNECT_MILLIS);
    connection.setReadTimeout(READ_MILLIS);
    connection.setRequestProperty("Authorization", "Bearer " + token);
    connection.setDoOutput(true);
    if (packets.size() > 1) {
      connection.setChunkedStreamingMode(BUFFER_BYTES);
    }
    try (DataOutputStream out = new DataOutputStream(connection.getOutputStream())) {
      for (Packet packet : packets) {
        packet.writeTo(out);
      }
    }
    if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
      InputStream error = connection.getErrorStream();
      IOException refusal =
          new IOException(
              error == null
                  ? connection.getResponseMessage()
                  : new String(error.readAllBytes(), UTF_8));
      if (connection.getResponseCode() == HttpURLConnection.HTTP_FORBIDDEN) {
        throw new SuppressRestartsException(refusal);
      }
      throw refusal;
    }
    return new DataInputStream(new BufferedInputStream(connection.getInputStream(), BUFFER_BYTES));
  }

  /** Tries until the server is there. */
  static <T> T patiently(Attempt<T> attempt) throws InterruptedException {
    Backoff backoff = new Backoff(FIRST_PAUSE);
    for (boolean first = true; ; first = false) {
      try {
        return attempt.make();
      } catch (IOException failure) {
        if (first) {
          LOG.warn("the job waits for its server: {}", failure.toString());
        }
        Thread.sleep(Math.min(LONGEST_PAUSE.toMillis(), backoff.next(Duration.ZERO).toMillis()));
      }
    }
  }

  @Override
  public String toString() {
    return url;
  }
}
