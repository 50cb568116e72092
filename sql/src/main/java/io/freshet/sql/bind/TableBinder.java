package io.freshet.sql.bind;

import io.freshet.core.SqlState;
import io.freshet.core.catalog.Check;
import io.freshet.core.catalog.ColumnDefinition;
import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.IndexDefinition;
import io.freshet.core.catalog.IndexDefinition.Role;
import io.freshet.core.catalog.IndexKind;
import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.TableDefinition;
import io.freshet.core.catalog.Undeclared;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Plan;
import io.freshet.core.type.Type;
import io.freshet.sql.Command;
import io.freshet.sql.grammar.SqlParser.CheckContext;
import io.freshet.sql.grammar.SqlParser.ColumnClauseContext;
import io.freshet.sql.grammar.SqlParser.CreateIndexContext;
import io.freshet.sql.grammar.SqlParser.CreateTableContext;
import io.freshet.sql.grammar.SqlParser.IdentifierContext;
import io.freshet.sql.grammar.SqlParser.KeyConstraintContext;
import io.freshet.sql.grammar.SqlParser.SortItemContext;
import io.freshet.sql.grammar.SqlParser.StreamElementContext;
import io.freshet.sql.optimize.Expressions;
import io.freshet.sql.optimize.Optimizer;
import io.freshet.sql.parse.Syntax;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CREATE TABLE, CREATE INDEX and the keys that ALTER TABLE adds. */
final class TableBinder {
  private static final int MAX_INDEX_KEYS = 32;

  private final Binding binding;
  private final List<IndexDefinition> indexes = new ArrayList<>();
  private final List<Check> checks = new ArrayList<>();

  TableBinder(Binding binding) {
    this.binding = binding;
  }

  Command bind(CreateTableContext create) {
    String name = RelationNames.created(create.qualifiedName());
    Options options = Options.of(create.withOptions());
    Undeclared undeclared = StreamOptions.undeclared(options, Undeclared.KEEP);
    finish(options);
    if (create.query() != null) {
      return fromQuery(create, name, undeclared);
    }
    List<ColumnDefinition> columns =
        new ColumnsBinder(binding, name).bind(List.of(), create.streamElement());
    TableDefinition bare =
        new TableDefinition(name, columns, undeclared, List.of(), List.of(), List.of());
    create.streamElement().forEach(element -> addConstraints(element, bare));
    List<Integer> key =
        indexes.isEmpty() || indexes.get(0).role() != Role.PRIMARY_KEY
            ? List.of()
            : indexes.get(0).keys().stream().map(Expr::bareColumn).toList();
    return new Command.CreateTable(
        new TableDefinition(name, columns, undeclared, key, List.of(), List.copyOf(checks))
            .withIndexes(indexes),
        create.ifNotExists() != null,
        null);
  }

  Command bind(CreateIndexContext create) {
    Syntax.refuse(create.where(), "a partial index");
    Syntax.refuse(create.INCLUDE(), "INCLUDE");
    finish(Options.of(create.withOptions()));
    Relation table = RelationNames.resolve(create.qualifiedName(), binding.catalog);
    if (table.category() == Relation.Category.STREAM && table.schema().equals(Relation.PUBLIC)) {
      Syntax.refuse(create.UNIQUE(), "a UNIQUE INDEX on a stream");
    } else if (table.category() != Relation.Category.TABLE) {
      throw Syntax.unsupported(
          "CREATE INDEX on anything but a table or a stream of yours", create.qualifiedName());
    }
    checkKeyCount(create.sortItem().size());
    RowExpressions expressions = new RowExpressions(binding, table.name(), table.fields());
    List<Expr> keys = new ArrayList<>();
    List<String> texts = new ArrayList<>();
    for (SortItemContext item : create.sortItem()) {
      Expr key = expressions.indexKey(item.expression());
      keys.add(key);
      texts.add(
          key.bareColumn() >= 0
              ? table.fields().get(key.bareColumn()).name()
              : Syntax.text(item.expression()));
    }
    Role role = create.UNIQUE() != null ? Role.UNIQUE : Role.PLAIN;
    return new Command.CreateIndex(
        table,
        new IndexDefinition(
            0,
            nameOf(create.name),
            IndexKinds.bind(create, keys),
            role,
            List.copyOf(keys),
            List.copyOf(texts),
            binding.routines.used()),
        create.ifNotExists() != null);
  }

  Command addKey(WriteTarget table, StreamElementContext key) {
    addConstraints(key, (TableDefinition) table.declaration);
    return new Command.CreateIndex(table.relation, indexes.get(0), false);
  }

  private Command fromQuery(CreateTableContext create, String name, Undeclared undeclared) {
    BoundQuery query = new QueryBinder(binding).bind(create.query(), List.of());
    List<String> names = query.namesAfter(create.columnList());
    ColumnsBinder.checkNames(0, names, query.positions());
    List<ColumnDefinition> columns = new ArrayList<>();
    for (Type type : query.plan().types()) {
      columns.add(new ColumnDefinition(names.get(columns.size()), type));
    }
    List<Expr> row = Expressions.columns(query.plan().types());
    row.add(Literals.nullOf(Type.JSONB));
    return new Command.CreateTable(
        new TableDefinition(name, columns, undeclared, List.of(), List.of(), List.of()),
        create.ifNotExists() != null,
        create.NO() != null
            ? null
            : Optimizer.forQuery(new Plan.Project(query.plan(), row), binding.catalog));
  }

  /** How full PostgreSQL fills its pages changes no result. */
  private static void finish(Options options) {
    var unused = options.take("fillfactor");
    options.finish(SqlState.INVALID_PARAMETER_VALUE);
  }

  private void addConstraints(StreamElementContext element, TableDefinition table) {
    Syntax.refuse(element.references(), "a foreign key (REFERENCES)");
    if (element.keyConstraint() != null) {
      addKey(element.identifier(), element.keyConstraint(), table);
    } else if (element.check() != null) {
      addCheck(element.identifier(), element.check(), table);
    }
    for (ColumnClauseContext clause : element.columnClause()) {
      Syntax.refuse(clause.references(), "a foreign key (REFERENCES)");
      if (clause.check() != null) {
        addCheck(clause.identifier(), clause.check(), table);
      } else if (ColumnsBinder.isConstraint(clause)) {
        addKey(clause.identifier(), clause.PRIMARY() != null, List.of(element.identifier()), table);
      }
    }
  }

  private void addKey(
      @Nullable IdentifierContext name, KeyConstraintContext key, TableDefinition table) {
    addKey(name, key.PRIMARY() != null, key.columnList().identifier(), table);
  }

  private void addKey(
      @Nullable IdentifierContext name,
      boolean primary,
      List<IdentifierContext> columns,
      TableDefinition table) {
    checkKeyCount(columns.size());
    if (primary && indexes.stream().anyMatch(index -> index.role() == Role.PRIMARY_KEY)) {
      throw SqlState.INVALID_TABLE_DEFINITION
          .error("multiple primary keys for table \"" + table.name() + "\" are not allowed")
          .atPosition(Syntax.position(columns.get(0)));
    }
    List<String> declared = table.columns().stream().map(ColumnDefinition::name).toList();
    List<String> names = new ArrayList<>();
    List<Expr> keys = new ArrayList<>();
    for (IdentifierContext identifier : columns) {
      String column = Syntax.name(identifier);
      int index = declared.indexOf(column);
      if (index < 0 || names.contains(column)) {
        String kind = primary ? "primary key" : "unique";
        throw (index < 0
                ? SqlState.UNDEFINED_COLUMN.error(
                    "column \"" + column + "\" named in key does not exist")
                : SqlState.DUPLICATE_COLUMN.error(
                    "column \"" + column + "\" appears twice in " + kind + " constraint"))
            .atPosition(Syntax.position(identifier));
      }
      names.add(column);
      keys.add(new Expr.Input(table.writtenPlaces().get(index), table.columns().get(index).type()));
    }
    Role role = primary ? Role.PRIMARY_KEY : Role.UNIQUE_CONSTRAINT;
    indexes.add(
        primary ? 0 : indexes.size(),
        new IndexDefinition(
            0,
            nameOf(name),
            IndexKind.BTREE,
            role,
            List.copyOf(keys),
            List.copyOf(names),
            List.of()));
  }

  private void addCheck(
      @Nullable IdentifierContext given, CheckContext check, TableDefinition table) {
    List<Field> fields = table.writtenFields().subList(0, table.columns().size());
    Expr condition = new RowExpressions(binding, table.name(), fields).check(check.expression());
    BitSet read = Expressions.inputs(condition);
    String column = read.cardinality() == 1 ? "_" + fields.get(read.nextSetBit(0)).name() : "";
    List<String> taken = checks.stream().map(Check::name).toList();
    String name = nameOf(given);
    for (int number = 0; name == null; number++) {
      String candidate = table.name() + column + "_check" + (number == 0 ? "" : number);
      name = taken.contains(candidate) ? null : candidate;
    }
    checks.add(new Check(name, condition, Syntax.text(check.expression())));
  }

  private static void checkKeyCount(int count) {
    if (count > MAX_INDEX_KEYS) {
      throw SqlState.TOO_MANY_COLUMNS.error(
          "cannot use more than " + MAX_INDEX_KEYS + " columns in an index");
    }
  }

  private static @Nullable String nameOf(@Nullable IdentifierContext identifier) {
    return identifier == null ? null : Syntax.name(identifier);
  }
}
