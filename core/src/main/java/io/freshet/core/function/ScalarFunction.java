package io.freshet.core.function;

import static java.util.Objects.requireNonNull;

import io.freshet.core.FreshetException;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One overload of a function, operator or cast. {@link Sql} gives the calling convention.
 *
 * @param id the name and declared parameter types; stored plans hold it, so it never changes
 * @param variadic whether the last parameter stands for any number of arguments, or none
 * @param injected the classes of the method's leading parameters: {@link Environment}, {@link
 *     CallTypes}, {@link Callee} or {@link Runnable}
 * @param passing for each of {@code parameters}, how the method takes it, after the injected ones
 */
public record ScalarFunction(
    String id,
    String name,
    List<TypePattern> parameters,
    boolean variadic,
    TypePattern result,
    boolean strict,
    Volatility volatility,
    Cast.Context castContext,
    Method method,
    List<Class<?>> injected,
    List<Passing> passing,
    Passing resultPassing) {

  static ScalarFunction of(Sql sql, Method method) {
    String signature = sql.value();
    int open = signature.indexOf('(');
    int close = signature.indexOf(')');
    List<TypePattern> parameters = new ArrayList<>();
    for (String parameter : signature.substring(open + 1, close).split(",", -1)) {
      if (!parameter.isEmpty()) {
        parameters.add(pattern(parameter.replace("...", "").strip()));
      }
    }
    List<Class<?>> injected = new ArrayList<>();
    List<Passing> passing = new ArrayList<>();
    for (Class<?> javaClass : method.getParameterTypes()) {
      if (List.of(Environment.class, CallTypes.class, Callee.class, Runnable.class)
          .contains(javaClass)) {
        injected.add(javaClass);
      } else {
        passing.add(Passing.of(javaClass));
      }
    }
    boolean zoned =
        sql.volatility() == Volatility.IMMUTABLE && injected.contains(Environment.class);
    return new ScalarFunction(
        signature.substring(0, close + 1),
        signature.substring(0, open),
        List.copyOf(parameters),
        signature.contains("..."),
        pattern(signature.substring(close + 2)),
        sql.strict(),
        zoned ? Volatility.ZONE_DEPENDENT : sql.volatility(),
        sql.cast(),
        method,
        List.copyOf(injected),
        List.copyOf(passing),
        Passing.of(method.getReturnType()));
  }

  private static TypePattern pattern(String name) {
    String constant = name.replace("[]", "").toUpperCase(Locale.ROOT);
    if (name.startsWith("any")) {
      return TypePattern.Wildcard.valueOf(constant);
    }
    Type type = Type.of(Kind.valueOf(constant));
    return new TypePattern.Exact(name.endsWith("[]") ? Type.arrayOf(type) : type);
  }

  /** The Java class that takes a declared parameter. */
  public Class<?> parameterClass(int parameter) {
    return method.getParameterTypes()[injected.size() + parameter];
  }

  /** The value to pass for a parameter that is {@link Passing#COMPILED}. */
  public Object compile(int parameter, String text) {
    try {
      return requireNonNull(call(parameterClass(parameter).getMethod("of", String.class), text));
    } catch (NoSuchMethodException e) {
      throw FreshetException.from(e);
    }
  }

  /** Whether a parameter is {@link Cancellable}. */
  public boolean mayRunLong() {
    return Arrays.stream(method.getParameterTypes()).anyMatch(Cancellable.class::isAssignableFrom);
  }

  /** Calls the function by reflection, on boxed values. */
  public @Nullable Object invoke(
      List<Type> argumentTypes,
      List<? extends @Nullable Object> arguments,
      Type resultType,
      Environment environment) {
    for (Object argument : arguments) {
      if (strict && argument == null) {
        return null;
      }
    }
    List<@Nullable Object> passed = new ArrayList<>();
    for (Class<?> javaClass : injected) {
      if (javaClass == Runnable.class) {
        Metadata session = environment.session();
        passed.add(session == null ? (Runnable) () -> {} : (Runnable) session::checkCancelled);
      } else {
        passed.add(
            javaClass == Environment.class
                ? environment
                : new CallTypes(argumentTypes, resultType));
      }
    }
    for (int i = 0; i < passing.size(); i++) {
      passed.add(
          passing.get(i) == Passing.VARIADIC
              ? arguments.subList(i, arguments.size()).toArray(new Object[0])
              : checking(pass(i, argumentTypes.get(i), arguments.get(i)), environment.session()));
    }
    Object value = call(method, passed.toArray());
    return value != null && resultPassing == Passing.ENCODED
        ? Values.decode(resultType, (Bytes) value)
        : value;
  }

  private @Nullable Object pass(int parameter, Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    return switch (passing.get(parameter)) {
      case ENCODED -> Values.encode(type, value);
      case COMPILED -> compile(parameter, (String) value);
      default -> value;
    };
  }

  private static @Nullable Object checking(@Nullable Object argument, @Nullable Metadata session) {
    return session != null && argument instanceof Cancellable<?> cancellable
        ? cancellable.checking(session::checkCancelled)
        : argument;
  }

  private static @Nullable Object call(Method method, Object... arguments) {
    try {
      return method.invoke(null, arguments);
    } catch (InvocationTargetException e) {
      throw FreshetException.from(requireNonNull(e.getCause()));
    } catch (IllegalAccessException e) {
      throw FreshetException.from(e);
    }
  }

  @Override
  public String toString() {
    return id;
  }
}
