package io.freshet.sql.explain;

import io.freshet.core.function.Functions;
import io.freshet.core.plan.Constants;
import io.freshet.core.plan.Expr;
import io.freshet.core.type.Kind;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Writes expressions much as SQL does. Casts that change no bit are left out. */
public final class ExpressionText {
  private static final Set<String> CASTS =
      Set.of("$input", "$output", "$fit", "$fit_or_cut", "$cast_elements", "$look_up", "$oid_of");

  private final List<String> columns;

  /** For expressions over columns that are known by the given labels. */
  public ExpressionText(List<String> columns) {
    this.columns = columns;
  }

  public static String quote(String name) {
    return name.matches("[a-z_][a-z0-9_]*") ? name : "\"" + name.replace("\"", "\"\"") + "\"";
  }

  /** Whether it needs parentheses to be an operand. */
  static boolean isInfix(Expr expr) {
    if (expr instanceof Expr.Relabel relabel) {
      return isInfix(relabel.value());
    }
    return expr instanceof Expr.Condition
        || (expr instanceof Expr.Call call && call.routine() == null && isOperator(name(call)));
  }

  public String of(Expr expr) {
    if (expr instanceof Expr.Input input) {
      return columns.get(input.index());
    } else if (expr instanceof Expr.Constant constant) {
      return constant(constant);
    } else if (expr instanceof Expr.Parameter parameter) {
      return "$" + (parameter.index() + 1);
    } else if (expr instanceof Expr.Relabel relabel) {
      return of(relabel.value());
    } else if (expr instanceof Expr.Call call) {
      return call(call);
    } else if (expr instanceof Expr.Condition condition) {
      return condition(condition);
    } else if (expr instanceof Expr.Case) {
      return choice(expr.operands());
    } else if (expr instanceof Expr.Extreme extreme) {
      return (extreme.greatest() ? "greatest" : "least") + list(expr.operands());
    }
    return (expr instanceof Expr.Coalesce ? "coalesce" : "nullif") + list(expr.operands());
  }

  private static String constant(Expr.Constant constant) {
    String text = constant.text();
    Kind kind = constant.type().kind();
    if (text == null) {
      return "NULL";
    } else if (kind == Kind.BOOLEAN) {
      return String.valueOf(Constants.value(constant));
    } else if (kind.isNumber() && Character.isDigit(text.charAt(text.length() - 1))) {
      return text;
    }
    return "'" + text.replace("'", "''") + (kind.isText() ? "'" : "'::" + constant.type());
  }

  private String call(Expr.Call call) {
    String name = name(call);
    List<Expr> operands = call.operands();
    if (call.routine() != null) {
      return quote(call.routine().name()) + list(operands);
    } else if (name.startsWith("::") || CASTS.contains(name)) {
      return operand(operands.get(0)) + "::" + call.type();
    } else if (name.equals("$x") || name.equals("$y")) {
      return operand(operands.get(0)) + (name.equals("$x") ? "[0]" : "[1]");
    } else if (name.equals("$subscript")) {
      return operand(operands.get(0)) + "[" + of(operands.get(1)) + "]";
    } else if (isOperator(name)) {
      return operands.size() == 1 ? name + operand(operands.get(0)) : infix(operands, name);
    }
    return name.replace("$", "") + list(operands);
  }

  private String condition(Expr.Condition condition) {
    List<Expr> operands = condition.operands();
    if (condition instanceof Expr.Compare compare) {
      return infix(operands, compare.comparison().symbol());
    } else if (condition instanceof Expr.In in) {
      return operand(in.value()) + " IN " + list(in.candidates());
    } else if (condition instanceof Expr.IsNull test) {
      return operand(test.value()) + " IS NULL";
    } else if (condition instanceof Expr.Not not) {
      return not.value() instanceof Expr.IsNull test
          ? operand(test.value()) + " IS NOT NULL"
          : "NOT " + operand(not.value());
    }
    return infix(operands, condition instanceof Expr.And ? "AND" : "OR");
  }

  private String choice(List<Expr> operands) {
    StringBuilder text = new StringBuilder("CASE");
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      text.append(" WHEN ")
          .append(of(operands.get(i)))
          .append(" THEN ")
          .append(of(operands.get(i + 1)));
    }
    return text + " ELSE " + of(operands.get(operands.size() - 1)) + " END";
  }

  private String infix(List<Expr> operands, String symbol) {
    StringJoiner text = new StringJoiner(" " + symbol + " ");
    operands.forEach(operand -> text.add(operand(operand)));
    return text.toString();
  }

  private String list(List<? extends Expr> operands) {
    StringJoiner text = new StringJoiner(", ", "(", ")");
    operands.forEach(operand -> text.add(of(operand)));
    return text.toString();
  }

  private String operand(Expr expr) {
    return isInfix(expr) ? "(" + of(expr) + ")" : of(expr);
  }

  private static String name(Expr.Call call) {
    return Functions.byId(call.function()).name();
  }

  private static boolean isOperator(String name) {
    return !Character.isLetterOrDigit(name.charAt(name.length() - 1));
  }
}
