package io.freshet.database.feed;

import io.freshet.connect.DivisibleSource;
import io.freshet.connect.Source;
import io.freshet.connect.Urls;
import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.catalog.Declaration;
import io.freshet.core.catalog.FeedDefinition;
import io.freshet.core.catalog.FeedState;
import io.freshet.core.catalog.StreamDefinition;
import io.freshet.core.function.Environment;
import io.freshet.database.Database;
import io.freshet.database.Secrets;
import io.freshet.database.catalog.Change;
import io.freshet.database.catalog.Relations;
import io.freshet.database.catalog.StoredFeed;
import io.freshet.database.catalog.StoredStream;
import io.freshet.database.read.StatementCatalog;
import io.freshet.database.write.Ingestion;
import io.freshet.sql.Command;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The statements that create, start, stop and drop feeds. */
public final class FeedStatements {
  private final Database database;
  private final Relations relations;
  private final Consumer<String> notices;

  public FeedStatements(Database database, Consumer<String> notices) {
    this.database = database;
    this.notices = notices;
    relations = database.relations();
  }

  public void run(Command.OfFeeds statement, StatementCatalog catalog) {
    synchronized (database.runners()) {
      if (statement instanceof Command.CreateFeed create) {
        create(create, catalog);
      } else if (statement instanceof Command.ControlFeed control) {
        control(control);
      } else {
        drop((Command.DropFeeds) statement);
      }
    }
  }

  private void create(Command.CreateFeed command, StatementCatalog catalog) {
    FeedDefinition feed = command.definition();
    StreamDefinition stream = command.stream();
    Secrets.checkAllowed(feed.url(), feed.options(), database.settings());
    Source source =
        Secrets.guard(secrets -> Adapters.open(feed, database.settings().limits(), secrets));
    Declaration target =
        stream != null ? stream : relations.writable(feed.target()).rules().declaration();
    if (target instanceof StreamDefinition declared && declared.external()) {
      checkExternal(feed, source);
    }
    var unusedShape =
        Ingestion.shape(target, new Environment(ZoneId.of(feed.zone()), 0, name -> null));
    if (Adapters.hasChangeEvents(feed)
        && (ChangeEvents.key(target).isEmpty() || feed.key() != null)) {
      throw SqlState.INVALID_OBJECT_DEFINITION.error(
          "format debezium needs a table with a primary key, and no option \"key\"");
    }
    try {
      database.ticker().decide(() -> creation(feed, stream, catalog), List.of());
    } catch (FreshetException failure) {
      SqlState taken = stream == null ? SqlState.DUPLICATE_OBJECT : SqlState.DUPLICATE_TABLE;
      if (!command.ifNotExists() || failure.state() != taken) {
        throw failure;
      }
      notices.accept(failure.getMessage() + ", skipping");
      return;
    }
    Optional.ofNullable(relations.feeds().named(feed.name()))
        .ifPresent(database.runners()::startIfDue);
  }

  private static void checkExternal(FeedDefinition feed, Source source) {
    if (!feed.owned()) {
      throw StoredStream.takesNoWrites(feed.target());
    } else if (!(source instanceof DivisibleSource)) {
      throw SqlState.FEATURE_NOT_SUPPORTED
          .error("an external stream from \"" + Urls.scheme(feed.url()) + "\" is not supported")
          .withHint("Give a kafka:// URL, or use CREATE STREAM with a SOURCE.");
    }
  }

  private List<Change> creation(
      FeedDefinition feed, @Nullable StreamDefinition stream, StatementCatalog catalog) {
    catalog.checkCurrent();
    if (stream != null) {
      relations.checkNameIsFree(stream.name());
    }
    if (relations.feeds().named(feed.name()) != null) {
      throw SqlState.DUPLICATE_OBJECT.error("feed \"" + feed.name() + "\" already exists");
    }
    return stream == null
        ? List.of(new Change.CreateFeed(relations.newId(), feed, FeedState.CREATED))
        : List.of(
            new Change.CreateStream(relations.newId(), stream),
            new Change.CreateFeed(relations.newId(), feed, FeedState.RUNNING));
  }

  private void control(Command.ControlFeed command) {
    StoredFeed feed = relations.feeds().named(command.name());
    if (feed == null) {
      throw SqlState.UNDEFINED_OBJECT.error(missing(command.name()));
    }
    FeedState state = feed.state();
    FeedState wanted =
        switch (command.action()) {
          case BEGIN, RESUME -> FeedState.RUNNING;
          case SUSPEND -> FeedState.SUSPENDED;
          case END -> FeedState.ENDED;
        };
    boolean begun = state == FeedState.RUNNING || state == FeedState.SUSPENDED;
    if (state == wanted) {
      notices.accept("feed \"%s\" is already %s".formatted(command.name(), state.label()));
    } else if (begun
        || wanted == FeedState.ENDED
        || command.action() == Command.ControlFeed.Action.BEGIN) {
      change(List.of(feed), each -> new Change.SetFeed(each.id(), wanted));
    } else {
      throw SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE
          .error(
              "feed \"%s\" is neither running nor suspended, but %s"
                  .formatted(command.name(), state.label()))
          .withHint("Start it with BEGIN FEED.");
    }
  }

  private void drop(Command.DropFeeds command) {
    Set<StoredFeed> dropped = new LinkedHashSet<>();
    for (String name : command.names()) {
      StoredFeed feed = relations.feeds().named(name);
      if (feed != null && relations.feeds().externalStream(feed) != null) {
        throw SqlState.DEPENDENT_OBJECTS_STILL_EXIST
            .error("cannot drop " + feed.definition() + ", because it is an external stream's")
            .withHint("Drop the stream instead.");
      } else if (feed != null) {
        dropped.add(feed);
      } else if (command.ifExists()) {
        notices.accept(missing(name) + ", skipping");
      } else {
        throw SqlState.UNDEFINED_OBJECT.error(missing(name));
      }
    }
    change(List.copyOf(dropped), feed -> new Change.DropFeed(feed.id()));
  }

  private void change(List<StoredFeed> feeds, Function<StoredFeed, Change> change) {
    database
        .runners()
        .whileStopped(
            feeds,
            () -> database.ticker().decide(() -> feeds.stream().map(change).toList(), List.of()));
  }

  private static String missing(String name) {
    return "feed \"" + name + "\" does not exist";
  }
}
