package io.freshet.engine.expression;

import io.freshet.core.FreshetException;
import io.freshet.core.column.Batch;
import io.freshet.core.column.Column;
import io.freshet.core.plan.Constants;
import io.freshet.core.plan.Expr;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An expression that is ready to be evaluated, by any number of threads. */
public interface Expression {
  /** A value for each row, which is NULL where the row fails. */
  Column evaluate(Batch batch, Context context, RowFailures failures);

  /** Generates code for anything but a bare column, constant or parameter. */
  static Expression compile(Expr expression, Compilation when) {
    if (expression instanceof Expr.Relabel relabel) {
      return compile(relabel.value(), when);
    }
    if (expression instanceof Expr.Input input) {
      return (batch, context, failures) -> batch.column(input.index());
    }
    Type type = expression.type();
    Binding fixed = Binding.of(expression);
    if (fixed != null) {
      return (batch, context, failures) ->
          Constants.column(type, fixed.value(context)).select(new int[batch.size()], batch.size());
    }
    return GridCells.suits(expression)
        ? new GridCells((Expr.Call) expression, when)
        : new CompiledExpression(expression, when);
  }

  /** Compiles an expression that reads no input to a function that gives its boxed value. */
  static Function<Context, @Nullable Object> compileScalar(Expr expression) {
    Binding fixed = Binding.of(expression);
    if (fixed != null) {
      return fixed::value;
    }
    Expression compiled = compile(expression, Compilation.WHEN_HOT);
    return context -> {
      RowFailures failures = new RowFailures(1);
      Column value = compiled.evaluate(new Batch(List.of(), 1), context, failures);
      FreshetException failure = failures.of(0);
      if (failure != null) {
        throw failure;
      }
      return Values.get(expression.type(), value, 0);
    };
  }
}
