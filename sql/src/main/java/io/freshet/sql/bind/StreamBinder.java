package io.freshet.sql.bind;

import io.freshet.core.SqlState;
import io.freshet.core.catalog.ColumnDefinition;
import io.freshet.core.catalog.StreamDefinition;
import io.freshet.core.type.Kind;
import io.freshet.sql.Command;
import io.freshet.sql.grammar.SqlParser.ColumnClauseContext;
import io.freshet.sql.grammar.SqlParser.CreateExternalStreamContext;
import io.freshet.sql.grammar.SqlParser.CreateStreamContext;
import io.freshet.sql.grammar.SqlParser.QualifiedNameContext;
import io.freshet.sql.grammar.SqlParser.StreamElementContext;
import io.freshet.sql.parse.Syntax;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** CREATE STREAM and CREATE EXTERNAL STREAM. */
final class StreamBinder {

  private final Binding binding;

  StreamBinder(Binding binding) {
    this.binding = binding;
  }

  Command bind(CreateStreamContext create) {
    Options options = Options.of(create.withOptions());
    StreamDefinition stream =
        define(create.qualifiedName(), create.streamElement(), options, false);
    if (create.SOURCE() != null) {
      return new FeedBinder(binding)
          .bind(
              stream,
              create.string(),
              options,
              create.applyFunction(),
              create.ifNotExists() != null);
    } else if (create.applyFunction() != null) {
      throw SqlState.SYNTAX_ERROR
          .error("APPLY FUNCTION needs a SOURCE")
          .atPosition(Syntax.position(create.applyFunction()));
    }
    options.finish(SqlState.INVALID_PARAMETER_VALUE);
    return new Command.CreateStream(stream, create.ifNotExists() != null);
  }

  Command bind(CreateExternalStreamContext create) {
    Options options = Options.of(create.withOptions());
    StreamDefinition stream = define(create.qualifiedName(), create.streamElement(), options, true);
    Options.Option key = options.take("key").orElse(null);
    if (key != null) {
      throw Syntax.unsupported("option \"key\" of an external stream", key.position());
    }
    return new FeedBinder(binding)
        .bind(stream, create.string(), options, null, create.ifNotExists() != null);
  }

  private StreamDefinition define(
      QualifiedNameContext qualified,
      List<StreamElementContext> elements,
      Options options,
      boolean external) {
    String name = RelationNames.created(qualified);
    elements.forEach(StreamBinder::refuseConstraints);
    List<ColumnDefinition> columns = new ColumnsBinder(binding, name).bind(List.of(), elements);
    Integer eventTime =
        options.take("event_time").map(option -> eventTime(option, columns)).orElse(null);
    StreamOptions set = StreamOptions.DEFAULTS.with(options);
    return new StreamDefinition(
        name,
        columns,
        eventTime,
        set.retention(),
        set.undeclared(),
        set.lateness(),
        List.of(),
        external);
  }

  private static void refuseConstraints(StreamElementContext element) {
    if (element.typeName() == null) {
      throw Syntax.unsupported("a constraint on a stream", element);
    }
    for (ColumnClauseContext clause : element.columnClause()) {
      if (ColumnsBinder.isConstraint(clause)) {
        String name = clause.PRIMARY() != null ? "PRIMARY KEY" : Syntax.name(clause);
        throw Syntax.unsupported(name.toUpperCase(Locale.ROOT) + " on a stream", clause);
      }
    }
  }

  static int eventTime(Options.Option option, List<ColumnDefinition> columns) {
    return option.column(
        columns.stream().map(ColumnDefinition::name).toList(),
        columns.stream().map(ColumnDefinition::type).toList(),
        Set.of(Kind.TIMESTAMP, Kind.TIMESTAMPTZ));
  }
}
