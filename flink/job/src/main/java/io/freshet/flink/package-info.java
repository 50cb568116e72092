/**
 * The job that runs a view on a Flink cluster. Flink moves whole batches between Freshet's own
 * operators, and keeps their pages in its checkpoints.
 */
@NullMarked
package io.freshet.flink;

import org.jspecify.annotations.NullMarked;
