package io.freshet.sql.optimize;

import io.freshet.core.catalog.Index;
import io.freshet.core.catalog.Relation;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Near;
import io.freshet.core.plan.NearColumns;
import io.freshet.core.plan.Plan;
import io.freshet.core.plan.Proximity;
import io.freshet.core.type.Type;
import io.freshet.sql.Catalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Narrows an input of a join by proximity through an index of its table or stream. */
final class NearProbes {
  /** So many values are sought in about a hundredth of a second. */
  private static final int FEW_KEYS = 256;

  /** Hopeful, since sizes are guesses, and a probe that meets too many keys scans after all. */
  private static final int GUESSED_ROWS_PER_KEY = 8;

  /** Seeking a value costs about as much as the join spends on so many scanned rows. */
  private static final int SCANNED_PER_KEY = 64;

  /** The keys are held in memory. */
  private static final int MOST_KEYS = 20_000;

  private final Catalog catalog;
  private final Sizes sizes;

  NearProbes(Catalog catalog, Sizes sizes) {
    this.catalog = catalog;
    this.sizes = sizes;
  }

  /** The input with a probe in place of its scan, or null. The join has {@link NearColumns}. */
  @Nullable Plan narrow(Plan.Join join, int side, Plan.Ref small) {
    NearColumns asked = Objects.requireNonNull(NearColumns.of(join));
    Plan large = join.inputs().get(side);
    if (asked.limitInput() == side) {
      return null;
    }
    Expr sought = Expressions.columns(small.types()).get(asked.columns().get(1 - side));
    Plan keys = new Plan.Project(small, List.of(sought, asked.limit()));
    return narrow(
        large,
        Expressions.columns(large.types()).get(asked.columns().get(side)),
        (scan, indexed) -> probe(scan, near(asked, side, indexed, sought.type()), keys));
  }

  /** Follows a value down to the scan whose rows it is computed from. */
  private @Nullable Plan narrow(
      Plan plan, Expr value, BiFunction<Plan.Scan, Expr, @Nullable Plan> probe) {
    if (plan instanceof Plan.Scan scan) {
      return probe.apply(scan, unchecked(value).move(scan.columns()::get));
    } else if (IndexJoins.hasOwnPath(plan, catalog)) {
      return null;
    }
    for (int side = 0; side < plan.inputs().size(); side++) {
      Expr below = below(plan, side, value);
      Plan narrowed = below == null ? null : narrow(plan.inputs().get(side), below, probe);
      if (narrowed != null) {
        List<Plan> inputs = new ArrayList<>(plan.inputs());
        inputs.set(side, narrowed);
        return Plans.withInputs(plan, inputs);
      }
    }
    return null;
  }

  /** The value over an input on which a filter of it could act instead, or null. */
  private static @Nullable Expr below(Plan plan, int side, Expr value) {
    if (plan instanceof Plan.Project project) {
      return Expressions.substitute(value, project.expressions());
    }
    IntUnaryOperator source = column -> IndexJoins.source(plan, side, column);
    return Expressions.inputs(value).stream().map(source).allMatch(column -> column >= 0)
        ? value.move(source)
        : null;
  }

  /** Without what {@link HashJoins} puts around it, which can only make it NULL or an error. */
  private static Expr unchecked(Expr value) {
    List<Expr> operands = value.operands();
    if (value instanceof Expr.Case
        && operands.size() == 3
        && operands.get(2).equals(new Expr.Constant(null, value.type()))) {
      return unchecked(operands.get(1));
    }
    return value instanceof Expr.Call call && call.function().equals(HashJoins.ON_SPHERE)
        ? unchecked(operands.get(0))
        : value;
  }

  private static Near near(NearColumns asked, int side, Expr indexed, Type soughtType) {
    boolean soughtFirst = asked.firstInput() != side;
    Expr sought = new Expr.Input(0, soughtType);
    Proximity proximity =
        new Proximity(
            asked.proximity().measure(),
            soughtFirst ? sought : indexed,
            soughtFirst ? indexed : sought,
            new Expr.Input(1, Type.DOUBLE),
            asked.proximity().strict());
    return new Near(proximity, soughtFirst);
  }

  private @Nullable Plan probe(Plan.Scan scan, Near near, Plan keys) {
    Relation relation = catalog.relation(scan.relation());
    for (Index index : relation.indexes()) {
      if (NearIndexes.serves(index, near)) {
        long rows = catalog.estimatedRows(relation);
        long limit = Math.min(MOST_KEYS, Math.max(FEW_KEYS, rows / SCANNED_PER_KEY));
        long keyRows = (long) sizes.of(keys).rows();
        return keyRows <= Math.max(Math.min(FEW_KEYS, rows), rows / GUESSED_ROWS_PER_KEY)
            ? new Plan.Probe(scan, index.id(), keys, (int) limit, near)
            : null;
      }
    }
    return null;
  }
}
