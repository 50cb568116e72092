package io.freshet.sql.bind;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.PlainViewDefinition;
import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.Similarity;
import io.freshet.core.catalog.ViewText;
import io.freshet.core.plan.Plan;
import io.freshet.core.plan.Routine;
import io.freshet.sql.grammar.SqlParser.QualifiedNameContext;
import io.freshet.sql.grammar.SqlParser.QueryContext;
import io.freshet.sql.parse.ScriptParser;
import io.freshet.sql.parse.Syntax;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Puts plain views' queries in place of their names, and notes the names a statement uses. */
final class PlainViews {
  /** Views that each read the one before twice would otherwise take exponential time. */
  private static final int MAX_EXPANSIONS = 2_000;

  private final Binding binding;
  private final Map<String, Integer> uses = new TreeMap<>();

  /** The texts that are being bound, the innermost first. */
  private final Deque<ViewText> open = new ArrayDeque<>(0);

  private @Nullable Similarity followed;
  private int expansions;
  private int ruleDepth;

  PlainViews(Binding binding) {
    this.binding = binding;
  }

  /** The statement's query, which has been bound, as a view keeps it. */
  ViewText text(String sql) {
    return new ViewText(sql, binding.environment.zone().getId(), uses, followed);
  }

  /** The settings under which the text at hand was written. */
  Similarity similarity() {
    if (!open.isEmpty()) {
      return Objects.requireNonNull(open.element().similarity());
    }
    followed = Similarity.of(binding.environment);
    return followed;
  }

  /** Takes note of a part of the statement that was bound on its own. */
  void followWith(PlainViews part) {
    followed = part.followed == null ? followed : part.followed;
  }

  /** The session's settings, if the statement depends on them. */
  @Nullable Similarity followed() {
    return followed;
  }

  /** The zone in which the text at hand was written. */
  ZoneId zoneOfLiterals() {
    return open.isEmpty() ? binding.environment.zone() : ZoneId.of(open.element().zone());
  }

  /** A relation in FROM, as the text at hand sees it. */
  Relation resolve(QualifiedNameContext name) {
    Relation relation = RelationNames.resolve(name, binding.catalog);
    if (!relation.schema().equals(Relation.PUBLIC)) {
      return relation;
    }
    int width = (int) relation.fields().stream().filter(field -> !field.hidden()).count();
    if (open.isEmpty()) {
      uses.put(relation.name(), width);
      return relation;
    }
    return narrowed(relation, open.element().uses().getOrDefault(relation.name(), width));
  }

  /**
   * Whether the text at hand sees a function: a stored one sees only those that it did at first.
   */
  boolean sees(Routine routine) {
    return open.isEmpty() || open.element().uses().containsKey(Routine.key(routine.id()));
  }

  void use(Routine routine) {
    if (open.isEmpty()) {
      uses.put(Routine.key(routine.id()), 0);
    }
  }

  /** The rows of a plain view. An error in its text is reported at its name. */
  Plan expand(Relation relation, QualifiedNameContext name) {
    PlainViewDefinition view = binding.catalog.plainView(relation);
    ruleDepth += name.depth();
    try {
      // A new view leaves room for the statements that will read it.
      int share = binding.purpose == Binding.Purpose.PLAIN_VIEW ? 2 : 1;
      if (++expansions > MAX_EXPANSIONS / share
          || ruleDepth > ScriptParser.MAX_RULE_DEPTH / share) {
        throw SqlState.STATEMENT_TOO_COMPLEX.error("statement reads too many nested views");
      }
      BoundQuery query = bind(view.text(), ScriptParser.parseQuery(view.text().sql()));
      if (!query.fields().equals(view.results())) {
        throw SqlState.INVALID_OBJECT_DEFINITION
            .error("the query of view \"" + view.name() + "\" now gives other columns")
            .withHint("A file that it reads has changed. Create the view again.");
      }
      return query.plan();
    } catch (FreshetException failure) {
      throw failure.movedTo(Syntax.position(name));
    } finally {
      ruleDepth -= name.depth();
    }
  }

  /** A stored query, which sees nothing of the statement around it. */
  BoundQuery bind(ViewText text, QueryContext query) {
    open.push(text);
    try {
      return binding.nesting.alone(
          () -> new QueryBinder(binding).bindWithoutEmit(query, List.of()));
    } finally {
      open.pop();
    }
  }

  /** The relation with its later columns hidden, under a name that no identifier can spell. */
  private static Relation narrowed(Relation relation, int width) {
    List<Field> fields = new ArrayList<>();
    int visible = 0;
    for (Field field : relation.fields()) {
      fields.add(field.hidden() || visible++ < width ? field : new Field("", field.type(), true));
    }
    return new Relation(
        relation.id(),
        relation.schema(),
        relation.name(),
        relation.category(),
        fields,
        relation.key(),
        relation.indexes());
  }
}
