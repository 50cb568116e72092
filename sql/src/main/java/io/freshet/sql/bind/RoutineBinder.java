package io.freshet.sql.bind;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.catalog.Field;
import io.freshet.core.function.Cast;
import io.freshet.core.function.Volatility;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Routine;
import io.freshet.core.type.Type;
import io.freshet.sql.Command;
import io.freshet.sql.grammar.SqlLexer;
import io.freshet.sql.grammar.SqlParser.CreateFunctionContext;
import io.freshet.sql.grammar.SqlParser.DropFunctionContext;
import io.freshet.sql.grammar.SqlParser.ExpressionContext;
import io.freshet.sql.grammar.SqlParser.FunctionClauseContext;
import io.freshet.sql.grammar.SqlParser.FunctionParameterContext;
import io.freshet.sql.grammar.SqlParser.FunctionParametersContext;
import io.freshet.sql.grammar.SqlParser.FunctionSignatureContext;
import io.freshet.sql.grammar.SqlParser.QueryContext;
import io.freshet.sql.grammar.SqlParser.SelectContext;
import io.freshet.sql.optimize.Expressions;
import io.freshet.sql.parse.ScriptParser;
import io.freshet.sql.parse.Strings;
import io.freshet.sql.parse.Syntax;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** CREATE FUNCTION and DROP FUNCTION. */
final class RoutineBinder {
  private static final int MAX_EXPANDED_NODES = 10_000;

  /** What a statement may say once. */
  private enum Clause {
    LANGUAGE,
    BODY,
    STRICTNESS,
    VOLATILITY
  }

  private final Binding binding;
  private final Map<Clause, FunctionClauseContext> clauses = new EnumMap<>(Clause.class);

  RoutineBinder(Binding binding) {
    this.binding = binding;
  }

  Command bind(DropFunctionContext drop) {
    List<Command.Signature> signatures = new ArrayList<>();
    for (FunctionSignatureContext each : drop.functionSignature()) {
      signatures.add(
          new Command.Signature(
              RelationNames.created(each.qualifiedName()),
              each.functionParameters() == null
                  ? null
                  : parameters(each.functionParameters()).stream().map(Field::type).toList()));
    }
    return new Command.DropFunctions(signatures, drop.EXISTS() != null, drop.CASCADE() != null);
  }

  Command bind(CreateFunctionContext create) {
    Syntax.refuse(create.SETOF(), "RETURNS SETOF");
    Syntax.refuse(create.TABLE(), "RETURNS TABLE");
    Syntax.refuse(create.BEGIN(), "BEGIN ATOMIC");
    String name = RelationNames.created(create.qualifiedName());
    if (FunctionBinder.isSpecial(name)) {
      throw SqlState.DUPLICATE_FUNCTION
          .error(
              "the name \"" + name + "\" belongs to a built-in function that cannot be overloaded")
          .atPosition(Syntax.position(create.qualifiedName()));
    }
    create.functionClause().forEach(this::note);
    List<Field> parameters = parameters(create.functionParameters());
    Type result = TypeNames.resolve(create.typeName()).unmodified();
    Routine.Body body = body(create, name, parameters, result);
    FunctionClauseContext strictness = clauses.get(Clause.STRICTNESS);
    boolean strict = strictness != null && strictness.CALLED() == null;
    return new Command.CreateFunction(
        new Routine(0, name, parameters, result, strict, volatility(body), body),
        create.ifNotExists() != null,
        ViewBinder.replaces(create.REPLACE(), create.ifNotExists()));
  }

  /** The clauses that only advise PostgreSQL's planner change nothing. */
  private void note(FunctionClauseContext syntax) {
    Clause clause =
        switch (syntax.getStart().getType()) {
          case SqlLexer.LANGUAGE -> Clause.LANGUAGE;
          case SqlLexer.AS -> Clause.BODY;
          case SqlLexer.STRICT, SqlLexer.CALLED, SqlLexer.RETURNS -> Clause.STRICTNESS;
          case SqlLexer.IMMUTABLE, SqlLexer.STABLE, SqlLexer.VOLATILE -> Clause.VOLATILITY;
          default -> null;
        };
    if (clause != null && clauses.put(clause, syntax) != null) {
      throw SqlState.SYNTAX_ERROR
          .error("conflicting or redundant options")
          .atPosition(Syntax.position(syntax));
    }
  }

  private static List<Field> parameters(FunctionParametersContext list) {
    if (list.functionParameter().size() > FunctionBinder.MAX_ARGUMENTS) {
      throw SqlState.TOO_MANY_ARGUMENTS.error(
          "functions cannot have more than " + FunctionBinder.MAX_ARGUMENTS + " arguments");
    }
    List<Field> parameters = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (FunctionParameterContext parameter : list.functionParameter()) {
      Syntax.refuse(parameter.expression(), "a parameter's default");
      if (parameter.direction != null && parameter.IN() == null) {
        throw Syntax.unsupported(
            "a parameter that is " + parameter.direction.getText().toUpperCase(Locale.ROOT),
            parameter);
      }
      String name = parameter.identifier() == null ? "" : Syntax.name(parameter.identifier());
      if (!name.isEmpty() && !names.add(name)) {
        throw invalid("parameter name \"" + name + "\" used more than once", parameter);
      }
      parameters.add(new Field(name, TypeNames.resolve(parameter.typeName()).unmodified()));
    }
    return List.copyOf(parameters);
  }

  private Volatility volatility(Routine.Body body) {
    if (body instanceof Routine.SqlBody sql) {
      return RowExpressions.volatility(sql.expression());
    }
    FunctionClauseContext declared = clauses.get(Clause.VOLATILITY);
    return declared == null ? Volatility.VOLATILE : Volatility.valueOf(Syntax.keywords(declared));
  }

  private Routine.Body body(
      CreateFunctionContext create, String name, List<Field> parameters, Type result) {
    FunctionClauseContext as = clauses.get(Clause.BODY);
    if ((as == null) == (create.expression() == null)) {
      throw invalid(
          as == null ? "no function body specified" : "duplicate function body specified", create);
    }
    if (isJava(create)) {
      if (as == null || as.string().size() != 2) {
        throw invalid("a function in Java needs AS 'path.jar', 'com.example.Class.method'", create);
      }
      return new Routine.JavaBody(Strings.value(as.string(1)), Strings.value(as.string(0)), null);
    } else if (as == null) {
      return sqlBody(create.expression(), name, parameters, result);
    } else if (as.string().size() != 1) {
      throw invalid("only one AS item needed for language \"sql\"", as);
    }
    try {
      return sqlBody(selected(Strings.value(as.string(0))), name, parameters, result);
    } catch (FreshetException failure) {
      throw failure.movedTo(Syntax.position(as.string(0)));
    }
  }

  private boolean isJava(CreateFunctionContext create) {
    FunctionClauseContext clause = clauses.get(Clause.LANGUAGE);
    if (clause == null) {
      if (create.expression() == null) {
        throw invalid("no language specified", create);
      }
      return false;
    }
    String language = Options.text(clause.optionValue()).toLowerCase(Locale.ROOT);
    if (!language.equals("sql") && !language.equals("java")) {
      throw Syntax.unsupported("language \"" + language + "\"", clause)
          .withHint("The languages are sql and java.");
    }
    return language.equals("java");
  }

  private static ExpressionContext selected(String text) {
    QueryContext query = ScriptParser.parseOnlyQuery(text);
    SelectContext select = query.queryTerm(0).select();
    if (query.getChildCount() != 1
        || select == null
        || select.getChildCount() != 2
        || select.selectItem().size() != 1
        || select.selectItem(0).expression() == null) {
      throw Syntax.unsupported("a function's body other than SELECT and one expression", query);
    }
    return select.selectItem(0).expression();
  }

  private Routine.SqlBody sqlBody(
      ExpressionContext syntax, String name, List<Field> parameters, Type result) {
    List<@Nullable Type> types = new ArrayList<>();
    List<Expr> arguments = new ArrayList<>();
    for (Field parameter : parameters) {
      types.add(parameter.type());
      arguments.add(new Expr.Parameter(arguments.size(), parameter.type()));
    }
    Binding own =
        new Binding(
            binding.catalog,
            binding.environment,
            new Parameters(types),
            Binding.Purpose.FUNCTION_BODY);
    Scope scope = new Scope(List.of(new Scope.Source(name, null, parameters)));
    ExpressionBinder binder = ExpressionBinder.forRows(own, scope, "the body of a function");
    Operand value = binder.bind(syntax);
    binding.views.followWith(own.views);
    Expr body = binder.coercion.convert(value, result, Cast.Context.ASSIGNMENT);
    if (body == null) {
      throw invalid("return type mismatch in function declared to return " + result, syntax)
          .withDetail("Actual return type is " + value.typeName() + ".");
    }
    if (Inliner.expandedSize(body) > MAX_EXPANDED_NODES
        || Inliner.expandedDepth(body) > 2 * Syntax.MAX_NESTING) {
      throw SqlState.STATEMENT_TOO_COMPLEX
          .error("function is too complex")
          .withHint("The bodies of the functions that it calls count too.");
    }
    return new Routine.SqlBody(
        Expressions.substitute(body, arguments), Syntax.text(syntax), own.routines.used());
  }

  private static FreshetException invalid(String message, ParseTree at) {
    return SqlState.INVALID_FUNCTION_DEFINITION.error(message).atPosition(Syntax.position(at));
  }
}
