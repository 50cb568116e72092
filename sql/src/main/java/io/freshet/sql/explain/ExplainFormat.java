package io.freshet.sql.explain;

import io.freshet.core.catalog.FamilyDefinition;
import io.freshet.core.catalog.ViewDefinition;
import io.freshet.core.plan.Plan;
import io.freshet.core.type.Jsonb;
import io.freshet.core.type.Type;
import io.freshet.sql.Catalog;
import io.freshet.sql.Command;
import io.freshet.sql.share.Membership;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The forms in which EXPLAIN writes a plan. */
public enum ExplainFormat {
  /** A line for each operator, indented below the one that reads it. */
  TEXT,
  /**
   * One row: an object with {@code operator}, {@code detail}, {@code columns} and {@code inputs}.
   */
  JSON,
  /** A graph for Graphviz, a line to a row. */
  DOT;

  /** The rows of EXPLAIN's result. */
  public List<String> lines(Command.Query query, Catalog catalog) {
    return lines(new Steps(catalog).describe(query.plan(), query.columnNames()));
  }

  /** The same for a view that shares its work, which the first step then tells of. */
  public List<String> lines(Command.Query view, Membership membership, Catalog catalog) {
    Step own = new Steps(catalog).describe(view.plan(), view.columnNames());
    FamilyDefinition family = membership.family();
    StringJoiner detail = new StringJoiner("; ");
    detail.add(
        "one plan for " + membership.members() + (membership.members() == 1 ? " view" : " views"));
    if (!family.plan().isPerMember()) {
      detail.add("one state for all");
    } else {
      ExpressionText text = new ExpressionText(List.of());
      detail.add(
          membership.constants().stream()
              .map(text::of)
              .collect(Collectors.joining(", ", "this one's constants are ", "")));
      Stream.concat(family.counted().stream(), family.common().stream().sorted())
          .distinct()
          .forEach(input -> detail.add("one copy of " + catalog.relation(input).displayName()));
    }
    return lines(new Step("Shared", detail.toString(), own.columns(), List.of(own)));
  }

  /** The same for a view that runs on the cluster, with the stages and exchanges of its job. */
  public List<String> lines(ViewDefinition view, int parallelism, Catalog catalog) {
    JobSteps job = new JobSteps(view.plan(), parallelism);
    return lines(new Steps(catalog, job::mark).describe(view.whole(), view.columnNames()));
  }

  private List<String> lines(Step root) {
    List<String> lines = new ArrayList<>();
    switch (this) {
      case TEXT -> text(root, "", lines);
      case JSON -> lines.add(json(root));
      case DOT -> {
        lines.add("digraph plan {");
        lines.add("  node [shape=box];");
        dot(root, lines);
        lines.add("}");
      }
    }
    return List.copyOf(lines);
  }

  /** The line of each operator in a plan. */
  public static Map<Plan, String> titles(Plan plan, Catalog catalog) {
    Steps steps = new Steps(catalog);
    steps.describe(plan, List.of());
    return steps.titles();
  }

  private static void text(Step step, String indent, List<String> lines) {
    lines.add(indent + step.title());
    for (Step input : step.inputs()) {
      text(input, indent + "  ", lines);
    }
  }

  private static String json(Step step) {
    StringJoiner inputs = new StringJoiner(", ", "[", "]");
    for (Step input : step.inputs()) {
      inputs.add(json(input));
    }
    return "{\"operator\": "
        + Jsonb.of(Type.TEXT, step.operator(), ZoneOffset.UTC)
        + ", \"detail\": "
        + Jsonb.of(Type.TEXT, step.detail(), ZoneOffset.UTC)
        + ", \"columns\": "
        + Jsonb.of(Type.arrayOf(Type.TEXT), step.columns(), ZoneOffset.UTC)
        + ", \"inputs\": "
        + inputs
        + "}";
  }

  /** Writes a node and those below it, and returns its name. */
  private static String dot(Step step, List<String> lines) {
    String node = "n" + lines.size();
    String label = step.title().replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    lines.add("  " + node + " [label=\"" + label + "\"];");
    for (Step input : step.inputs()) {
      String source = dot(input, lines);
      lines.add("  " + source + " -> " + node + ";");
    }
    return node;
  }
}
