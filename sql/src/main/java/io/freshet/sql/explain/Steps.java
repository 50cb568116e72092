package io.freshet.sql.explain;

import static java.util.Objects.requireNonNull;

import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.Index;
import io.freshet.core.catalog.IndexKind;
import io.freshet.core.catalog.Relation;
import io.freshet.core.plan.AggregateCall;
import io.freshet.core.plan.Bound;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Frame;
import io.freshet.core.plan.JoinKey;
import io.freshet.core.plan.Near;
import io.freshet.core.plan.NearColumns;
import io.freshet.core.plan.Plan;
import io.freshet.core.plan.SortKey;
import io.freshet.core.plan.WindowCall;
import io.freshet.sql.Catalog;
import io.freshet.sql.optimize.Expressions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Puts a plan's operators into words. */
final class Steps {
  /** A computed column is known by its expression, or by a number if that is long or volatile. */
  private static final int MAX_LABEL_LENGTH = 48;

  /** What the references to a shared definition call it and its columns. */
  private record Shared(String name, List<String> columns) {}

  private final Catalog catalog;
  private final BiFunction<Plan, Step, Step> marks;
  private final Map<Integer, Shared> shared = new HashMap<>();
  private final List<Map.Entry<Plan, Step>> described = new ArrayList<>();
  private int numbered;

  Steps(Catalog catalog) {
    this(catalog, (plan, step) -> step);
  }

  /**
   * @param marks may add to the step of each plan
   */
  Steps(Catalog catalog, BiFunction<Plan, Step, Step> marks) {
    this.marks = marks;
    this.catalog = catalog;
  }

  /** The names are those of the plan's columns in the result, or none if it is not the result. */
  Step describe(Plan plan, List<String> names) {
    Step step = marks.apply(plan, step(plan, names));
    described.add(Map.entry(plan, step));
    return step;
  }

  /** The title of each plan that has been described. A join is known by its pairs. */
  Map<Plan, String> titles() {
    Map<Plan, String> titles = new HashMap<>();
    for (Map.Entry<Plan, Step> each : described) {
      Plan plan = each.getKey() instanceof Plan.Join join ? join.pairs() : each.getKey();
      titles.put(plan, each.getValue().title());
    }
    return titles;
  }

  private Step step(Plan plan, List<String> names) {
    if (plan instanceof Plan.Scan scan) {
      return read("Scan", scan, "", names);
    } else if (plan instanceof Plan.Lookup lookup) {
      return read("Lookup", lookup.scan(), " by " + key(lookup), names);
    } else if (plan instanceof Plan.Search search) {
      return read("Search", search.scan(), bounds(search), names);
    } else if (plan instanceof Plan.Probe probe) {
      return probe(probe, names);
    } else if (plan instanceof Plan.Unary unary) {
      return unary(unary, names);
    } else if (plan instanceof Plan.Join join) {
      return join(join, names);
    } else if (plan instanceof Plan.Let let) {
      Step definition = describe(let.definition(), List.of());
      Shared known = new Shared("shared" + (shared.size() + 1), definition.columns());
      shared.put(let.id(), known);
      Step body = describe(let.body(), names);
      return new Step("Let", known.name(), body.columns(), List.of(definition, body));
    } else if (plan instanceof Plan.Ref ref) {
      Shared known = requireNonNull(shared.get(ref.id()));
      List<String> items = new ArrayList<>(known.columns());
      List<String> columns = labels(items, names);
      return new Step(
          "Read", known.name() + " (" + String.join(", ", items) + ")", columns, List.of());
    } else if (plan instanceof Plan.Values values) {
      int rows = values.rows().size();
      List<String> columns =
          IntStream.rangeClosed(1, values.types().size()).mapToObj(i -> "column" + i).toList();
      return new Step(
          "Values",
          rows + (rows == 1 ? " row" : " rows"),
          names.isEmpty() ? columns : quoted(names),
          List.of());
    }
    List<Step> inputs = plan.inputs().stream().map(input -> describe(input, names)).toList();
    return new Step("Union", "", inputs.isEmpty() ? names : inputs.get(0).columns(), inputs);
  }

  private Step unary(Plan.Unary plan, List<String> names) {
    boolean computes =
        plan instanceof Plan.Project
            || plan instanceof Plan.Aggregate
            || plan instanceof Plan.Window
            || plan instanceof Plan.Sessions
            || plan instanceof Plan.Timed
            || plan instanceof Plan.Expand;
    Step input = describe(plan.input(), computes ? List.of() : names);
    ExpressionText text = new ExpressionText(input.columns());
    if (plan instanceof Plan.Project project) {
      List<String> items = new ArrayList<>(project.expressions().stream().map(text::of).toList());
      List<String> columns = new ArrayList<>();
      for (int i = 0; i < items.size(); i++) {
        Expr expr = project.expressions().get(i);
        String label = label(items, i, names, Expressions.isVolatile(expr));
        columns.add(
            label.equals(items.get(i)) && ExpressionText.isInfix(expr) ? "(" + label + ")" : label);
      }
      return new Step("Project", String.join(", ", items), columns, List.of(input));
    } else if (plan instanceof Plan.Aggregate aggregate) {
      return aggregate(aggregate, input, names);
    } else if (plan instanceof Plan.Filter filter) {
      return above(input, "Filter", text.of(filter.condition()));
    } else if (plan instanceof Plan.TopN top) {
      return above(
          input,
          "Top",
          top.count()
              + (top.withTies() ? " WITH TIES" : "")
              + (top.offset() == 0 ? "" : " OFFSET " + top.offset())
              + partition(top.keys(), top.order(), input.columns()));
    } else if (plan instanceof Plan.Window window) {
      return window(window, input, names);
    } else if (plan instanceof Plan.Expand expand) {
      return expand(expand, input, names);
    } else if (plan instanceof Plan.Sort sort) {
      return above(input, "Sort", order(sort.order(), input.columns()));
    }
    if (!(plan instanceof Plan.Limit limit)) {
      return new TimeSteps(catalog, input).describe(plan);
    }
    String count = isNull(limit.count()) ? "ALL" : text.of(limit.count());
    return above(
        input,
        "Limit",
        isNull(limit.offset()) ? count : count + " OFFSET " + text.of(limit.offset()));
  }

  /** Where both inputs have a column of one name, the right one is marked with a prime. */
  private Step join(Plan.Join join, List<String> names) {
    Step left = describe(join.left(), join.kind().givesPairs() ? List.of() : names);
    Step right = describe(join.right(), List.of());
    List<String> pairs = new ArrayList<>(left.columns());
    Set<String> taken = new HashSet<>(pairs);
    for (String column : right.columns()) {
      String label = column;
      while (!taken.add(label)) {
        label += "'";
      }
      pairs.add(label);
    }
    StringJoiner detail = new StringJoiner(" ");
    detail.add(join.kind().name() + (join.lookUp() ? " FOR SYSTEM_TIME" : ""));
    StringJoiner keys = new StringJoiner(", ");
    for (JoinKey key : join.keys()) {
      String other = pairs.get(left.columns().size() + key.right());
      keys.add(pairs.get(key.left()) + " " + key.comparison().symbol() + " " + other);
    }
    if (!join.keys().isEmpty()) {
      detail.add("BY " + keys);
    }
    NearColumns near = NearColumns.of(join);
    if (near != null) {
      detail.add("USING its own " + near.proximity().measure().indexKind().sqlName() + " index");
    }
    if (join.condition() != null) {
      detail.add("ON " + new ExpressionText(pairs).of(join.condition()));
    }
    List<String> columns = join.kind().givesPairs() ? pairs : left.columns();
    return new Step("Join", detail.toString(), columns, List.of(left, right));
  }

  private Step window(Plan.Window window, Step input, List<String> names) {
    List<String> items = new ArrayList<>(input.columns());
    for (WindowCall call : window.calls()) {
      items.add(call(call, input.columns()));
    }
    List<String> columns = labels(items, names);
    String calls = String.join(", ", items.subList(input.columns().size(), items.size()));
    return new Step(
        "Window",
        calls + partition(window.keys(), window.order(), input.columns()),
        columns,
        List.of(input));
  }

  private Step expand(Plan.Expand expand, Step input, List<String> names) {
    List<String> items = new ArrayList<>(expand.kept().stream().map(input.columns()::get).toList());
    expand.sources().forEach(source -> items.add("each(" + input.columns().get(source) + ")"));
    items.add("ordinality");
    List<String> columns = labels(items, names);
    return new Step("Expand", String.join(", ", items), columns, List.of(input));
  }

  private static String partition(List<Integer> keys, List<SortKey> order, List<String> columns) {
    return (keys.isEmpty() ? "" : " PARTITION BY " + list(keys, columns))
        + (order.isEmpty() ? "" : " ORDER BY " + order(order, columns));
  }

  private static String list(List<Integer> chosen, List<String> columns) {
    return chosen.stream().map(columns::get).collect(Collectors.joining(", "));
  }

  private Step probe(Plan.Probe probe, List<String> names) {
    Step keys = describe(probe.keys(), List.of());
    String index =
        catalog.relation(probe.scan().relation()).indexes().stream()
            .filter(one -> one.id() == probe.index())
            .map(
                one ->
                    " using "
                        + ExpressionText.quote(one.name())
                        + (probe.near() == null ? "" : " (" + one.kind().sqlName() + ")"))
            .collect(Collectors.joining());
    Step table = read("Probe", probe.scan(), index, names);
    return new Step(table.operator(), table.detail(), table.columns(), List.of(keys));
  }

  private String bounds(Plan.Search search) {
    Relation relation = catalog.relation(search.scan().relation());
    List<String> subjects = quoted(relation.fields().stream().map(Field::name).toList());
    ExpressionText text = new ExpressionText(subjects);
    String path = "zone maps";
    List<Bound> shown = search.bounds();
    for (Index index : relation.indexes()) {
      if (Objects.equals(index.id(), search.index())) {
        if (index.kind() != IndexKind.BTREE) {
          return " using %s (%s)"
                  .formatted(ExpressionText.quote(index.name()), index.kind().sqlName())
              + near(search, text);
        }
        shown = shown.stream().filter(bound -> bound.column() < index.keys().size()).toList();
        path = ExpressionText.quote(index.name());
        subjects = index.keys().stream().map(text::of).toList();
      }
    }
    StringJoiner bounds = new StringJoiner(", ", " using " + path + " by ", "");
    for (Bound bound : shown) {
      bounds.add(
          subjects.get(bound.column())
              + " "
              + bound.comparison().symbol()
              + " "
              + text.of(bound.value()));
    }
    return bounds.toString();
  }

  private static String near(Plan.Search search, ExpressionText text) {
    Near near = search.near();
    return (near == null
            ? ""
            : " by " + text.of(near.indexed()) + " near " + text.of(near.sought()))
        + (search.tally() != null && search.tally().merges() ? ", merging points" : "");
  }

  static Step above(Step input, String operator, String detail) {
    return new Step(operator, detail, input.columns(), List.of(input));
  }

  private Step read(String operator, Plan.Scan scan, String suffix, List<String> names) {
    Relation relation = catalog.relation(scan.relation());
    List<String> items = new ArrayList<>(fieldNames(relation, scan.columns()));
    List<String> columns = labels(items, names);
    return new Step(
        operator,
        relation.displayName() + " (" + String.join(", ", items) + ")" + suffix,
        columns,
        List.of());
  }

  private String key(Plan.Lookup lookup) {
    Relation relation = catalog.relation(lookup.scan().relation());
    List<String> names = fieldNames(relation, relation.key());
    ExpressionText text = new ExpressionText(List.of());
    return IntStream.range(0, names.size())
        .mapToObj(i -> names.get(i) + " = " + text.of(lookup.key().get(i)))
        .collect(Collectors.joining(", "));
  }

  private Step aggregate(Plan.Aggregate aggregate, Step input, List<String> names) {
    List<String> items =
        new ArrayList<>(aggregate.keys().stream().map(input.columns()::get).toList());
    aggregate.calls().forEach(call -> items.add(call(call, input.columns())));
    List<String> columns = labels(items, names);
    String keys = String.join(", ", items.subList(0, aggregate.keys().size()));
    String calls = String.join(", ", items.subList(aggregate.keys().size(), items.size()));
    return calls.isEmpty() && !keys.isEmpty()
        ? new Step("Distinct", keys, columns, List.of(input))
        : new Step(
            "Aggregate",
            keys.isEmpty() ? calls : calls + " GROUP BY " + keys,
            columns,
            List.of(input));
  }

  static String call(AggregateCall call, List<String> columns) {
    Integer filter = call.filter();
    return (call.origin() == null ? "" : "merge_")
        + call.aggregation().name().toLowerCase(Locale.ROOT)
        + (call.givesState() ? "_state" : "")
        + (call.distinct() ? "(DISTINCT " : "(")
        + (call.arguments().isEmpty() ? "*" : list(call.arguments(), columns))
        + (call.order().isEmpty() ? ")" : " ORDER BY " + order(call.order(), columns) + ")")
        + (filter == null ? "" : " FILTER " + columns.get(filter));
  }

  private static String call(WindowCall call, List<String> columns) {
    Frame frame = call.frame();
    return (call.aggregate() != null
            ? call(call.aggregate(), columns)
            : call.function().name().toLowerCase(Locale.ROOT)
                + ("(" + list(call.arguments(), columns) + ")"))
        + (frame == null || frame.equals(Frame.DEFAULT) ? "" : " " + frame(frame, columns));
  }

  private static String frame(Frame frame, List<String> columns) {
    return frame.unit()
        + (" FROM " + edge(frame.start(), columns) + " TO " + edge(frame.end(), columns))
        + (frame.exclusion() == Frame.Exclusion.NO_OTHERS
            ? ""
            : " EXCLUDE " + words(frame.exclusion()));
  }

  private static String edge(Frame.Edge edge, List<String> columns) {
    return (edge.column() == null ? "" : columns.get(edge.column()) + " ") + words(edge.side());
  }

  private static String words(Enum<?> constant) {
    return constant.name().replace('_', ' ');
  }

  private static String order(List<SortKey> order, List<String> columns) {
    StringJoiner text = new StringJoiner(", ");
    for (SortKey key : order) {
      String nulls = key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST";
      text.add(
          columns.get(key.column())
              + (key.descending() ? " DESC" : "")
              + (key.nullsFirst() == key.descending() ? "" : nulls));
    }
    return text.toString();
  }

  private List<String> labels(List<String> items, List<String> names) {
    List<String> labels = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      labels.add(label(items, i, names, false));
    }
    return labels;
  }

  /** Gives an item's label, and adds it to the item as an alias if the two differ. */
  private String label(List<String> items, int index, List<String> names, boolean varies) {
    String item = items.get(index);
    if (names.isEmpty() && !varies && item.length() <= MAX_LABEL_LENGTH) {
      return item;
    }
    String label = names.isEmpty() ? "#" + ++numbered : ExpressionText.quote(names.get(index));
    if (label.equals(item) || (!names.isEmpty() && names.get(index).equals("?column?"))) {
      return item;
    }
    items.set(index, item + " AS " + label);
    return label;
  }

  private static List<String> fieldNames(Relation relation, List<Integer> columns) {
    List<Field> fields = relation.fields();
    return quoted(
        columns.stream()
            .map(
                column ->
                    column < fields.size()
                        ? fields.get(column).name()
                        : "state" + (column - fields.size() + 1))
            .toList());
  }

  private static List<String> quoted(List<String> names) {
    return names.stream().map(ExpressionText::quote).toList();
  }

  private static boolean isNull(Expr expr) {
    return expr instanceof Expr.Constant constant && constant.text() == null;
  }
}
