package io.freshet.database.jar;

import io.freshet.core.SqlState;
import io.freshet.core.function.SpatialFunctions;
import io.freshet.core.geo.Coordinates;
import io.freshet.core.geo.Geometry;
import io.freshet.core.geo.Polygon;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.DateTimes;
import io.freshet.core.type.Interval;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import io.freshet.database.write.JavaValues;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The Java classes in which a user's method takes and gives SQL's values. */
final class JavaTypes {
  private JavaTypes() {}

  /** The class for a type that is no array, or for the elements of one. */
  private static Class<?> classOf(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> Boolean.class;
      case SMALLINT -> Short.class;
      case INTEGER -> Integer.class;
      case BIGINT -> Long.class;
      case REAL -> Float.class;
      case DOUBLE -> Double.class;
      case NUMERIC -> BigDecimal.class;
      case TEXT, VARCHAR, BPCHAR, JSONB, POLYGON -> String.class;
      case BYTEA -> byte[].class;
      case UUID -> UUID.class;
      case POINT, BOX -> double[].class;
      case DATE -> LocalDate.class;
      case TIME -> LocalTime.class;
      case TIMESTAMP -> LocalDateTime.class;
      case TIMESTAMPTZ -> Instant.class;
      case INTERVAL -> Duration.class;
      case ARRAY -> classOf(type.elementType());
      default ->
          throw SqlState.FEATURE_NOT_SUPPORTED.error(
              "type " + type + " in a Java function is not supported");
    };
  }

  /** One way to declare a type in Java. */
  static String name(Type type) {
    return classOf(type).getSimpleName() + (type.kind() == Kind.ARRAY ? "[]" : "");
  }

  static boolean fits(Type type, java.lang.reflect.Type declared) {
    if (type.kind() != Kind.ARRAY) {
      return declared instanceof Class<?> plain
          && MethodType.methodType(plain).wrap().returnType() == classOf(type);
    } else if (declared instanceof ParameterizedType list) {
      return list.getRawType().equals(List.class)
          && fits(type.elementType(), list.getActualTypeArguments()[0]);
    }
    return declared instanceof Class<?> array
        && array.isArray()
        && fits(type.elementType(), array.getComponentType());
  }

  static Object toJava(Type type, Object boxed, Class<?> declared) {
    if (boxed instanceof Interval interval) {
      long micros = interval.lengthMicros().orElseThrow(() -> DateTimes.outOfRange("interval"));
      return Duration.of(micros, ChronoUnit.MICROS);
    } else if (boxed instanceof Polygon) {
      return SpatialFunctions.toGeoJson(boxed).toString();
    } else if (boxed instanceof Geometry geometry) {
      Bytes encoded = geometry.encode();
      return IntStream.range(0, Coordinates.count(encoded))
          .mapToDouble(index -> Coordinates.get(encoded, index))
          .toArray();
    } else if (type.kind() != Kind.ARRAY) {
      return JavaValues.toJava(type, boxed);
    }
    List<?> elements =
        Values.mapElements(
            (List<?>) boxed, element -> toJava(type.elementType(), element, Object.class));
    if (!declared.isArray()) {
      return elements;
    }
    Class<?> component = declared.getComponentType();
    if (component.isPrimitive() && elements.contains(null)) {
      throw SqlState.NULL_VALUE_NOT_ALLOWED.error(
          "an array that holds NULL cannot be passed as " + declared.getSimpleName());
    }
    Object array = Array.newInstance(component, elements.size());
    for (int index = 0; index < elements.size(); index++) {
      Array.set(array, index, elements.get(index));
    }
    return array;
  }

  static @Nullable Object toBoxed(Type type, @Nullable Object value) {
    Object given =
        type.kind() == Kind.ARRAY && value != null && value.getClass().isArray()
            ? IntStream.range(0, Array.getLength(value))
                .mapToObj(index -> Array.get(value, index))
                .toList()
            : value;
    return JavaValues.toBoxed(type, given, ZoneOffset.UTC);
  }
}
