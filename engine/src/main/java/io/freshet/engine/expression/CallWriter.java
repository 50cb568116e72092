package io.freshet.engine.expression;

import static java.util.Objects.requireNonNull;

import io.freshet.core.function.CallTypes;
import io.freshet.core.function.Callee;
import io.freshet.core.function.Cancellable;
import io.freshet.core.function.Environment;
import io.freshet.core.function.Functions;
import io.freshet.core.function.Passing;
import io.freshet.core.function.ScalarFunction;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Routine;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes a call of a function's method, by the convention that {@code ScalarFunction} describes.
 */
final class CallWriter {
  private final LoopSource source;

  CallWriter(LoopSource source) {
    this.source = source;
  }

  Operand write(Expr.Call call, List<Operand> operands) {
    ScalarFunction function = Functions.byId(call.function());
    Method method = function.method();
    String invocation =
        LoopSource.fill(
            "%s.%s(%s)",
            method.getDeclaringClass().getName(),
            method.getName(),
            String.join(", ", arguments(call, function, operands)));
    Operand.Variable result = source.variable(call.type(), Form.of(function.resultPassing()));
    StringJoiner anyNull = new StringJoiner(" || ", "(", ")").add("false");
    if (function.strict()) {
      operands.forEach(operand -> anyNull.add(operand.isNull()));
    }
    source.line("if (!%s) {", anyNull);
    source.assign(result, invocation);
    if (!result.form().isPrimitive()) {
      source.line("%s = %s == null;", result.isNull(), result.name());
    }
    source.line("}");
    return result;
  }

  private List<String> arguments(Expr.Call call, ScalarFunction function, List<Operand> operands) {
    List<String> arguments = new ArrayList<>();
    for (Class<?> injected : function.injected()) {
      arguments.add(injected(injected, call));
    }
    for (int index = 0; index < function.passing().size(); index++) {
      if (function.passing().get(index) == Passing.VARIADIC) {
        StringJoiner tail = new StringJoiner(", ", "new Object[] {", "}");
        for (Operand operand : operands.subList(index, operands.size())) {
          tail.add(orNull(operand, "Object", source.value(operand, Form.BOXED)));
        }
        arguments.add(tail.toString());
      } else {
        arguments.add(argument(function, index, operands.get(index)));
      }
    }
    return arguments;
  }

  private String injected(Class<?> javaClass, Expr.Call call) {
    if (javaClass == Callee.class) {
      return source.bind(Callee.class, callee(requireNonNull(call.routine())));
    } else if (javaClass == Runnable.class) {
      return source.bind(Runnable.class, Context::checkCancelled);
    }
    return javaClass == Environment.class
        ? source.bind(Environment.class, Context::environment)
        : source.bind(
            new CallTypes(call.operands().stream().map(Expr::type).toList(), call.type()));
  }

  private static Binding callee(Routine routine) {
    if (routine.body() instanceof Routine.JavaBody java) {
      return new Binding.Known(guarded(routine, requireNonNull(java.jar()).callee(routine)));
    }
    Function<Context, @Nullable Object> body =
        Expression.compileScalar(((Routine.SqlBody) routine.body()).expression());
    return caller ->
        guarded(
            routine,
            arguments ->
                body.apply(
                    new Context(
                        caller.environment(), Arrays.asList(arguments), caller.checkCancelled())));
  }

  private static Callee guarded(Routine routine, Callee callee) {
    return routine.strict()
        ? arguments -> Arrays.asList(arguments).contains(null) ? null : callee.call(arguments)
        : callee;
  }

  private String argument(ScalarFunction function, int index, Operand operand) {
    Class<?> javaClass = function.parameterClass(index);
    Passing passing = function.passing().get(index);
    if (passing == Passing.COMPILED && operand instanceof Operand.Fixed fixed) {
      Binding compiled = fixed.boxed().map(text -> function.compile(index, (String) text));
      return source.bind(javaClass, isCancellable(javaClass) ? checking(compiled) : compiled);
    }
    String value = source.value(operand, Form.of(passing));
    if (javaClass.isPrimitive()) {
      return value;
    }
    String type = javaClass.getCanonicalName();
    if (passing == Passing.COMPILED) {
      value = LoopSource.fill("%s.of((String) %s)", type, value);
    }
    if (isCancellable(javaClass)) {
      value += ".checking(" + source.bind(Runnable.class, Context::checkCancelled) + ")";
    }
    return orNull(operand, type, value);
  }

  private static boolean isCancellable(Class<?> javaClass) {
    return Cancellable.class.isAssignableFrom(javaClass);
  }

  private static Binding checking(Binding compiled) {
    return context ->
        compiled.value(context) instanceof Cancellable<?> argument
            ? argument.checking(context.checkCancelled())
            : null;
  }

  private static String orNull(Operand operand, String javaType, String value) {
    return LoopSource.fill(
        "(%s ? (%s) null : (%s) %s)", operand.isNull(), javaType, javaType, value);
  }
}
