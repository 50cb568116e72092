package io.freshet.engine;

import static java.util.Objects.requireNonNull;

import io.freshet.core.SqlState;
import io.freshet.core.column.Batch;
import io.freshet.core.page.PageImage;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Plan;
import io.freshet.engine.expression.Compilation;
import io.freshet.engine.expression.Condition;
import io.freshet.engine.expression.Context;
import io.freshet.engine.expression.RowFailures;
import io.freshet.engine.join.JoinShape;
import io.freshet.engine.match.Members;
import io.freshet.engine.match.Selector;
import io.freshet.engine.operator.Output;
import io.freshet.engine.state.State;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A view's operators, wired from its inputs to its last stage. */
final class Network {
  /** Where rows go next. It has dealt with all of them when it returns. */
  interface Inlet {
    void push(Splits rows, Workspace workspace);
  }

  /**
   * Where the rows of a scan, a match or a VALUES list come in.
   *
   * @param condition if it is known, what a row must meet to have any effect
   * @param aggregate if the rows go straight to one that takes partial results
   */
  record Entry(
      Plan source, @Nullable Expr condition, Inlet inlet, PartialPool.@Nullable Taker aggregate) {
    Entry(Plan source, @Nullable Expr condition, Inlet inlet) {
      this(source, condition, inlet, null);
    }
  }

  /**
   * A stage, and where what it emits goes.
   *
   * @param plan what it computes
   */
  record Node(Plan plan, Stage stage, Inlet output) {}

  /** The end of the stages, and the entries, that belong to one stage and all that feeds it. */
  record Span(int nodesEnd, List<Entry> entries) {}

  /** Stands between a stage and what feeds it. */
  interface Exchange {
    /** Where the rows for an input of a stage go, given where they must end up. */
    Inlet before(int stage, int input, Inlet arrival);
  }

  private final Context context;
  private final Traits traits;
  private final Members members;
  private final int shards;

  /** In the order of the plan from its root, so that each comes before those that feed it. */
  private final List<Node> nodes = new ArrayList<>();

  private final List<Span> spans = new ArrayList<>();
  private final List<Entry> entries = new ArrayList<>();
  private final Map<Integer, List<Inlet>> readers = new HashMap<>(0);

  /** By the order in which their batches were handed out, whichever worker was first. */
  private final Map<Long, Rejected> rejected = Collections.synchronizedMap(new TreeMap<>());

  /** The stages that take the rows of each stage, and of the entries together. */
  private final Map<Integer, Set<Integer>> consumers = new HashMap<>(0);

  /** The same for each definition. */
  private final Map<Integer, Set<Integer>> sharers = new HashMap<>(0);

  /** The stages that take the rows of the plan that is being wired. */
  private Set<Integer> taking = Set.of(Fragment.RESULTS);

  private @Nullable Exchange exchange;
  private long batchesSeen;
  private Dataflow.SavedState saved;

  Network(Context context, Traits traits, Members members, int shards, Dataflow.SavedState saved) {
    this.members = members;
    this.context = context;
    this.traits = traits;
    this.shards = shards;
    this.saved = saved;
  }

  static String shardName(int stage, int shard) {
    return stage + "." + shard;
  }

  /** Gives each shard of a stage its saved state, if it has any. */
  static IntFunction<@Nullable State> shards(Dataflow.SavedState saved, int stage) {
    return shard -> {
      Map<String, PageImage> images = saved.of(shardName(stage, shard));
      return images.isEmpty() ? null : new State(images);
    };
  }

  List<Node> nodes() {
    return nodes;
  }

  Span span(int node) {
    return spans.get(node);
  }

  List<Entry> entries() {
    return entries;
  }

  /** The rows that have failed since the last call. */
  List<Rejected> takeRejected() {
    if (rejected.isEmpty()) {
      return List.of();
    }
    List<Rejected> taken = List.copyOf(rejected.values());
    rejected.clear();
    return taken;
  }

  /** Wires the last stage and all before it. The stage emits only while it is followed. */
  void build(Operators.Choice last, Plan plan, Plan input, BooleanSupplier followed, Inlet output) {
    addStage(last, plan, List.of(input), followed, output);
    saved = Dataflow.SavedState.NONE;
  }

  /** Wires a plan whose rows are kept elsewhere, with an exchange before each stage. */
  void cut(Plan plan, Exchange between, Inlet output) {
    exchange = between;
    connect(plan, output);
  }

  /** For a plan that has been cut. */
  Set<Integer> consumersOf(int stage) {
    return consumers.getOrDefault(stage, Set.of());
  }

  /** Pushes the rows that the plan itself holds to some entries. */
  void pushValues(Predicate<Entry> wanted, Workspace workspace) {
    for (Entry entry : entries) {
      if (entry.source() instanceof Plan.Values values && wanted.test(entry)) {
        List<Batch> rows = new ValuesList(values.rows(), values.types()).evaluate(context);
        entry.inlet().push(Splits.of(rows), workspace);
      }
    }
  }

  private void enter(Entry entry) {
    entries.add(entry);
    noteConsumers(consumers, Fragment.ENTRIES);
  }

  private void noteConsumers(Map<Integer, Set<Integer>> known, int producer) {
    if (exchange != null) {
      known.computeIfAbsent(producer, unused -> new TreeSet<>()).addAll(taking);
    }
  }

  private void connect(Plan plan, Inlet output) {
    if (plan instanceof Plan.Scan || plan instanceof Plan.Values) {
      enter(new Entry(plan, null, output));
    } else if (plan instanceof Plan.Filter
        || plan instanceof Plan.Project
        || plan instanceof Plan.Match) {
      connect(
          new Pipeline(withResidue(plan), Compilation.AT_ONCE, plan.isPerMember() ? members : null),
          output);
    } else if (plan instanceof Plan.Keyed keyed) {
      addStage(
          Operators.keyed(keyed, traits.retracts(keyed.input())),
          plan,
          plan.inputs(),
          () -> true,
          output);
    } else if (plan instanceof Plan.Join join) {
      addStage(Operators.join(shape(join)), join.pairs(), plan.inputs(), () -> true, output);
    } else if (plan instanceof Plan.Timed timed) {
      addStage(
          Operators.timed(timed, traits.retracts(timed.input())),
          plan,
          plan.inputs(),
          () -> true,
          output);
    } else if (plan instanceof Plan.Expiring expiring) {
      connect(expiring, output);
    } else if (plan instanceof Plan.Union) {
      plan.inputs().forEach(input -> connect(input, output));
    } else if (plan instanceof Plan.Expand expand) {
      connect(
          expand.input(),
          (rows, workspace) -> output.push(new Expansion(expand, rows, workspace), workspace));
    } else if (plan instanceof Plan.Let let) {
      share(let, output);
    } else if (plan instanceof Plan.Ref ref) {
      requireNonNull(readers.get(ref.id())).add(output);
      noteConsumers(sharers, ref.id());
    } else {
      throw SqlState.FEATURE_NOT_SUPPORTED.error(
          plan.getClass().getSimpleName() + " is not supported in a materialized view");
    }
  }

  private void connect(Plan.Expiring plan, Inlet output) {
    if (plan.input() instanceof Plan.Join join) {
      addStage(Operators.join(shape(join), plan), join.pairs(), join.inputs(), () -> true, output);
    } else {
      Plan.Keyed keyed = (Plan.Keyed) plan.input();
      Operators.Choice choice = Operators.keyed(keyed, traits.retracts(keyed.input()), plan);
      addStage(choice, plan, keyed.inputs(), () -> true, output);
    }
  }

  /** Rows that are results, such as groups, are left out unlisted for as long as they fail. */
  private void connect(Pipeline pipeline, Inlet output) {
    boolean listed = !traits.isDerived(pipeline.input());
    Inlet inlet =
        (rows, workspace) ->
            output.push(
                () -> {
                  Split split = rows.next();
                  long number = batchesSeen++;
                  return split == null
                      ? null
                      : split.map(batch -> apply(pipeline, batch, listed, number, workspace));
                },
                workspace);
    if (pipeline.input() instanceof Plan.Match match) {
      enter(new Entry(match, match.condition(), inlet));
    } else if (pipeline.input() instanceof Plan.Scan scan) {
      enter(new Entry(scan, pipeline.firstCondition(), inlet));
    } else {
      connect(pipeline.input(), inlet);
    }
  }

  /** A pipeline that starts with what the index has left undecided of a match below it. */
  private static Plan withResidue(Plan plan) {
    if (plan instanceof Plan.Filter filter) {
      return new Plan.Filter(withResidue(filter.input()), filter.condition());
    } else if (plan instanceof Plan.Project project) {
      return new Plan.Project(withResidue(project.input()), project.expressions());
    } else if (plan instanceof Plan.Match match) {
      List<Expr> residue = new Selector(match.condition()).residue();
      return residue.isEmpty()
          ? plan
          : new Plan.Filter(plan, new Expr.And(residue).move(column -> column + 1));
    }
    return plan;
  }

  private Batch apply(
      Pipeline pipeline, Batch batch, boolean listed, long number, Workspace workspace) {
    RowFailures failures = new RowFailures(batch.size());
    Batch result = pipeline.apply(batch, context.checking(workspace.cancelCheck()), failures::add);
    if (listed && !failures.isEmpty()) {
      Output failed = new Output();
      failed.reject(batch, failures::of);
      failed.drain(none -> {}, some -> list(pipeline.input(), some, number));
    }
    return result;
  }

  private void list(Plan source, Output.Failed failed, long number) {
    rejected.put(number, new Rejected(source, failed.rows(), failed.failures()));
  }

  private JoinShape shape(Plan.Join join) {
    List<Boolean> retracts = List.of(traits.retracts(join.left()), traits.retracts(join.right()));
    if (join.lookUp() && retracts.get(0)) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error(
          "FOR SYSTEM_TIME is not supported after a table, an aggregate or anything else whose rows can change");
    }
    Expr condition = join.condition();
    return new JoinShape(
        join,
        condition == null ? null : new Condition(condition, Compilation.AT_ONCE),
        context,
        !join.lookUp(),
        // A member's rows are removed when it leaves.
        List.of(
            retracts.get(0) || join.left().isPerMember(),
            retracts.get(1) || join.right().isPerMember()));
  }

  /**
   * @param plan what it computes, or for a join the pairs, which it reports when they fail
   */
  private void addStage(
      Operators.Choice choice,
      Plan plan,
      List<Plan> inputs,
      BooleanSupplier followed,
      Inlet output) {
    int number = nodes.size();
    boolean listed = !traits.isDerived(plan);
    Stage stage =
        new Stage(
            choice,
            shards,
            shards(saved, number),
            failed -> {
              if (listed) {
                list(plan, failed, batchesSeen++);
              }
            });
    nodes.add(new Node(plan, stage, output));
    spans.add(new Span(number, List.of()));
    noteConsumers(consumers, number);
    Set<Integer> above = taking;
    taking = Set.of(number);
    int firstEntry = entries.size();
    for (int index = 0; index < inputs.size(); index++) {
      int input = index;
      Inlet inlet =
          (rows, workspace) ->
              output.push(
                  stage.process(input, rows, followed.getAsBoolean(), workspace), workspace);
      connect(inputs.get(input), exchange == null ? inlet : exchange.before(number, input, inlet));
      PartialPool.Taker taker =
          choice.combiner() == null
              ? null
              : PartialPool.Taker.of(
                  (Plan.Aggregate) Plan.Expiring.operator(plan), inlet, context.environment());
      if (taker != null) {
        Entry only = entries.get(firstEntry);
        entries.set(firstEntry, new Entry(only.source(), only.condition(), only.inlet(), taker));
      }
    }
    taking = above;
    spans.set(
        number, new Span(nodes.size(), List.copyOf(entries.subList(firstEntry, entries.size()))));
  }

  private void share(Plan.Let let, Inlet output) {
    List<Inlet> inlets = new ArrayList<>();
    readers.put(let.id(), inlets);
    connect(traits.define(let), output);
    Set<Integer> above = taking;
    taking = sharers.getOrDefault(let.id(), Set.of());
    connect(
        let.definition(),
        (rows, workspace) ->
            workspace.forEachRound(
                rows,
                round -> {
                  List<Batch> batches = workspace.load(round, (batch, index) -> {});
                  inlets.forEach(inlet -> inlet.push(Splits.of(batches), workspace));
                }));
    taking = above;
  }
}
