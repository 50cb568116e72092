package io.freshet.bench;

import java.io.File;
import java.io.Serializable;
import java.net.URI;
import java.util.Map;

/**
 * A query that Flink SQL is to run on a cluster, over Kafka's topics up to their present ends.
 *
 * @param results a directory, in which each task of the sink leaves the {@link Digest} of its rows
 */
public record ClusterJob(
    URI cluster, String broker, NexmarkQuery query, Map<NexmarkTable, String> topics, File results)
    implements Serializable {
  public static final int PARALLELISM = 2;

  /** Freshet's default. */
  public static final int CHECKPOINT_MILLIS = 1000;
}
