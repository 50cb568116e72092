package io.freshet.core.function;

import io.freshet.core.SqlState;
import io.freshet.core.type.Type;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the built-in scalar functions, operators and casts. */
public final class Functions {
  static final List<Class<?>> FAMILIES =
      List.of(
          Casts.class,
          IntegerFunctions.class,
          FloatFunctions.class,
          NumericFunctions.class,
          PowerFunctions.class,
          TrigonometricFunctions.class,
          TimeOperators.class,
          TimeFields.class,
          TimeFunctions.class,
          Periods.class,
          ClockFunctions.class,
          TimeWindows.class,
          PatternFunctions.class,
          LikePattern.class,
          StringFunctions.class,
          TokenFunctions.class,
          SimilarityFunctions.class,
          FormatFunctions.class,
          ArrayFunctions.class,
          ArrayEdits.class,
          Finishers.class,
          FrameFunctions.class,
          JsonFunctions.class,
          JsonEdits.class,
          RegexFunctions.class,
          RegexOperators.class,
          BinaryFunctions.class,
          SpatialFunctions.class,
          SpatialOperators.class,
          SketchFunctions.class,
          SetFunctions.class,
          RoutineCalls.class,
          CatalogCasts.class,
          CatalogFunctions.class,
          SystemFunctions.class);

  private static final Map<String, List<ScalarFunction>> BY_NAME = new HashMap<>();
  private static final Map<String, ScalarFunction> BY_ID = new HashMap<>();

  static {
    for (Class<?> family : FAMILIES) {
      for (Method method : family.getDeclaredMethods()) {
        for (Sql sql : method.getDeclaredAnnotationsByType(Sql.class)) {
          ScalarFunction function = ScalarFunction.of(sql, method);
          BY_NAME.computeIfAbsent(function.name(), name -> new ArrayList<>()).add(function);
          BY_ID.put(function.id(), function);
        }
      }
    }
    // Reflection lists methods in no fixed order.
    BY_NAME.replaceAll(
        (name, overloads) ->
            overloads.stream().sorted(Comparator.comparing(ScalarFunction::id)).toList());
  }

  private Functions() {}

  /** The overloads of a function's name or an operator's symbol; none if it is unknown. */
  public static List<ScalarFunction> named(String name) {
    return BY_NAME.getOrDefault(name, List.of());
  }

  /** Every function, in the order of their ids. */
  public static List<ScalarFunction> all() {
    return BY_ID.values().stream().sorted(Comparator.comparing(ScalarFunction::id)).toList();
  }

  /** The function that a plan names. */
  public static ScalarFunction byId(String id) {
    ScalarFunction function = find(id);
    if (function == null) {
      throw SqlState.UNDEFINED_FUNCTION.error("function " + id + " does not exist");
    }
    return function;
  }

  static @Nullable ScalarFunction find(String id) {
    return BY_ID.get(id);
  }

  /** The way from one type to another, or null if there is none. */
  public static @Nullable Cast cast(Type from, Type to) {
    return Cast.between(from, to);
  }
}
