package io.freshet.sql.bind;

import static java.util.Objects.requireNonNull;

import io.freshet.core.SqlState;
import io.freshet.core.catalog.Relation;
import io.freshet.core.function.Functions;
import io.freshet.core.plan.Constants;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Routine;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import io.freshet.sql.grammar.SqlLexer;
import io.freshet.sql.grammar.SqlParser.ArgumentContext;
import io.freshet.sql.grammar.SqlParser.CallContext;
import io.freshet.sql.grammar.SqlParser.ExpressionContext;
import io.freshet.sql.grammar.SqlParser.ExtractContext;
import io.freshet.sql.grammar.SqlParser.FunctionContext;
import io.freshet.sql.grammar.SqlParser.FunctionNameContext;
import io.freshet.sql.grammar.SqlParser.PositionContext;
import io.freshet.sql.grammar.SqlParser.SpecialCallContext;
import io.freshet.sql.grammar.SqlParser.SubstringContext;
import io.freshet.sql.grammar.SqlParser.TrimContext;
import io.freshet.sql.parse.Strings;
import io.freshet.sql.parse.Syntax;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Function calls, in the plain syntax and in SQL's special ones. */
final class FunctionBinder {
  static final int MAX_ARGUMENTS = 100;
  private static final int MAX_GROUPING_ARGUMENTS = 31;
  private static final Set<String> UNSUPPORTED =
      Set.of(
          "jsonb_path_exists",
          "jsonb_path_match",
          "jsonb_path_query",
          "jsonb_path_query_array",
          "jsonb_path_query_first",
          "to_tsquery",
          "to_tsvector");
  private static final Set<String> CLOCK_WORDS =
      Set.of("current_timestamp", "localtime", "localtimestamp");

  private final ExpressionBinder binder;

  FunctionBinder(ExpressionBinder binder) {
    this.binder = binder;
  }

  /** The call that a bare word such as {@code current_date} stands for, or null. */
  @Nullable Expr keyword(String word, int position) {
    String function = functionOf(word, position);
    return function == null ? null : binder.calls.function(function, List.of(), position);
  }

  /** The function behind such a word, or null. */
  static @Nullable String functionOf(String word, int position) {
    return switch (word) {
      case "current_date", "localtime", "localtimestamp", "current_schema" -> word;
      case "current_timestamp" -> "now";
      case "user", "current_user", "current_role", "session_user" -> "current_user";
      case "current_catalog" -> "current_database";
      case "current_time" ->
          throw Syntax.unsupported("CURRENT_TIME", position).withHint("Use LOCALTIME.");
      default -> null;
    };
  }

  Expr call(FunctionContext syntax) {

    CallContext call = syntax.call();
    int position = Syntax.position(call);
    String name = name(call.functionName());
    if (UNSUPPORTED.contains(name)) {
      throw Syntax.unsupported("function " + name, position);
    }
    Aggregates.Definition aggregate = Aggregates.named(name);
    if (!WindowCallBinder.signatures(name).isEmpty()
        && (aggregate == null || (syntax.WITHIN() == null && call.argument().isEmpty()))) {
      if (syntax.OVER() != null) {
        return new WindowCallBinder(binder, syntax).function(name);
      }
      throw SqlState.WRONG_OBJECT_TYPE
          .error("window function " + name + " requires an OVER clause")
          .atPosition(position);
    }
    if (aggregate != null) {
      return syntax.OVER() != null
          ? new WindowCallBinder(binder, syntax).aggregate(name, aggregate)
          : new AggregateBinder(binder, name, aggregate, syntax).bind(binder.grouping(position));
    }
    Expr result =
        name.equals("grouping") && !call.argument().isEmpty()
            ? grouping(arguments(call), position)
            : scalar(name, call);
    if (syntax.OVER() != null) {
      throw SqlState.WRONG_OBJECT_TYPE
          .error(
              "OVER specified, but " + name + " is not a window function nor an aggregate function")
          .atPosition(position);
    }
    String clause = aggregateClause(syntax, name);
    if (clause != null) {
      throw SqlState.WRONG_OBJECT_TYPE
          .error(clause + " specified, but " + name + " is not an aggregate function")
          .atPosition(position);
    }
    return result;
  }

  /** A call in FROM of a function that returns no set. */
  Expr inFrom(CallContext call) {
    String name = name(call.functionName());
    if (Aggregates.named(name) != null) {
      binder.grouping(Syntax.position(call));
    }
    return scalar(name, call);
  }

  /** A bit for each argument, the last one lowest, that is set where the group's set lacks it. */
  private Expr grouping(List<ExpressionContext> arguments, int position) {
    if (arguments.size() > MAX_GROUPING_ARGUMENTS) {
      throw SqlState.TOO_MANY_ARGUMENTS
          .error("GROUPING must have fewer than " + (MAX_GROUPING_ARGUMENTS + 1) + " arguments")
          .atPosition(position);
    }
    Grouping grouping = binder.grouping(position);
    Expr zero = Constants.of(Type.INTEGER, 0L);
    Expr bits = zero;
    for (int index = 0; index < arguments.size(); index++) {
      ExpressionContext key = arguments.get(index);
      Expr has =
          grouping.isGroupedBy(binder.forAggregateArguments().value(key), Syntax.position(key));
      Expr bit = Constants.of(Type.INTEGER, 1L << (arguments.size() - 1 - index));
      Expr term = new Expr.Case(List.of(has, zero, bit), Type.INTEGER);
      bits = index == 0 ? term : binder.calls.internal("+", bits, term);
    }
    return bits;
  }

  private Expr scalar(String name, CallContext call) {
    int position = Syntax.position(call);
    if (SetBinder.returnsSet(call)) {
      binder.admitSet(position);
      return new SetBinder(binder, call).value();
    }
    List<Routine> routines = routines(call.functionName());
    List<ExpressionContext> arguments =
        Functions.named(name).isEmpty() && routines.isEmpty()
            ? arguments(call)
            : call.argument().stream().map(ArgumentContext::expression).toList();
    List<Operand> operands = JsonRows.bind(binder, name, arguments);
    if (ConditionalBinder.NAMES.contains(name)) {
      return new ConditionalBinder(binder).call(name, operands, call);
    }
    if (operands.size() > MAX_ARGUMENTS) {
      throw SqlState.TOO_MANY_ARGUMENTS
          .error("cannot pass more than " + MAX_ARGUMENTS + " arguments to a function")
          .atPosition(position);
    }
    if (operands.size() == 1) {
      if (CLOCK_WORDS.contains(name) && Literals.isAtom(arguments.get(0), SqlLexer.INTEGER)) {
        Expr time = requireNonNull(keyword(name, position));
        int digits = Literals.smallInteger(requireNonNull(Literals.atom(arguments.get(0))));
        return binder.coercion.cast(
            new Operand.Typed(time, position),
            TypeNames.withFraction(time.type().kind(), digits),
            position);
      }
      Kind kind = TypeNames.kind(name);
      // A type's name is a cast, except that a polygon is made of points only by a function.
      boolean ofPoints = Type.arrayOf(Type.POINT).equals(operands.get(0).type());
      if (kind != null && !(kind == Kind.POLYGON && ofPoints)) {
        return binder.coercion.cast(operands.get(0), Type.of(kind), position);
      }
    }
    return binder.calls.function(
        name, routines, CallArguments.arrange(name, routines, operands, call), position);
  }

  private List<Routine> routines(FunctionNameContext syntax) {
    return syntax.DOT() == null || Syntax.name(syntax).equals(Relation.PUBLIC)
        ? binder.binding.routines.named(Syntax.name(syntax.getStop()))
        : List.of();
  }

  /** Whether a call with a name is something else than one of a scalar function. */
  static boolean isSpecial(String name) {
    return Aggregates.named(name) != null
        || !WindowCallBinder.signatures(name).isEmpty()
        || ConditionalBinder.NAMES.contains(name)
        || SetBinder.returnsSet(name)
        || UNSUPPORTED.contains(name)
        || TypeNames.kind(name) != null
        || name.equals("grouping");
  }

  /** The name to look up. One that users may not call is changed, so that it is not found. */
  static String name(FunctionNameContext syntax) {
    String name = Syntax.name(syntax.getStop());
    if (syntax.DOT() != null && !Syntax.name(syntax).equals("pg_catalog")) {
      return Syntax.name(syntax) + "." + name;
    }
    return Character.isLetter(name.codePointAt(0)) ? name : "\"" + name + "\"";
  }

  static List<ExpressionContext> arguments(CallContext call) {
    List<ExpressionContext> arguments = new ArrayList<>();
    for (ArgumentContext argument : call.argument()) {
      Syntax.refuse(argument.VARIADIC(), "VARIADIC");
      Syntax.refuse(argument.identifier(), "a named argument");
      arguments.add(argument.expression());
    }
    return arguments;
  }

  private static @Nullable String aggregateClause(FunctionContext syntax, String name) {
    if (syntax.call().STAR() != null) {
      return name + "(*)";
    } else if (syntax.call().DISTINCT() != null) {
      return "DISTINCT";
    } else if (syntax.WITHIN() != null) {
      return "WITHIN GROUP";
    } else if (syntax.call().orderBy() != null) {
      return "ORDER BY";
    }
    return syntax.FILTER() == null ? null : "FILTER";
  }

  /** The function that a special syntax calls. */
  static String specialName(SpecialCallContext syntax) {
    if (syntax instanceof TrimContext trim) {
      return trim.LEADING() != null ? "ltrim" : trim.TRAILING() != null ? "rtrim" : "btrim";
    }
    return Syntax.name(syntax);
  }

  Expr special(SpecialCallContext syntax) {
    int position = Syntax.position(syntax);
    List<Operand> operands = binder.bind(syntax.getRuleContexts(ExpressionContext.class));
    if (syntax instanceof ExtractContext extract) {
      String field =
          extract.string() == null
              ? Syntax.name(extract.identifier())
              : Strings.value(extract.string());
      operands.add(0, new Operand.Untyped(field, position));
    } else if (syntax instanceof PositionContext search) {
      return binder.calls.function(
          "position", binder.bind(List.of(search.haystack, search.needle)), position);
    } else if (syntax instanceof TrimContext trim && trim.subject != null) {
      Collections.rotate(operands, -1);
    } else if (syntax instanceof SubstringContext substring && substring.count != null) {
      if (substring.from == null) {
        operands.add(1, new Operand.Typed(Constants.of(Type.INTEGER, 1L), position));
        operands.set(
            2,
            new Operand.Typed(
                binder.coercion.cast(operands.get(2), Type.INTEGER, position), position));
      } else if (Syntax.position(substring.count) < Syntax.position(substring.from)) {
        Collections.swap(operands, 1, 2);
      }
    }
    return binder.calls.function(specialName(syntax), operands, position);
  }
}
