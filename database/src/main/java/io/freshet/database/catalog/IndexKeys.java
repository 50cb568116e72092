package io.freshet.database.catalog;

import io.freshet.core.catalog.IndexDefinition;
import io.freshet.core.column.Batch;
import io.freshet.core.column.Column;
import io.freshet.core.plan.Expr;
import io.freshet.database.table.TableLayout;
import io.freshet.engine.expression.Compilation;
import io.freshet.engine.expression.Expression;
import io.freshet.engine.expression.RowFailures;
import io.freshet.storage.Events;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Computes the keys of a stream's index. */
final class IndexKeys {
  private final Supplier<EventReader> reader;
  private final List<Integer> columns;
  private final List<Expression> keys;

  IndexKeys(IndexDefinition definition, Supplier<EventReader> reader) {
    this.reader = reader;
    Set<Integer> read = new TreeSet<>();
    for (Expr key : definition.keys()) {
      key.walk(
          node -> {
            if (node instanceof Expr.Input input) {
              read.add(input.index());
            }
          });
    }
    columns = List.copyOf(read);
    keys =
        definition.keys().stream()
            .map(key -> Expression.compile(key.move(columns::indexOf), Compilation.WHEN_HOT))
            .toList();
  }

  List<Column> of(Events events, RowFailures failures) {
    Batch rows = reader.get().read(events, columns);
    return keys.stream().map(key -> key.evaluate(rows, TableLayout.IMMUTABLE, failures)).toList();
  }
}
