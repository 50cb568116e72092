package io.freshet.core.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a public static method a SQL function, operator or cast.
 *
 * <p>The Javadoc of a function's overloads is its text in {@code docs/functions.md}. There "then"
 * leads to the arguments that may be left out.
 *
 * <p>The calling convention, which {@link ScalarFunction} exposes as data:
 *
 * <ul>
 *   <li>Leading parameters of class {@link Environment}, {@link CallTypes} or {@link Callee} are
 *       injected. So is a {@link Runnable}, which throws once the statement is cancelled.
 *   <li>The class of each other parameter, and of the result, says how the value is passed: see
 *       {@link Passing}.
 *   <li>A strict function is not called when an argument is NULL, even one in its variadic tail:
 *       the result is NULL. Any other takes references, which are null for NULL.
 *   <li>A result that is a reference may be null, for NULL.
 *   <li>A function fails only by {@code FreshetException}.
 * </ul>
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Repeatable(Sql.Overloads.class)
@interface Sql {
  /**
   * The signature, such as {@code substr(text, integer) text}. A type is a {@code Kind} or a {@link
   * TypePattern.Wildcard} in lower case, with {@code []} for an array and {@code ...} for a
   * variadic tail. An operator is named by its symbol and a cast by {@code ::} and its target. A
   * name that starts with {@code $} is hidden from users.
   */
  String value();

  boolean strict() default true;

  /** An immutable function that takes the environment counts as zone-dependent. */
  Volatility volatility() default Volatility.IMMUTABLE;

  /** For a cast, where it may be applied. */
  Cast.Context cast() default Cast.Context.EXPLICIT;

  /** The signatures that one method serves. */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.METHOD)
  @interface Overloads {
    Sql[] value();
  }
}
