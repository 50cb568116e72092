package io.freshet.flink;

import io.freshet.core.page.PageImage;
import io.freshet.database.cluster.Packet;
import io.freshet.database.cluster.Place;
import io.freshet.engine.Snapshot;
import io.freshet.engine.Times;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Runs one task's shards of a stage. A tick ends when every sender has ended it, and what a faster
 * one sends for later ticks waits until then.
 *
 * <p>All tasks learn of ticks from one source, which a checkpoint leaves between two of them. So
 * nothing waits once a checkpoint has come from every sender. Unless the view depends on ticks, its
 * operators end theirs only at checkpoints, and so emit less. State: the shards' pages.
 */
@SuppressWarnings("NullAway.Init") // Flink calls initializeState before all else.
final class StageOperator extends FragmentOperator {
  private static final long serialVersionUID = 1;

  private final int senders;
  private transient Map<Long, List<Packet>> early;
  private transient SavedShards shards;
  private transient boolean dependsOnTicks;
  private transient int finished;

  StageOperator(byte[] json, int stage, int senders) {
    super(json, stage);
    this.senders = senders;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    super.initializeState(context);
    early = new HashMap<>();
    dependsOnTicks = spec.dependsOnTicks();
    shards = new SavedShards(getKeyedStateBackend(), keys);
    fragment.restore(shards::read);
  }

  @Override
  public void processElement(StreamRecord<Parcel> element) {
    Parcel parcel = element.getValue();
    if (parcel.tick() > tick) {
      early.computeIfAbsent(parcel.tick(), later -> new ArrayList<>()).add(parcel.packet());
      return;
    }
    take(parcel.packet());
    for (List<Packet> waiting; (waiting = early.remove(tick)) != null; ) {
      waiting.forEach(this::take);
    }
  }

  /** External events may have come since the last tick, and state is whole only between two. */
  @Override
  public void prepareSnapshotPreBarrier(long checkpoint) {
    if (finished > 0 || !early.isEmpty()) {
      throw new IllegalStateException("checkpoint " + checkpoint + " falls within a tick");
    }
    fragment.endTick();
    sendRejects();
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    try (Snapshot<Map<Integer, Map<String, PageImage>>> state = fragment.state()) {
      state.value().forEach(shards::write);
    }
  }

  private void take(Packet packet) {
    if (packet.kind() == Packet.Kind.ROWS) {
      fragment.accept((int) packet.input(), packet.rows());
    } else if (++finished == senders) {
      finished = 0;
      Place reached = packet.content(Place.class);
      fragment.setTimes(Times.at(place.clock(), reached::watermark));
      if (dependsOnTicks) {
        fragment.endTick();
      }
      pass(packet, reached);
    }
  }
}
