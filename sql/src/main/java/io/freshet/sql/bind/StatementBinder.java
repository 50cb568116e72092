package io.freshet.sql.bind;

import io.freshet.core.catalog.Relation;
import io.freshet.core.function.Environment;
import io.freshet.core.type.Type;
import io.freshet.sql.Catalog;
import io.freshet.sql.Command;
import io.freshet.sql.Planned;
import io.freshet.sql.grammar.SqlParser.AlterContext;
import io.freshet.sql.grammar.SqlParser.AlterViewContext;
import io.freshet.sql.grammar.SqlParser.ControlFeedContext;
import io.freshet.sql.grammar.SqlParser.CopyContext;
import io.freshet.sql.grammar.SqlParser.CreateExternalStreamContext;
import io.freshet.sql.grammar.SqlParser.CreateExternalTableContext;
import io.freshet.sql.grammar.SqlParser.CreateFeedContext;
import io.freshet.sql.grammar.SqlParser.CreateFunctionContext;
import io.freshet.sql.grammar.SqlParser.CreateIndexContext;
import io.freshet.sql.grammar.SqlParser.CreatePlainViewContext;
import io.freshet.sql.grammar.SqlParser.CreateSinkContext;
import io.freshet.sql.grammar.SqlParser.CreateStreamContext;
import io.freshet.sql.grammar.SqlParser.CreateStreamViewContext;
import io.freshet.sql.grammar.SqlParser.CreateTableContext;
import io.freshet.sql.grammar.SqlParser.CreateViewContext;
import io.freshet.sql.grammar.SqlParser.DropContext;
import io.freshet.sql.grammar.SqlParser.DropFeedContext;
import io.freshet.sql.grammar.SqlParser.DropFunctionContext;
import io.freshet.sql.grammar.SqlParser.DropIndexContext;
import io.freshet.sql.grammar.SqlParser.DropSinkContext;
import io.freshet.sql.grammar.SqlParser.ExplainContext;
import io.freshet.sql.grammar.SqlParser.FlushContext;
import io.freshet.sql.grammar.SqlParser.QueryContext;
import io.freshet.sql.grammar.SqlParser.QueryStatementContext;
import io.freshet.sql.grammar.SqlParser.SessionContext;
import io.freshet.sql.grammar.SqlParser.StatementContext;
import io.freshet.sql.grammar.SqlParser.SubscribeStatementContext;
import io.freshet.sql.grammar.SqlParser.TruncateContext;
import io.freshet.sql.grammar.SqlParser.UnsupportedContext;
import io.freshet.sql.grammar.SqlParser.VacuumContext;
import io.freshet.sql.grammar.SqlParser.WriteContext;
import io.freshet.sql.grammar.SqlParser.WriteStatementContext;
import io.freshet.sql.grammar.SqlParserBaseVisitor;
import io.freshet.sql.parse.Syntax;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The way into the binder: hands each kind of statement to its own class. */
public final class StatementBinder extends SqlParserBaseVisitor<Command> {
  private final Binding binding;

  private StatementBinder(Binding binding) {
    this.binding = binding;
  }

  /** Binds and optimizes one statement. */
  public static Planned plan(
      StatementContext statement,
      Catalog catalog,
      Environment environment,
      List<@Nullable Type> parameterTypes) {
    Binding binding =
        new Binding(catalog, environment, new Parameters(parameterTypes), purpose(statement));
    Command command = statement.accept(new StatementBinder(binding));
    return new Planned(
        command, binding.parameters.types(), binding.isReusable(), binding.views.followed());
  }

  private static Binding.Purpose purpose(StatementContext statement) {
    if (statement instanceof CreateViewContext
        || statement instanceof CreateStreamViewContext
        || statement instanceof SubscribeStatementContext
        || (statement instanceof CopyContext copy && copy.subscribe() != null)
        || (statement instanceof ExplainContext explain && ExplainBinder.isOfMemory(explain))) {
      return Binding.Purpose.VIEW;
    }
    return statement instanceof CreatePlainViewContext
        ? Binding.Purpose.PLAIN_VIEW
        : Binding.Purpose.STATEMENT;
  }

  @Override
  public Command visitQueryStatement(QueryStatementContext statement) {
    return query(statement.query());
  }

  Command.Query query(QueryContext query) {
    QueryBinder queries = new QueryBinder(binding);
    return queries.command(queries.bind(query, List.of()));
  }

  @Override
  public Command visitWriteStatement(WriteStatementContext statement) {
    return write(statement.write());
  }

  Command.Modify write(WriteContext write) {
    if (write.insert() != null) {
      return new InsertBinder(binding, write.insert()).bind();
    }
    UpdateBinder binder = new UpdateBinder(binding);
    return write.update() != null ? binder.bind(write.update()) : binder.bind(write.delete());
  }

  @Override
  public Command visitTruncate(TruncateContext truncate) {
    return new UpdateBinder(binding).bind(truncate);
  }

  @Override
  public Command visitCreateTable(CreateTableContext create) {
    return new TableBinder(binding).bind(create);
  }

  @Override
  public Command visitCreateIndex(CreateIndexContext create) {
    return new TableBinder(binding).bind(create);
  }

  @Override
  public Command visitAlter(AlterContext alter) {
    return new AlterBinder(binding, alter).bind();
  }

  @Override
  public Command visitVacuum(VacuumContext vacuum) {
    List<Relation> relations =
        vacuum.qualifiedName().stream()
            .map(name -> RelationNames.resolve(name, binding.catalog))
            .toList();
    return vacuum.VACUUM() != null ? new Command.Vacuum(relations) : new Command.Analyze();
  }

  @Override
  public Command visitDropIndex(DropIndexContext drop) {
    return new Command.DropIndexes(
        drop.qualifiedName().stream().map(RelationNames::split).toList(), drop.EXISTS() != null);
  }

  @Override
  public Command visitCopy(CopyContext copy) {
    return new CopyBinder(binding).bind(copy);
  }

  @Override
  public Command visitCreateStream(CreateStreamContext create) {
    return new StreamBinder(binding).bind(create);
  }

  @Override
  public Command visitCreateExternalStream(CreateExternalStreamContext create) {
    return new StreamBinder(binding).bind(create);
  }

  @Override
  public Command visitAlterView(AlterViewContext alter) {
    return ViewOptionsBinder.bind(alter, binding);
  }

  @Override
  public Command visitFlush(FlushContext flush) {
    return new Command.Flush();
  }

  @Override
  public Command visitCreateView(CreateViewContext create) {
    return new ViewBinder(binding).bind(create);
  }

  @Override
  public Command visitCreatePlainView(CreatePlainViewContext create) {
    return new ViewBinder(binding).bind(create);
  }

  @Override
  public Command visitCreateStreamView(CreateStreamViewContext create) {
    return new ViewBinder(binding).bind(create);
  }

  @Override
  public Command visitCreateExternalTable(CreateExternalTableContext create) {
    return ExternalTableBinder.bind(create, binding);
  }

  @Override
  public Command visitCreateFunction(CreateFunctionContext create) {
    return new RoutineBinder(binding).bind(create);
  }

  @Override
  public Command visitDropFunction(DropFunctionContext drop) {
    return new RoutineBinder(binding).bind(drop);
  }

  @Override
  public Command visitDrop(DropContext drop) {
    return new Command.Drop(
        category(drop),
        drop.qualifiedName().stream().map(RelationNames::split).toList(),
        drop.EXISTS() != null,
        drop.CASCADE() != null);
  }

  private static Relation.Category category(DropContext drop) {
    if (drop.STREAM() != null) {
      return Relation.Category.STREAM;
    } else if (drop.TABLE() != null) {
      return drop.EXTERNAL() != null ? Relation.Category.EXTERNAL_TABLE : Relation.Category.TABLE;
    }
    return drop.VIEW() != null && drop.MATERIALIZED() == null
        ? Relation.Category.VIEW
        : Relation.Category.MATERIALIZED_VIEW;
  }

  @Override
  public Command visitSubscribeStatement(SubscribeStatementContext statement) {
    return new OutflowBinder(binding).bind(statement.subscribe(), null);
  }

  @Override
  public Command visitCreateSink(CreateSinkContext create) {
    return new OutflowBinder(binding).bind(create);
  }

  @Override
  public Command visitDropSink(DropSinkContext drop) {
    return new Command.DropSinks(
        drop.qualifiedName().stream().map(RelationNames::created).toList(), drop.EXISTS() != null);
  }

  @Override
  public Command visitCreateFeed(CreateFeedContext create) {
    return new FeedBinder(binding).bind(create);
  }

  @Override
  public Command visitControlFeed(ControlFeedContext control) {
    return new Command.ControlFeed(
        RelationNames.created(control.qualifiedName()),
        Command.ControlFeed.Action.valueOf(control.action.getText().toUpperCase(Locale.ROOT)));
  }

  @Override
  public Command visitDropFeed(DropFeedContext drop) {
    return new Command.DropFeeds(
        drop.qualifiedName().stream().map(RelationNames::created).toList(), drop.EXISTS() != null);
  }

  @Override
  public Command visitExplain(ExplainContext explain) {
    return new ExplainBinder(binding, explain).bind(this);
  }

  @Override
  public Command visitSession(SessionContext statement) {
    return statement.sessionStatement().accept(new SessionBinder(binding));
  }

  @Override
  public Command visitUnsupported(UnsupportedContext statement) {
    throw Syntax.unsupported(Syntax.keywords(statement.unsupportedCommand()), statement);
  }
}
