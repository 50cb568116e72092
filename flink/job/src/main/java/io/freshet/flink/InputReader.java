package io.freshet.flink;

import io.freshet.core.column.Batch;
import io.freshet.database.cluster.JobSpec;
import io.freshet.database.cluster.Packet;
import io.freshet.database.cluster.Place;
import io.freshet.database.tick.Ticker;
import io.freshet.storage.BatchCodec;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;

/**
 * Pulls pages of input from the server, and deals them out to the entries' tasks. A page is emitted
 * in one call, so a checkpoint never falls within a tick.
 */
final class InputReader implements SourceReader<Parcel, InputSource.Position> {
  /** So much of a page is read ahead. Losing the server within the rest restarts the job. */
  private static final long AHEAD_BYTES = 16 << 20;

  /**
   * After a small page the server's next ticks are left to gather, since each page is a tick here.
   */
  private static final long SMALL_BYTES = 1 << 20;

  private static final long PAUSE_MILLIS = 20;

  /** The start of a page, and what has its end unless that is here. */
  private record Page(Queue<Packet> packets, long bytes, DataInputStream rest) {
    Packet next() throws IOException {
      return packets.isEmpty() ? Packet.readFrom(rest) : packets.remove();
    }
  }

  private final JobSpec spec;
  private final Server server;
  private final ExecutorService puller =
      Executors.newSingleThreadExecutor(task -> Ticker.daemon("freshet-input", task));
  private CompletableFuture<Page> next = new CompletableFuture<>();
  private Place place = Place.START;
  private boolean announced;

  /** Which task takes the events, and how many it has had. Few events keep their order that way. */
  private int turn;

  private long rowsOfTurn;

  InputReader(JobSpec spec, Server server) {
    this.spec = spec;
    this.server = server;
  }

  @Override
  public void addSplits(List<InputSource.Position> restored) {
    place = restored.get(0).place();
  }

  @Override
  public void start() {
    pull(true);
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Parcel> output) throws IOException {
    if (!announced) {
      // The other tasks keep no times in their checkpoints.
      announced = true;
      emit(Packet.of(Packet.Kind.PLACE, 0, place), output);
    }
    if (next.isDone()) {
      Page page = next.join();
      for (Packet packet = page.next(); packet.kind() != Packet.Kind.END; packet = page.next()) {
        emit(packet, output);
      }
      page.rest().close();
      pull(page.bytes() >= SMALL_BYTES);
    }
    return InputStatus.NOTHING_AVAILABLE;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return next.handle((page, failure) -> null);
  }

  @Override
  public List<InputSource.Position> snapshotState(long checkpoint) {
    return List.of(new InputSource.Position(place));
  }

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public void close() {
    puller.shutdownNow();
  }

  private void emit(Packet packet, ReaderOutput<Parcel> output) {
    if (packet.kind() == Packet.Kind.PLACE) {
      place = packet.content(Place.class);
      for (int task = 0; task < spec.parallelism(); task++) {
        output.collect(new Parcel(task, 0, packet));
      }
    } else {
      output.collect(
          new Parcel(packet.kind() == Packet.Kind.VALUES ? 0 : taskFor(packet), 0, packet));
    }
  }

  /** A row's removal must follow its insertion, so all changes to a table take one way. */
  private int taskFor(Packet rows) {
    if (spec.input(rows.input()).retracts()) {
      return (int) (rows.input() % spec.parallelism());
    } else if (rowsOfTurn >= Batch.TARGET_ROWS) {
      turn = (turn + 1) % spec.parallelism();
      rowsOfTurn = 0;
    }
    rowsOfTurn += BatchCodec.size(rows.payload());
    return turn;
  }

  private void pull(boolean behind) {
    Place from = place;
    next =
        CompletableFuture.supplyAsync(
            () -> {
              try {
                Thread.sleep(behind ? 0 : PAUSE_MILLIS);
                return Server.patiently(() -> read(from));
              } catch (InterruptedException interruption) {
                throw new CompletionException(interruption);
              }
            },
            puller);
  }

  private Page read(Place from) throws IOException {
    DataInputStream in = server.call("input", List.of(Packet.of(Packet.Kind.PLACE, 0, from)));
    Queue<Packet> packets = new ArrayDeque<>();
    long bytes = 0;
    Packet packet;
    do {
      packet = Packet.readFrom(in);
      packets.add(packet);
      bytes += packet.payload().length;
    } while (packet.kind() != Packet.Kind.END && bytes < AHEAD_BYTES);
    return new Page(packets, bytes, in);
  }
}
