package io.freshet.database.feed;

import io.freshet.Ingested;
import io.freshet.connect.Delivery;
import io.freshet.core.catalog.FeedDefinition;
import io.freshet.core.catalog.StreamDefinition;
import io.freshet.core.catalog.Undeclared;
import io.freshet.core.column.Batch;
import io.freshet.core.column.LongColumn;
import io.freshet.core.function.Environment;
import io.freshet.database.Database;
import io.freshet.database.catalog.Change;
import io.freshet.database.catalog.StoredFeed;
import io.freshet.database.catalog.Writable;
import io.freshet.database.write.Loading;
import io.freshet.database.write.PendingRows;
import io.freshet.engine.expression.Expression;
import io.freshet.formats.BadRecord;
import io.freshet.formats.ReadOptions;
import io.freshet.formats.Shape;
import io.freshet.storage.MemoryChunk;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One delivery on its way into a write. */
final class Taking implements AutoCloseable {
  private final Database database;
  private final StoredFeed feed;
  private final FeedDefinition definition;
  private final Delivery delivery;
  private final Environment environment;
  private final PendingRows write;
  private final Loading loading;
  private final long target;
  private final NewKeys keys;
  private long skipped;
  private long newestEventTime = Long.MIN_VALUE;

  Taking(Database database, StoredFeed feed, Delivery delivery) {
    this.database = database;
    this.feed = feed;
    this.delivery = delivery;
    definition = feed.definition();
    environment =
        new Environment(ZoneId.of(definition.zone()), database.clock().now(), name -> null);
    Writable relation = database.relations().writable(definition.target());
    target = relation.id();
    write = new PendingRows(database);
    loading = new Loading(database, relation, write, true);
    keys = new NewKeys(feed);
  }

  /** Whether what a delivery adds depends on the keys of those before it. */
  static boolean dependsOnEarlier(FeedDefinition feed, Delivery delivery) {
    return feed.key() != null || delivery.read().format() == ReadOptions.Format.RSS;
  }

  /** Of the rows that are not dated after the clock, if the stream has a watermark. */
  long newestEventTime() {
    return newestEventTime;
  }

  /** The function is the feed's, if it has one. */
  void read(@Nullable Expression function) {
    reject(delivery.rejects());
    if (Translation.isNeeded(definition, delivery)) {
      Translation translation = new Translation(this, definition, delivery, environment, function);
      Shape open = Shape.of(List.of(), Undeclared.KEEP, environment.zone());
      decode(delivery.content(), delivery.read(), open, Function.identity(), translation::take);
      skipped = translation.skipped();
    } else {
      load(delivery.content(), delivery.read());
    }
    loading.store(true, () -> {});
  }

  /** Starts the commit, unless there is nothing new to say. */
  CompletableFuture<?> submit(@Nullable Long hold, CompletableFuture<?> previous) {
    Ingested counts = loading.counts();
    Change.Tally tally = new Change.Tally(counts.accepted(), counts.rejected(), skipped);
    if (tally.equals(Change.Tally.NONE)
        && previous.isDone()
        && Objects.equals(hold, feed.hold())
        && feed.isAt(delivery.positions())) {
      return previous;
    }
    Change.Advance advance =
        new Change.Advance(feed.id(), Map.copyOf(delivery.positions()), keys.toList(), tally, hold);
    Change.Receipt receipt =
        counts.rejected() == 0
            ? null
            : new Change.Receipt(target, null, counts.accepted(), counts.rejected());
    return write.submit(receipt, rows -> rows.advancing(advance, previous));
  }

  @Override
  public void close() {
    loading.close();
    write.close();
  }

  Loading loading() {
    return loading;
  }

  NewKeys keys() {
    return keys;
  }

  /** Adds records to the relation. */
  void load(Delivery.Content content, ReadOptions read) {
    decode(
        content,
        read,
        database.ingestion().shape(loading.rules(), environment),
        loading::check,
        this::add);
  }

  /**
   * Sets the bad records aside, and hands over what a function makes of each batch of the others.
   */
  <T> void decode(
      Delivery.Content content,
      ReadOptions read,
      Shape shape,
      Function<Batch, T> function,
      Consumer<T> taker) {
    new ContentReader<>(
            database.workers(),
            database.workers().count(),
            database.settings().limits(),
            shape,
            read,
            function)
        .read(
            content,
            part -> {
              reject(part.badRecords());
              Optional.ofNullable(part.value()).ifPresent(taker);
            });
  }

  private void add(Loading.Checked checked) {
    reject(checked.broken());
    String key = definition.key();
    MemoryChunk rows =
        key == null
            ? checked.rows()
            : MemoryChunk.of(keys.filter(checked.rows().toBatch(), loading.rules(), key));
    if (rows.size() == 0) {
      return;
    }
    loading.add(rows);
    if (loading.rules().declaration() instanceof StreamDefinition stream
        && stream.lateness() != null) {
      Integer column = stream.eventTime();
      long now = database.clock().now();
      long newest = column == null ? now : ((LongColumn) rows.column(column)).greatestUpTo(now);
      newestEventTime = Math.max(newestEventTime, newest);
    }
  }

  /** A feed with keys sees its bad records again too. */
  void reject(List<BadRecord> records) {
    boolean keyed = dependsOnEarlier(definition, delivery);
    loading.reject(
        delivery.partition().isEmpty() ? "" : delivery.partition() + ": ",
        records.stream()
            .filter(record -> !keyed || keys.add(NewKeys.Of.BAD_RECORD, record.payload()))
            .toList());
  }
}
