package io.freshet.database.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.ViewText;
import io.freshet.core.plan.Plan;
import io.freshet.engine.Dispatcher;
import io.freshet.engine.Receiver;
import io.freshet.engine.Splits;
import io.freshet.engine.Workspace;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stream, a table, a view or a function that exists. Only the ticker changes it. */
public abstract sealed class Stored
    permits StoredExternalTable,
        StoredFunction,
        StoredPlainView,
        StoredStream,
        StoredTable,
        StoredView {
  /** Hears of changes on behalf of subscribers, a sink, or a view that does not exist yet. */
  public interface Watcher {
    /** The changes can be read only during the call. */
    void changed(Stored relation, Function<Plan.Scan, Splits> changes);
  }

  private volatile Relation relation;

  /** Of the dataflows that read it, while there are any. */
  private volatile @Nullable Dispatcher followers;

  private List<Watcher> watchers = List.of();

  /** Where the catalog saves it, or a member's number in its family. */
  int slot;

  long rejected;

  Stored(Relation relation) {
    this.relation = relation;
  }

  /** Another object after each change of its definition. */
  public Relation relation() {
    return relation;
  }

  final void describeAs(Relation altered) {
    relation = altered;
  }

  public long id() {
    return relation.id();
  }

  public String name() {
    return relation.name();
  }

  /** Those of its {@link #relation}, which start with hidden ones if it is a view with a face. */
  public List<Field> fields() {
    return relation.fields();
  }

  /** Gives changes to the dataflows that read it, and to its watchers. */
  public final void publish(
      Function<Plan.Scan, Splits> changes, Workspace workspace, LongConsumer reached) {
    tellWatchers(changes);
    if (followers != null) {
      followers.dispatch(changes, workspace, reached);
    }
  }

  final void follow(Receiver receiver) {
    followers = requireNonNullElseGet(followers, Dispatcher::new);
    followers.add(receiver);
    countReader(receiver.scan(), 1);
    followersChanged();
  }

  final void unfollow(Receiver receiver) {
    dispatcher().remove(receiver);
    followers = dispatcher().isEmpty() ? null : followers;
    countReader(receiver.scan(), -1);
    followersChanged();
  }

  /** Whether a materialized view or a subscribed query reads it here. */
  public final boolean hasFollowers() {
    return followers != null;
  }

  /** It must be followed. */
  final Dispatcher dispatcher() {
    return requireNonNull(followers);
  }

  /** Its query, if it is a view. */
  public Optional<ViewText> text() {
    return Optional.empty();
  }

  /** The names of what it depends on. */
  Set<String> uses() {
    return text().map(text -> text.uses().keySet()).orElse(Set.of());
  }

  public boolean isExternalStream() {
    return false;
  }

  /** Whether it can lose rows. */
  public boolean retracts() {
    return false;
  }

  /** Any thread may call it between ticks. */
  public final synchronized void watch(Watcher watcher) {
    // The copy of a short list takes half the heap, and a sink may watch a million views.
    watchers = List.copyOf(Stream.concat(watchers.stream(), Stream.of(watcher)).toList());
    followersChanged();
  }

  /** Any thread may call it between ticks. */
  public final synchronized void unwatch(Watcher watcher) {
    watchers = List.copyOf(watchers.stream().filter(other -> !other.equals(watcher)).toList());
    followersChanged();
  }

  public final void tellWatchers(Function<Plan.Scan, Splits> changes) {
    for (Watcher watcher : watchers) {
      watcher.changed(this, changes);
    }
  }

  final boolean isFollowed() {
    return followers != null || !watchers.isEmpty();
  }

  void followersChanged() {}

  /** Notes that a follower or a watcher starts, at 1, or ends, at -1, to read changes by a scan. */
  public void countReader(Plan.Scan scan, int change) {}

  /** How many records it has set aside. */
  public final long rejected() {
    return rejected;
  }

  /** About how many rows a scan gives at a time. Call it between ticks. */
  public abstract long estimatedRows(long now);

  /** As in {@code stream clicks}. */
  @Override
  public final String toString() {
    return noun(relation.category()) + " " + relation().displayName();
  }

  /** What messages call a category. */
  public static String noun(Relation.Category category) {
    return category.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
