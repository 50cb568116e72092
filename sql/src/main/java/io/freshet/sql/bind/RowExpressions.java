package io.freshet.sql.bind;

import io.freshet.core.SqlState;
import io.freshet.core.catalog.Field;
import io.freshet.core.function.Functions;
import io.freshet.core.function.Volatility;
import io.freshet.core.plan.Expr;
import io.freshet.core.type.Kind;
import io.freshet.sql.grammar.SqlLexer;
import io.freshet.sql.grammar.SqlParser.SubqueryContext;
import io.freshet.sql.optimize.Expressions;
import io.freshet.sql.parse.Syntax;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Expressions that are stored with a relation, and may depend on nothing but one of its rows. */
final class RowExpressions {
  private final Binding binding;
  private final List<Field> fields;
  private final Scope scope;

  RowExpressions(Binding binding, String relation, List<Field> fields) {
    this.binding = binding;
    this.fields = fields;
    scope = new Scope(List.of(new Scope.Source(relation, null, fields)));
  }

  /** Refuses subqueries and parameters. */
  static void refuseOutsideInput(ParseTree syntax, String place) {
    if (syntax instanceof SubqueryContext) {
      throw SqlState.FEATURE_NOT_SUPPORTED
          .error("cannot use subquery in " + place)
          .atPosition(Syntax.position(syntax));
    }
    if (syntax instanceof TerminalNode word && word.getSymbol().getType() == SqlLexer.PARAMETER) {
      throw Parameters.missing(word.getSymbol());
    }
    for (int child = 0; child < syntax.getChildCount(); child++) {
      refuseOutsideInput(syntax.getChild(child), place);
    }
  }

  /**
   * @param generated the columns that are generated, and so cannot be read
   */
  Expr generator(ParserRuleContext syntax, Field column, Set<Integer> generated) {
    ExpressionBinder binder = binder(syntax, "column generation expression");
    Expr expr =
        binding.routines.keepingCalls(
            () -> binder.coercion.assign(binder.bind(syntax), column, "default expression"));
    for (int input : Expressions.inputs(expr).stream().toArray()) {
      if (generated.contains(input)) {
        throw SqlState.INVALID_OBJECT_DEFINITION
            .error(
                "cannot use generated column \"%s\" in column generation expression"
                    .formatted(fields.get(input).name()))
            .atPosition(Syntax.position(syntax));
      }
    }
    return immutable(expr, "generation expression is not immutable");
  }

  Expr indexKey(ParserRuleContext syntax) {
    return immutable(
        binder(syntax, "index expression").value(syntax),
        "functions in index expression must be marked IMMUTABLE");
  }

  Expr check(ParserRuleContext syntax) {
    Expr condition =
        binding.routines.keepingCalls(
            () -> binder(syntax, "check constraint").condition(syntax, "CHECK"));
    if (!isImmutable(condition)) {
      throw Syntax.unsupported("a CHECK that depends on the time, a setting or chance", syntax);
    }
    return condition;
  }

  private ExpressionBinder binder(ParserRuleContext syntax, String place) {
    refuseOutsideInput(syntax, place);
    return ExpressionBinder.forRows(binding, scope, place + "s");
  }

  private static Expr immutable(Expr expr, String problem) {
    if (!isImmutable(expr)) {
      throw SqlState.INVALID_OBJECT_DEFINITION.error(problem);
    }
    return expr;
  }

  private static boolean isImmutable(Expr expr) {
    return volatility(expr) == Volatility.IMMUTABLE;
  }

  /** The most that any of its calls depends on. */
  static Volatility volatility(Expr expr) {
    EnumSet<Volatility> all = EnumSet.of(Volatility.IMMUTABLE);
    expr.walk(
        node -> {
          if (node instanceof Expr.Call call && !isPlainCast(call)) {
            all.add(Functions.byId(call.function()).volatility());
          }
        });
    return Collections.max(all);
  }

  /** One function reads any type from text, and one writes it; only some types need the zone. */
  private static boolean isPlainCast(Expr.Call call) {
    return switch (call.function()) {
      case "$input(text)" -> hasFixedText(call.type().kind());
      case "$output(any)" -> hasFixedText(call.operands().get(0).type().kind());
      default -> false;
    };
  }

  private static boolean hasFixedText(Kind kind) {
    return kind.isInteger()
        || kind.isFloat()
        || kind.isGeometric()
        || List.of(Kind.NUMERIC, Kind.BOOLEAN, Kind.UUID, Kind.JSONB, Kind.BYTEA).contains(kind);
  }
}
