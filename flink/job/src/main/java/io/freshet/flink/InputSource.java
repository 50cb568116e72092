package io.freshet.flink;

import io.freshet.core.type.Bytes;
import io.freshet.database.catalog.StoredForm;
import io.freshet.database.cluster.JobSpec;
import io.freshet.database.cluster.Place;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/** The server's changes, for one task. Its only split is where that task has come to. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record InputSource(byte[] spec, Server server)
    implements Source<Parcel, InputSource.Position, InputSource.Position> {
  /** The coordinator has one too, which says nothing. */
  record Position(Place place) implements SourceSplit {
    @Override
    public String splitId() {
      return "place";
    }
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Parcel, Position> createReader(SourceReaderContext context) {
    return new InputReader(JobSpec.read(spec), server);
  }

  @Override
  public SplitEnumerator<Position, Position> createEnumerator(
      SplitEnumeratorContext<Position> context) {
    return new Idle();
  }

  @Override
  public SplitEnumerator<Position, Position> restoreEnumerator(
      SplitEnumeratorContext<Position> context, Position saved) {
    return new Idle();
  }

  @Override
  public SimpleVersionedSerializer<Position> getSplitSerializer() {
    return new AsJson();
  }

  @Override
  public SimpleVersionedSerializer<Position> getEnumeratorCheckpointSerializer() {
    return new AsJson();
  }

  private static final class AsJson implements SimpleVersionedSerializer<Position> {
    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(Position position) {
      return StoredForm.write(position.place());
    }

    @Override
    public Position deserialize(int version, byte[] json) {
      return new Position(StoredForm.read(Bytes.of(json), Place.class));
    }
  }

  /** There is nothing to deal out. */
  private static final class Idle implements SplitEnumerator<Position, Position> {
    @Override
    public void start() {}

    @Override
    public void handleSplitRequest(int task, @Nullable String host) {}

    @Override
    public void addSplitsBack(List<Position> splits, int task) {}

    @Override
    public void addReader(int task) {}

    @Override
    public Position snapshotState(long checkpoint) {
      return new Position(Place.START);
    }

    @Override
    public void close() {}
  }
}
