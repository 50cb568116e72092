package io.freshet.bench.harness;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A workload of several tasks, each timed by itself. The first contestant is Freshet.
 *
 * @param input the input, in a few words
 * @param goals the ratios to report, of which the first is the headline
 */
record Suite(
    String name, String input, List<Task> tasks, List<Contestant> contestants, List<Goal> goals) {
  static final String FRESHET = "freshet";

  /**
   * A task, and how many of the unit's things one run of it does.
   *
   * @param peer the only one that does it, or null if all do
   */
  record Task(String name, long count, String unit, @Nullable String peer) {
    Task(String name, long count, String unit) {
      this(name, count, unit, null);
    }
  }

  List<Task> tasksOf(String contestant) {
    return tasks.stream()
        .filter(
            task ->
                task.peer() == null || contestant.equals(FRESHET) || contestant.equals(task.peer()))
        .toList();
  }

  /**
   * How many times as fast as a peer Freshet aims to be, in the geometric mean of the tasks whose
   * names have a prefix.
   */
  record Goal(String peer, String prefix, double target) {
    static final double NO_TARGET = 0;

    /** Stands for whichever peer is fastest at each task. */
    static final String FASTEST = "the fastest peer";
  }
}
