package io.freshet.sql.bind;

import io.freshet.core.FreshetException;
import io.freshet.core.Memo;
import io.freshet.core.SqlState;
import io.freshet.core.function.Functions;
import io.freshet.core.function.Passing;
import io.freshet.core.function.ScalarFunction;
import io.freshet.core.function.TypePattern;
import io.freshet.core.function.Volatility;
import io.freshet.core.plan.Comparison;
import io.freshet.core.plan.Constants;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Routine;
import io.freshet.core.type.Type;
import io.freshet.sql.parse.Syntax;
import io.freshet.sql.time.ClockSolver;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes calls of scalar functions, operators and comparisons from operands. */
final class Calls {
  private static final String ADD_CASTS = " You might need to add explicit type casts.";

  /** All that the choice among the built-in overloads depends on. */
  private record Use(String name, List<@Nullable Type> types, boolean operator) {}

  private static final Memo<Use, List<Overloads.Match>> MATCHES = new Memo<>(1024);

  private final Binding binding;
  private final Coercion coercion;

  Calls(Binding binding, Coercion coercion) {
    this.binding = binding;
    this.coercion = coercion;
  }

  Expr function(String name, List<Operand> given, int position) {
    List<Operand> operands = SimilarityBinder.operands(this, name, given);
    List<ScalarFunction> overloads = Functions.named(name);
    Overloads.Match match = onlyFunction(name, matches(name, operands, false), operands, position);
    return call(overloads.get(match.overload()), match, operands, position);
  }

  /** The same among users' functions too. A built-in one hides any with the same parameters. */
  Expr function(String name, List<Routine> routines, List<Operand> operands, int position) {
    if (routines.isEmpty()) {
      return function(name, operands, position);
    }
    List<ScalarFunction> builtIn = Functions.named(name);
    List<List<TypePattern>> signatures = signatures(builtIn, operands.size());
    List<Routine> visible = new ArrayList<>();
    for (Routine routine : routines) {
      List<TypePattern> signature =
          routine.parameterTypes().stream().<TypePattern>map(TypePattern.Exact::new).toList();
      if (!signatures.contains(signature)) {
        signatures.add(signature);
        visible.add(routine);
      }
    }
    Overloads.Match match = chooseFunction(name, signatures, operands, position);
    return match.overload() < builtIn.size()
        ? call(builtIn.get(match.overload()), match, operands, position)
        : new Inliner(binding, this, coercion, position)
            .call(
                visible.get(match.overload() - builtIn.size()),
                match.arguments(operands, coercion));
  }

  /**
   * A call that the binder itself makes up, of a function or an operator that it knows to exist.
   */
  Expr internal(String name, Expr... arguments) {
    return function(
        name,
        Arrays.stream(arguments).<Operand>map(expr -> new Operand.Typed(expr, 0)).toList(),
        0);
  }

  /** The one signature of a function or an aggregate that suits the operands best. */
  static Overloads.Match chooseFunction(
      String name, List<List<TypePattern>> signatures, List<Operand> operands, int position) {
    return onlyFunction(name, Overloads.choose(signatures, operands, false), operands, position);
  }

  private static Overloads.Match onlyFunction(
      String name, List<Overloads.Match> matches, List<Operand> operands, int position) {
    if (matches.size() == 1) {
      return matches.get(0);
    }
    if (matches.isEmpty()) {
      throw noFunction(name, operands, position);
    }
    throw SqlState.AMBIGUOUS_FUNCTION
        .error(describeFunction(name, operands) + " is not unique")
        .withHint("Could not choose a best candidate function." + ADD_CASTS)
        .atPosition(position);
  }

  static FreshetException noFunction(String name, List<Operand> operands, int position) {
    return SqlState.UNDEFINED_FUNCTION
        .error(describeFunction(name, operands) + " does not exist")
        .withHint("No function matches the given name and argument types." + ADD_CASTS)
        .atPosition(position);
  }

  private static String describeFunction(String name, List<Operand> operands) {
    return "function "
        + name
        + operands.stream().map(Operand::typeName).collect(Collectors.joining(", ", "(", ")"));
  }

  /** A prefix or infix operator, comparisons among them. */
  Expr operator(String symbol, List<Operand> operands, int position) {
    Comparison comparison = comparison(symbol);
    if (comparison != null) {
      return compare(comparison, operands.get(0), operands.get(1), position);
    } else if (SimilarityBinder.isSimilarity(symbol, operands)) {
      return SimilarityBinder.comparison(this, binding.views.similarity(), operands, position);
    }
    List<ScalarFunction> overloads = Functions.named(symbol);
    List<Overloads.Match> matches = matches(symbol, operands, true);
    if (matches.isEmpty()) {
      throw noOperator(symbol, operands, position);
    }
    if (matches.size() > 1) {
      throw SqlState.AMBIGUOUS_FUNCTION
          .error("operator is not unique: " + describe(symbol, operands))
          .withHint("Could not choose a best candidate operator." + ADD_CASTS)
          .atPosition(position);
    }
    return call(overloads.get(matches.get(0).overload()), matches.get(0), operands, position);
  }

  /** The comparison that a symbol stands for, or null. */
  static @Nullable Comparison comparison(String symbol) {
    for (Comparison comparison : Comparison.values()) {
      if (comparison.symbol().equals(symbol)) {
        return comparison;
      }
    }
    return symbol.equals("!=") ? Comparison.NOT_EQUAL : null;
  }

  Expr compare(Comparison comparison, Operand left, Operand right, int position) {
    return binding.movingNow.follow(comparison(comparison, left, right, position));
  }

  /** The two operands in the type in which they are compared. */
  Expr.Compare comparison(Comparison comparison, Operand left, Operand right, int position) {
    Type type = TypeRules.comparison(left.type(), right.type());
    if (type == null) {
      String symbol = comparison == Comparison.NOT_DISTINCT ? "=" : comparison.symbol();
      throw noOperator(symbol, List.of(left, right), position);
    }
    return new Expr.Compare(
        comparison, coercion.argument(left, type), coercion.argument(right, type));
  }

  private Expr call(
      ScalarFunction function, Overloads.Match match, List<Operand> operands, int position) {
    return admit(
        new Expr.Call(
            function.id(),
            match.arguments(operands, coercion),
            match.resolve(function.result(), null)),
        position);
  }

  /** Refuses a call that the statement cannot make, and computes one on constants. */
  Expr admit(Expr.Call call, int position) {
    ScalarFunction function = Functions.byId(call.function());
    if (binding.purpose == Binding.Purpose.VIEW && ClockSolver.isClock(call)) {
      binding.movingNow.read(call, position);
    } else if (binding.purpose == Binding.Purpose.VIEW
        && function.volatility().compareTo(Volatility.STABLE) >= 0) {
      Routine routine = call.routine();
      if (routine != null && routine.body() instanceof Routine.JavaBody) {
        throw Syntax.unsupported(
                "the "
                    + routine.volatility()
                    + " function "
                    + routine.signature()
                    + " in a materialized view",
                position)
            .withHint(
                "If it always gives the same result for the same arguments, declare it IMMUTABLE.");
      }
      binding.refuseInView((routine == null ? function.name() : routine.name()) + "()", position);
    }
    tryPattern(function, call, position);
    SpatialArguments.check(function.name(), call.operands(), position);
    SimilarityBinder.checkConstant(function.name(), call, position);
    return coercion.fold(call);
  }

  /**
   * A constant pattern that is bad under its flags would fail every row to come, so a view's call
   * is first tried on empty text.
   */
  void tryPattern(ScalarFunction function, Expr.Call call, int position) {
    if (binding.purpose != Binding.Purpose.VIEW || !function.mayRunLong()) {
      return;
    }
    List<Type> types = call.operands().stream().map(Expr::type).toList();
    List<@Nullable Object> values = new ArrayList<>(List.of(""));
    for (int index = 1; index < types.size(); index++) {
      if (call.operands().get(index) instanceof Expr.Constant constant) {
        values.add(Constants.value(constant));
      } else if (function.passing().get(index) == Passing.COMPILED) {
        return;
      } else {
        values.add(types.get(index).kind().isInteger() ? (Object) 1L : "");
      }
    }
    try {
      function.invoke(types, values, call.type(), binding.environment);
    } catch (FreshetException failure) {
      throw failure.atPosition(position);
    }
  }

  private static List<Overloads.Match> matches(
      String name, List<Operand> operands, boolean operator) {
    List<@Nullable Type> types = new ArrayList<>();
    operands.forEach(operand -> types.add(operand.type()));
    return MATCHES.get(
        new Use(name, types, operator),
        use ->
            Overloads.choose(signatures(Functions.named(name), types.size()), operands, operator));
  }

  private static List<List<TypePattern>> signatures(List<ScalarFunction> overloads, int arguments) {
    List<List<TypePattern>> signatures = new ArrayList<>();
    for (ScalarFunction function : overloads) {
      List<TypePattern> parameters = new ArrayList<>(function.parameters());
      if (function.variadic()) {
        TypePattern tail = parameters.remove(parameters.size() - 1);
        parameters.addAll(Collections.nCopies(Math.max(0, arguments - parameters.size()), tail));
      }
      signatures.add(parameters);
    }
    return signatures;
  }

  static FreshetException noOperator(String symbol, List<Operand> operands, int position) {
    return SqlState.UNDEFINED_FUNCTION
        .error("operator does not exist: " + describe(symbol, operands))
        .withHint(
            operands.size() == 1
                ? "No operator matches the given name and argument type. You might need to add an explicit type cast."
                : "No operator matches the given name and argument types." + ADD_CASTS)
        .atPosition(position);
  }

  private static String describe(String symbol, List<Operand> operands) {
    String right = symbol + " " + operands.get(operands.size() - 1).typeName();
    return operands.size() == 1 ? right : operands.get(0).typeName() + " " + right;
  }
}
