package io.freshet.sql;

import io.freshet.core.catalog.ColumnDefinition;
import io.freshet.core.catalog.CopyOptions;
import io.freshet.core.catalog.ExternalTableDefinition;
import io.freshet.core.catalog.FeedDefinition;
import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.IndexDefinition;
import io.freshet.core.catalog.Lateness;
import io.freshet.core.catalog.PlainViewDefinition;
import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.Retention;
import io.freshet.core.catalog.SinkDefinition;
import io.freshet.core.catalog.StreamDefinition;
import io.freshet.core.catalog.TableDefinition;
import io.freshet.core.catalog.Undeclared;
import io.freshet.core.catalog.ViewDefinition;
import io.freshet.core.function.Metadata;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Load;
import io.freshet.core.plan.Plan;
import io.freshet.core.plan.Routine;
import io.freshet.core.type.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a statement asks the database to do. Names of settings are in lower case. */
public sealed interface Command {
  /** SELECT, VALUES or TABLE. */
  record Query(Plan plan, List<String> columnNames) implements Command {}

  /** A statement that changes a relation by the rows of a plan. */
  sealed interface Modify extends Command {
    Relation target();

    Plan plan();

    /** Is given each row that was written or deleted, followed by any other columns of the plan. */
    @Nullable Sequel returning();

    default List<Sequel> sequels() {
      return Stream.ofNullable(returning()).toList();
    }

    /** As in its command tag. */
    default String verb() {
      return this instanceof Insert ? "INSERT" : this instanceof Update ? "UPDATE" : "DELETE";
    }
  }

  /**
   * A query over rows that its statement comes by as it runs.
   *
   * @param input the id of the relation that stands for those rows
   */
  record Sequel(long input, Query query) {}

  /**
   * INSERT.
   *
   * @param plan gives every declared column, with defaults and assignment casts applied, and then
   *     {@code _extra}; nothing is generated or checked. For a VALUES list it is a bare {@link
   *     Plan.Values}, whose literal cells are constants.
   */
  record Insert(
      Relation target, Plan plan, @Nullable OnConflict onConflict, @Nullable Sequel returning)
      implements Modify {
    @Override
    public List<Sequel> sequels() {
      Sequel update = onConflict == null ? null : onConflict.update();
      return Stream.concat(Stream.ofNullable(returning), Stream.ofNullable(update)).toList();
    }
  }

  /**
   * ON CONFLICT.
   *
   * @param arbiters the ids of the unique indexes that it is about
   * @param update is given a stored row and the proposed one, and gives what the plan of an UPDATE
   *     does; null to do nothing
   */
  record OnConflict(List<Long> arbiters, @Nullable Sequel update) {}

  /** UPDATE. The plan gives a stored row, its replacement, and any columns for RETURNING. */
  record Update(Relation target, Plan plan, @Nullable Sequel returning) implements Modify {}

  /** DELETE. The plan gives a stored row, and any columns for RETURNING. */
  record Delete(Relation target, Plan plan, @Nullable Sequel returning) implements Modify {}

  /** TRUNCATE. */
  record Truncate(List<Relation> tables) implements Command {}

  /**
   * COPY FROM STDIN.
   *
   * @param columns the declared columns that the data holds, in its order
   */
  record CopyIn(Relation target, List<Integer> columns, CopyOptions options) implements Command {}

  /** COPY TO STDOUT. */
  record CopyOut(Query query, CopyOptions options) implements Command {}

  /** CREATE STREAM. Whether the name is free is not checked. */
  record CreateStream(StreamDefinition definition, boolean ifNotExists) implements Command {}

  /**
   * CREATE TABLE. Whether the name is free is not checked.
   *
   * @param rows what it starts with, as the plan of an INSERT gives them
   */
  record CreateTable(TableDefinition definition, boolean ifNotExists, @Nullable Plan rows)
      implements Command {}

  /** CREATE INDEX, or ALTER TABLE that adds a key. */
  record CreateIndex(Relation table, IndexDefinition index, boolean ifNotExists)
      implements Command {}

  /**
   * ALTER TABLE or STREAM that adds columns.
   *
   * @param relation null if there is none, and IF EXISTS allows that
   * @param columns none of which is marked as added yet
   * @param skipped a notice for each thing that IF EXISTS or IF NOT EXISTS lets it leave out
   */
  record AddColumns(
      Relation.Category category,
      @Nullable Relation relation,
      List<ColumnDefinition> columns,
      List<String> skipped)
      implements Command {}

  /** ALTER STREAM ... SET, with the options that stay too. */
  record SetOptions(
      Relation stream, Retention retention, Undeclared undeclared, @Nullable Lateness lateness)
      implements Command {}

  /** CREATE EXTERNAL TABLE. Neither the name nor the files and their options are checked. */
  record CreateExternalTable(ExternalTableDefinition definition, boolean ifNotExists)
      implements Command {}

  /** CREATE FUNCTION. Neither the name nor a jar is checked. */
  record CreateFunction(Routine routine, boolean ifNotExists, boolean orReplace)
      implements Command {}

  /** DROP FUNCTION. The names are not looked up. */
  record DropFunctions(List<Signature> functions, boolean ifExists, boolean cascade)
      implements Command {}

  /** The name of a function, with its parameters' types if those were given. */
  record Signature(String name, @Nullable List<Type> parameters) {}

  /** VACUUM of some relations, or of all if it names none. */
  record Vacuum(List<Relation> relations) implements Command {}

  /** ANALYZE, which has nothing to do: the planner asks only for sizes, and those are exact. */
  record Analyze() implements Command {}

  /** DROP INDEX. The names are not looked up. */
  record DropIndexes(List<Name> names, boolean ifExists) implements Command {}

  /** CREATE MATERIALIZED VIEW or STREAMVIEW. Whether the name is free is not checked. */
  record CreateView(
      ViewDefinition definition, boolean ifNotExists, boolean orReplace, boolean backfill)
      implements Command {}

  /** CREATE VIEW. Whether the name is free is not checked. */
  record CreatePlainView(PlainViewDefinition definition, boolean ifNotExists, boolean orReplace)
      implements Command {}

  /** DROP. The names are not looked up. */
  record Drop(Relation.Category category, List<Name> names, boolean ifExists, boolean cascade)
      implements Command {}

  /**
   * SUBSCRIBE.
   *
   * @param view the name of a materialized view
   * @param query defines that view, if it is there only for those who subscribe to a query
   * @param fields the view's
   * @param after a constant or a parameter
   * @param copy the options of the COPY around it
   */
  record Subscribe(
      String view,
      @Nullable ViewDefinition query,
      List<Field> fields,
      @Nullable Expr after,
      @Nullable CopyOptions copy)
      implements Command {
    public List<Field> columns() {
      return Stream.concat(
              Stream.of(new Field("tick", Type.BIGINT), new Field("diff", Type.INTEGER)),
              fields.stream())
          .toList();
    }
  }

  /** CREATE SINK. Whether the name is free is not checked. */
  record CreateSink(SinkDefinition definition, boolean ifNotExists) implements Command {}

  /** DROP SINK. The names are not looked up. */
  record DropSinks(List<String> names, boolean ifExists) implements Command {}

  /** A statement about feeds. Its names are not looked up. */
  sealed interface OfFeeds extends Command {
    String tag();
  }

  /**
   * CREATE FEED, or CREATE STREAM with a SOURCE.
   *
   * @param stream is created with the feed, which then begins at once
   */
  record CreateFeed(
      FeedDefinition definition, @Nullable StreamDefinition stream, boolean ifNotExists)
      implements OfFeeds {
    @Override
    public String tag() {
      return stream == null ? "CREATE FEED" : "CREATE STREAM";
    }
  }

  /** BEGIN, SUSPEND, RESUME or END FEED. */
  record ControlFeed(String name, Action action) implements OfFeeds {
    /** The statement's first word. */
    public enum Action {
      BEGIN,
      SUSPEND,
      RESUME,
      END
    }

    @Override
    public String tag() {
      return action + " FEED";
    }
  }

  /** DROP FEED. */
  record DropFeeds(List<String> names, boolean ifExists) implements OfFeeds {
    @Override
    public String tag() {
      return "DROP FEED";
    }
  }

  /** The name of a relation, with its schema if one was given. */
  record Name(@Nullable String schema, String name) {}

  /** EXPLAIN, already answered: the rows of one text column. */
  record Explain(List<String> lines) implements Command {
    public static final String COLUMN = "QUERY PLAN";
  }

  /**
   * EXPLAIN (MEMORY).
   *
   * @param titles how EXPLAIN words each part of the view's plan
   */
  record ExplainMemory(ViewDefinition view, Load load, Map<Plan, String> titles)
      implements Command {
    public static final List<Field> COLUMNS =
        List.of(new Field("operator", Type.TEXT), new Field("bytes", Type.BIGINT));
  }

  /**
   * SET in any form. Most forms change one setting; SET TRANSACTION and SET SESSION CHARACTERISTICS
   * may change several, such as {@code transaction_isolation} and {@code
   * default_transaction_read_only}. SET TIME ZONE changes {@code timezone}.
   *
   * @param values by name; a list of values is joined by a comma and a space
   * @param local whether the change ends with the transaction
   */
  record Set(Map<String, String> values, boolean local) implements Command {}

  /** RESET, or SET to DEFAULT. No name means all. */
  record Reset(@Nullable String name, boolean local) implements Command {}

  /** SHOW. No name means all. */
  record Show(@Nullable String name) implements Command {}

  /** ALTER SYSTEM SET. No value means DEFAULT or RESET. */
  record AlterSystem(String name, @Nullable String value) implements Command {}

  /**
   * BEGIN or START TRANSACTION.
   *
   * @param readOnly null if the statement says neither READ ONLY nor READ WRITE
   * @param isolation the level in lower case, if it names one
   */
  record Begin(@Nullable Boolean readOnly, @Nullable String isolation) implements Command {}

  /** COMMIT or END. */
  record Commit() implements Command {}

  /** ROLLBACK or ABORT. */
  record Rollback() implements Command {}

  /** PREPARE. The statement is not planned yet. */
  record Prepare(String name, List<Type> parameterTypes, ParsedStatement statement)
      implements Command {}

  /** EXECUTE, with an argument of the right type for each parameter. */
  record Execute(Metadata.NamedStatement target, List<Expr> arguments) implements Command {}

  /** DECLARE. A cursor that is held outlives its transaction. */
  record Declare(String name, Query query, boolean hold, String sql) implements Command {}

  /** FETCH of up to so many rows, or MOVE past them. */
  record Fetch(Metadata.NamedCursor cursor, long count, boolean move) implements Command {}

  /** CLOSE. No name means all. */
  record Close(@Nullable String name) implements Command {}

  /** DEALLOCATE. No name means all. */
  record Deallocate(@Nullable String name) implements Command {}

  /**
   * DISCARD.
   *
   * @param target ALL, PLANS, SEQUENCES or TEMP, as in the command tag
   */
  record Discard(String target) implements Command {}

  /** CHECKPOINT. */
  record Checkpoint() implements Command {}

  /** FLUSH. */
  record Flush() implements Command {}

  /** ALTER MATERIALIZED VIEW, for one that runs on the cluster. */
  record Rescale(Relation view, int parallelism) implements Command {}
}
