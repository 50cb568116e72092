package io.freshet.sql.bind;

import io.freshet.core.SqlState;
import io.freshet.core.function.Cast;
import io.freshet.core.function.Functions;
import io.freshet.core.plan.Comparison;
import io.freshet.core.plan.Constants;
import io.freshet.core.plan.Expr;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import io.freshet.sql.grammar.SqlParser.ArrayContext;
import io.freshet.sql.grammar.SqlParser.ExpressionContext;
import io.freshet.sql.grammar.SqlParser.QuantifiedContext;
import io.freshet.sql.grammar.SqlParser.SubscriptContext;
import io.freshet.sql.parse.Syntax;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** ARRAY[...], subscripts, ANY and ALL. Arrays have one dimension. */
final class ArrayBinder {

  private static final String NESTED = "an array of more than one dimension";

  private final ExpressionBinder binder;

  ArrayBinder(ExpressionBinder binder) {
    this.binder = binder;
  }

  /** The type of an array of such elements. */
  static Type arrayOf(Type element, int position) {
    if (element.kind() == Kind.ARRAY) {
      throw Syntax.unsupported(NESTED, position);
    }
    return Type.arrayOf(element.unmodified());
  }

  /** The element type is given if a cast follows, and is then applied to each element. */
  Expr construct(ArrayContext array, @Nullable Type castTo) {
    int position = Syntax.position(array);
    Syntax.refuse(array.elements().elements(0), NESTED);
    List<Operand> operands = binder.bind(array.elements().expression());
    if (operands.isEmpty() && castTo == null) {
      throw SqlState.INDETERMINATE_DATATYPE
          .error("cannot determine type of empty array")
          .withHint("Explicitly cast to the desired type, for example ARRAY[]::integer[].")
          .atPosition(position);
    }
    Type type = arrayOf(castTo != null ? castTo : TypeRules.common(operands, "ARRAY"), position);
    List<Expr> elements = new ArrayList<>();
    for (Operand operand : operands) {
      elements.add(
          castTo != null
              ? binder.coercion.cast(operand, castTo, operand.position())
              : binder.coercion.unify(operand, type.elementType(), "ARRAY"));
    }
    return binder.coercion.fold(
        new Expr.Call(Functions.named("array_construct").get(0).id(), List.copyOf(elements), type));
  }

  Expr subscript(SubscriptContext subscript) {
    Syntax.refuse(
        subscript.value() instanceof SubscriptContext inner && inner.COLON() != null ? inner : null,
        NESTED);
    Expr array = binder.value(subscript.value());
    if (array.type().kind() == Kind.JSONB) {
      return binder.calls.internal("jsonb_extract_path", array, jsonStep(subscript));
    }
    if (array.type().kind() == Kind.POINT || array.type().kind() == Kind.BOX) {
      return coordinate(array, subscript);
    }
    if (array.type().kind() != Kind.ARRAY) {
      Syntax.refuse(subscript.value() instanceof SubscriptContext inner ? inner : null, NESTED);
      throw SqlState.DATATYPE_MISMATCH
          .error(
              "cannot subscript type "
                  + array.type().unmodified()
                  + " because it does not support subscripting")
          .atPosition(Syntax.position(subscript));
    }
    Expr first = index(subscript.index, 1);
    if (subscript.COLON() == null) {
      return binder.calls.internal("array_get", array, first);
    }
    Expr last = index(subscript.expression(subscript.index == null ? 0 : 1), Integer.MAX_VALUE);
    return binder.calls.internal("array_slice", array, first, last);
  }

  /** A point's x or y, or a box's upper right or lower left corner. */
  private Expr coordinate(Expr geometry, SubscriptContext subscript) {
    Syntax.refuse(subscript.COLON() == null ? null : subscript, "a slice of a " + geometry.type());
    Expr index = index(subscript.index, 0);
    int axis =
        List.of(Constants.of(Type.INTEGER, 0L), Constants.of(Type.INTEGER, 1L)).indexOf(index);
    return geometry.type().kind() == Kind.POINT && axis >= 0
        ? binder.calls.internal(axis == 0 ? "$x" : "$y", geometry)
        : binder.calls.internal("$subscript", geometry, index);
  }

  /** A key or an index, as the text that it is in a path. */
  private Expr jsonStep(SubscriptContext subscript) {
    int position = Syntax.position(subscript.OPEN_BRACKET()) + 1;
    if (subscript.COLON() != null) {
      throw SqlState.DATATYPE_MISMATCH
          .error("jsonb subscript does not support slices")
          .atPosition(position);
    }
    Operand step = binder.bind(subscript.index);
    Type type = step.type();
    if (type != null
        && !TypeRules.isImplicit(type, Type.TEXT)
        && !TypeRules.isImplicit(type, Type.INTEGER)) {
      throw SqlState.DATATYPE_MISMATCH
          .error("subscript type " + step.typeName() + " is not supported")
          .withHint("jsonb subscript must be coercible to either integer or text.")
          .atPosition(step.position());
    }
    return binder.coercion.cast(step, Type.TEXT, position);
  }

  private Expr index(@Nullable ExpressionContext syntax, long omitted) {
    if (syntax == null) {
      return Constants.of(Type.INTEGER, omitted);
    }
    Expr index =
        binder.coercion.convert(binder.bind(syntax), Type.INTEGER, Cast.Context.ASSIGNMENT);
    if (index == null) {
      throw SqlState.DATATYPE_MISMATCH
          .error("array subscript must have type integer")
          .atPosition(Syntax.position(syntax));
    }
    return index;
  }

  /** {@code value operator ANY (array)}, or ALL. */
  Expr quantified(String symbol, Operand value, QuantifiedContext syntax, int position) {

    Operand array = binder.bind(syntax.expression());
    Operand element = element(array, position);
    Comparison comparison = Calls.comparison(symbol);
    boolean all = syntax.ALL() != null;
    if (comparison == null) {
      Expr elements = binder.coercion.settle(array, Type.arrayOf(Type.TEXT));
      return new SubqueryBinder(binder).quantified(symbol, value, elements, all, position);
    }
    Type type = TypeRules.comparison(value.type(), element.type());
    if (type == null) {
      throw Calls.noOperator(symbol, List.of(value, element), position);
    }
    Expr left = binder.coercion.argument(value, type);
    Expr right = binder.coercion.argument(array, arrayOf(type, position));
    if (comparison == (all ? Comparison.NOT_EQUAL : Comparison.EQUAL)
        && right instanceof Expr.Constant constant
        && Constants.value(constant) instanceof List<?> candidates
        && !candidates.isEmpty()) {
      return PredicateBinder.negateIf(
          all,
          new Expr.In(left, candidates.stream().map(each -> Constants.of(type, each)).toList()));
    }
    Expr operator = Constants.of(Type.TEXT, comparison.symbol());
    return binder.calls.internal(all ? "array_all" : "array_any", operator, left, right);
  }

  /** Stands for any element of the array while the operator is chosen. */
  private static Operand element(Operand array, int position) {
    Type type = array.type();
    if (type != null && type.kind() != Kind.ARRAY) {
      throw SqlState.WRONG_OBJECT_TYPE
          .error("op ANY/ALL (array) requires array on right side")
          .atPosition(position);
    }
    return type == null
        ? new Operand.Untyped(null, position)
        : new Operand.Typed(Literals.nullOf(type.elementType()), position);
  }
}
