package io.freshet.sql.bind;

import io.freshet.core.SqlState;
import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.ViewDefinition;
import io.freshet.core.plan.Load;
import io.freshet.sql.Command;
import io.freshet.sql.explain.ExplainFormat;
import io.freshet.sql.grammar.SqlParser.ExplainContext;
import io.freshet.sql.grammar.SqlParser.QualifiedNameContext;
import io.freshet.sql.parse.Syntax;
import io.freshet.sql.share.Membership;
import io.freshet.sql.time.HiddenKeys;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** EXPLAIN. */
final class ExplainBinder {
  private static final long MAX_COUNT = 1_000_000_000_000L;
  private static final long MAX_WIDTH_BYTES = 1 << 16;
  private static final long DEFAULT_WIDTH_BYTES = 16;

  private final Binding binding;
  private final ExplainContext explain;
  private final Options options;

  ExplainBinder(Binding binding, ExplainContext explain) {
    this.binding = binding;
    this.explain = explain;
    options = options(explain);
  }

  /** Whether it asks about its query as a view. */
  static boolean isOfMemory(ExplainContext explain) {
    return takeMemory(options(explain));
  }

  Command bind(StatementBinder statements) {
    Syntax.refuse(explain.ANALYZE(), "EXPLAIN ANALYZE");
    Syntax.refuse(
        explain.rest(), "EXPLAIN of anything but a query, a write or a materialized view");
    Optional<Options.Option> analyze = options.take("analyze").filter(Options.Option::flag);
    if (analyze.isPresent()) {
      throw Syntax.unsupported("EXPLAIN ANALYZE", analyze.get().position());
    }
    // These choose among PostgreSQL's details, and a plan here has only one form.
    for (String detail : List.of("verbose", "costs", "settings", "summary")) {
      options.take(detail).ifPresent(Options.Option::flag);
    }
    return takeMemory(options) ? memory() : plan(statements);
  }

  private Command plan(StatementBinder statements) {
    ExplainFormat format =
        options
            .take("format")
            .map(option -> option.oneOf(ExplainFormat.class))
            .orElse(ExplainFormat.TEXT);
    finish("requires MEMORY", "keys", "rows", "width");
    Command.Query query;
    if (explain.write() != null) {
      query = new Command.Query(statements.write(explain.write()).plan(), List.of());
    } else if (explain.query() != null) {
      query = statements.query(explain.query());
    } else {
      ViewDefinition view = view(explain.qualifiedName());
      query = new Command.Query(view.whole(), view.columnNames());
      Relation relation = RelationNames.resolve(explain.qualifiedName(), binding.catalog);
      OptionalInt parallelism = binding.catalog.parallelism(relation);
      if (parallelism.isPresent()) {
        return new Command.Explain(format.lines(view, parallelism.getAsInt(), binding.catalog));
      }
      Optional<Membership> shared = binding.catalog.membership(relation);
      if (shared.isPresent()) {
        return new Command.Explain(format.lines(query, shared.get(), binding.catalog));
      }
    }
    return new Command.Explain(format.lines(query, binding.catalog));
  }

  private Command memory() {
    Syntax.refuse(explain.write(), "EXPLAIN (MEMORY) of a write");
    long keys =
        count("keys", 1, MAX_COUNT)
            .orElseThrow(
                () ->
                    SqlState.SYNTAX_ERROR
                        .error("EXPLAIN option MEMORY requires KEYS")
                        .withHint(
                            "Give the expected number, as in EXPLAIN (MEMORY, KEYS 100000)."));
    long rows = count("rows", keys, MAX_COUNT).orElse(keys);
    long width = count("width", 1, MAX_WIDTH_BYTES).orElse(DEFAULT_WIDTH_BYTES);
    finish("cannot be used with MEMORY", "format");
    ViewDefinition view =
        explain.query() != null
            ? new ViewBinder(binding).unnamed(explain.query())
            : view(explain.qualifiedName());
    return new Command.ExplainMemory(
        view,
        new Load(keys, rows, (int) width, HiddenKeys.groupsPerKey(view)),
        ExplainFormat.titles(view.plan(), binding.catalog));
  }

  private Optional<Long> count(String name, long least, long most) {
    return options.take(name).map(option -> option.count(least, most));
  }

  /** Refuses the options that are left, with a reason for those that are misplaced. */
  private void finish(String reason, String... misplaced) {
    for (String name : misplaced) {
      Optional<Options.Option> option = options.take(name);
      if (option.isPresent()) {
        throw SqlState.SYNTAX_ERROR
            .error("EXPLAIN option \"" + name + "\" " + reason)
            .atPosition(option.get().position());
      }
    }
    options.finish(SqlState.SYNTAX_ERROR, "buffers", "timing", "wal");
  }

  private ViewDefinition view(QualifiedNameContext name) {
    Relation relation = RelationNames.resolve(name, binding.catalog);
    if (relation.category() != Relation.Category.MATERIALIZED_VIEW) {
      throw SqlState.WRONG_OBJECT_TYPE
          .error("\"" + relation.displayName() + "\" is not a materialized view")
          .atPosition(Syntax.position(name));
    }
    return binding.catalog.view(relation);
  }

  private static Options options(ExplainContext explain) {
    Options options = new Options();
    explain.optionList().forEach(options::addAll);
    return options;
  }

  private static boolean takeMemory(Options options) {
    return options.take("memory").filter(Options.Option::flag).isPresent();
  }
}
