package io.freshet.core.function;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.type.Bytes;
import io.freshet.core.type.Interval;
import io.freshet.core.type.Jsonb;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

final class FunctionsTest {
  private static final Map<Kind, Class<?>> BOXES =
      Map.of(
          Kind.NUMERIC,
          BigDecimal.class,
          Kind.TEXT,
          String.class,
          Kind.UUID,
          UUID.class,
          Kind.INTERVAL,
          Interval.class,
          Kind.JSONB,
          Jsonb.class,
          Kind.ARRAY,
          List.class);

  @Test
  void everyMethodFollowsTheCallingConvention() {
    Set<String> ids = new HashSet<>();
    for (Class<?> family : Functions.FAMILIES) {
      for (Method method : family.getDeclaredMethods()) {
        for (Sql sql : method.getDeclaredAnnotationsByType(Sql.class)) {
          ScalarFunction function = ScalarFunction.of(sql, method);
          assertThat(ids.add(function.id())).as("%s is unique", function).isTrue();
          assertThat(Functions.byId(function.id())).isEqualTo(function);
          checkConvention(function);
        }
      }
    }
  }

  @Test
  void volatilityFollowsFromWhatAFunctionReads() {
    assertThat(Functions.byId("+(timestamp, interval)").volatility())
        .isEqualTo(Volatility.IMMUTABLE);
    assertThat(Functions.byId("+(timestamptz, interval)").volatility())
        .isEqualTo(Volatility.ZONE_DEPENDENT);
    assertThat(Functions.byId("now()").volatility()).isEqualTo(Volatility.STABLE);
    assertThat(Functions.byId("random()").volatility()).isEqualTo(Volatility.VOLATILE);
  }

  @Test
  void castsHavePostgresContexts() {
    assertThat(context("integer", "numeric")).isEqualTo(Cast.Context.IMPLICIT);
    assertThat(context("date", "timestamptz")).isEqualTo(Cast.Context.IMPLICIT);
    assertThat(context("double", "numeric")).isEqualTo(Cast.Context.ASSIGNMENT);
    assertThat(context("bigint[]", "integer[]")).isEqualTo(Cast.Context.ASSIGNMENT);
    assertThat(context("uuid", "varchar(3)")).isEqualTo(Cast.Context.ASSIGNMENT);
    assertThat(context("text", "integer")).isEqualTo(Cast.Context.EXPLICIT);
    assertThat(Functions.cast(Type.DATE, Type.INTEGER)).isNull();
    assertThat(Functions.cast(Type.BIGINT, Type.BOOLEAN)).isNull();
  }

  @Test
  void wideningChangesNoBit() {
    assertThat(Functions.cast(Type.INTEGER, Type.BIGINT).isRelabel()).isTrue();
    assertThat(Functions.cast(Type.varchar(3), Type.TEXT).isRelabel()).isTrue();
    assertThat(Functions.cast(Type.numeric(5, 2), Type.NUMERIC).isRelabel()).isTrue();
    assertThat(Functions.cast(Type.TEXT, Type.varchar(3)).isRelabel()).isFalse();
  }

  @Test
  void searchAgreesWithTheJdkForShortAndLongParts() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      String text = mostlyOneLetter(random, 400);
      String part = mostlyOneLetter(random, random.nextInt(100));
      assertThat(Utf8.indexOf(Bytes.of(text), Bytes.of(part), 3)).isEqualTo(text.indexOf(part, 3));
    }
  }

  @Test
  void likeDoesNotBacktrackExponentially() {
    assertThat(LikePattern.like(Bytes.of("a".repeat(5000)), LikePattern.of("%a".repeat(100) + "b")))
        .isFalse();
  }

  private static String mostlyOneLetter(Random random, int length) {
    return random
        .ints(length, 0, 40)
        .mapToObj(draw -> draw == 0 ? "b" : "a")
        .collect(Collectors.joining());
  }

  private static Cast.Context context(String from, String to) {
    return Functions.cast(Calls.type(from), Calls.type(to)).context();
  }

  private static void checkConvention(ScalarFunction function) {
    Method method = function.method();
    assertThat(method.getModifiers())
        .as(function.id())
        .isEqualTo(Modifier.PUBLIC | Modifier.STATIC);
    if (!function.passing().contains(Passing.VARIADIC)) {
      assertThat(function.passing()).as(function.id()).hasSameSizeAs(function.parameters());
    }
    assertThat(classesFor(function.result())).as(function.id()).contains(method.getReturnType());
    for (int i = 0; i < function.passing().size(); i++) {
      Class<?> javaClass = function.parameterClass(i);
      assertThat(function.strict() || !javaClass.isPrimitive()).as(function.id()).isTrue();
      switch (function.passing().get(i)) {
        case VARIADIC -> assertThat(i).as(function.id()).isEqualTo(function.passing().size() - 1);
        case COMPILED ->
            assertThat(function.parameters().get(i)).isEqualTo(new TypePattern.Exact(Type.TEXT));
        default ->
            assertThat(classesFor(function.parameters().get(i)))
                .as(function.id())
                .contains(javaClass);
      }
    }
  }

  private static List<Class<?>> classesFor(TypePattern pattern) {
    if (!(pattern instanceof TypePattern.Exact exact)) {
      return List.of(Object.class, List.class, Bytes.class);
    }
    Kind kind = exact.type().kind();
    if (!kind.isFixedWidth()) {
      return List.of(Object.class, Bytes.class, BOXES.getOrDefault(kind, String.class));
    }
    if (kind == Kind.BOOLEAN) {
      return List.of(Object.class, boolean.class, Boolean.class);
    }
    return kind.isFloat()
        ? List.of(Object.class, double.class, Double.class)
        : List.of(Object.class, long.class, Long.class);
  }
}
