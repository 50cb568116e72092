package io.freshet.sql.explain;

import io.freshet.core.plan.NearColumns;
import io.freshet.core.plan.Plan;
import io.freshet.sql.optimize.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Marks where a cluster's job starts in a plan, and the exchange before each of its stages. */
final class JobSteps {
  private final Plan root;
  private final int parallelism;
  private final Set<Plan> stages = Collections.newSetFromMap(new IdentityHashMap<>());

  JobSteps(Plan root, int parallelism) {
    this.root = root;
    this.parallelism = parallelism;
    Plans.walk(
        root,
        plan -> {
          if (plan instanceof Plan.Keyed
              || plan instanceof Plan.Join
              || plan instanceof Plan.Timed) {
            stages.add(plan);
          }
        });
  }

  @SuppressWarnings("ReferenceEquality") // A plan may have parts that are equal.
  Step mark(Plan plan, Step step) {
    Step marked = step;
    if (stages.contains(plan)) {
      List<Step> inputs = new ArrayList<>();
      for (Step input : step.inputs()) {
        inputs.add(Steps.above(input, "Exchange", exchange(plan, inputs.size(), input.columns())));
      }
      marked = new Step(step.operator(), step.detail(), step.columns(), inputs);
    }
    String count = stages.size() + (stages.size() == 1 ? " stage" : " stages");
    return plan == root
        ? Steps.above(marked, "Job", count + ", parallelism " + parallelism)
        : marked;
  }

  private static String exchange(Plan stage, int input, List<String> columns) {
    if (stage instanceof Plan.Timed) {
      return "by the whole row";
    }
    List<Integer> keys =
        stage instanceof Plan.Join join
            ? join.keys().stream().map(key -> input == 0 ? key.left() : key.right()).toList()
            : ((Plan.Keyed) stage).keys();
    if (!keys.isEmpty()) {
      return keys.stream().map(columns::get).collect(Collectors.joining(", ", "by ", ""));
    }
    return stage instanceof Plan.Join join && NearColumns.of(join) != null
        ? "over a grid"
        : "to one task";
  }
}
