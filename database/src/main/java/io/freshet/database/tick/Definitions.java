package io.freshet.database.tick;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.catalog.ExternalTableDefinition;
import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.Retention;
import io.freshet.core.catalog.StreamDefinition;
import io.freshet.core.type.DateTimes;
import io.freshet.core.type.TextFormat;
import io.freshet.core.type.Type;
import io.freshet.database.Database;
import io.freshet.database.catalog.Change;
import io.freshet.database.catalog.Relations;
import io.freshet.database.catalog.Stored;
import io.freshet.database.catalog.StoredExternalTable;
import io.freshet.database.catalog.StoredStream;
import io.freshet.database.read.FileRelation;
import io.freshet.database.read.OutdatedPlanException;
import io.freshet.database.read.StatementCatalog;
import io.freshet.sql.Command;
import io.freshet.storage.HistorySnapshot;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The statements that change what a database consists of. Each is a tick of its own. */
public final class Definitions {

  private final Database database;
  private final Relations relations;
  private final Ticker ticker;
  private final Consumer<String> notices;

  public Definitions(Database database, Consumer<String> notices) {
    this.database = database;
    this.notices = notices;
    relations = database.relations();
    ticker = database.ticker();
  }

  public void createStream(StreamDefinition definition, boolean ifNotExists) {
    create(
        definition.name(),
        ifNotExists,
        () ->
            createStream(
                new Change.CreateStream(relations.newId(), definition),
                new Write(List.of(), null)));
  }

  /** Creates a stream together with its first rows. */
  public void createStream(Change.CreateStream creation, Write write) {
    List<Change> changes = new ArrayList<>(List.of(creation));
    if (write.receipt() != null) {
      changes.add(write.receipt());
    }
    ticker.exclusively(
        () -> {
          relations.checkNameIsFree(creation.definition().name());
          creation.definition().columns().forEach(column -> checkCalls(relations, column.calls()));
          ticker.tick(database.clock().now(), changes, write.appends());
          return true;
        });
  }

  public void createExternalTable(Command.CreateExternalTable command) {
    create(
        command.definition().name(),
        command.ifNotExists(),
        () -> {
          ExternalTableDefinition table =
              FileRelation.checked(command.definition(), database.settings());
          ticker.decide(
              () -> {
                relations.checkNameIsFree(table.name());
                return List.of(new Change.CreateExternalTable(relations.newId(), table));
              },
              List.of());
        });
  }

  /** The catalog is that with which the statement was planned. */
  public void setOptions(Command.SetOptions command, StatementCatalog catalog) {
    ticker.decide(() -> List.of(optionsNow(command, catalog)), List.of());
  }

  public void drop(Command.Drop command) {
    ticker.exclusively(() -> dropNow(command)).forEach(notices);
  }

  /** Drops a relation with all that depends on it, unless that has been done. */
  public void dropIfPresent(Stored stored) {
    ticker.exclusively(
        () -> {
          Set<Stored> named = relations.exists(stored.id()) ? Set.of(stored) : Set.of();
          Dependents.drop(named, true, database, new ArrayList<>());
          return true;
        });
  }

  public void setClock(long micros) {
    Clock clock = database.clock();
    if (!clock.isManual()) {
      throw SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE
          .error("the clock follows the system's")
          .withHint("Start the server with --clock manual.");
    }
    ticker.exclusively(
        () -> {
          if (micros < clock.now() || !DateTimes.isFinite(micros)) {
            throw SqlState.INVALID_PARAMETER_VALUE.error(
                "the clock moves only forward, to a finite time, and is at "
                    + TextFormat.format(Type.TIMESTAMPTZ, clock.now(), ZoneOffset.UTC));
          }
          ticker.tick(micros, List.of(), List.of());
          ticker.expire(relations.streams());
          return true;
        });
  }

  /** Creates something under a name, which may be taken before it starts or by the time it ends. */
  void create(String name, boolean ifNotExists, Runnable creation) {
    try {
      relations.checkNameIsFree(name);
      creation.run();
    } catch (FreshetException failure) {
      if (!ifNotExists || failure.state() != SqlState.DUPLICATE_TABLE) {
        throw failure;
      }
      notices.accept(failure.getMessage() + ", skipping");
    }
  }

  /** On the ticker's thread, has a statement planned again if a function has gone since. */
  static void checkCalls(Relations relations, Collection<Long> functions) {
    if (!functions.stream().allMatch(relations::exists)) {
      throw new OutdatedPlanException();
    }
  }

  private Change optionsNow(Command.SetOptions command, StatementCatalog catalog) {
    catalog.checkCurrent();
    StoredStream stream = relations.stream(command.stream().id());
    if (command.lateness() == null
        && stream.definition().lateness() != null
        && (stream.hasFollowers() || database.outflow().tapes().anyReads(stream))) {
      throw SqlState.DEPENDENT_OBJECTS_STILL_EXIST
          .error("cannot remove the lateness of " + stream + " while materialized views read it")
          .withDetail("They may have freed the state that a late event would need.")
          .withHint("Give a longer lateness, or drop the views first.");
    }
    StreamDefinition old = stream.definition();
    if (old.external()
        && database.outflow().tapes().anyReads(stream)
        && (command.undeclared() != old.undeclared()
            || (old.lateness() == null && command.lateness() != null))) {
      throw SqlState.OBJECT_IN_USE.error(
          "cannot change how " + stream + " is read while jobs on the cluster read it");
    }
    try (HistorySnapshot history = stream.history().snapshot()) {
      Retention retention =
          command.retention().from(stream.firstOffset(history, database.clock().now()));
      return new Change.SetOptions(
          stream.id(), retention, command.undeclared(), command.lateness());
    }
  }

  private List<String> dropNow(Command.Drop command) {
    List<String> said = new ArrayList<>();
    Set<Stored> named = new LinkedHashSet<>();
    for (Command.Name name : command.names()) {
      Stored stored = toDrop(name, command.category());
      String missing = Stored.noun(command.category()) + " \"" + name.name() + "\" does not exist";
      if (stored != null) {
        named.add(stored);
      } else if (command.ifExists()) {
        said.add(missing + ", skipping");
      } else {
        throw SqlState.UNDEFINED_TABLE.error(missing);
      }
    }
    Dependents.drop(named, command.cascade(), database, said);
    return said;
  }

  private @Nullable Stored toDrop(Command.Name name, Relation.Category category) {
    if (Relation.SYSTEM.equals(name.schema())) {
      throw SqlState.INSUFFICIENT_PRIVILEGE.error("the schema \"freshet\" cannot be changed");
    }
    Stored stored =
        name.schema() == null || name.schema().equals(Relation.PUBLIC)
            ? relations.named(name.name())
            : null;
    boolean listedSo = stored instanceof StoredExternalTable && category == Relation.Category.TABLE;
    if (stored != null && stored.relation().category() != category && !listedSo) {
      String actual = Stored.noun(stored.relation().category());
      throw SqlState.WRONG_OBJECT_TYPE
          .error("\"" + name.name() + "\" is not " + withArticle(Stored.noun(category)))
          .withHint(
              "Use DROP "
                  + actual.toUpperCase(Locale.ROOT)
                  + " to remove "
                  + withArticle(actual)
                  + ".");
    }
    return stored;
  }

  private static String withArticle(String noun) {
    return (noun.startsWith("e") ? "an " : "a ") + noun;
  }
}
