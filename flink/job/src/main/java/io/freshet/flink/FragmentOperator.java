package io.freshet.flink;

import io.freshet.core.column.Batch;
import io.freshet.core.column.BatchBuilder;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import io.freshet.database.catalog.Rejects;
import io.freshet.database.cluster.JobSpec;
import io.freshet.database.cluster.Packet;
import io.freshet.database.cluster.Place;
import io.freshet.engine.Fragment;
import io.freshet.engine.Rejected;
import io.freshet.engine.Times;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** Runs one task's {@link Fragment}, and sends on what that emits, with the ends of its ticks. */
@SuppressWarnings("NullAway.Init") // Flink calls initializeState before all else.
abstract class FragmentOperator extends AbstractStreamOperator<Parcel>
    implements OneInputStreamOperator<Parcel, Parcel> {
  private static final long serialVersionUID = 1;

  private final byte[] json;
  private final int stage;
  transient JobSpec spec;
  transient Fragment fragment;
  transient int task;

  /** The last that has ended a tick. It has the clock of the present one. */
  transient Place place;

  transient long tick;

  /** For each shard, a key that Flink takes to the key group with its number. */
  transient int[] keys;

  private transient Map<Integer, OutputTag<Parcel>> tags;
  private transient BatchBuilder rejects;

  FragmentOperator(byte[] json, int stage) {
    this.json = json;
    this.stage = stage;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    spec = JobSpec.read(json);
    task = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
    int tasks = getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
    if (tasks != spec.parallelism()) {
      throw new IllegalStateException(
          "the job needs a parallelism of %d, and has been given %d"
              .formatted(spec.parallelism(), tasks));
    }
    fragment = spec.fragment(stage, task, this::send);
    place = Place.START;
    keys = keys(spec.cluster().shards());
    tags = new HashMap<>();
    rejects = new BatchBuilder(Packet.REJECT_TYPES, 0);
  }

  /** Ends the tick for those that follow, and starts the next. */
  final void pass(Packet end, Place reached) {
    sendRejects();
    for (int consumer : fragment.consumersOf(stage)) {
      for (int other = 0; consumer != Fragment.RESULTS && other < spec.parallelism(); other++) {
        send(consumer, other, end);
      }
    }
    place = reached;
    tick++;
    fragment.setTimes(Times.at(place.clock(), place::watermark));
  }

  final void reject(String reason, String payload) {
    Values.append(Type.TEXT, rejects.column(0), reason);
    Values.append(Type.TEXT, rejects.column(1), payload);
    rejects.endRow();
  }

  final void sendRejects() {
    for (Rejected some : fragment.takeRejected()) {
      for (int row = 0; row < some.rows().size(); row++) {
        reject(
            String.valueOf(some.failures().get(row).getMessage()),
            Rejects.payload(some, row, id -> spec.input(id).fields()));
      }
    }
    Batch rows = rejects.build();
    rejects = new BatchBuilder(Packet.REJECT_TYPES, 0);
    if (rows.size() > 0) {
      send(Fragment.RESULTS, 0, Packet.of(Packet.Kind.REJECTS, 0, rows));
    }
  }

  final void send(int consumer, int toTask, Packet packet) {
    Parcel parcel = new Parcel(keys[spec.placement(task).firstShard(toTask)], tick, packet);
    output.collect(tags.computeIfAbsent(consumer, Parcel::tag), new StreamRecord<>(parcel));
  }

  private void send(int consumer, int input, int toTask, Batch rows) {
    send(consumer, toTask, Packet.of(Packet.Kind.ROWS, input, rows));
  }

  private static int[] keys(int shards) {
    int[] keys = new int[shards];
    for (int key = 1, missing = shards; missing > 0; key++) {
      int group = KeyGroupRangeAssignment.assignToKeyGroup(key, shards);
      if (keys[group] == 0) {
        keys[group] = key;
        missing--;
      }
    }
    return keys;
  }
}
