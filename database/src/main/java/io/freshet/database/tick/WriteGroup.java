package io.freshet.database.tick;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.database.catalog.Change;
import io.freshet.database.catalog.Relations;
import io.freshet.database.catalog.Stored;
import io.freshet.database.catalog.StoredStream;
import io.freshet.storage.MemoryChunk;
import io.freshet.storage.Rows;
import io.freshet.storage.Tick;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Concurrent writes that share a tick, and so one sync of the log. */
final class WriteGroup {
  private static final long MAX_BYTES = 64 << 20;

  private final Relations relations;
  private final LateEvents lateEvents;
  private final List<Change> changes = new ArrayList<>();
  private final Map<Long, List<Rows>> rowsByRelation = new LinkedHashMap<>();
  private final Map<List<Object>, Change.Receipt> keys = new HashMap<>();
  private long bytes;

  WriteGroup(Relations relations, LateEvents lateEvents) {
    this.relations = relations;
    this.lateEvents = lateEvents;
  }

  /** A tick empties tables before all else, so a write that does so must be its first. */
  boolean admits(Write write) {
    return bytes < MAX_BYTES && write.truncated().isEmpty();
  }

  /**
   * Adds a write, unless its key has been seen. Returns the receipt of that time, or its own if any
   * of its events were late.
   */
  Optional<Change.Receipt> add(Write write) {
    for (Tick.Append append : write.appends()) {
      Stored target = relations.get(append.relation());
      if (target.isExternalStream() && write.advance() == null) {
        throw StoredStream.takesNoWrites(target.name());
      }
    }
    write.truncated().forEach(relations::get);
    if (write.advance() != null && !relations.feeds().exists(write.advance().feed())) {
      throw SqlState.UNDEFINED_TABLE.error("the feed has been dropped");
    }
    write.earlier().forEach(WriteGroup::checkNotFailed);
    Change.Receipt given = write.receipt();
    Change.Receipt earlier = given == null ? null : earlier(given);
    if (earlier != null) {
      return Optional.of(earlier);
    }
    LateEvents.Sifted sifted = lateEvents.sift(write.appends());
    List<Change.Receipt> receipts = receipts(write, sifted.late());
    for (Change.Receipt receipt : receipts) {
      changes.add(receipt);
      if (receipt.key() != null) {
        keys.put(List.of(receipt.stream(), receipt.key()), receipt);
      }
    }
    if (write.advance() != null) {
      changes.add(write.advance().withLate(sifted.late().values().stream().reduce(0L, Long::sum)));
    }
    write.truncated().forEach(table -> changes.add(new Change.Truncate(table)));
    for (Tick.Append append : sifted.appends()) {
      rowsByRelation.computeIfAbsent(append.relation(), id -> new ArrayList<>()).add(append.rows());
    }
    bytes += write.sizeInBytes();
    return sifted.late().isEmpty() ? Optional.empty() : Optional.of(receipts.get(0));
  }

  private Change.@Nullable Receipt earlier(Change.Receipt receipt) {
    relations.get(receipt.stream());
    String key = receipt.key();
    if (key == null) {
      return null;
    }
    Change.Receipt earlier = relations.receipts().find(receipt.stream(), key);
    return earlier != null ? earlier : keys.get(List.of(receipt.stream(), key));
  }

  /** One for each stream that had late events, or else the write's own if it has one. */
  private static List<Change.Receipt> receipts(Write write, Map<Long, Long> late) {
    Change.Receipt given = write.receipt();
    if (late.isEmpty()) {
      return given == null ? List.of() : List.of(given);
    }
    List<Change.Receipt> receipts = new ArrayList<>();
    late.forEach(
        (stream, count) -> {
          Change.Receipt all =
              given != null ? given : new Change.Receipt(stream, null, write.count(stream), 0);
          receipts.add(
              new Change.Receipt(
                  stream, all.key(), all.accepted() - count, all.rejected() + count));
        });
    return receipts;
  }

  /**
   * A write shares the fate of one that it has seen, unless that is a matter of the other's own.
   */
  private static void checkNotFailed(CompletableFuture<?> earlier) {
    try {
      if (earlier.isCompletedExceptionally()) {
        FreshetException.await(earlier);
      }
    } catch (FreshetException failure) {
      throw failure.state() != SqlState.UNDEFINED_TABLE
          ? failure
          : SqlState.SERIALIZATION_FAILURE
              .error("a concurrent write that this one has seen could not be committed", failure)
              .withHint("The transaction might succeed if retried.");
    }
  }

  List<Change> changes() {
    return changes;
  }

  List<Tick.Append> appends() {
    List<Tick.Append> appends = new ArrayList<>();
    rowsByRelation.forEach(
        (relation, rows) ->
            MemoryChunk.mergeSmall(rows)
                .forEach(some -> appends.add(new Tick.Append(relation, some))));
    return appends;
  }
}
