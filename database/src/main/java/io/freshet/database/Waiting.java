package io.freshet.database;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for what other threads and processes bring about. */
public final class Waiting {
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private Waiting() {}

  /**
   * Asks again and again.
   *
   * @param checkCancelled ends the wait by throwing
   */
  public static void until(BooleanSupplier done, Runnable checkCancelled) {
    while (!done.getAsBoolean()) {
      checkCancelled.run();
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }
}
