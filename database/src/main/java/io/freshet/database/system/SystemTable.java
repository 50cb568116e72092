package io.freshet.database.system;

import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.Index;
import io.freshet.core.catalog.IndexKind;
import io.freshet.core.catalog.Relation;
import io.freshet.core.column.Batch;
import io.freshet.core.column.BatchBuilder;
import io.freshet.core.function.Environment;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Plan;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import io.freshet.database.Database;
import io.freshet.database.read.VirtualRelation;
import io.freshet.engine.Split;
import io.freshet.engine.Splits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A relation that is declared a column a line over live objects, each of which is a row. */
public final class SystemTable<T> {
  private final long oid;
  private final String schema;
  private final String name;
  private final BiFunction<Database, Environment, Stream<T>> objects;
  private final List<Field> fields = new ArrayList<>();
  private final List<Function<T, @Nullable Object>> values = new ArrayList<>();

  /** The columns that hold a relation's oid or name, and the objects of some relations. */
  private List<String> indexed = List.of();

  private Function<Stream<Listed>, Stream<T>> objectsOf = relations -> Stream.empty();

  /** The objects are asked for between ticks. Their stream runs later, while ticks go on. */
  SystemTable(
      long oid, String schema, String name, BiFunction<Database, Environment, Stream<T>> objects) {
    this.oid = oid;
    this.schema = schema;
    this.name = name;
    this.objects = objects;
  }

  /** A table of {@code pg_catalog} over what the database holds. */
  static <T> SystemTable<T> of(long oid, String name, Function<Database, Stream<T>> objects) {
    return new SystemTable<>(
        oid, Schema.CATALOG.sqlName(), name, (database, environment) -> objects.apply(database));
  }

  /** A table whose objects each belong to a relation, by whose oid or name they can be found. */
  static <T> SystemTable<T> overRelations(
      long oid,
      Schema schema,
      String name,
      Function<Stream<Listed>, Stream<T>> objectsOf,
      String... indexed) {
    SystemTable<T> table =
        new SystemTable<>(
            oid,
            schema.sqlName(),
            name,
            (database, unused) -> objectsOf.apply(Listed.all(database)));
    table.objectsOf = objectsOf;
    table.indexed = List.of(indexed);
    return table;
  }

  /** A table of {@code pg_catalog} that has one row, of constants. */
  static SystemTable<String> single(long oid, String name) {
    return of(oid, name, database -> Stream.of(name));
  }

  /** Adds a column. A value is boxed, or else an {@code Integer} that stands for a {@code Long}. */
  SystemTable<T> column(String column, Type type, Function<T, @Nullable Object> value) {
    fields.add(new Field(column, type));
    values.add(value);
    return this;
  }

  SystemTable<T> constant(String column, Type type, @Nullable Object value) {
    return column(column, type, object -> value);
  }

  /** Adds columns that are alike, with their names between spaces. */
  SystemTable<T> constants(String columns, Type type, @Nullable Object value) {
    for (String column : columns.split(" ", -1)) {
      constant(column, type, value);
    }
    return this;
  }

  /** Adds the hidden column by which a description names the table of its object. */
  SystemTable<T> withTableOid() {
    fields.add(new Field("tableoid", Type.OID, true));
    values.add(object -> oid);
    return this;
  }

  long oid() {
    return oid;
  }

  Relation relation() {
    List<Index> indexes = new ArrayList<>();
    for (int column = 0; column < fields.size(); column++) {
      Field field = fields.get(column);
      if (indexed.contains(field.name())) {
        indexes.add(
            new Index(
                column,
                name + "_" + field.name(),
                IndexKind.BTREE,
                List.of(new Expr.Input(column, field.type())),
                field.name().equals("oid"),
                false));
      }
    }
    return new Relation(
        Oids.systemId(oid),
        schema,
        name,
        Relation.Category.VIRTUAL,
        List.copyOf(fields),
        List.of(),
        indexes);
  }

  /** The relation with a database's rows. */
  public VirtualRelation in(Database database) {
    Relation relation = relation();
    return new VirtualRelation() {
      @Override
      public Relation relation() {
        return relation;
      }

      @Override
      public Splits scan(Plan.Scan scan, Environment environment, Consumer<Runnable> onClose) {
        return rows(objects.apply(database, environment), scan);
      }

      @Override
      public Splits find(
          Plan.Scan scan,
          Collection<Object> keys,
          Environment environment,
          Consumer<Runnable> onClose) {
        Map<Long, Listed> owners = new TreeMap<>();
        for (Object key : keys) {
          (key instanceof Long number
                  ? Listed.owning(database, number)
                  : Listed.owning(database, key.toString()))
              .forEach(owner -> owners.put(owner.oid(), owner));
        }
        return rows(objectsOf.apply(owners.values().stream()), scan);
      }
    };
  }

  private Splits rows(Stream<T> chosen, Plan.Scan scan) {
    Iterator<T> remaining = chosen.iterator();
    return () -> remaining.hasNext() ? Split.of(nextBatch(remaining, scan)) : null;
  }

  private Batch nextBatch(Iterator<T> remaining, Plan.Scan scan) {
    BatchBuilder rows = new BatchBuilder(scan.types(), 0);
    while (remaining.hasNext() && !rows.isFull()) {
      T object = remaining.next();
      for (int index = 0; index < scan.columns().size(); index++) {
        Object value = values.get(scan.columns().get(index)).apply(object);
        Values.append(
            scan.types().get(index),
            rows.column(index),
            value instanceof Integer small ? Long.valueOf(small.longValue()) : value);
      }
      rows.endRow();
    }
    return rows.build();
  }
}
