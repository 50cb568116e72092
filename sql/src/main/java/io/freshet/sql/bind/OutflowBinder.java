package io.freshet.sql.bind;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.catalog.CopyOptions;
import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.SinkDefinition;
import io.freshet.core.catalog.ViewDefinition;
import io.freshet.core.catalog.ViewText;
import io.freshet.core.function.LikePattern;
import io.freshet.core.plan.Expr;
import io.freshet.core.type.Kind;
import io.freshet.core.type.TextFormat;
import io.freshet.core.type.Type;
import io.freshet.sql.Command;
import io.freshet.sql.grammar.SqlLexer;
import io.freshet.sql.grammar.SqlParser.CreateSinkContext;
import io.freshet.sql.grammar.SqlParser.QualifiedNameContext;
import io.freshet.sql.grammar.SqlParser.QueryContext;
import io.freshet.sql.grammar.SqlParser.SubscribeContext;
import io.freshet.sql.parse.ScriptParser;
import io.freshet.sql.parse.Strings;
import io.freshet.sql.parse.Syntax;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** SUBSCRIBE and CREATE SINK. */
final class OutflowBinder {
  private static final int DEFAULT_BATCH = 1000;
  private static final int MAX_BATCH = 100_000;

  private final Binding binding;

  OutflowBinder(Binding binding) {
    this.binding = binding;
  }

  Command bind(SubscribeContext subscribe, @Nullable CopyOptions copy) {
    Expr after = subscribe.after == null ? null : tick(subscribe.after);
    QualifiedNameContext name = subscribe.qualifiedName();
    ViewDefinition query;
    if (name == null) {
      query = ofQuery(subscribe.subquery().query());
    } else {
      Relation relation = RelationNames.resolve(name, binding.catalog);
      if (relation.category() == Relation.Category.MATERIALIZED_VIEW) {
        List<Field> fields = relation.fields().stream().filter(field -> !field.hidden()).toList();
        return new Command.Subscribe(relation.name(), null, fields, after, copy);
      } else if (relation.category() != Relation.Category.VIEW) {
        throw notAView(relation, name)
            .withHint("Subscribe to a query, as in SUBSCRIBE (SELECT ... FROM ... WHERE ...).");
      }
      try {
        query = ofQuery(ScriptParser.parseQuery("SELECT * FROM " + Syntax.text(name)));
      } catch (FreshetException failure) {
        throw failure.movedTo(Syntax.position(name));
      }
    }
    return new Command.Subscribe(query.name(), query, query.fields(), after, copy);
  }

  Command bind(CreateSinkContext create) {
    String source;
    if (create.view == null) {
      source = Strings.value(create.pattern);
      var unused = LikePattern.of(source);
    } else {
      Relation view = RelationNames.resolve(create.view, binding.catalog);
      if (view.category() != Relation.Category.MATERIALIZED_VIEW) {
        throw notAView(view, create.view);
      }
      source = view.name();
    }
    Options options = Options.of(create.withOptions());
    return new Command.CreateSink(
        new SinkDefinition(
            RelationNames.created(create.name),
            source,
            create.view == null,
            Strings.value(create.url),
            options.take("snapshot").map(Options.Option::flag).orElse(null),
            options
                .take("emit")
                .map(option -> option.oneOf(SinkDefinition.Emit.class))
                .orElse(SinkDefinition.Emit.ALL),
            options
                .take("batch")
                .map(option -> (int) option.count(1, MAX_BATCH))
                .orElse(DEFAULT_BATCH),
            options.takeRest(),
            null),
        create.ifNotExists() != null);
  }

  /** The same text gives the same name, so subscribers share the view and find it again. */
  private ViewDefinition ofQuery(QueryContext query) {
    ViewDefinition view = new ViewBinder(binding).unnamed(query);
    ViewText text = view.text();
    String identity =
        text.zone() + "\0" + text.uses() + "\0" + text.similarity() + "\0" + text.sql();
    return new ViewDefinition(
        ViewDefinition.SUBSCRIPTION_PREFIX + UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)),
        text,
        view.options(),
        view.plan(),
        view.face(),
        view.columnNames());
  }

  private Expr tick(Token token) {
    if (token.getType() == SqlLexer.INTEGER) {
      var unused = TextFormat.parse(Type.BIGINT, token.getText(), ZoneOffset.UTC);
      return new Expr.Constant(token.getText(), Type.BIGINT);
    }
    Operand parameter = binding.parameters.reference(token);
    if (parameter instanceof Operand.Placeholder placeholder) {
      return binding.parameters.infer(placeholder, Type.BIGINT);
    }
    Expr typed = ((Operand.Typed) parameter).expr();
    if (!Set.of(Kind.SMALLINT, Kind.INTEGER, Kind.BIGINT).contains(typed.type().kind())) {
      throw SqlState.DATATYPE_MISMATCH
          .error("argument of AFTER must be type bigint, not type " + typed.type())
          .atPosition(Syntax.position(token));
    }
    return typed;
  }

  private static FreshetException notAView(Relation relation, QualifiedNameContext name) {
    return SqlState.WRONG_OBJECT_TYPE
        .error("\"" + relation.displayName() + "\" is not a materialized view")
        .atPosition(Syntax.position(name));
  }
}
