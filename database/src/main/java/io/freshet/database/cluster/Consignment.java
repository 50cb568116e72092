package io.freshet.database.cluster;

import io.freshet.database.catalog.Reach;
import java.util.Map;

/**
 * Heads the results that a job had for one checkpoint, which are applied together and once.
 *
 * @param sequence one more than that of the one before, across all of the view's jobs
 * @param checkpoint Flink's id of it
 * @param reaches by the external streams' ids
 */
public record Consignment(long sequence, long checkpoint, Place place, Map<Long, Reach> reaches) {}
