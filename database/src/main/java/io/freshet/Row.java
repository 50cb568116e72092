package io.freshet;

import org.jspecify.annotations.Nullable;

/** One row of a result. Columns count from zero. */
public interface Row {
  /**
   * The value as a {@code Boolean}, {@code Short}, {@code Integer}, {@code Long}, {@code Float},
   * {@code Double}, {@code BigDecimal}, {@code String} (text and jsonb), {@code byte[]}, {@code
   * UUID}, {@code LocalDate}, {@code LocalTime}, {@code LocalDateTime}, {@code Instant}, {@code
   * Interval}, {@code Point}, {@code Box}, {@code Polygon} or {@code List}; null for NULL.
   */
  @Nullable Object get(int column);

  /** The value of the first column with this name. */
  @Nullable Object get(String column);

  /** The value as psql would print it; null for NULL. */
  @Nullable String text(int column);
}
