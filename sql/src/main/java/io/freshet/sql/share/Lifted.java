package io.freshet.sql.share;

import io.freshet.core.catalog.ViewDefinition;
import io.freshet.core.catalog.ViewForm;
import io.freshet.core.catalog.ViewShape;
import io.freshet.core.catalog.ViewText;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Plan;
import io.freshet.sql.optimize.Expressions;
import io.freshet.sql.optimize.Plans;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A materialized view, taken apart into what it may have in common with others, and the rest. */
public record Lifted(
    ViewShape shape,
    List<Expr.Constant> constants,
    ViewForm form,
    List<Expr.Constant> tailConstants) {

  /** Null for a view that uses a subquery's rows more than once. */
  public static @Nullable Lifted of(ViewDefinition view) {
    Plan plan = view.plan();
    if (Plans.contains(plan, Plan.Let.class::isInstance)) {
      return null;
    }
    Plan last = plan;
    while (last instanceof Plan.Filter || last instanceof Plan.Project) {
      last = last.inputs().get(0);
    }
    Plan body = Plan.Expiring.holdsItsRows(last) ? last : withoutLabels(plan);
    Plan rows = new Plan.Ref(ViewForm.BODY, body.types());
    Plan tail = Plan.Expiring.holdsItsRows(last) ? above(plan, rows) : labels(plan, rows);
    Lifter ofBody = new Lifter(true);
    Lifter ofTail = new Lifter(false);
    return new Lifted(
        new ViewShape(ofBody.lift(body), view.text().zone()),
        ofBody.constants(),
        new ViewForm(
            ofTail.lift(tail),
            view.face(),
            view.options(),
            view.columnNames(),
            view.text().uses(),
            view.text().similarity()),
        ofTail.constants());
  }

  /** The view that it was taken from. */
  public ViewDefinition definition(String name, String sql) {
    Plan body = Lifter.fill(shape.body(), constants::get);
    Plan tail = Lifter.fill(form.tail(), tailConstants::get);
    Plan plan =
        body instanceof Plan.Project stored && tail instanceof Plan.Project labelled
            ? new Plan.Project(
                stored.input(),
                labelled.expressions().stream()
                    .map(expr -> Expressions.substitute(expr, stored.expressions()))
                    .toList())
            : Plans.inline(tail, ViewForm.BODY, body);
    return new ViewDefinition(
        name,
        new ViewText(sql, shape.zone(), form.uses(), form.similarity()),
        form.options(),
        plan,
        form.face(),
        form.columnNames());
  }

  private static Plan above(Plan plan, Plan rows) {
    return plan instanceof Plan.Filter || plan instanceof Plan.Project
        ? Plans.mapInputs(plan, input -> above(input, rows))
        : rows;
  }

  /** Constant columns would keep the members from having the same rows. */
  private static Plan withoutLabels(Plan plan) {
    return plan instanceof Plan.Project project
        ? new Plan.Project(
            project.input(),
            project.expressions().stream()
                .filter(expr -> !(expr instanceof Expr.Constant))
                .toList())
        : plan;
  }

  private static Plan labels(Plan plan, Plan rows) {
    if (!(plan instanceof Plan.Project project) || rows.types().size() == plan.types().size()) {
      return rows;
    }
    Iterator<Expr> stored = Expressions.columns(rows.types()).iterator();
    return new Plan.Project(
        rows,
        project.expressions().stream()
            .map(expr -> expr instanceof Expr.Constant ? expr : stored.next())
            .toList());
  }
}
