package io.freshet.engine;

/**
 * One of the tasks among which a cluster divides each stage. A task keeps a range of the shards.
 *
 * @param shards of each keyed stage; it must stay the same for as long as the state is kept
 * @param gridSize likewise: the most shards that a {@link Grid} uses
 */
public record Placement(int shards, int gridSize, int tasks, int task) {
  /** The first shard of a task, and so the end of those of the task before it. */
  public int firstShard(int ofTask) {
    return (ofTask * shards + tasks - 1) / tasks;
  }

  boolean keeps(int shard) {
    return shard >= firstShard(task) && shard < firstShard(task + 1);
  }
}
