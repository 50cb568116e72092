package io.freshet.flink;

import io.freshet.core.SqlState;
import io.freshet.core.plan.Plan;
import io.freshet.core.type.Bytes;
import io.freshet.database.catalog.StoredForm;
import io.freshet.database.cluster.JobSpec;
import io.freshet.database.cluster.Packet;
import io.freshet.database.cluster.Place;
import io.freshet.database.feed.ExternalReader;
import io.freshet.database.tick.Ticker;
import io.freshet.engine.Fragment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Takes one task's share of the server's changes, and reads its partitions of the external streams.
 * Their events belong to whichever tick is open. State: the partitions' positions.
 */
@SuppressWarnings("NullAway.Init") // Flink calls initializeState before all else.
final class EntryOperator extends FragmentOperator {
  private static final long serialVersionUID = 1;

  /** Enough that decoding goes on while the task works. */
  private static final int MOST_UNDER_WAY = 4;

  private static final long CLOSING_MILLIS = 10_000;

  /** The positions of one task in one stream. */
  record Saved(long stream, Map<String, String> positions) {}

  private transient ListState<byte[]> saved;
  private transient Map<Long, ExternalReader> readers;
  private transient List<Thread> threads;
  private transient MailboxExecutor mailbox;
  private transient volatile boolean closed;

  EntryOperator(byte[] json) {
    super(json, Fragment.ENTRIES);
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    saved =
        context
            .getOperatorStateStore()
            .getUnionListState(
                new ListStateDescriptor<>("positions", BytePrimitiveArraySerializer.INSTANCE));
    Map<Long, Map<String, String>> restored = new HashMap<>();
    for (byte[] json : saved.get()) {
      Saved some = StoredForm.read(Bytes.of(json), Saved.class);
      restored.computeIfAbsent(some.stream(), id -> new HashMap<>()).putAll(some.positions());
    }
    mailbox =
        getContainingTask()
            .getMailboxExecutorFactory()
            .createExecutor(getOperatorConfig().getChainIndex());
    readers = new HashMap<>();
    threads = new ArrayList<>();
    for (JobSpec.Input input : spec.inputs()) {
      JobSpec.External external = input.external();
      long id = input.scan().relation();
      if (external != null) {
        Map<String, String> positions = restored.getOrDefault(id, external.start());
        readers.put(id, new ExternalReader(spec, input, task, positions, new Hand(input.scan())));
      }
    }
  }

  @Override
  public void processElement(StreamRecord<Parcel> element) {
    Packet packet = element.getValue().packet();
    if (packet.kind() == Packet.Kind.ROWS) {
      fragment.push(spec.input(packet.input()).scan(), packet.rows());
    } else if (packet.kind() == Packet.Kind.VALUES) {
      fragment.pushValues();
    } else {
      pass(packet, packet.content(Place.class));
      // A look-up join must have its table before the first event.
      if (place.tick() > 0 && threads.isEmpty()) {
        readers.values().forEach(this::start);
      }
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpoint) {
    sendRejects();
    if (task == 0) {
      send(Fragment.RESULTS, 0, Packet.of(Packet.Kind.PLACE, 0, place));
    }
    readers.forEach(
        (id, reader) ->
            send(Fragment.RESULTS, 0, Packet.of(Packet.Kind.REACH, id, reader.report(place))));
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    List<byte[]> all = new ArrayList<>();
    readers.forEach((id, reader) -> all.add(StoredForm.write(new Saved(id, reader.admitted()))));
    saved.update(all);
  }

  @Override
  public void close() throws Exception {
    closed = true;
    if (threads != null) {
      threads.forEach(Thread::interrupt);
      // Their clients must close while the job's classes can still be loaded.
      for (Thread thread : threads) {
        thread.join(CLOSING_MILLIS);
      }
    }
    super.close();
  }

  /** A failure restarts the job, from positions that fit its state. */
  private void start(ExternalReader reader) {
    Runnable work =
        () -> {
          try {
            reader.run();
          } catch (Exception | Error failure) {
            if (!closed) {
              getContainingTask().getEnvironment().failExternally(failure);
            }
          }
        };
    Thread thread = Ticker.daemon("freshet-external", work);
    threads.add(thread);
    thread.start();
  }

  private final class Hand implements ExternalReader.Hand {
    private final Plan.Scan scan;
    private final Semaphore places = new Semaphore(MOST_UNDER_WAY);

    Hand(Plan.Scan scan) {
      this.scan = scan;
    }

    @Override
    public void over(Runnable work) {
      try {
        places.acquire();
      } catch (InterruptedException interruption) {
        throw SqlState.QUERY_CANCELED.error("the task has been stopped", interruption);
      }
      mailbox.execute(
          () -> {
            work.run();
            places.release();
          },
          "an external stream's events");
    }

    @Override
    public void take(ExternalReader reader, ExternalReader.Taken taken) {
      reader
          .admit(taken, place, EntryOperator.this::reject)
          .forEach(rows -> fragment.push(scan, rows));
      sendRejects();
    }
  }
}
