package io.freshet.database.catalog;

import io.freshet.core.catalog.ColumnDefinition;
import io.freshet.core.catalog.ExternalTableDefinition;
import io.freshet.core.catalog.FamilyDefinition;
import io.freshet.core.catalog.FeedDefinition;
import io.freshet.core.catalog.FeedState;
import io.freshet.core.catalog.IndexDefinition;
import io.freshet.core.catalog.Lateness;
import io.freshet.core.catalog.PlainViewDefinition;
import io.freshet.core.catalog.Retention;
import io.freshet.core.catalog.SinkDefinition;
import io.freshet.core.catalog.StreamDefinition;
import io.freshet.core.catalog.TableDefinition;
import io.freshet.core.catalog.Undeclared;
import io.freshet.core.catalog.ViewDefinition;
import io.freshet.core.catalog.ViewForm;
import io.freshet.core.plan.Plan;
import io.freshet.core.plan.Routine;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the log says beside rows. The names of these records are part of the disk format. */
public sealed interface Change {
  /** A new relation. The checkpoints keep it too. */
  sealed interface Create extends Change {
    long id();
  }

  record CreateStream(long id, StreamDefinition definition) implements Create {}

  record CreateTable(long id, TableDefinition definition) implements Create {}

  record CreatePlainView(long id, PlainViewDefinition definition) implements Create {}

  record CreateExternalTable(long id, ExternalTableDefinition definition) implements Create {}

  record CreateFunction(long id, Routine routine) implements Create {}

  /** A jar, for a function that the same tick creates. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record AddJar(String digest, byte[] content) implements Change {}

  /**
   * A new materialized view, which replay fills from the same history. It takes its name from any
   * view that has it, which the same tick drops.
   *
   * @param shards of each keyed operator
   * @param startOffsets for each stream, the offset of the first event that the view has seen; zero
   *     for each table or view whose earlier rows it has seen
   */
  record CreateView(
      long id,
      ViewDefinition definition,
      int shards,
      Map<Long, Long> startOffsets,
      @Nullable Inheritance inheritance)
      implements Create {}

  /**
   * A new family, which has no members yet.
   *
   * @param startOffsets as for a view, of the inputs that all members share
   */
  record CreateFamily(
      long id, FamilyDefinition definition, int shards, Map<Long, Long> startOffsets)
      implements Create {}

  /**
   * New materialized views in a family, which replay fills from the same history. One whose number
   * is another's takes over its state, and the same tick drops that.
   *
   * @param startOffsets as for a view
   */
  record CreateMembers(
      long family, ViewForm form, Map<Long, Long> startOffsets, List<Joiner> members)
      implements Change {}

  /**
   * What is particular to one member.
   *
   * @param constants as {@link Member#pack} gives them
   */
  record Joiner(long id, int number, String name, String sql, String constants, long rejected) {}

  /**
   * The state that a view takes from the one that it replaces.
   *
   * @param parts of both plans
   * @param unread the inputs whose history the new view does not read
   */
  record Inheritance(long from, List<Plan> parts, Set<Long> unread) {}

  /**
   * Relations that are dropped together.
   *
   * @param ids each after those that depend on it
   */
  record Drop(List<Long> ids) implements Change {}

  /** Another definition for a stream or a table. */
  sealed interface Alter extends Change {
    long relation();

    /** The relation's indexes afterwards. */
    default List<IndexDefinition> indexesFrom(List<IndexDefinition> old) {
      if (this instanceof AddIndex add) {
        return Stream.concat(old.stream(), Stream.of(add.index())).toList();
      }
      return this instanceof DropIndex drop
          ? old.stream().filter(index -> index.id() != drop.index()).toList()
          : old;
    }
  }

  /** An index, which has been built unless the change is replayed. */
  record AddIndex(long relation, IndexDefinition index) implements Alter {}

  record DropIndex(long relation, long index) implements Alter {}

  record AddColumn(long relation, ColumnDefinition column) implements Alter {}

  /** The defaults and checks that call some functions are dropped. */
  record DropCalls(long relation, Set<Long> functions) implements Alter {}

  record SetOptions(
      long relation, Retention retention, Undeclared undeclared, @Nullable Lateness lateness)
      implements Alter {}

  /** A table loses all its rows, before the tick's other changes to it. */
  record Truncate(long table) implements Change {}

  /**
   * The state of a view's job. The same tick has any results that it counts, as rows of the view.
   *
   * @param rejected how many rows the job has left out with those
   */
  record SetJob(long view, JobState state, long rejected) implements Change {}

  /** The database is open again, after a time in which its streams do not count as idle. */
  record Resume(long downMicros) implements Change {}

  /** Of subscriptions and sinks. These apply at the end of their tick. */
  sealed interface Outbound extends Change {}

  /** The changes of the views with some names are kept for subscribers from now on. */
  record Follow(List<String> views) implements Outbound {}

  record Unfollow(List<String> views) implements Outbound {}

  /** A new sink, whose id is the number of its tick. */
  record CreateSink(SinkDefinition definition) implements Outbound {}

  record DropSink(String name) implements Outbound {}

  /**
   * How far a sink has come.
   *
   * @param tick with {@code index}, the first message that is not yet delivered or rejected
   */
  record Progress(String sink, long tick, long index, long delivered, long rejected)
      implements Outbound {}

  /** Of a feed. */
  sealed interface Inbound extends Change {
    long feed();
  }

  record CreateFeed(long feed, FeedDefinition definition, FeedState state) implements Inbound {}

  record SetFeed(long feed, FeedState state) implements Inbound {}

  record DropFeed(long feed) implements Inbound {}

  /**
   * What a feed has taken with the rows of the same write.
   *
   * @param positions those that change; the empty text forgets one
   * @param keys digests of what it is not to take again
   * @param hold null if it is up to date. Otherwise the time does not count as idle for its stream,
   *     whose watermark goes by no event time later than this.
   */
  record Advance(
      long feed, Map<String, String> positions, List<UUID> keys, Tally tally, @Nullable Long hold)
      implements Inbound {
    /** The same, once some of its events have turned out to be late. */
    public Advance withLate(long late) {
      return new Advance(feed, positions, keys, tally.plus(new Tally(-late, late, 0)), hold);
    }
  }

  /**
   * What became of a feed's records.
   *
   * @param skipped by its function
   */
  record Tally(long accepted, long rejected, long skipped) {
    public static final Tally NONE = new Tally(0, 0, 0);

    public Tally plus(Tally other) {
      return new Tally(
          accepted + other.accepted, rejected + other.rejected, skipped + other.skipped);
    }
  }

  /** What became of an input that had an idempotency key or bad records. */
  record Receipt(long stream, @Nullable String key, long accepted, long rejected)
      implements Change {}
}
