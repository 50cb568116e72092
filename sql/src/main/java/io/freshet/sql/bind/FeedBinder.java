package io.freshet.sql.bind;

import io.freshet.core.SqlState;
import io.freshet.core.catalog.FeedDefinition;
import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.StreamDefinition;
import io.freshet.core.plan.Expr;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import io.freshet.sql.Command;
import io.freshet.sql.grammar.SqlParser.ApplyFunctionContext;
import io.freshet.sql.grammar.SqlParser.CreateFeedContext;
import io.freshet.sql.grammar.SqlParser.QualifiedNameContext;
import io.freshet.sql.grammar.SqlParser.StringContext;
import io.freshet.sql.parse.Strings;
import io.freshet.sql.parse.Syntax;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** CREATE FEED, and the feed of CREATE STREAM with a SOURCE. */
final class FeedBinder {
  private final Binding binding;

  FeedBinder(Binding binding) {
    this.binding = binding;
  }

  Command bind(CreateFeedContext create) {
    Relation target = RelationNames.resolve(create.target, binding.catalog);
    if (!target.schema().equals(Relation.PUBLIC)
        || !Set.of(Relation.Category.STREAM, Relation.Category.TABLE).contains(target.category())) {
      throw SqlState.WRONG_OBJECT_TYPE
          .error("\"" + target.name() + "\" is not a stream or a table that a feed can fill")
          .atPosition(Syntax.position(create.target));
    }
    FeedDefinition feed =
        define(
            RelationNames.created(create.name),
            new Target(target.name(), target.fields(), false),
            create.url,
            Options.of(create.withOptions()),
            create.applyFunction());
    return new Command.CreateFeed(feed, null, create.ifNotExists() != null);
  }

  /** The options that the stream has not taken are the feed's. */
  Command bind(
      StreamDefinition stream,
      StringContext url,
      Options options,
      @Nullable ApplyFunctionContext apply,
      boolean ifNotExists) {
    Target target = new Target(stream.name(), stream.fields(), true);
    FeedDefinition feed = define(stream.name() + "_feed", target, url, options, apply);
    return new Command.CreateFeed(feed, stream, ifNotExists);
  }

  private record Target(String name, List<Field> fields, boolean ownsFeed) {}

  private FeedDefinition define(
      String name,
      Target target,
      StringContext url,
      Options options,
      @Nullable ApplyFunctionContext apply) {
    String key = options.take("key").map(option -> key(option, target.fields())).orElse(null);
    return new FeedDefinition(
        name,
        target.name(),
        target.ownsFeed(),
        Strings.value(url),
        binding.environment.zone().getId(),
        key,
        apply == null ? null : call(apply.qualifiedName()),
        options.takeRest());
  }

  private static String key(Options.Option option, List<Field> fields) {
    List<Field> declared = fields.stream().filter(field -> !field.hidden()).toList();
    List<String> names = declared.stream().map(Field::name).toList();
    List<Type> types = declared.stream().map(Field::type).toList();
    return names.get(option.column(names, types, EnumSet.allOf(Kind.class)));
  }

  private Expr call(QualifiedNameContext name) {
    String function = RelationNames.split(name).name();
    int position = Syntax.position(name);
    Operand record = new Operand.Typed(new Expr.Input(0, Type.JSONB), position);
    Expr call =
        binding.routines.keepingCalls(
            () ->
                new Calls(binding, new Coercion(binding))
                    .function(
                        function, binding.routines.named(function), List.of(record), position));
    if (call.type().kind() != Kind.JSONB) {
      throw SqlState.DATATYPE_MISMATCH
          .error("function %s must return type jsonb, not type %s".formatted(function, call.type()))
          .atPosition(position);
    }
    return call;
  }
}
