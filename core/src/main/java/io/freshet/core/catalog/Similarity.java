package io.freshet.core.catalog;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.function.Environment;

/**
 * The settings that say what {@code ~=} means.
 *
 * @param threshold a number, which may not suit the function, since each is set alone
 */
public record Similarity(String function, String threshold) {
  public static final String FUNCTION = "simfunction";
  public static final String THRESHOLD = "simthreshold";
  public static final String JACCARD = "jaccard";
  public static final String EDIT_DISTANCE = "edit-distance";

  /** Those of an environment, or the defaults where it has none. */
  public static Similarity of(Environment environment) {
    String function = requireNonNullElse(environment.settings().apply(FUNCTION), JACCARD);
    return new Similarity(
        function,
        requireNonNullElse(environment.settings().apply(THRESHOLD), defaultThreshold(function)));
  }

  public static String defaultThreshold(String function) {
    return function.equals(JACCARD) ? "0.8" : "1";
  }

  /** Whether the threshold is in the function's range. */
  public boolean isValid() {
    double value = Double.parseDouble(threshold);
    return value >= 0 && (function.equals(JACCARD) ? value <= 1 : value == (int) value);
  }

  /** The error for a threshold that is not. */
  public static FreshetException outOfRange(String message) {
    return SqlState.INVALID_PARAMETER_VALUE
        .error(message)
        .withHint("It is from 0 to 1 for jaccard, and a whole number from 0 up for edit-distance.");
  }
}
