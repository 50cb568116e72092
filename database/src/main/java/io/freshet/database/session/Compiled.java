package io.freshet.database.session;

import io.freshet.core.FreshetException;
import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.Similarity;
import io.freshet.core.function.Environment;
import io.freshet.core.plan.Plan;
import io.freshet.core.type.Type;
import io.freshet.database.Database;
import io.freshet.database.read.StatementCatalog;
import io.freshet.engine.Query;
import io.freshet.sql.Command;
import io.freshet.sql.ParsedStatement;
import io.freshet.sql.Planned;
import io.freshet.sql.Sql;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A statement with its plan compiled, which any session may run.
 *
 * @param query what the command reads, if anything
 * @param sequels those of a statement that modifies, in their order
 * @param reads the ids of the relations that all these read
 */
record Compiled(
    Planned planned,
    StatementCatalog catalog,
    ZoneId zone,
    List<@Nullable Type> declaredTypes,
    @Nullable Query query,
    List<Query> sequels,
    List<Long> reads,
    List<Field> columns) {

  static Compiled of(
      ParsedStatement parsed,
      Database database,
      Environment environment,
      List<@Nullable Type> declaredTypes) {
    while (true) {
      StatementCatalog catalog = new StatementCatalog(database);
      try {
        Planned planned = Sql.plan(parsed, catalog, environment, declaredTypes);
        return of(planned, catalog, environment.zone(), declaredTypes);
      } catch (FreshetException failure) {
        // It may have met a view that was just being replaced.
        if (catalog.isCurrent()) {
          throw failure;
        }
      }
    }
  }

  private static Compiled of(
      Planned planned, StatementCatalog catalog, ZoneId zone, List<@Nullable Type> declaredTypes) {
    Command command = planned.command();
    Plan plan = planOf(command);
    List<Long> reads = new ArrayList<>(plan == null ? List.of() : plan.relations());
    List<Query> sequels = new ArrayList<>(0);
    if (command instanceof Command.Modify modify) {
      for (Command.Sequel sequel : modify.sequels()) {
        sequels.add(new Query(sequel.query().plan()));
        reads.addAll(sequel.query().plan().relations());
        reads.remove(Long.valueOf(sequel.input()));
      }
    }
    return new Compiled(
        planned,
        catalog,
        zone,
        new ArrayList<>(declaredTypes),
        plan == null ? null : new Query(plan),
        sequels,
        reads,
        columnsOf(command));
  }

  Command command() {
    return planned.command();
  }

  /** A plan holds for as long as its relations stay as they are, and about as large. */
  boolean holdsIn(Environment environment) {
    return holdsOnceIn(environment) && !namesOtherRelations() && !catalog.isOutgrown();
  }

  /** The same for the first run of a plan that is never run twice. */
  boolean holdsOnceIn(Environment environment) {
    return planned.reusable()
        && zone.equals(environment.zone())
        && (planned.similarity() == null || planned.similarity().equals(Similarity.of(environment)))
        && catalog.isCurrent();
  }

  boolean returnsRows() {
    Command command = command();
    if (command instanceof Command.Execute execute) {
      return execute.target().columns() != null;
    } else if (command instanceof Command.Fetch fetch) {
      return !fetch.move();
    }
    return command instanceof Command.Query
        || (command instanceof Command.Subscribe subscribe && subscribe.copy() == null)
        || (command instanceof Command.Modify modify && modify.returning() != null)
        || command instanceof Command.Explain
        || command instanceof Command.ExplainMemory
        || command instanceof Command.Show;
  }

  private boolean namesOtherRelations() {
    Command command = command();
    return command instanceof Command.CreateView
        || (command instanceof Command.Subscribe subscribe && subscribe.query() != null)
        || command instanceof Command.CreatePlainView
        || command instanceof Command.Explain
        || command instanceof Command.ExplainMemory
        || command instanceof Command.CopyIn;
  }

  private static @Nullable Plan planOf(Command command) {
    if (command instanceof Command.CopyOut copy) {
      return copy.query().plan();
    } else if (command instanceof Command.Declare declare) {
      return declare.query().plan();
    }
    if (command instanceof Command.Modify modify) {
      return modify.plan();
    }
    if (command instanceof Command.CreateTable create) {
      return create.rows();
    }
    return command instanceof Command.Query select ? select.plan() : null;
  }

  private static List<Field> columnsOf(Command command) {
    if (command instanceof Command.Query select) {
      return Field.of(select.columnNames(), select.plan().types());
    } else if (command instanceof Command.CopyOut copy) {
      return columnsOf(copy.query());
    } else if (command instanceof Command.Subscribe subscribe) {
      return subscribe.columns();
    } else if (command instanceof Command.CopyIn copy) {
      List<Field> declared =
          copy.target().fields().stream().filter(field -> !field.hidden()).toList();
      return copy.columns().stream().map(declared::get).toList();
    } else if (command instanceof Command.Modify modify && modify.returning() != null) {
      return columnsOf(modify.returning().query());
    } else if (command instanceof Command.Declare declare) {
      return columnsOf(declare.query());
    } else if (command instanceof Command.Fetch fetch) {
      return fetch.cursor().columns();
    } else if (command instanceof Command.Execute execute) {
      return Objects.requireNonNullElse(execute.target().columns(), List.of());
    } else if (command instanceof Command.Show show) {
      return SessionSettings.columnsToShow(show.name());
    } else if (command instanceof Command.ExplainMemory) {
      return Command.ExplainMemory.COLUMNS;
    }
    return command instanceof Command.Explain
        ? List.of(new Field(Command.Explain.COLUMN, Type.TEXT))
        : List.of();
  }
}
