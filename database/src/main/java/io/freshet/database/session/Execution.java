package io.freshet.database.session;

import static java.util.Objects.requireNonNull;

import io.freshet.Result;
import io.freshet.Session.TransactionState;
import io.freshet.core.SqlState;
import io.freshet.core.catalog.Field;
import io.freshet.core.column.Batch;
import io.freshet.core.column.BatchBuilder;
import io.freshet.core.type.TextFormat;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import io.freshet.database.Database;
import io.freshet.database.catalog.Stored;
import io.freshet.database.feed.FeedStatements;
import io.freshet.database.outflow.SinkDefinitions;
import io.freshet.database.read.Reading;
import io.freshet.database.tick.Definitions;
import io.freshet.database.tick.FunctionDefinitions;
import io.freshet.database.tick.TableDefinitions;
import io.freshet.database.tick.ViewDefinitions;
import io.freshet.database.write.Ingestion;
import io.freshet.engine.Cursor;
import io.freshet.engine.Query;
import io.freshet.engine.Workspace;
import io.freshet.engine.expression.Context;
import io.freshet.sql.Command;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a statement. */
final class Execution {
  private final LocalSession session;
  private final Database database;
  private final Transaction transaction;
  private final Compiled compiled;
  private final Context context;
  private final Runnable checkCancelled;

  Execution(LocalSession session, Compiled compiled, List<@Nullable Object> parameters) {
    this.session = session;
    this.compiled = compiled;
    database = session.database();
    transaction = session.transaction();
    session.startStatement();
    checkCancelled = session::checkCancelled;
    context = new Context(session.environment(), parameters, checkCancelled);
  }

  Result run() {
    Command command = compiled.command();
    if (command instanceof Command.Commit || command instanceof Command.Rollback) {
      return done(end(command instanceof Command.Commit));
    }
    if (command instanceof Command.Modify) {
      return new Modification(session, compiled, context).run();
    } else if (command instanceof Command.Truncate truncate) {
      return done(writing("TRUNCATE TABLE", () -> truncate(truncate)));
    } else if (command instanceof Command.Begin begin) {
      return done(begin(begin));
    } else if (command instanceof Command.Execute execute) {
      return session.statements().execute(execute, context);
    }
    transaction.commitImplicit();
    if (command instanceof Command.Query) {
      return query("SELECT");
    } else if (command instanceof Command.CopyOut) {
      return query("COPY");
    } else if (command instanceof Command.Subscribe subscribe) {
      return new Subscribing(session, compiled, context).start(subscribe, views());
    } else if (command instanceof Command.CreateTable create) {
      return createTable(create);
    } else if (command instanceof Command.Explain explain) {
      return text("EXPLAIN", explain.lines().stream().map(List::of).toList());
    } else if (command instanceof Command.ExplainMemory explain) {
      Batch rows =
          new MemoryReport(database, compiled.catalog(), context.environment(), workspace())
              .rows(explain, session::notice);
      return StatementResult.ofBatch(session, "EXPLAIN", compiled.columns(), rows);
    } else if (command instanceof Command.Fetch fetch) {
      return session.cursors().fetch(fetch, session);
    } else if (command instanceof Command.Show show) {
      return text("SHOW", transaction.settings().rowsToShow(show.name()));
    }
    return done(utility(command));
  }

  long copyIn(InputStream data) {
    if (!(compiled.command() instanceof Command.CopyIn copy)) {
      throw SqlState.WRONG_OBJECT_TYPE.error("the statement is not a COPY FROM STDIN");
    }
    transaction.checkWritable("COPY FROM");
    long rows =
        database
            .ingestion()
            .copy(
                copy,
                data,
                context.environment(),
                transaction.rows(),
                transaction.isImplicit(),
                checkCancelled);
    transaction.commitUnlessWaiting();
    return rows;
  }

  private void truncate(Command.Truncate truncate) {
    transaction
        .rows()
        .edits()
        .truncate(truncate.tables(), transaction.isImplicit(), checkCancelled);
    transaction.commitUnlessWaiting();
  }

  private Result createTable(Command.CreateTable create) {
    transaction.checkWritable("CREATE TABLE");
    var unused = Ingestion.shape(create.definition(), context.environment());
    if (create.rows() == null) {
      tables().createTable(create, () -> null);
      return done("CREATE TABLE");
    }
    try (Result rows = query("SELECT")) {
      return StatementResult.ofCount(
          session, "SELECT", tables().createTable(create, rows::nextBatch));
    }
  }

  private void createView(Command.CreateView create) {
    if (!session.defer(create, compiled.catalog())) {
      session.createWaitingViews();
      views().create(create);
    }
  }

  private TableDefinitions tables() {
    return new TableDefinitions(database, session::notice, checkCancelled);
  }

  private FunctionDefinitions functions() {
    return new FunctionDefinitions(database, session::notice);
  }

  private SinkDefinitions sinks() {
    return new SinkDefinitions(database, session::notice);
  }

  private ViewDefinitions views() {
    return new ViewDefinitions(database, compiled.catalog(), session::notice, workspace());
  }

  private Result query(String tag) {
    transaction.checkReadable(compiled.reads());
    Query query = requireNonNull(compiled.query());
    Reading reading = new Reading(database, compiled.catalog(), context.environment());
    try {
      Supplier<Cursor> open = () -> query.open(reading, context, workspace());
      Cursor rows = compiled.reads().isEmpty() ? open.get() : compiled.catalog().open(open);
      return StatementResult.ofRows(session, tag, compiled.columns(), rows, reading);
    } catch (RuntimeException failure) {
      reading.close();
      throw failure;
    }
  }

  private String begin(Command.Begin begin) {
    if (begin.isolation() != null) {
      Setting.isolation(begin.isolation());
    }
    if (transaction.state() == TransactionState.IDLE) {
      transaction.begin(begin.readOnly());
    } else {
      session.notice("there is already a transaction in progress");
    }
    return "BEGIN";
  }

  private String end(boolean commit) {
    if (transaction.state() == TransactionState.IDLE) {
      session.notice("there is no transaction in progress");
    }
    boolean committed = false;
    try {
      if (commit && transaction.state() != TransactionState.FAILED) {
        transaction.commit();
        committed = true;
        return "COMMIT";
      }
      transaction.rollBack();
      return "ROLLBACK";
    } finally {
      session.cursors().endTransaction(committed);
    }
  }

  /** Runs a statement that gives only its tag, and returns that. */
  private String utility(Command command) {
    if (command instanceof Command.Set set) {
      set.values()
          .forEach(
              (key, value) ->
                  transaction.changeSettings(
                      settings -> settings.with(key, value),
                      set.local() || key.startsWith("transaction_")));
      return "SET";
    } else if (command instanceof Command.Reset reset) {
      reset(reset.name(), reset.local());
      return "RESET";
    } else if (command instanceof Command.Prepare prepare) {
      session.statements().prepare(prepare);
      return "PREPARE";
    } else if (command instanceof Command.Declare declare) {
      session
          .cursors()
          .declare(declare, transaction.state() != TransactionState.IDLE, () -> query("SELECT"));
      return "DECLARE CURSOR";
    } else if (command instanceof Command.Close close) {
      session.cursors().close(close.name());
      return close.name() == null ? "CLOSE CURSOR ALL" : "CLOSE CURSOR";
    } else if (command instanceof Command.Deallocate deallocate) {
      session.statements().deallocate(deallocate.name());
      return deallocate.name() == null ? "DEALLOCATE ALL" : "DEALLOCATE";
    } else if (command instanceof Command.Discard discard) {
      if (discard.target().equals("ALL")) {
        discardAll();
      }
      return "DISCARD " + discard.target();
    } else if (command instanceof Command.Checkpoint) {
      database.ticker().checkpoint();
      return "CHECKPOINT";
    } else if (command instanceof Command.Flush) {
      database.cluster().flush(checkCancelled);
      return "FLUSH";
    }
    return define(command, new Definitions(database, session::notice));
  }

  private String define(Command command, Definitions definitions) {
    if (command instanceof Command.CreateStream create) {
      var unused = Ingestion.shape(create.definition(), context.environment());
      return writing(
          "CREATE STREAM",
          () -> definitions.createStream(create.definition(), create.ifNotExists()));
    } else if (command instanceof Command.CreateView create) {
      return writing("CREATE MATERIALIZED VIEW", () -> createView(create));
    } else if (command instanceof Command.CreatePlainView create) {
      return writing("CREATE VIEW", () -> views().create(create));
    } else if (command instanceof Command.Rescale rescale) {
      return writing(
          "ALTER MATERIALIZED VIEW", () -> database.cluster().rescale(rescale, checkCancelled));
    } else if (command instanceof Command.CreateIndex create) {
      String tag = create.index().role().isConstraint() ? "ALTER TABLE" : "CREATE INDEX";
      return writing(tag, () -> tables().createIndex(create));
    } else if (command instanceof Command.AddColumns add) {
      return writing("ALTER " + add.category(), () -> tables().addColumns(add, context));
    } else if (command instanceof Command.SetOptions set) {
      return writing("ALTER STREAM", () -> definitions.setOptions(set, compiled.catalog()));
    } else if (command instanceof Command.CreateExternalTable create) {
      return writing("CREATE EXTERNAL TABLE", () -> definitions.createExternalTable(create));
    } else if (command instanceof Command.CreateFunction create) {
      return writing("CREATE FUNCTION", () -> functions().create(create));
    } else if (command instanceof Command.DropFunctions drop) {
      return writing("DROP FUNCTION", () -> functions().drop(drop, checkCancelled));
    } else if (command instanceof Command.Vacuum vacuum) {
      return writing("VACUUM", () -> tables().vacuum(vacuum));
    } else if (command instanceof Command.Analyze) {
      return "ANALYZE";
    } else if (command instanceof Command.DropIndexes drop) {
      return writing("DROP INDEX", () -> tables().dropIndexes(drop));
    } else if (command instanceof Command.Drop drop) {
      String noun = Stored.noun(drop.category()).toUpperCase(Locale.ROOT);
      return writing("DROP " + noun, () -> definitions.drop(drop));
    } else if (command instanceof Command.CreateSink create) {
      return writing("CREATE SINK", () -> sinks().create(create, compiled.catalog()));
    } else if (command instanceof Command.DropSinks drop) {
      return writing("DROP SINK", () -> sinks().drop(drop));
    } else if (command instanceof Command.OfFeeds statement) {
      return writing(
          statement.tag(),
          () -> new FeedStatements(database, session::notice).run(statement, compiled.catalog()));
    } else if (command instanceof Command.AlterSystem alter) {
      return writing("ALTER SYSTEM", () -> definitions.setClock(clockValue(alter)));
    }
    throw SqlState.WRONG_OBJECT_TYPE.error("COPY FROM STDIN needs a client that sends its data");
  }

  private String writing(String tag, Runnable statement) {
    transaction.checkWritable(tag);
    statement.run();
    return tag;
  }

  private long clockValue(Command.AlterSystem alter) {
    String value = alter.value();
    if (!alter.name().equals("clock") || value == null) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error(
          "ALTER SYSTEM supports only SET clock = '<timestamp>'");
    }
    return (Long) TextFormat.parse(Type.TIMESTAMPTZ, value, session.zone());
  }

  private void discardAll() {
    if (transaction.state() != TransactionState.IDLE) {
      throw SqlState.ACTIVE_SQL_TRANSACTION.error(
          "DISCARD ALL cannot run inside a transaction block");
    }
    session.cursors().close(null);
    session.statements().deallocate(null);
    reset(null, false);
  }

  private void reset(@Nullable String key, boolean local) {
    SessionSettings defaults = session.defaults();
    transaction.changeSettings(
        settings -> key == null ? defaults : settings.withThatOf(defaults, key), local);
  }

  private Result text(String tag, List<List<String>> rows) {
    BatchBuilder batch =
        new BatchBuilder(compiled.columns().stream().map(Field::type).toList(), rows.size());
    for (List<String> row : rows) {
      for (int column = 0; column < row.size(); column++) {
        Values.append(Type.TEXT, batch.column(column), row.get(column));
      }
      batch.endRow();
    }
    return StatementResult.ofBatch(session, tag, compiled.columns(), batch.build());
  }

  private Result done(String tag) {
    return StatementResult.ofBatch(session, tag, List.of(), new Batch(List.of(), 0));
  }

  private Workspace workspace() {
    return new Workspace(database.workers(), checkCancelled);
  }
}
