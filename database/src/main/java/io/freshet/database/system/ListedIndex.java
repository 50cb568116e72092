package io.freshet.database.system;

import static java.util.Objects.requireNonNull;

import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.IndexDefinition;
import io.freshet.core.function.FormatFunctions;
import io.freshet.core.plan.Expr;
import io.freshet.database.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** An index of a table. If it stands for a constraint, that has the same OID and name. */
record ListedIndex(Listed table, IndexDefinition definition) {
  static Stream<ListedIndex> all(Database database) {
    return Listed.withoutViews(database).flatMap(Listed::indexes);
  }

  long oid() {
    return Oids.of(definition.id());
  }

  String name() {
    return requireNonNull(definition.name());
  }

  boolean isPrimary() {
    return definition.role() == IndexDefinition.Role.PRIMARY_KEY;
  }

  /** The number of each key's column, or 0 for an expression. */
  List<Long> columnNumbers() {
    List<ListedColumn> columns = table.columns();
    return definition.keys().stream()
        .map(key -> key.bareColumn() < 0 ? 0L : columns.get(key.bareColumn()).number())
        .toList();
  }

  /** Each key as SQL spells it. */
  List<String> keys() {
    List<String> keys = new ArrayList<>();
    for (Expr key : definition.keys()) {
      String text = definition.keyTexts().get(keys.size());
      keys.add(key.bareColumn() < 0 ? text : FormatFunctions.quoteIdentifier(field(key).name()));
    }
    return keys;
  }

  String keyList() {
    return "(" + String.join(", ", keys()) + ")";
  }

  String statement() {
    return "CREATE %sINDEX %s ON public.%s USING %s %s"
        .formatted(
            definition.role().isUnique() ? "UNIQUE " : "",
            FormatFunctions.quoteIdentifier(name()),
            FormatFunctions.quoteIdentifier(table.name()),
            definition.kind().sqlName(),
            keyList());
  }

  Listed asRelation() {
    List<Field> fields = definition.keys().stream().map(this::field).toList();
    return new Listed(oid(), table.schema(), name(), "i", fields, null, null, definition.kind());
  }

  private Field field(Expr key) {
    return key.bareColumn() < 0
        ? new Field("expr", key.type())
        : table.fields().get(key.bareColumn());
  }
}
