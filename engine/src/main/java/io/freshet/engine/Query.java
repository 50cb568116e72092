package io.freshet.engine;

import static java.util.Objects.requireNonNull;

import io.freshet.core.SqlState;
import io.freshet.core.column.Batch;
import io.freshet.core.function.Environment;
import io.freshet.core.plan.Plan;
import io.freshet.engine.aggregate.AdHocAggregates;
import io.freshet.engine.expression.Compilation;
import io.freshet.engine.expression.Condition;
import io.freshet.engine.expression.Context;
import io.freshet.engine.expression.Expression;
import io.freshet.engine.join.JoinShape;
import io.freshet.engine.join.KeyFilter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A plan compiled to run once over fixed inputs, as often as it is asked to and by any threads. It
 * uses the operators that views do, for one tick, and fails where a view would leave a row out.
 */
public final class Query {
  private static final int SHARDS_PER_WORKER = 4;

  private record Run(
      Inputs inputs,
      Context context,
      Workspace workspace,
      Map<Integer, Shared> shared,
      Pipeline.OnFailure onFailure) {
    Run asView() {
      Environment environment = context.environment().at(inputs.now());
      Context timed = new Context(environment, context.parameters(), context.checkCancelled());
      return new Run(inputs, timed, workspace, shared, Pipeline.OnFailure.IGNORE);
    }
  }

  private interface Node {
    /** Opens the inputs below it now, and leaves all other work until a split is asked for. */
    Splits open(Run run);
  }

  private final Node root;

  public Query(Plan plan) {
    root = compile(plan);
  }

  /** Starts a run. Every input has been opened when it returns, and none has been read. */
  public Cursor open(Inputs inputs, Context context, Workspace workspace) {
    return new Cursor(
        root.open(new Run(inputs, context, workspace, new HashMap<>(0), Pipeline.OnFailure.THROW)),
        workspace);
  }

  private static Node compile(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      return run -> run.inputs().scan(scan);
    } else if (plan instanceof Plan.Lookup lookup) {
      ValuesList key = ValuesList.of(lookup.key());
      return run ->
          run.inputs().lookUp(lookup.scan(), key.evaluate(run.context()).get(0).columns());
    } else if (plan instanceof Plan.Values values) {
      ValuesList rows = new ValuesList(values.rows(), values.types());
      return run -> Splits.later(() -> Splits.of(rows.evaluate(run.context())));
    } else if (plan instanceof Plan.Search search) {
      ValuesList bounds = ValuesList.of(search.values());
      return run -> run.inputs().search(search, bounds.evaluate(run.context()).get(0).columns());
    } else if (plan instanceof Plan.Probe probe) {
      Node keys = compile(probe.keys());
      return run -> run.inputs().probe(probe, new Cursor(keys.open(run), run.workspace()));
    } else if (plan instanceof Plan.Keyed keyed) {
      return keyed(AdHocAggregates.improve(keyed));
    } else if (plan instanceof Plan.Join join) {
      return join(join);
    } else if (plan instanceof Plan.Union) {
      List<Node> inputs = plan.inputs().stream().map(Query::compile).toList();
      return run -> Splits.concat(inputs.stream().map(input -> input.open(run)).toList());
    } else if (plan instanceof Plan.Expand expand) {
      Node input = compile(expand.input());
      return run -> new Expansion(expand, input.open(run), run.workspace());
    } else if (plan instanceof Plan.Let let) {
      return let(let);
    } else if (plan instanceof Plan.Ref ref) {
      return run -> requireNonNull(run.shared().get(ref.id())).read();
    } else if (plan instanceof Plan.Sort sort) {
      Node input = compile(sort.input());
      return run -> sorted(sort, input.open(run), Long.MAX_VALUE, run);
    } else if (plan instanceof Plan.AsView view) {
      Node input = compile(view.input());
      return run -> input.open(run.asView());
    } else if (plan instanceof Plan.Limit limit) {
      return limit(limit);
    }
    Pipeline pipeline = new Pipeline(plan, Compilation.WHEN_HOT);
    Node input = compile(pipeline.input());
    return run ->
        input.open(run).map(batch -> pipeline.apply(batch, run.context(), run.onFailure()));
  }

  private static Node keyed(Plan.Keyed plan) {
    // A window's trees take rows several times faster if they come in order.
    Node input =
        compile(
            plan instanceof Plan.Window window && !window.order().isEmpty()
                ? new Plan.Sort(plan.input(), window.order())
                : plan.input());
    Operators.Choice choice = Operators.keyed(plan, false);
    return run -> {
      Splits rows = input.open(run);
      return Splits.later(
          () -> {
            Stage stage = stage(choice, run);
            stage.absorb(0, rows, run.workspace());
            stage.flush(false, run.workspace());
            return stage.contents(failure -> run.onFailure().failed(0, failure));
          });
    };
  }

  private static Node join(Plan.Join plan) {
    Node left = compile(plan.left());
    Node right = compile(plan.right());
    Condition condition =
        plan.condition() == null ? null : new Condition(plan.condition(), Compilation.WHEN_HOT);
    return run -> {
      Splits streamed = left.open(run);
      Splits held = right.open(run);
      JoinShape shape = new JoinShape(plan, condition, run.context(), false, List.of(false, false));
      return Splits.later(
          () -> {
            Stage stage = stage(Operators.join(shape), run);
            KeyFilter filter = new KeyFilter(shape);
            stage.absorb(1, held.map(filter::add), run.workspace());
            Splits candidates =
                plan.kind().keepsUnmatchedLeft() ? streamed : streamed.map(filter::sift);
            return Splits.concat(
                List.of(
                    stage.process(0, candidates, true, run.workspace()),
                    Splits.later(() -> Splits.of(stage.flush(true, run.workspace())))));
          });
    };
  }

  private static Stage stage(Operators.Choice choice, Run run) {
    int workers = run.workspace().workerCount();
    return new Stage(
        choice,
        workers == 1 ? 1 : SHARDS_PER_WORKER * workers,
        shard -> null,
        failed -> {
          throw failed.failures().get(0);
        });
  }

  private static Node let(Plan.Let plan) {
    Node definition = compile(plan.definition());
    Node body = compile(plan.body());
    return run -> {
      run.shared().put(plan.id(), new Shared(new Loader(definition.open(run), run.workspace())));
      return body.open(run);
    };
  }

  private static Splits sorted(Plan.Sort plan, Splits rows, long wanted, Run run) {
    Workspace workspace = run.workspace();
    return Splits.later(() -> new Sorter(plan, wanted, workspace).sort(rows));
  }

  private static Node limit(Plan.Limit plan) {
    Node input = compile(plan.input() instanceof Plan.Sort sort ? sort.input() : plan.input());
    Function<Context, @Nullable Object> offsetOf = Expression.compileScalar(plan.offset());
    Function<Context, @Nullable Object> countOf = Expression.compileScalar(plan.count());
    return run -> {
      long offset = offsetOf.apply(run.context()) instanceof Long given ? given : 0;
      long count = countOf.apply(run.context()) instanceof Long given ? given : Long.MAX_VALUE;
      if (offset < 0) {
        throw SqlState.INVALID_ROW_COUNT_IN_RESULT_OFFSET_CLAUSE.error(
            "OFFSET must not be negative");
      }
      if (count < 0) {
        throw SqlState.INVALID_ROW_COUNT_IN_LIMIT_CLAUSE.error("LIMIT must not be negative");
      }
      long end = count == 0 ? 0 : offset + Math.min(count, Long.MAX_VALUE - offset);
      Splits rows = input.open(run);
      if (plan.input() instanceof Plan.Sort sort) {
        rows = sorted(sort, rows, end, run);
      }
      return new Range(new Cursor(rows, run.workspace()), offset, end);
    };
  }

  /** Rows that several operators read, kept from when the first one does. */
  private static final class Shared {
    private final Loader loader;
    private @Nullable List<Batch> batches;

    Shared(Loader loader) {
      this.loader = loader;
    }

    Splits read() {
      return Splits.later(
          () -> {
            if (batches == null) {
              batches = loader.toList();
            }
            return Splits.of(batches);
          });
    }
  }

  /** The rows of a cursor from one position up to another. */
  private static final class Range implements Splits {
    private final Cursor rows;
    private final long start;
    private final long end;
    private long position;

    Range(Cursor rows, long start, long end) {
      this.rows = rows;
      this.start = start;
      this.end = end;
    }

    @Override
    public @Nullable Split next() {
      for (Batch batch; position < end && (batch = rows.next()) != null; ) {
        long first = position;
        position += batch.size();
        if (position > start) {
          int from = (int) Math.max(0, start - first);
          return Split.of(batch.slice(from, (int) Math.min(batch.size(), end - first)));
        }
      }
      return null;
    }
  }
}
