package io.freshet.database.write;

import static java.util.Objects.requireNonNull;

import io.freshet.core.SqlState;
import io.freshet.core.function.Cast;
import io.freshet.core.function.Environment;
import io.freshet.core.function.Functions;
import io.freshet.core.function.ScalarFunction;
import io.freshet.core.geo.Box;
import io.freshet.core.geo.Point;
import io.freshet.core.geo.Polygon;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.DateTimes;
import io.freshet.core.type.Interval;
import io.freshet.core.type.Kind;
import io.freshet.core.type.TextFormat;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Converts between the Java values of the API and boxed values. */
public final class JavaValues {
  private static final Map<Class<?>, Type> TYPES =
      Map.ofEntries(
          Map.entry(Boolean.class, Type.BOOLEAN),
          Map.entry(Byte.class, Type.SMALLINT),
          Map.entry(Short.class, Type.SMALLINT),
          Map.entry(Integer.class, Type.INTEGER),
          Map.entry(Long.class, Type.BIGINT),
          Map.entry(Float.class, Type.REAL),
          Map.entry(Double.class, Type.DOUBLE),
          Map.entry(BigInteger.class, Type.NUMERIC),
          Map.entry(BigDecimal.class, Type.NUMERIC),
          Map.entry(byte[].class, Type.BYTEA),
          Map.entry(UUID.class, Type.UUID),
          Map.entry(Point.class, Type.POINT),
          Map.entry(Box.class, Type.BOX),
          Map.entry(Polygon.class, Type.POLYGON),
          Map.entry(LocalDate.class, Type.DATE),
          Map.entry(LocalTime.class, Type.TIME),
          Map.entry(LocalDateTime.class, Type.TIMESTAMP),
          Map.entry(Instant.class, Type.TIMESTAMPTZ),
          Map.entry(OffsetDateTime.class, Type.TIMESTAMPTZ),
          Map.entry(ZonedDateTime.class, Type.TIMESTAMPTZ),
          Map.entry(Interval.class, Type.INTERVAL),
          Map.entry(Duration.class, Type.INTERVAL));

  private JavaValues() {}

  /** The type that a value has of itself; a string, a list and null take that of their place. */
  public static @Nullable Type typeOf(@Nullable Object value) {
    return value == null ? null : TYPES.get(value.getClass());
  }

  /** Converts as an assignment does, except that no fraction is rounded to fit an integer. */
  public static @Nullable Object toBoxed(Type target, @Nullable Object value, ZoneId zone) {
    if (value == null) {
      return null;
    }
    if (value instanceof String text) {
      return TextFormat.parse(target, text, zone);
    }
    if (value instanceof double[] coordinates && target.kind().isGeometric()) {
      return TextFormat.parse(target, Arrays.toString(coordinates), zone);
    }
    if (value instanceof List<?> list && target.kind() == Kind.ARRAY) {
      return Values.mapElements(list, element -> toBoxed(target.elementType(), element, zone));
    }
    Type source = typeOf(value);
    if (source != null && source.kind() == target.kind()) {
      return Values.fit(target, box(source, value));
    }
    if (value instanceof Number number && target.kind().isInteger()) {
      return Values.fit(target, whole(number, target));
    }
    Cast cast = source == null ? null : Functions.cast(source, target);
    if (source == null || cast == null || !cast.isAllowedIn(Cast.Context.ASSIGNMENT)) {
      throw SqlState.DATATYPE_MISMATCH.error(
          "a " + value.getClass().getSimpleName() + " cannot be given as type " + target);
    }
    Object boxed = box(source, value);
    ScalarFunction function = cast.function();
    if (function != null) {
      Environment environment = new Environment(zone, 0, name -> null);
      boxed = function.invoke(List.of(source), List.of(boxed), target.unmodified(), environment);
    }
    return Values.fit(target, requireNonNull(boxed));
  }

  /** An infinite date or timestamp becomes the least or greatest value of its class. */
  public static Object toJava(Type type, Object boxed) {
    return switch (type.kind()) {
      case SMALLINT -> Short.valueOf(((Long) boxed).shortValue());
      case INTEGER -> Integer.valueOf(((Long) boxed).intValue());
      case REAL -> Float.valueOf(((Double) boxed).floatValue());
      case BYTEA -> ((Bytes) boxed).toArray();
      case JSONB -> boxed.toString();
      case DATE -> time((Long) boxed, LocalDate.MIN, LocalDate.MAX, LocalDate::ofEpochDay);
      case TIME ->
          (Long) boxed == DateTimes.MICROS_PER_DAY
              ? LocalTime.MAX
              : LocalTime.ofNanoOfDay((Long) boxed * 1000);
      case TIMESTAMP ->
          time(
              (Long) boxed,
              LocalDateTime.MIN,
              LocalDateTime.MAX,
              micros -> LocalDateTime.ofInstant(instant(micros), ZoneOffset.UTC));
      case TIMESTAMPTZ -> time((Long) boxed, Instant.MIN, Instant.MAX, JavaValues::instant);
      case ARRAY ->
          Values.mapElements((List<?>) boxed, element -> toJava(type.elementType(), element));
      default -> boxed;
    };
  }

  private static Object box(Type type, Object value) {
    return switch (type.kind()) {
      case SMALLINT, INTEGER, BIGINT -> Long.valueOf(((Number) value).longValue());
      case REAL, DOUBLE -> Double.valueOf(((Number) value).doubleValue());
      case NUMERIC -> value instanceof BigInteger whole ? new BigDecimal(whole) : value;
      case BYTEA -> Bytes.of(((byte[]) value).clone());
      case DATE -> orInfinite(value, LocalDate.MIN, LocalDate.MAX, ((LocalDate) value)::toEpochDay);
      case TIME -> Long.valueOf((((LocalTime) value).toNanoOfDay() + 500) / 1000);
      case TIMESTAMP ->
          orInfinite(
              value,
              LocalDateTime.MIN,
              LocalDateTime.MAX,
              () -> micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC)));
      case TIMESTAMPTZ ->
          orInfinite(
              value,
              Instant.MIN,
              Instant.MAX,
              () -> micros(Instant.from((TemporalAccessor) value)));
      case INTERVAL ->
          value instanceof Duration duration
              ? new Interval(0, 0, micros(duration.getSeconds(), duration.getNano()))
              : value;
      default -> value;
    };
  }

  private static Long whole(Number number, Type target) {
    if (number instanceof Long || number instanceof Integer || number instanceof Short) {
      return number.longValue();
    }
    try {
      return (number instanceof Double real
              ? new BigDecimal(real)
              : new BigDecimal(number.toString()))
          .longValueExact();
    } catch (ArithmeticException | NumberFormatException failure) {
      throw SqlState.NUMERIC_VALUE_OUT_OF_RANGE.error(
          number + " is not a value of type " + target, failure);
    }
  }

  private static Object time(
      long value, Object least, Object greatest, LongFunction<Object> finite) {
    return DateTimes.isFinite(value) ? finite.apply(value) : value < 0 ? least : greatest;
  }

  private static Long orInfinite(Object value, Object least, Object greatest, LongSupplier finite) {
    return value.equals(least)
        ? Long.MIN_VALUE
        : value.equals(greatest) ? Long.MAX_VALUE : finite.getAsLong();
  }

  private static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  private static long micros(Instant instant) {
    return micros(instant.getEpochSecond(), instant.getNano());
  }

  private static long micros(long seconds, int nanos) {
    if (Math.abs(seconds) >= Long.MAX_VALUE / DateTimes.MICROS_PER_SECOND) {
      throw DateTimes.outOfRange("time");
    }
    return seconds * DateTimes.MICROS_PER_SECOND + (nanos + 500) / 1000;
  }
}
