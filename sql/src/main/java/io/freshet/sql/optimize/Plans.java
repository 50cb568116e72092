package io.freshet.sql.optimize;

import io.freshet.core.plan.Bound;
import io.freshet.core.plan.Deadline;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.JoinKey;
import io.freshet.core.plan.JoinKind;
import io.freshet.core.plan.Plan;
import io.freshet.core.plan.Tally;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Questions about plans, and copies of them with parts replaced. */
public final class Plans {
  private Plans() {}

  /** The same operator on other inputs, whose columns are in the same places. */
  public static Plan withInputs(Plan plan, List<Plan> inputs) {
    if (plan instanceof Plan.Unary unary) {
      return withInput(unary, inputs.get(0));
    } else if (plan instanceof Plan.Join join) {
      return new Plan.Join(
          join.kind(), inputs.get(0), inputs.get(1), join.keys(), join.condition(), join.lookUp());
    } else if (plan instanceof Plan.Union) {
      return new Plan.Union(List.copyOf(inputs), plan.types());
    } else if (plan instanceof Plan.Let let) {
      return new Plan.Let(let.id(), inputs.get(0), inputs.get(1));
    } else if (plan instanceof Plan.Probe probe) {
      return new Plan.Probe(
          probe.scan(), probe.index(), inputs.get(0), probe.limit(), probe.near());
    }
    return plan;
  }

  /** The same operator on another input, whose columns are in the same places. */
  public static Plan withInput(Plan.Unary plan, Plan input) {
    return plan instanceof Plan.Aggregate aggregate
        ? new Plan.Aggregate(input, aggregate.keys(), aggregate.calls())
        : withInput(plan, input, column -> column);
  }

  /** The same operator on another input, given where each column that it reads has moved. */
  public static Plan withInput(Plan.Unary plan, Plan input, IntUnaryOperator moved) {
    if (plan instanceof Plan.Filter filter) {
      return new Plan.Filter(input, filter.condition().move(moved));
    } else if (plan instanceof Plan.Project project) {
      return new Plan.Project(input, map(project.expressions(), e -> e.move(moved)));
    } else if (plan instanceof Plan.Aggregate aggregate) {
      return new Plan.Aggregate(
          input,
          map(aggregate.keys(), moved::applyAsInt),
          map(aggregate.calls(), call -> call.move(moved)));
    } else if (plan instanceof Plan.TopN top) {
      return new Plan.TopN(
          input,
          map(top.keys(), moved::applyAsInt),
          map(top.order(), key -> key.move(moved)),
          top.offset(),
          top.count(),
          top.withTies());
    } else if (plan instanceof Plan.Window window) {
      return new Plan.Window(
          input,
          map(window.keys(), moved::applyAsInt),
          map(window.order(), key -> key.move(moved)),
          map(window.calls(), call -> call.move(moved)));
    } else if (plan instanceof Plan.Expand expand) {
      return new Plan.Expand(
          input, map(expand.kept(), moved::applyAsInt), map(expand.sources(), moved::applyAsInt));
    } else if (plan instanceof Plan.Sort sort) {
      return new Plan.Sort(input, map(sort.order(), key -> key.move(moved)));
    } else if (plan instanceof Plan.Limit limit) {
      return new Plan.Limit(input, limit.offset(), limit.count());
    }
    return ofTime(plan, input, moved);
  }

  private static Plan ofTime(Plan.Unary plan, Plan input, IntUnaryOperator moved) {
    if (plan instanceof Plan.Timed timed) {
      Integer from = timed.from() == null ? null : moved.applyAsInt(timed.from());
      return new Plan.Timed(input, timed.timeline(), from, map(timed.turns(), moved::applyAsInt));
    } else if (plan instanceof Plan.Expiring expiring) {
      List<Deadline> deadlines =
          map(expiring.deadlines(), deadline -> deadline.of(moved.applyAsInt(deadline.column())));
      return new Plan.Expiring(input, deadlines);
    } else if (plan instanceof Plan.Windowed windowed) {
      return new Plan.Windowed(
          input,
          moved.applyAsInt(windowed.time()),
          map(windowed.keys(), moved::applyAsInt),
          windowed.shape());
    } else if (plan instanceof Plan.Sessions sessions) {
      return new Plan.Sessions(
          input,
          map(sessions.keys(), moved::applyAsInt),
          moved.applyAsInt(sessions.time()),
          sessions.gapMicros(),
          map(sessions.calls(), call -> call.move(moved)));
    }
    return new Plan.AsView(input);
  }

  /** The same operator on what the function makes of each input, from the first to the last. */
  @SuppressWarnings("ReferenceEquality") // Only to save a copy.
  public static Plan mapInputs(Plan plan, UnaryOperator<Plan> function) {
    List<Plan> inputs = plan.inputs();
    List<Plan> mapped = map(inputs, function);
    for (int index = 0; index < inputs.size(); index++) {
      if (mapped.get(index) != inputs.get(index)) {
        return withInputs(plan, mapped);
      }
    }
    return plan;
  }

  /** The same operator with what the function makes of each of its own expressions. */
  public static Plan mapExpressions(Plan plan, UnaryOperator<Expr> function) {
    if (plan instanceof Plan.Filter filter) {
      return new Plan.Filter(filter.input(), function.apply(filter.condition()));
    } else if (plan instanceof Plan.Project project) {
      return new Plan.Project(project.input(), map(project.expressions(), function));
    } else if (plan instanceof Plan.Join join && join.condition() != null) {
      Expr condition = function.apply(join.condition());
      return new Plan.Join(
          join.kind(), join.left(), join.right(), join.keys(), condition, join.lookUp());
    } else if (plan instanceof Plan.Values values) {
      return new Plan.Values(map(values.rows(), row -> map(row, function)), values.types());
    } else if (plan instanceof Plan.Limit limit) {
      return new Plan.Limit(
          limit.input(), function.apply(limit.offset()), function.apply(limit.count()));
    } else if (plan instanceof Plan.Lookup lookup) {
      return new Plan.Lookup(lookup.scan(), map(lookup.key(), function));
    } else if (plan instanceof Plan.Search search) {
      return new Plan.Search(
          search.scan(),
          search.index(),
          map(
              search.bounds(),
              b -> new Bound(b.column(), b.comparison(), function.apply(b.value()))),
          search.near() == null ? null : search.near().mapValues(function),
          search.tally() == null
              ? null
              : new Tally(search.tally().merges(), map(search.tally().grid(), function)));
    }
    return plan;
  }

  /** A join that gives pairs, with its inputs and so its columns the other way round. */
  public static Plan.Join swapped(Plan.Join join) {
    int leftWidth = join.left().types().size();
    int rightWidth = join.right().types().size();
    IntUnaryOperator swap = column -> column < leftWidth ? column + rightWidth : column - leftWidth;
    return new Plan.Join(
        JoinKind.keeping(join.kind().keepsUnmatchedRight(), join.kind().keepsUnmatchedLeft()),
        join.right(),
        join.left(),
        map(join.keys(), key -> new JoinKey(key.right(), key.left(), key.nullsMatch())),
        join.condition() == null ? null : join.condition().move(swap),
        false);
  }

  /** The given columns of a plan, which is left as it is if they are all of them in order. */
  public static Plan pick(Plan plan, List<Integer> columns) {
    List<Expr> present = Expressions.columns(plan.types());
    List<Expr> picked = columns.stream().map(present::get).toList();
    return picked.equals(present) ? plan : new Plan.Project(plan, picked);
  }

  /** An operator's own expressions, without those of its inputs. */
  public static List<Expr> expressions(Plan plan) {
    List<Expr> expressions = new ArrayList<>();
    mapExpressions(
        plan,
        expr -> {
          expressions.add(expr);
          return expr;
        });
    return expressions;
  }

  /** The columns of its input that an operator names. */
  public static BitSet reads(Plan.Unary plan) {
    BitSet read = new BitSet();
    withInput(
        plan,
        plan.input(),
        column -> {
          read.set(column);
          return column;
        });
    return read;
  }

  /** The plan with another in place of each reference to a definition. */
  public static Plan inline(Plan plan, int id, Plan definition) {
    return plan instanceof Plan.Ref ref && ref.id() == id
        ? definition
        : mapInputs(plan, input -> inline(input, id, definition));
  }

  /** Whether any expression of it, or of an operator below it, has a node that passes the test. */
  public static boolean mentions(Plan plan, Predicate<Expr> test) {
    return contains(
        plan, part -> expressions(part).stream().anyMatch(e -> Expressions.find(e, test) != null));
  }

  /** Whether the clock or a watermark acts on a view's plan. */
  public static boolean followsTime(Plan plan) {
    return contains(plan, part -> part instanceof Plan.Timed || part instanceof Plan.Expiring);
  }

  /** Whether a ttl removes rows of a view's plan, so that it matters when a row comes. */
  public static boolean hasTtl(Plan plan) {
    return contains(
        plan,
        part -> part instanceof Plan.Expiring expiring && expiring.does(Deadline.Action.REMOVE));
  }

  /** The different scans in some plans, by their relations' ids in order. */
  public static Map<Long, Set<Plan.Scan>> scans(List<Plan> plans) {
    Map<Long, Set<Plan.Scan>> scans = new TreeMap<>();
    for (Plan plan : plans) {
      walk(
          plan,
          part -> {
            if (part instanceof Plan.Scan scan) {
              scans.computeIfAbsent(scan.relation(), id -> new HashSet<>()).add(scan);
            }
          });
    }
    return scans;
  }

  /** The relations on the right of its look-up joins. */
  public static Set<Long> lookedUp(Plan plan) {
    Set<Long> relations = new HashSet<>();
    walk(
        plan,
        part -> {
          if (part instanceof Plan.Join join && join.lookUp()) {
            relations.addAll(join.right().relations());
          }
        });
    return relations;
  }

  /** Shows the visitor every operator, parents first. */
  public static void walk(Plan plan, Consumer<Plan> visitor) {
    visitor.accept(plan);
    for (Plan input : plan.inputs()) {
      walk(input, visitor);
    }
  }

  /** Whether it or any operator below it passes the test. */
  public static boolean contains(Plan plan, Predicate<Plan> test) {
    if (test.test(plan)) {
      return true;
    }
    for (Plan input : plan.inputs()) {
      if (contains(input, test)) {
        return true;
      }
    }
    return false;
  }

  /** The most operators on a path from it to a leaf. */
  public static int depth(Plan plan) {
    int below = 0;
    for (Plan input : plan.inputs()) {
      below = Math.max(below, depth(input));
    }
    return below + 1;
  }

  /** A loop, as a stream takes several times the stack. */
  private static <T> List<T> map(List<T> items, UnaryOperator<T> function) {
    List<T> mapped = new ArrayList<>(items.size());
    for (T item : items) {
      mapped.add(function.apply(item));
    }
    return List.copyOf(mapped);
  }
}
