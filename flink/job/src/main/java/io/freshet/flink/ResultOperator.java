package io.freshet.flink;

import io.freshet.database.catalog.Reach;
import io.freshet.database.cluster.Consignment;
import io.freshet.database.cluster.Packet;
import io.freshet.database.cluster.Place;
import io.freshet.database.tick.Ticker;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Gathers the results between two checkpoints into a consignment, and delivers that once the later
 * one is complete. State: the consignments that may not have arrived, and the number of the last.
 * The server knows by its number one that comes twice.
 */
@SuppressWarnings("NullAway.Init") // Flink calls initializeState before all else.
final class ResultOperator extends AbstractStreamOperator<Parcel>
    implements OneInputStreamOperator<Parcel, Parcel> {
  private static final long serialVersionUID = 1;

  /** While more than so many bytes wait for the server, the job does too. */
  private static final long MOST_WAITING_BYTES = 64 << 20;

  /** Its packets start with its head and finish with the end. */
  private record Sealed(Consignment head, List<Packet> packets, long bytes) {}

  private final Server server;
  private final Checkpoints checkpoints;
  private final int attempt;
  private transient ListState<Parcel> saved;
  private transient ExecutorService courier;
  private transient List<Packet> gathered;
  private transient Place place;
  private transient Map<Long, Reach> reaches;
  private transient Consignment last;

  /** Those that wait for their checkpoints. */
  private transient Deque<Sealed> sealed;

  /** Those that the courier has, each with the end of its delivery. */
  private transient Deque<Map.Entry<Sealed, Future<?>>> underWay;

  private transient Future<?> greeting;
  private transient boolean hasCheckpoint;

  ResultOperator(Server server, Checkpoints checkpoints, int attempt) {
    this.server = server;
    this.checkpoints = checkpoints;
    this.attempt = attempt;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    saved =
        context
            .getOperatorStateStore()
            .getListState(new ListStateDescriptor<>("consignments", Parcel.TYPE));
    courier = Executors.newSingleThreadExecutor(task -> Ticker.daemon("freshet-results", task));
    gathered = new ArrayList<>();
    reaches = new HashMap<>();
    sealed = new ArrayDeque<>();
    underWay = new ArrayDeque<>();
    last = new Consignment(0, 0, Place.START, Map.of());
    for (Parcel parcel : saved.get()) {
      Packet packet = parcel.packet();
      switch (packet.kind()) {
        case CONSIGNMENT -> last = packet.content(Consignment.class);
        case END -> seal();
        default -> gathered.add(packet);
      }
    }
    place = last.place();
    send("greeting", new Sealed(last, List.of(Packet.of(Packet.Kind.CONSIGNMENT, 0, last)), 0));
    greeting = underWay.getLast().getValue();
    release(Long.MAX_VALUE);
  }

  @Override
  public void processElement(StreamRecord<Parcel> element)
      throws InterruptedException, ExecutionException {
    Packet packet = element.getValue().packet();
    switch (packet.kind()) {
      case PLACE -> {
        // Just after a restart, the entries may not have heard where the job is.
        Place told = packet.content(Place.class);
        place = told.tick() < place.tick() ? place : told;
      }
      case REACH -> reaches.merge(packet.input(), packet.content(Reach.class), Reach::and);
      default -> gathered.add(packet);
    }
    forgetDelivered();
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    // A checkpoint of a start that the server refuses would hide those that it wants.
    greeting.get();
    if (!gathered.isEmpty() || !place.equals(last.place()) || !reaches.equals(last.reaches())) {
      last =
          new Consignment(
              last.sequence() + 1, context.getCheckpointId(), place, Map.copyOf(reaches));
      seal();
    }
    reaches.clear();
    forgetDelivered();
    saved.update(
        Stream.concat(
                Stream.concat(underWay.stream().map(Map.Entry::getKey), sealed.stream())
                    .filter(one -> one.packets().size() > 1)
                    .flatMap(one -> one.packets().stream()),
                Stream.of(Packet.of(Packet.Kind.CONSIGNMENT, 0, last)))
            .map(packet -> new Parcel(0, 0, packet))
            .toList());
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    super.notifyCheckpointComplete(checkpoint);
    release(checkpoint);
    if (!hasCheckpoint) {
      hasCheckpoint = true;
      checkpoints.deleteBefore(attempt);
    }
  }

  @Override
  public void close() throws Exception {
    if (courier != null) {
      courier.shutdownNow();
    }
    super.close();
  }

  private void seal() {
    long bytes = gathered.stream().mapToLong(packet -> packet.payload().length).sum();
    gathered.add(0, Packet.of(Packet.Kind.CONSIGNMENT, 0, last));
    gathered.add(Packet.of(Packet.Kind.END));
    sealed.add(new Sealed(last, gathered, bytes));
    gathered = new ArrayList<>();
  }

  private void release(long checkpoint) {
    while (!sealed.isEmpty() && sealed.element().head().checkpoint() <= checkpoint) {
      send("results", sealed.remove());
    }
  }

  /** Nothing is sent after a failure, which the task throws when it next looks. */
  private void send(String action, Sealed one) {
    Future<?> previous =
        underWay.isEmpty()
            ? CompletableFuture.completedFuture(true)
            : underWay.getLast().getValue();
    Callable<Integer> delivery =
        () -> {
          previous.get();
          return Server.patiently(
              () -> {
                try (InputStream answer = server.call(action, one.packets())) {
                  return answer.read();
                }
              });
        };
    underWay.add(Map.entry(one, courier.submit(delivery)));
  }

  private void forgetDelivered() throws InterruptedException, ExecutionException {
    while (!underWay.isEmpty()
        && (underWay.element().getValue().isDone()
            || underWay.stream().skip(1).mapToLong(one -> one.getKey().bytes()).sum()
                > MOST_WAITING_BYTES)) {
      underWay.remove().getValue().get();
    }
  }
}
