package io.freshet.sql.bind;

import static java.util.Objects.requireNonNull;

import io.freshet.core.SqlState;
import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.ViewOptions;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import io.freshet.sql.Command;
import io.freshet.sql.grammar.SqlParser.AlterViewContext;
import io.freshet.sql.parse.Syntax;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options that say how a materialized view lets rows go, and where it runs. */
final class ViewOptionsBinder {
  /** More shards leave more room to grow, and cut each batch into smaller parts. */
  private static final int SHARDS_PER_TASK = 4;

  private static final int FEWEST_SHARDS = 16;

  private enum Place {
    LOCAL,
    CLUSTER
  }

  private ViewOptionsBinder() {}

  /** Takes the last of a statement's options, for a query whose columns have some names. */
  static ViewOptions bind(Options options, BoundQuery query, List<String> names) {
    Long step = options.take("step").map(Options.Option::length).orElse(null);
    ViewOptions.Ttl ttl = ttl(options, query.plan().types(), names);
    Long history = options.take("history").map(Options.Option::length).orElse(null);
    ViewOptions.Cluster cluster = cluster(options);
    options.finish(SqlState.INVALID_PARAMETER_VALUE, "max_state");
    return new ViewOptions(step, ttl, history, cluster);
  }

  /** ALTER MATERIALIZED VIEW. */
  static Command bind(AlterViewContext alter, Binding binding) {
    binding.dependOnMoment("ALTER", Syntax.position(alter));
    Relation relation = RelationNames.resolve(alter.qualifiedName(), binding.catalog);
    ViewOptions.Cluster cluster =
        relation.category() == Relation.Category.MATERIALIZED_VIEW
            ? binding.catalog.view(relation).options().cluster()
            : null;
    Options options = new Options();
    options.addAll(alter.optionList());
    Options.Option parallelism = options.take("parallelism").orElse(null);
    options.finish(
        SqlState.INVALID_PARAMETER_VALUE,
        "runs_on",
        "max_parallelism",
        "max_state",
        "step",
        "ttl",
        "ttl_column",
        "history");
    if (cluster == null) {
      throw SqlState.WRONG_OBJECT_TYPE
          .error("\"" + relation.displayName() + "\" is not a view that runs on the cluster")
          .atPosition(Syntax.position(alter.qualifiedName()));
    }
    return new Command.Rescale(
        relation, (int) requireNonNull(parallelism).count(1, cluster.shards()));
  }

  private static ViewOptions.@Nullable Cluster cluster(Options options) {
    Place place =
        options.take("runs_on").map(option -> option.oneOf(Place.class)).orElse(Place.LOCAL);
    Optional<Options.Option> given = options.take("parallelism");
    Optional<Options.Option> most = options.take("max_parallelism");
    if (place == Place.LOCAL) {
      Options.Option idle = given.or(() -> most).orElse(null);
      if (idle != null) {
        throw Lengths.invalid(
            "option \"" + idle.name() + "\" needs runs_on = 'cluster'", idle.position());
      }
      return null;
    }
    long limit = ViewOptions.Cluster.MAX_SHARDS;
    long parallelism = given.map(option -> option.count(1, limit)).orElse(1L);
    long shards =
        most.map(option -> option.count(parallelism, limit))
            .orElse(Math.min(limit, Math.max(FEWEST_SHARDS, SHARDS_PER_TASK * parallelism)));
    return new ViewOptions.Cluster((int) parallelism, (int) shards);
  }

  private static ViewOptions.@Nullable Ttl ttl(
      Options options, List<Type> types, List<String> names) {
    Options.Option ttl = options.take("ttl").orElse(null);
    Options.Option named = options.take("ttl_column").orElse(null);
    if (ttl == null || named == null) {
      Options.Option alone = ttl != null ? ttl : named;
      if (alone != null) {
        throw Lengths.invalid(
            "the options \"ttl\" and \"ttl_column\" need each other", alone.position());
      }
      return null;
    }
    int column = named.column(names, types, Set.of(Kind.TIMESTAMP, Kind.TIMESTAMPTZ, Kind.DATE));
    return new ViewOptions.Ttl(column, ttl.length());
  }
}
