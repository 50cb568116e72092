package io.freshet.sql.bind;

import io.freshet.core.SqlState;
import io.freshet.core.catalog.ColumnDefinition;
import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.StreamDefinition;
import io.freshet.core.catalog.TableDefinition;
import io.freshet.core.plan.Expr;
import io.freshet.sql.grammar.SqlLexer;
import io.freshet.sql.grammar.SqlParser.ColumnClauseContext;
import io.freshet.sql.grammar.SqlParser.StreamElementContext;
import io.freshet.sql.parse.Strings;
import io.freshet.sql.parse.Syntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;

/** The new columns of a stream or a table. */
final class ColumnsBinder {
  private static final int MAX_COLUMNS = 1600;

  private final Binding binding;
  private final String relation;

  ColumnsBinder(Binding binding, String relation) {
    this.binding = binding;
    this.relation = relation;
  }

  /** Whether a clause is a constraint other than NOT NULL, which {@link #bind} leaves alone. */
  static boolean isConstraint(ColumnClauseContext clause) {
    return clause.word == null;
  }

  /** Checks the number and the names of columns that follow so many others. */
  static void checkNames(int others, List<String> names, List<Integer> positions) {
    if (others + names.size() > MAX_COLUMNS) {
      throw SqlState.TOO_MANY_COLUMNS.error(
          "streams and tables can have at most " + MAX_COLUMNS + " columns");
    }
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      int position = positions.get(seen.size());
      if (name.equals(TableDefinition.ROW_ID.name())
          || StreamDefinition.HIDDEN.stream().anyMatch(hidden -> hidden.name().equals(name))) {
        throw SqlState.DUPLICATE_COLUMN
            .error("column name \"" + name + "\" conflicts with a hidden column name")
            .atPosition(position);
      }
      if (!seen.add(name)) {
        throw RelationNames.duplicateColumn(name).atPosition(position);
      }
    }
  }

  List<ColumnDefinition> bind(List<ColumnDefinition> existing, List<StreamElementContext> all) {
    List<StreamElementContext> elements =
        all.stream().filter(element -> element.typeName() != null).toList();
    List<String> names =
        elements.stream().map(element -> Syntax.name(element.identifier())).toList();
    checkNames(existing.size(), names, elements.stream().map(Syntax::position).toList());
    List<Field> fields = new ArrayList<>();
    Set<Integer> generated = new HashSet<>();
    for (ColumnDefinition column : existing) {
      if (column.generated() != null) {
        generated.add(fields.size());
      }
      fields.add(new Field(column.name(), column.type()));
    }
    for (StreamElementContext element : elements) {
      if (element.typeName().getText().matches("(?i)(small|big)?serial[248]?")) {
        throw Syntax.unsupported("a serial column", element.typeName())
            .withHint("Give the numbers yourself, or use uuid with DEFAULT gen_random_uuid().");
      }
      if (element.columnClause().stream().anyMatch(clause -> clause.GENERATED() != null)) {
        generated.add(fields.size());
      }
      fields.add(
          new Field(Syntax.name(element.identifier()), TypeNames.resolve(element.typeName())));
    }

    List<ColumnDefinition> columns = new ArrayList<>();
    for (StreamElementContext element : elements) {
      int place = existing.size() + columns.size();
      // Stored rows get added columns one by one, so each can read only those before it.
      List<Field> readable = existing.isEmpty() ? fields : fields.subList(0, place);
      columns.add(
          column(
              fields.get(place),
              element,
              new RowExpressions(binding, relation, readable),
              generated));
    }
    return List.copyOf(columns);
  }

  private ColumnDefinition column(
      Field field, StreamElementContext element, RowExpressions expressions, Set<Integer> others) {
    boolean notNull = false;
    Expr defaultValue = null;
    Expr generated = null;
    String path = null;
    String format = null;
    Set<Integer> seen = new HashSet<>();
    for (ColumnClauseContext clause : element.columnClause()) {
      if (isConstraint(clause)) {
        continue;
      }
      int word = clause.word.getType();
      if (!seen.add(word == SqlLexer.GENERATED ? SqlLexer.DEFAULT : word)) {
        throw SqlState.SYNTAX_ERROR
            .error("conflicting or redundant declarations for column \"" + field.name() + "\"")
            .atPosition(Syntax.position(clause));
      }
      switch (word) {
        case SqlLexer.NULL -> notNull = clause.NOT() != null;
        case SqlLexer.DEFAULT -> defaultValue = defaultValue(clause.value(), field);
        case SqlLexer.PATH -> path = Strings.value(clause.string());
        case SqlLexer.FORMAT -> format = Strings.value(clause.string());
        default -> {
          if (clause.expression() == null) {
            throw Syntax.unsupported("an identity column", clause);
          }
          generated = expressions.generator(clause.expression(), field, others);
        }
      }
    }
    return new ColumnDefinition(
        field.name(), field.type(), notNull, defaultValue, path, format, generated, null);
  }

  private Expr defaultValue(ParserRuleContext syntax, Field field) {
    RowExpressions.refuseOutsideInput(syntax, "DEFAULT expression");
    Binding forDefault =
        new Binding(
            binding.catalog,
            binding.environment,
            binding.parameters,
            Binding.Purpose.COLUMN_DEFAULT);
    ExpressionBinder binder =
        ExpressionBinder.forRows(forDefault, Scope.EMPTY, "DEFAULT expressions");
    Expr value =
        forDefault.routines.keepingCalls(
            () -> binder.coercion.assign(binder.bind(syntax), field, "default expression"));
    binding.views.followWith(forDefault.views);
    return value;
  }
}
