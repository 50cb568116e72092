package io.freshet.database.catalog;

import static java.util.Objects.requireNonNull;

import io.freshet.core.catalog.FeedState;
import io.freshet.core.page.PageImage;
import io.freshet.core.type.Bytes;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The feeds. Any thread may look one up; only the ticker changes them. */
public final class Feeds {
  private static final String PAGES = "feeds";
  private static final String KEY_PAGES = "keys.";

  private final Relations relations;
  private final Map<Long, StoredFeed> byId = new ConcurrentSkipListMap<>();
  private final Map<String, StoredFeed> byName = new ConcurrentHashMap<>();
  private volatile LongConsumer onDrop = id -> {};
  private volatile Consumer<StoredFeed> onDemandChange = feed -> {};
  private long version;

  Feeds(Relations relations) {
    this.relations = relations;
  }

  /** Names who hears, within the tick, the id of each feed that is dropped. */
  public void onDrop(LongConsumer listener) {
    onDrop = listener;
  }

  /** Names who hears, within the tick, of each feed that {@link #isDue} anew or no longer. */
  public void onDemandChange(Consumer<StoredFeed> listener) {
    onDemandChange = listener;
  }

  /** Call it when a relation has got its first follower, or lost its last. */
  void demandChanged(Stored input) {
    if (input.isExternalStream()) {
      into(input.name()).forEach(onDemandChange);
    }
  }

  /** The oldest first. */
  public Collection<StoredFeed> all() {
    return byId.values();
  }

  public @Nullable StoredFeed named(String name) {
    return byName.get(name);
  }

  public boolean exists(long id) {
    return byId.containsKey(id);
  }

  public List<StoredFeed> into(String relation) {
    return all().stream().filter(feed -> feed.definition().target().equals(relation)).toList();
  }

  /** The stream that a feed fills, if that is external. */
  public @Nullable StoredStream externalStream(StoredFeed feed) {
    return relations.named(feed.definition().target()) instanceof StoredStream stream
            && stream.isExternalStream()
        ? stream
        : null;
  }

  /** Whether a feed is to run. An external stream's does only while a local view reads it. */
  public boolean isDue(StoredFeed feed) {
    StoredStream external = externalStream(feed);
    return feed.state() == FeedState.RUNNING && (external == null || external.hasFollowers());
  }

  /** Whether a feed fills a stream that has a watermark. */
  public boolean hasWatermark(StoredFeed feed) {
    return relations.named(feed.definition().target()) instanceof StoredStream stream
        && stream.definition().lateness() != null;
  }

  /** Returns whether a watermark now follows the clock in another way. */
  public boolean apply(Change.Inbound change, long now) {
    version++;
    if (change instanceof Change.CreateFeed create) {
      add(new StoredFeed.Saved(
              create.feed(),
              create.definition(),
              create.state(),
              Map.of(),
              Change.Tally.NONE,
              null))
          .set(create.state());
    }
    StoredFeed feed = byId.get(change.feed());
    if (feed == null) {
      return false; // A statement was on its way when the feed was dropped with something else.
    } else if (change instanceof Change.SetFeed set) {
      feed.set(set.state());
    } else if (change instanceof Change.Advance advance) {
      feed.advance(advance);
    } else if (change instanceof Change.DropFeed) {
      byId.remove(feed.id());
      byName.remove(feed.definition().name());
      onDrop.accept(feed.id());
    }
    return holdWatermark(relations.named(feed.definition().target()), now);
  }

  /** Has a stream's watermark wait for its feeds. Returns whether that changes anything. */
  boolean holdWatermark(@Nullable Stored target, long now) {
    return target instanceof StoredStream stream
        && stream.definition().lateness() != null
        && stream.hold(now, slowest(stream));
  }

  void save(Map<String, PageImage> images) {
    StoredFeed.Saved[] saved =
        all().stream().map(StoredFeed::save).toArray(StoredFeed.Saved[]::new);
    images.put(
        PAGES,
        new PageImage(new long[0], new long[] {version + 1}, page -> StoredForm.write(saved)));
    all().forEach(feed -> images.put(KEY_PAGES + feed.id(), feed.saveKeys()));
  }

  void restore(Map<String, PageImage> images) {
    Bytes page = Bytes.of(requireNonNull(images.get(PAGES)).page(0));
    for (StoredFeed.Saved saved :
        StoredForm.read(page, StoredFeed.Saved[].class, relations.routines().jars())) {
      add(saved).restoreKeys(requireNonNull(images.get(KEY_PAGES + saved.id())));
    }
  }

  private StoredFeed add(StoredFeed.Saved saved) {
    StoredFeed feed = new StoredFeed(saved);
    relations.reserve(feed.id());
    byId.put(feed.id(), feed);
    byName.put(feed.definition().name(), feed);
    return feed;
  }

  private OptionalLong slowest(StoredStream stream) {
    return into(stream.name()).stream()
        .flatMap(feed -> Stream.ofNullable(feed.hold()))
        .mapToLong(Long::longValue)
        .min();
  }
}
