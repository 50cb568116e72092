package io.freshet.sql.optimize;

import static io.freshet.sql.optimize.Plans.reads;
import static java.util.Objects.requireNonNull;

import io.freshet.core.plan.Expr;
import io.freshet.core.plan.JoinKey;
import io.freshet.core.plan.Plan;
import io.freshet.core.plan.WindowCall;
import io.freshet.core.type.Type;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Drops the columns, expressions and aggregates that nothing reads, and the projections that only
 * pick columns: the operator above one reads those columns where they are.
 */
final class ColumnPruner {
  /** The columns of each shared definition that some reference to it reads. */
  private final Map<Integer, BitSet> shared = new HashMap<>();

  private ColumnPruner() {}

  /** A plan, and where in it each wanted column of the original is. */
  private record Pruned(Plan plan, Map<Integer, Integer> places) {
    /** For a plan whose columns are the given ones of the original, in their order. */
    static Pruned holding(Plan plan, List<Integer> columns) {
      Map<Integer, Integer> places = new HashMap<>();
      columns.forEach(column -> places.put(column, places.size()));
      return new Pruned(plan, places);
    }

    int place(int column) {
      return requireNonNull(places.get(column));
    }

    /** An operator that keeps its input's columns, on this plan. */
    Pruned below(Plan.Unary operator) {
      return new Pruned(Plans.withInput(operator, plan, this::place), places);
    }
  }

  /** What a definition must keep is known only after a first pass over all its references. */
  static Plan prune(Plan plan) {
    BitSet all = new BitSet();
    all.set(0, plan.types().size());
    ColumnPruner pruner = new ColumnPruner();
    Plan pruned = pruner.exactly(plan, all).plan();
    return pruner.shared.isEmpty() ? pruned : pruner.exactly(plan, all).plan();
  }

  /** Gives the wanted columns in their order, and no others: for an operator that holds rows. */
  private Pruned exactly(Plan plan, BitSet wanted) {
    Pruned pruned = atLeast(plan, wanted);
    List<Integer> kept = list(wanted);
    return Pruned.holding(
        Plans.pick(pruned.plan(), kept.stream().map(pruned::place).toList()), kept);
  }

  private Pruned atLeast(Plan plan, BitSet wanted) {
    if (plan instanceof Plan.Unary unary) {
      return unary(unary, wanted);
    } else if (plan instanceof Plan.Join join) {
      return join(join, wanted);
    } else if (plan instanceof Plan.Let let) {
      Pruned body = atLeast(let.body(), wanted);
      BitSet read = shared.get(let.id());
      return read == null
          ? body
          : new Pruned(
              new Plan.Let(let.id(), exactly(let.definition(), read).plan(), body.plan()),
              body.places());
    } else if (plan instanceof Plan.Ref ref) {
      BitSet read = shared.computeIfAbsent(ref.id(), id -> new BitSet());
      read.or(wanted);
      return Pruned.holding(new Plan.Ref(ref.id(), pick(ref.types(), list(read))), list(read));
    }
    return Pruned.holding(narrow(plan, wanted), list(wanted));
  }

  /** For an operator that can give just the wanted columns. */
  private Plan narrow(Plan plan, BitSet wanted) {
    List<Integer> kept = list(wanted);
    List<Type> types = pick(plan.types(), kept);
    if (plan instanceof Plan.Scan scan) {
      return new Plan.Scan(scan.relation(), pick(scan.columns(), kept), types);
    } else if (plan instanceof Plan.Lookup lookup) {
      return new Plan.Lookup((Plan.Scan) narrow(lookup.scan(), wanted), lookup.key());
    } else if (plan instanceof Plan.Search search) {
      return search.reading((Plan.Scan) narrow(search.scan(), wanted));
    } else if (plan instanceof Plan.Values values) {
      return new Plan.Values(values.rows().stream().map(row -> pick(row, kept)).toList(), types);
    }
    return new Plan.Union(
        Plans.mapInputs(plan, input -> exactly(input, wanted).plan()).inputs(), types);
  }

  private Pruned unary(Plan.Unary plan, BitSet wanted) {
    if (plan instanceof Plan.Project project) {
      return project(project, list(wanted));
    } else if (plan instanceof Plan.Aggregate aggregate) {
      return aggregate(aggregate, wanted);
    } else if (plan instanceof Plan.Window window) {
      return window(window, wanted);
    } else if (plan instanceof Plan.Expand expand) {
      return expand(expand, wanted);
    } else if (plan instanceof Plan.Timed timed) {
      return timed(timed, wanted);
    } else if (plan instanceof Plan.Sessions sessions) {
      return sessions(sessions, wanted);
    }
    BitSet read = reads(plan);
    read.or(wanted);
    boolean holds = plan instanceof Plan.Sort || plan instanceof Plan.TopN;
    return (holds ? exactly(plan.input(), read) : atLeast(plan.input(), read)).below(plan);
  }

  private Pruned project(Plan.Project project, List<Integer> kept) {
    Plan.Project narrow = new Plan.Project(project.input(), pick(project.expressions(), kept));
    Pruned input = atLeast(project.input(), reads(narrow));
    if (!narrow.expressions().stream().allMatch(Expr.Input.class::isInstance)) {
      return Pruned.holding(input.below(narrow).plan(), kept);
    }
    Map<Integer, Integer> places = new HashMap<>();
    for (int column : kept) {
      places.put(column, input.place(project.expressions().get(column).bareColumn()));
    }
    return new Pruned(input.plan(), places);
  }

  private Pruned aggregate(Plan.Aggregate aggregate, BitSet wanted) {
    int keyCount = aggregate.keys().size();
    BitSet kept = (BitSet) wanted.clone();
    kept.set(0, keyCount);
    Plan.Aggregate narrow =
        new Plan.Aggregate(
            aggregate.input(), aggregate.keys(), pick(aggregate.calls(), from(kept, keyCount)));
    return Pruned.holding(
        atLeast(aggregate.input(), reads(narrow)).below(narrow).plan(), list(kept));
  }

  private Pruned window(Plan.Window window, BitSet wanted) {
    int width = window.input().types().size();
    List<WindowCall> calls = pick(window.calls(), from(wanted, width));
    if (calls.isEmpty()) {
      return atLeast(window.input(), wanted);
    }
    return appending(new Plan.Window(window.input(), window.keys(), window.order(), calls), wanted);
  }

  private Pruned timed(Plan.Timed timed, BitSet wanted) {
    int width = timed.input().types().size();
    List<Integer> turns = pick(timed.turns(), from(wanted, width));
    if (turns.isEmpty() && timed.from() == null) {
      return atLeast(timed.input(), wanted);
    }
    return appending(new Plan.Timed(timed.input(), timed.timeline(), timed.from(), turns), wanted);
  }

  /** For an operator that holds its input's rows, and adds just the wanted columns to them. */
  private Pruned appending(Plan.Unary narrow, BitSet wanted) {
    BitSet kept = reads(narrow);
    kept.or(wanted);
    BitSet below = kept.get(0, narrow.input().types().size());
    return Pruned.holding(exactly(narrow.input(), below).below(narrow).plan(), list(kept));
  }

  private Pruned sessions(Plan.Sessions sessions, BitSet wanted) {
    int firstCall = sessions.keys().size() + 2;
    BitSet kept = (BitSet) wanted.clone();
    kept.set(0, firstCall);
    Plan.Sessions narrow =
        new Plan.Sessions(
            sessions.input(),
            sessions.keys(),
            sessions.time(),
            sessions.gapMicros(),
            pick(sessions.calls(), from(kept, firstCall)));
    return Pruned.holding(
        atLeast(sessions.input(), reads(narrow)).below(narrow).plan(), list(kept));
  }

  private Pruned expand(Plan.Expand expand, BitSet wanted) {
    int width = expand.kept().size();
    Plan.Expand narrow =
        new Plan.Expand(
            expand.input(), pick(expand.kept(), list(wanted.get(0, width))), expand.sources());
    BitSet kept = (BitSet) wanted.clone();
    kept.set(width, width + expand.sources().size() + 1);
    return Pruned.holding(atLeast(expand.input(), reads(narrow)).below(narrow).plan(), list(kept));
  }

  private Pruned join(Plan.Join join, BitSet wanted) {
    int width = join.left().types().size();
    Expr condition = join.condition();
    BitSet read = condition == null ? new BitSet() : Expressions.inputs(condition);
    read.or(wanted);
    for (JoinKey key : join.keys()) {
      read.set(key.left());
      read.set(width + key.right());
    }
    Pruned left = exactly(join.left(), read.get(0, width));
    Pruned right = exactly(join.right(), read.get(width, Math.max(width, read.length())));
    Pruned pairs = Pruned.holding(join, list(read));
    return new Pruned(
        new Plan.Join(
            join.kind(),
            left.plan(),
            right.plan(),
            join.keys().stream()
                .map(
                    key ->
                        new JoinKey(
                            left.place(key.left()), right.place(key.right()), key.nullsMatch()))
                .toList(),
            condition == null ? null : condition.move(pairs::place),
            join.lookUp()),
        pairs.places());
  }

  /** The columns from a given one on, counted from there. */
  private static List<Integer> from(BitSet columns, int first) {
    return list(columns.get(first, Math.max(first, columns.length())));
  }

  private static List<Integer> list(BitSet columns) {
    return columns.stream().boxed().toList();
  }

  private static <T> List<T> pick(List<T> items, List<Integer> indexes) {
    return indexes.stream().map(items::get).toList();
  }
}
