package io.freshet.connect;

import java.util.Map;

/** Where one run of a source puts what it reads. Any number of threads may use it at once. */
public interface Intake {
  /** The positions that were committed when the run began. */
  Map<String, String> positions();

  /**
   * Decodes a delivery on this thread, and starts to commit its records together with its
   * positions. Deliveries commit in order, and none after one that failed. It waits while too many
   * are under way. The delivery's bytes are free again when it returns.
   *
   * @throws FreshetException if the delivery cannot be read to its end, or this or an earlier one
   *     cannot commit. The source must let that end its run, unless the fault is in the delivery's
   *     own bytes (classes 22 and 54), of which nothing is then taken.
   */
  void take(Delivery delivery) throws InterruptedException;

  /**
   * Says that the source has been reached and each {@link #lag} has been said, as a delivery does
   * too. A retrying feed is then a running one, and the watermark no longer waits for partitions
   * that are not behind.
   */
  void connected();

  /**
   * Says how much of a partition is still to be delivered, in the source's own unit. While that is
   * not zero, the stream's watermark waits for the partition. So say it of all partitions before
   * the first delivery, and of each again after its deliveries.
   */
  void lag(String partition, long amount);

  /**
   * Says how much the source holds of records that are not complete. It counts as lag, but holds
   * nothing up.
   */
  default void unfinished(long amount) {}

  /** Whether a {@link DivisibleSource} is to read a partition in this run. */
  default boolean takes(int partition) {
    return true;
  }

  /** How many threads are worth delivering on. */
  default int threads() {
    return Runtime.getRuntime().availableProcessors();
  }
}
