package io.freshet.database.table;

import static java.util.Objects.requireNonNull;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.catalog.Check;
import io.freshet.core.catalog.ColumnDefinition;
import io.freshet.core.catalog.Declaration;
import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.TableDefinition;
import io.freshet.core.column.Batch;
import io.freshet.core.column.BytesColumn;
import io.freshet.core.column.Column;
import io.freshet.core.column.LongColumn;
import io.freshet.core.plan.Expr;
import io.freshet.core.type.Jsonb;
import io.freshet.core.type.TextFormat;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import io.freshet.engine.expression.Compilation;
import io.freshet.engine.expression.Expression;
import io.freshet.engine.expression.RowFailures;
import io.freshet.formats.BadRecord;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;

/**
 * What holds for each row of a stream or a table, however it comes in: its generated columns, NOT
 * NULL and CHECK. The rows start with the declared columns.
 */
public final class RowRules {
  private final String relation;
  private final List<ColumnDefinition> columns;
  private final Declaration declaration;
  private final List<Check> checks;
  private final Map<Integer, Expression> generators = new LinkedHashMap<>();
  private final Map<Integer, AddedColumn> added = new HashMap<>(0);
  private final List<Expression> conditions;

  public RowRules(Declaration declaration) {
    this.declaration = declaration;
    relation = declaration.name();
    columns = declaration.columns();
    checks = declaration instanceof TableDefinition table ? table.checks() : List.of();
    for (int index = 0; index < columns.size(); index++) {
      Expr generated = columns.get(index).generated();
      if (generated != null) {
        generators.put(index, Expression.compile(generated, Compilation.WHEN_HOT));
      } else if (columns.get(index).earlier() != null) {
        added.put(index, new AddedColumn(columns.get(index)));
      }
    }
    conditions =
        checks.stream()
            .map(check -> Expression.compile(check.condition(), Compilation.WHEN_HOT))
            .toList();
  }

  public Declaration declaration() {
    return declaration;
  }

  /** Whether there is anything to do beside checking NOT NULL. */
  public boolean hasExpressions() {
    return !generators.isEmpty() || !checks.isEmpty();
  }

  /** The rows with their generated columns filled in. It throws if one breaks a rule. */
  public Batch complete(Batch rows) {
    RowFailures failures = new RowFailures(rows.size());
    Batch completed = complete(rows, failures);
    throwFirst(failures, rows.size());
    return completed;
  }

  /** The rows with their generated columns filled in. Those that break a rule are noted. */
  public Batch complete(Batch rows, RowFailures failures) {
    List<Column> values = new ArrayList<>(rows.columns());
    generators.forEach(
        (index, generator) ->
            values.set(index, generator.evaluate(rows, TableLayout.IMMUTABLE, failures)));
    Batch completed = rows.withColumns(values);
    for (int index = 0; index < columns.size(); index++) {
      boolean suspect = columns.get(index).notNull() && values.get(index).nulls() != null;
      for (int row = 0; suspect && row < rows.size(); row++) {
        if (values.get(index).isNull(row)) {
          fail(completed, row, notNullViolation(index), failures);
        }
      }
    }
    for (int index = 0; index < checks.size(); index++) {
      LongColumn holds =
          (LongColumn) conditions.get(index).evaluate(completed, TableLayout.IMMUTABLE, failures);
      for (int row = 0; row < rows.size(); row++) {
        if (!holds.isNull(row) && holds.get(row) == 0) {
          fail(completed, row, checkViolation(checks.get(index)), failures);
        }
      }
    }
    return completed;
  }

  /** The same, without the rows that break a rule. */
  public Batch completeOrSetAside(Batch rows, Consumer<BadRecord> broken) {
    RowFailures failures = new RowFailures(rows.size());
    Batch completed = complete(rows, failures);
    if (failures.isEmpty()) {
      return completed;
    }
    IntArrayList good = new IntArrayList();
    for (int row = 0; row < rows.size(); row++) {
      FreshetException failure = failures.of(row);
      if (failure == null) {
        good.add(row);
      } else {
        broken.accept(new BadRecord(0, toJson(rows, row), failure));
      }
    }
    return completed.select(good.elements(), good.size());
  }

  /** Rows as they were written, with the columns that have been added since. */
  public Batch widen(Batch written) {
    List<Column> values = new ArrayList<>(written.columns());
    Column extra = values.remove(values.size() - 1);
    for (int index = values.size(); index < columns.size(); index++) {
      Expression generator = generators.get(index);
      values.add(
          generator == null
              ? fromExtra(index, extra)
              : generator.evaluate(
                  written.withColumns(List.copyOf(values)),
                  TableLayout.IMMUTABLE,
                  new RowFailures(written.size())));
    }
    values.add(extra);
    return written.withColumns(values);
  }

  /** What rows that were written before it have in an added column that is not generated. */
  public Column fromExtra(int column, Column extra) {
    return requireNonNull(added.get(column)).from((BytesColumn) extra);
  }

  public FreshetException notNullViolation(int column) {
    return SqlState.NOT_NULL_VIOLATION.error(
        "null value in column \"%s\" of relation \"%s\" violates not-null constraint"
            .formatted(columns.get(column).name(), relation));
  }

  /** The given columns of a written row, and its {@code _extra}, as a JSON object. */
  public String toJson(Batch rows, int row) {
    StringJoiner members = new StringJoiner(", ", "{", "}");
    List<Field> fields = declaration.writtenFields();
    for (int index = 0; index < fields.size(); index++) {
      Field field = fields.get(index);
      if (field.hidden()
          ? !rows.column(index).isNull(row)
          : columns.get(index).generated() == null) {
        Object value = Values.get(field.type(), rows.column(index), row);
        members.add(
            Jsonb.of(Type.TEXT, field.name(), ZoneOffset.UTC).bytes()
                + ": "
                + Jsonb.of(field.type(), value, ZoneOffset.UTC).bytes());
      }
    }
    return members.toString();
  }

  /** The error for stored rows that break a new NOT NULL. */
  public static FreshetException containsNulls(String column, String relation) {
    return SqlState.NOT_NULL_VIOLATION.error(
        "column \"%s\" of relation \"%s\" contains null values".formatted(column, relation));
  }

  /** Throws the failure of the first of so many rows that has one. */
  public static void throwFirst(RowFailures failures, int rows) {
    for (int row = 0; row < rows; row++) {
      FreshetException failure = failures.of(row);
      if (failure != null) {
        throw failure;
      }
    }
  }

  /** A value as an error's detail shows it. */
  static String text(Type type, Column column, int row) {
    Object value = Values.get(type, column, row);
    return value == null ? "null" : TextFormat.format(type, value, ZoneOffset.UTC);
  }

  private FreshetException checkViolation(Check check) {
    return SqlState.CHECK_VIOLATION.error(
        "new row for relation \"%s\" violates check constraint \"%s\""
            .formatted(relation, check.name()));
  }

  private void fail(Batch rows, int row, FreshetException failure, RowFailures failures) {
    StringJoiner values = new StringJoiner(", ", "Failing row contains (", ").");
    for (int index = 0; index < columns.size(); index++) {
      values.add(text(columns.get(index).type(), rows.column(index), row));
    }
    failures.add(row, failure.withDetail(values.toString()));
  }
}
