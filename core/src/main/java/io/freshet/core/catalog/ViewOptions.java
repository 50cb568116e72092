package io.freshet.core.catalog;

import org.jspecify.annotations.Nullable;

/**
 * How a materialized view lets rows go, and where it runs.
 *
 * @param stepMicros the steps by which its sliding windows move, or null to move them exactly
 * @param historyMicros how long its changes are kept for subscribers, or null for an hour
 * @param cluster null if it runs in the server
 */
public record ViewOptions(
    @Nullable Long stepMicros,
    @Nullable Ttl ttl,
    @Nullable Long historyMicros,
    @Nullable Cluster cluster) {
  public static final ViewOptions NONE = new ViewOptions(null, null, null, null);

  /** A row is freed once one of the view's columns is so old. */
  public record Ttl(int column, long micros) {}

  /**
   * How a view's job is divided.
   *
   * @param parallelism with which it was created
   * @param shards of each stage, and so the greatest parallelism that it can be given
   */
  public record Cluster(int parallelism, int shards) {
    public static final int MAX_SHARDS = 4096;
  }
}
