package io.freshet.database.tick;

import io.freshet.core.column.Batch;
import io.freshet.core.column.LongColumn;
import io.freshet.database.catalog.Rejects;
import io.freshet.database.catalog.Relations;
import io.freshet.database.catalog.StoredStream;
import io.freshet.storage.Chunk;
import io.freshet.storage.MemoryChunk;
import io.freshet.storage.Spool;
import io.freshet.storage.Tick;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns the events of one tick that are behind their stream's watermark into rejects, before the
 * tick is logged. No event of a tick makes another late. Close it after the tick.
 */
final class LateEvents implements AutoCloseable {
  /**
   * The rows of a write as they are to be logged.
   *
   * @param late how many events were too late, for each stream that had any
   */
  record Sifted(List<Tick.Append> appends, Map<Long, Long> late) {}

  private final Relations relations;
  private final Journal journal;
  private final long now;
  private final List<Spool> spools = new ArrayList<>(0);

  LateEvents(Relations relations, Journal journal, long now) {
    this.relations = relations;
    this.journal = journal;
    this.now = now;
  }

  Sifted sift(List<Tick.Append> appends) {
    Sifted sifted = new Sifted(new ArrayList<>(appends.size()), new LinkedHashMap<>(0));
    for (Tick.Append append : appends) {
      if (relations.get(append.relation()) instanceof StoredStream stream
          && stream.definition().lateness() != null
          && append.rows().chunks().stream().anyMatch(chunk -> hasLate(stream, chunk))) {
        split(stream, append, sifted);
      } else {
        sifted.appends().add(append);
      }
    }
    return sifted;
  }

  @Override
  public void close() {
    spools.forEach(Spool::close);
  }

  private boolean hasLate(StoredStream stream, Chunk chunk) {
    Integer column = stream.definition().eventTime();
    long watermark = stream.watermarkAt(now);
    if (column == null || chunk.zone(column).least() >= watermark) {
      return false;
    }
    LongColumn times = (LongColumn) chunk.column(column);
    for (int row = 0; row < times.size(); row++) {
      if (!times.isNull(row) && times.get(row) < watermark) {
        return true;
      }
    }
    return false;
  }

  private void split(StoredStream stream, Tick.Append append, Sifted sifted) {
    Spool timely = newSpool();
    Spool rejected = newSpool();
    long watermark = stream.watermarkAt(now);
    for (Chunk chunk : append.rows().chunks()) {
      Batch rows = stream.rules().widen(chunk.toBatch());
      Rejects rejects = new Rejects(now, stream.relation().name());
      Batch kept = stream.timely(rows, watermark, rejects::add);
      timely.add(MemoryChunk.of(kept));
      rejected.add(rejects.build());
      sifted.late().merge(stream.id(), (long) rows.size() - kept.size(), Long::sum);
    }
    timely.finish().forEach(rows -> sifted.appends().add(new Tick.Append(stream.id(), rows)));
    rejected.finish().forEach(rows -> sifted.appends().add(new Tick.Append(Rejects.ID, rows)));
  }

  private Spool newSpool() {
    Spool spool = journal.spool();
    spools.add(spool);
    return spool;
  }
}
