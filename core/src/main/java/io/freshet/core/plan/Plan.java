package io.freshet.core.plan;

import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A tree of relational operators, whose columns are known by position. */
public sealed interface Plan {
  /** The types of the output's columns. */
  List<Type> types();

  /** The plans directly below this one. */
  default List<Plan> inputs() {
    return List.of();
  }

  /** The ids of the relations that it reads, each once. */
  default List<Long> relations() {
    return inputs().stream().flatMap(input -> input.relations().stream()).distinct().toList();
  }

  /**
   * Whether it computes the rows of many views at once. Its first column, and the first key of a
   * keyed operator, is then the number of the member whose row it is.
   */
  default boolean isPerMember() {
    return this instanceof Match || inputs().stream().anyMatch(Plan::isPerMember);
  }

  /** An operator with one input, whose columns it keeps unless it says otherwise. */
  sealed interface Unary extends Plan {
    Plan input();

    @Override
    default List<Type> types() {
      return input().types();
    }

    @Override
    default List<Plan> inputs() {
      return List.of(input());
    }

    @Override
    default List<Long> relations() {
      return input().relations();
    }
  }

  /** An operator that deals with the rows of each key on their own. */
  sealed interface Keyed extends Unary {
    /** Columns of the input; NULLs are alike. */
    List<Integer> keys();

    /** Where the output has them. */
    default List<Integer> keyOutputs() {
      return keys();
    }
  }

  /**
   * Some columns of every row of the relation with the given id. After the columns of a view that
   * ends in an aggregate come the {@link States} of that aggregate's calls.
   */
  record Scan(long relation, List<Integer> columns, List<Type> types) implements Plan {
    /** A scan of all the columns that some scans of one relation read, in their order. */
    public static Scan covering(Collection<Scan> scans) {
      SortedMap<Integer, Type> all = new TreeMap<>();
      for (Scan scan : scans) {
        for (int place = 0; place < scan.columns.size(); place++) {
          all.put(scan.columns.get(place), scan.types.get(place));
        }
      }
      return new Scan(
          scans.iterator().next().relation, List.copyOf(all.keySet()), List.copyOf(all.values()));
    }

    /** Where it has the columns of a scan that it covers. */
    public List<Integer> placesOf(Scan part) {
      return part.columns.stream().map(columns::indexOf).toList();
    }

    @Override
    public List<Long> relations() {
      return List.of(relation);
    }
  }

  /**
   * What the scan gives for the rows with the given key, found without reading the others.
   *
   * @param key for each of the relation's key columns, an expression that reads no input and is
   *     held like that column; a NULL finds the rows that have NULL there
   */
  record Lookup(Scan scan, List<Expr> key) implements Plan {
    @Override
    public List<Type> types() {
      return scan.types();
    }

    @Override
    public List<Long> relations() {
      return scan.relations();
    }
  }

  /**
   * At least those of the scan's rows that are within some bounds; a filter above it decides.
   *
   * @param index the id of the index to read, or null for a stream's zone maps alone
   * @param near what is asked of the index, unless that is a btree
   * @param tally null if a stream's rows must come as they are, in order
   */
  record Search(
      Scan scan,
      @Nullable Long index,
      List<Bound> bounds,
      @Nullable Near near,
      @Nullable Tally tally)
      implements Plan {
    public Search(Scan scan, @Nullable Long index, List<Bound> bounds) {
      this(scan, index, bounds, null, null);
    }

    /** The same search for other columns. */
    public Search reading(Scan other) {
      return new Search(other, index, bounds, near, tally);
    }

    /** What a run computes first: each bound's value, any grid, and any sought value and limit. */
    public List<Expr> values() {
      List<Expr> values = new ArrayList<>(bounds.stream().map(Bound::value).toList());
      if (tally != null) {
        values.addAll(tally.grid());
      }
      if (near != null) {
        values.addAll(List.of(near.sought(), near.proximity().limit()));
      }
      return values;
    }

    @Override
    public List<Type> types() {
      return scan.types();
    }

    @Override
    public List<Long> relations() {
      return scan.relations();
    }
  }

  /**
   * At least those of a table's rows whose first keys in an index are a row of another plan, each
   * once; a join above it decides. NULLs are alike.
   *
   * @param limit the most keys, or rows, to fetch one by one rather than by the scan
   * @param near null for a btree. Any other index, of a stream too, gives the rows that are near a
   *     key, which is a value and its limit.
   */
  record Probe(Scan scan, long index, Plan keys, int limit, @Nullable Near near) implements Plan {
    @Override
    public List<Type> types() {
      return scan.types();
    }

    @Override
    public List<Plan> inputs() {
      return List.of(keys);
    }

    @Override
    public List<Long> relations() {
      return Stream.concat(scan.relations().stream(), keys.relations().stream())
          .distinct()
          .toList();
    }
  }

  /** The scan's rows, each once for every member for whose constants the condition is true. */
  record Match(Scan scan, Expr condition) implements Plan {
    @Override
    public List<Type> types() {
      return Stream.concat(Stream.of(Type.BIGINT), scan.types().stream()).toList();
    }

    @Override
    public List<Long> relations() {
      return scan.relations();
    }
  }

  /** Rows written out, as expressions that read no input. */
  record Values(List<List<Expr>> rows, List<Type> types) implements Plan {}

  /** The rows for which the condition is true. */
  record Filter(Plan input, Expr condition) implements Unary {}

  /** One row of expressions for each row. */
  record Project(Plan input, List<Expr> expressions) implements Unary {
    @Override
    public List<Type> types() {
      return expressions.stream().map(Expr::type).toList();
    }
  }

  /**
   * One row for each group: its keys, then its aggregates. With no keys there is always exactly one
   * row. With no calls it is DISTINCT.
   */
  record Aggregate(Plan input, List<Integer> keys, List<AggregateCall> calls) implements Keyed {
    /** Whether its only key is the member, each of which then has exactly one row. */
    public boolean isTotalPerMember() {
      return keys.size() == 1 && isPerMember();
    }

    @Override
    public List<Integer> keyOutputs() {
      return IntStream.range(0, keys.size()).boxed().toList();
    }

    @Override
    public List<Type> types() {
      List<Type> inputTypes = input.types();
      List<Type> types = new ArrayList<>(keys.size() + calls.size());
      keys.forEach(key -> types.add(inputTypes.get(key)));
      calls.forEach(call -> types.add(call.type()));
      return Collections.unmodifiableList(types);
    }
  }

  /**
   * For each key, the rows from one position in an order up to so many.
   *
   * @param withTies whether the rows that tie with the last one are kept too
   */
  record TopN(
      Plan input,
      List<Integer> keys,
      List<SortKey> order,
      long offset,
      long count,
      boolean withTies)
      implements Keyed {}

  /** Each row, followed by the value of each call over the rows with its key, in an order. */
  record Window(Plan input, List<Integer> keys, List<SortKey> order, List<WindowCall> calls)
      implements Keyed {
    @Override
    public List<Type> types() {
      return Stream.concat(input.types().stream(), calls.stream().map(WindowCall::type)).toList();
    }
  }

  /**
   * Each row once for every element of its longest source: its kept columns, an element of each
   * source or NULL past that one's end, and the position from 1 as a bigint.
   *
   * @param sources columns that are arrays, or bigints that stand for the numbers from 1 to them
   */
  record Expand(Plan input, List<Integer> kept, List<Integer> sources) implements Unary {
    @Override
    public List<Type> types() {
      List<Type> inputTypes = input.types();
      List<Type> types = new ArrayList<>(kept.stream().map(inputTypes::get).toList());
      for (int source : sources) {
        Type type = inputTypes.get(source);
        types.add(type.kind() == Kind.ARRAY ? type.elementType() : type);
      }
      types.add(Type.BIGINT);
      return types;
    }
  }

  /**
   * Each row, from the time in a column on, followed by whether each of some other times has come.
   * Only a view has one.
   *
   * @param from a timestamp column, which hides a row for good if it is NULL; or null for at once
   * @param turns columns that are timestamps, or arrays of them, at each of which the answer turns
   */
  record Timed(Plan input, Timeline timeline, @Nullable Integer from, List<Integer> turns)
      implements Unary {
    @Override
    public List<Type> types() {
      return Stream.concat(input.types().stream(), turns.stream().map(turn -> Type.BOOLEAN))
          .toList();
    }
  }

  /**
   * A keyed operator or a join on which time acts. Only a view has one.
   *
   * @param deadlines in the order of their actions. A keyed operator's are in its output. A join
   *     has one in its pairs for each input whose rows it can forget.
   */
  record Expiring(Plan input, List<Deadline> deadlines) implements Unary {
    public boolean does(Deadline.Action action) {
      return deadlines.stream().anyMatch(deadline -> deadline.action() == action);
    }

    /** An operator, which may have deadlines already, with one more. */
    public static Expiring of(Plan operator, Deadline added) {
      return operator instanceof Expiring other
          ? new Expiring(
              other.input, Stream.concat(other.deadlines.stream(), Stream.of(added)).toList())
          : new Expiring(operator, List.of(added));
    }

    /** Whether the state of an operator, with or without deadlines, holds all of its output. */
    public static boolean holdsItsRows(Plan plan) {
      return operator(plan) instanceof Keyed
          && !(plan instanceof Expiring expiring && expiring.does(Deadline.Action.FORGET));
    }

    /** The operator itself, whether it has deadlines or not. */
    public static Plan operator(Plan plan) {
      return plan instanceof Expiring expiring ? expiring.input : plan;
    }
  }

  /**
   * Each row once for every window that holds its time, followed by that window's start and end.
   * The optimizer replaces it.
   *
   * @param keys the columns for each of whose values sessions are found apart
   */
  record Windowed(Plan input, int time, List<Integer> keys, WindowShape shape) implements Unary {
    @Override
    public List<Type> types() {
      Type bound = input.types().get(time).unmodified();
      return Stream.concat(input.types().stream(), Stream.of(bound, bound)).toList();
    }
  }

  /**
   * One row for each session of each key: the keys, its start, its end, and its aggregates, which
   * can be merged. The input never retracts, and has no NULL or infinite time.
   */
  record Sessions(
      Plan input, List<Integer> keys, int time, long gapMicros, List<AggregateCall> calls)
      implements Keyed {
    @Override
    public List<Integer> keyOutputs() {
      return IntStream.range(0, keys.size()).boxed().toList();
    }

    @Override
    public List<Type> types() {
      List<Type> inputTypes = input.types();
      Type bound = inputTypes.get(time).unmodified();
      List<Type> types = new ArrayList<>(keys.stream().map(inputTypes::get).toList());
      types.addAll(List.of(bound, bound));
      calls.forEach(call -> types.add(call.type()));
      return types;
    }
  }

  /**
   * The pairs of rows whose keys are equal and for which a condition is true, or as its kind says.
   * An ad hoc query holds the right input in memory, and streams the left.
   *
   * @param condition over the left columns and then the right; a conjunct that orders a bare column
   *     of each side is found by a sorted search
   * @param lookUp whether, in a view, each left row is matched once with the right input as it then
   *     is, and is not kept; only INNER and LEFT
   */
  record Join(
      JoinKind kind,
      Plan left,
      Plan right,
      List<JoinKey> keys,
      @Nullable Expr condition,
      boolean lookUp)
      implements Plan {
    @Override
    public List<Type> types() {
      return kind.givesPairs()
          ? Stream.concat(left.types().stream(), right.types().stream()).toList()
          : left.types();
    }

    @Override
    public List<Plan> inputs() {
      return List.of(left, right);
    }

    /** The inner join whose rows the condition sees. */
    public Join pairs() {
      return new Join(JoinKind.INNER, left, right, keys, null, lookUp);
    }
  }

  /**
   * The input as a view computes it: by the clock of the read, and without the rows that fail. Only
   * an ad hoc query has one.
   */
  record AsView(Plan input) implements Unary {}

  /** All the rows of inputs whose columns are held alike. */
  record Union(List<Plan> inputs, List<Type> types) implements Plan {}

  /** The body, in which each {@link Ref} with this id reads the definition, computed once. */
  record Let(int id, Plan definition, Plan body) implements Plan {
    @Override
    public List<Type> types() {
      return body.types();
    }

    @Override
    public List<Plan> inputs() {
      return List.of(definition, body);
    }
  }

  /** The rows of the {@link Let} above it with an id, which no other in the plan has. */
  record Ref(int id, List<Type> types) implements Plan {}

  /** The rows in order. Filters, projections and limits above it keep that order. */
  record Sort(Plan input, List<SortKey> order) implements Unary {}

  /** OFFSET and LIMIT, as bigint expressions that read no input; NULL means none. */
  record Limit(Plan input, Expr offset, Expr count) implements Unary {}
}
