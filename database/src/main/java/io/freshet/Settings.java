package io.freshet;

import io.freshet.core.SqlState;
import io.freshet.formats.Limits;
import org.jspecify.annotations.Nullable;

/**
 * How a database runs.
 *
 * @param manualClock whether the clock moves only by {@code ALTER SYSTEM SET clock}
 * @param fileAccess whether statements may name files, jars and environment variables
 * @param threads how many decode input and run operators
 * @param cluster null if there is none
 */
public record Settings(
    boolean manualClock,
    boolean fileAccess,
    Limits limits,
    int threads,
    @Nullable ClusterSettings cluster) {
  public Settings {
    if (threads < 1) {
      throw SqlState.INVALID_PARAMETER_VALUE.error("threads must be at least 1");
    }
  }

  /** The system's clock, no reading of files, inputs of any length and a thread for each core. */
  public static Settings defaults() {
    return new Settings(
        false,
        false,
        Limits.defaults().withUnlimitedInput(),
        Runtime.getRuntime().availableProcessors(),
        null);
  }

  public Settings withManualClock(boolean manual) {
    return new Settings(manual, fileAccess, limits, threads, cluster);
  }

  public Settings withFileAccess(boolean allowed) {
    return new Settings(manualClock, allowed, limits, threads, cluster);
  }

  public Settings withLimits(Limits others) {
    return new Settings(manualClock, fileAccess, others, threads, cluster);
  }

  public Settings withThreads(int count) {
    return new Settings(manualClock, fileAccess, limits, count, cluster);
  }

  public Settings withCluster(ClusterSettings flink) {
    return new Settings(manualClock, fileAccess, limits, threads, flink);
  }
}
