package io.freshet.bench.harness;

import static java.util.Objects.requireNonNull;

import io.freshet.bench.Digest;
import io.freshet.bench.Outcome;
import io.freshet.bench.Run;
import io.freshet.bench.harness.Suite.Goal;
import io.freshet.bench.harness.Suite.Task;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Prints a contestant's tasks as it finishes, and then the ratios, if all the answers agree. */
final class SuiteReport {

  private final Suite suite;
  private final int countedRuns;
  private final PrintStream out;
  private final Map<String, Outcome> outcomes = new LinkedHashMap<>();

  SuiteReport(Suite suite, int countedRuns, PrintStream out) {
    this.suite = suite;
    this.countedRuns = countedRuns;
    this.out = out;
  }

  void begin() {
    out.println(suite.name() + ": " + suite.input());
    Report.printMachine(out);
  }

  void add(String contestant, Outcome outcome) {
    if (outcome.runs().isEmpty()) {
      out.println(contestant);
    } else {
      addTasks(contestant, outcome);
    }
    Report.printFigures(out, outcome);
    out.println();
  }

  private void addTasks(String contestant, Outcome outcome) {
    outcomes.put(contestant, outcome);
    out.printf(
        "%-18s %24s %9s %9s %9s %8s %9s%n",
        contestant, "", "median s", "fastest", "slowest", "CPU s", "peak MiB");
    for (Task task : suite.tasksOf(contestant)) {
      List<Run> runs = counted(contestant, task);
      double[] seconds = Report.sorted(runs, Run::seconds);
      out.printf(
          Locale.ROOT,
          "  %-16s %,14.0f %-9s %9.4f %9.4f %9.4f %8.2f %9.0f%s%n",
          task.name(),
          task.count() / Report.median(seconds),
          task.unit() + "/s",
          Report.median(seconds),
          seconds[0],
          seconds[runs.size() - 1],
          Report.median(Report.sorted(runs, Run::cpuSeconds)),
          Report.sorted(runs, Run::peakBytes)[runs.size() - 1] / (1 << 20),
          extrapolation(contestant, task));
    }
  }

  /** Returns whether the answers agree. */
  boolean end() {
    List<String> disagreements = disagreements();
    if (!disagreements.isEmpty()) {
      disagreements.forEach(out::println);
      return false;
    }
    Map<Goal, Double> means = new HashMap<>();
    for (Goal goal : suite.goals()) {
      compare(goal).ifPresent(mean -> means.put(goal, mean));
    }
    Double headline = means.get(suite.goals().get(0));
    boolean partial =
        suite.goals().get(0).peer().equals(Goal.FASTEST)
            && outcomes.size() < suite.contestants().size();
    if (headline != null && !partial) {
      out.printf(Locale.ROOT, "%s ratio=%.2f%n", suite.name(), headline);
    }
    return true;
  }

  /** Prints a goal's ratios and returns their mean, if its contestants and any of its tasks ran. */
  private Optional<Double> compare(Goal goal) {
    List<Task> tasks =
        suite.tasks().stream().filter(task -> task.name().startsWith(goal.prefix())).toList();
    boolean fastest = goal.peer().equals(Goal.FASTEST);
    List<String> peers =
        outcomes.keySet().stream()
            .filter(name -> fastest ? !name.equals(Suite.FRESHET) : name.equals(goal.peer()))
            .toList();
    if (!outcomes.containsKey(Suite.FRESHET) || peers.isEmpty() || tasks.isEmpty()) {
      return Optional.empty();
    }
    out.println(Suite.FRESHET + " / " + (peers.size() > 1 ? goal.peer() : peers.get(0)));
    Map<Task, Double> ratios = new LinkedHashMap<>();
    for (Task task : tasks) {
      String peer = Collections.min(peers, Comparator.comparing(name -> seconds(name, task)));
      double ratio = seconds(peer, task) / seconds(Suite.FRESHET, task);
      String against = fastest ? "  " + peer + extrapolation(peer, task) : "";
      out.printf(Locale.ROOT, "  %-16s %7.2f%s%n", task.name(), ratio, against);
      ratios.put(task, ratio);
    }
    double logarithms = ratios.values().stream().mapToDouble(Math::log).sum();
    double mean = Math.exp(logarithms / tasks.size());
    out.printf(
        Locale.ROOT,
        "  %-16s %7.2f%s%n",
        "geometric mean",
        mean,
        Report.verdict(mean, goal.target() == Goal.NO_TARGET ? null : goal.target()));
    if (fastest) {
      Map.Entry<Task, Double> worst =
          Collections.min(ratios.entrySet(), Map.Entry.comparingByValue());
      out.printf(
          Locale.ROOT, "  %-16s %7.2f  %s%n", "worst", worst.getValue(), worst.getKey().name());
    }
    return Optional.of(mean);
  }

  private String extrapolation(String contestant, Task task) {
    int stride = runs(contestant, task).get(0).stride();
    return stride == 1 ? "" : "  (extrapolated from 1 in " + stride + ")";
  }

  /** Compares each contestant's nth run of a task with the first contestant's. */
  private List<String> disagreements() {
    List<String> found = new ArrayList<>();
    for (String other : outcomes.keySet()) {
      String first = outcomes.keySet().iterator().next();
      for (Task task : suite.tasks()) {
        List<Run> expected = runs(first, task);
        List<Run> actual = runs(other, task);
        for (int run = 0; run < Math.min(expected.size(), actual.size()); run++) {
          Digest ours = expected.get(run).answerSharedWith(actual.get(run));
          Digest theirs = actual.get(run).answerSharedWith(expected.get(run));
          if (!ours.equals(theirs)) {
            found.add(
                "The answers to %s differ: %s has %s, and %s has %s"
                    .formatted(task.name(), first, ours, other, theirs));
            break;
          }
        }
      }
    }
    return found;
  }

  private double seconds(String contestant, Task task) {
    return Report.median(Report.sorted(counted(contestant, task), Run::seconds));
  }

  private List<Run> counted(String contestant, Task task) {
    List<Run> runs = runs(contestant, task);
    return runs.subList(Math.max(0, runs.size() - countedRuns), runs.size());
  }

  private List<Run> runs(String contestant, Task task) {
    List<Task> tasks = suite.tasksOf(contestant);
    if (!tasks.contains(task)) {
      return List.of();
    }
    List<Run> all = requireNonNull(outcomes.get(contestant)).runs();
    int each = all.size() / tasks.size();
    int start = each * tasks.indexOf(task);
    return all.subList(start, start + each);
  }
}
