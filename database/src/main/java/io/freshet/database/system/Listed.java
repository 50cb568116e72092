package io.freshet.database.system;

import io.freshet.core.catalog.Check;
import io.freshet.core.catalog.Declaration;
import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.IndexKind;
import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.TableDefinition;
import io.freshet.core.catalog.ViewDefinition;
import io.freshet.core.catalog.ViewText;
import io.freshet.core.function.FormatFunctions;
import io.freshet.database.Database;
import io.freshet.database.catalog.Rejects;
import io.freshet.database.catalog.Relations;
import io.freshet.database.catalog.Stored;
import io.freshet.database.catalog.StoredFunction;
import io.freshet.database.catalog.StoredStream;
import io.freshet.database.catalog.StoredTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A relation or an index as the catalog lists it, at one moment. Streams and external tables are
 * listed as tables.
 *
 * @param kind PostgreSQL's letter: {@code r}, {@code v}, {@code m} or {@code i}
 * @param declared of a stream or a table
 * @param query of a view
 * @param method of an index
 */
record Listed(
    long oid,
    Schema schema,
    String name,
    String kind,
    List<Field> fields,
    @Nullable Declaration declared,
    @Nullable String query,
    @Nullable IndexKind method) {

  /** Everything, in order of creation. It must be called between ticks. */
  static Stream<Listed> all(Database database) {
    return Stream.concat(SystemTables.listed().stream(), inOrder(database.relations().all()));
  }

  /** The same without the user's views, of which there may be millions. */
  static Stream<Listed> withoutViews(Database database) {
    List<Stored> stored = new ArrayList<>(database.relations().streams());
    stored.addAll(database.relations().tables());
    stored.addAll(database.relations().externalTables());
    return Stream.concat(SystemTables.listed().stream(), inOrder(stored));
  }

  static Stream<Listed> ofKind(Database database, String kind) {
    return (kind.equals("r") ? withoutViews(database) : all(database))
        .filter(listed -> listed.kind.equals(kind));
  }

  /** Some relations, each followed by its indexes. */
  static Stream<Listed> withIndexes(Stream<Listed> relations) {
    return relations.flatMap(
        each -> Stream.concat(Stream.of(each), each.indexes().map(ListedIndex::asRelation)));
  }

  /** The relation with an oid, or that has an index with it. */
  static Stream<Listed> owning(Database database, long oid) {
    Listed system = SystemTables.withOid(oid);
    long id = Oids.storedId(oid);
    Relations relations = database.relations();
    return system != null
        ? Stream.of(system)
        : inOrder(Stream.of(relations.find(id), relations.withIndex(id)));
  }

  /** The relations with a name, or that have an index with it. */
  static Stream<Listed> owning(Database database, String name) {
    Relations relations = database.relations();
    Stored rejects = relations.get(Rejects.ID);
    return Stream.concat(
        SystemTables.listed().stream().filter(system -> system.name.equals(name)),
        inOrder(
            Stream.of(
                relations.named(name),
                relations.withIndex(name),
                rejects.name().equals(name) ? rejects : null)));
  }

  private static Stream<Listed> inOrder(Stream<@Nullable Stored> some) {
    return inOrder(some.filter(Objects::nonNull).toList());
  }

  private static Stream<Listed> inOrder(Collection<Stored> some) {
    return List.copyOf(some).stream()
        .filter(each -> !(each instanceof StoredFunction))
        .filter(each -> !ViewDefinition.isOfSubscription(each.name()))
        .sorted(Comparator.comparingLong(Stored::id))
        .map(Listed::of);
  }

  static Listed of(Stored stored) {
    Relation relation = stored.relation();
    Declaration declared =
        stored instanceof StoredStream stream
            ? stream.definition()
            : stored instanceof StoredTable table ? table.definition() : null;
    return new Listed(
        Oids.of(relation.id()),
        relation.schema().equals(Relation.PUBLIC) ? Schema.PUBLIC : Schema.FRESHET,
        relation.name(),
        switch (relation.category()) {
          case VIEW -> "v";
          case MATERIALIZED_VIEW -> "m";
          case STREAM, TABLE, EXTERNAL_TABLE, FUNCTION, VIRTUAL -> "r";
        },
        declared == null ? relation.fields() : declared.fields(),
        declared,
        stored.text().map(ViewText::sql).orElse(null),
        null);
  }

  static Listed ofSystem(long oid, Relation relation) {
    Schema schema = Schema.named(relation.schema()).orElseThrow();
    String kind = schema == Schema.CATALOG ? "r" : "v";
    return new Listed(oid, schema, relation.name(), kind, relation.fields(), null, null, null);
  }

  /** The name as SQL must spell it: with its schema, unless the search path finds it. */
  String qualifiedName() {
    boolean visible =
        schema == Schema.CATALOG
            || (schema == Schema.PUBLIC && SystemTables.named(null, name) == null);
    return (visible ? "" : schema.sqlName() + ".") + FormatFunctions.quoteIdentifier(name);
  }

  /** A column for each field. */
  List<ListedColumn> columns() {
    List<ListedColumn> columns = new ArrayList<>();
    int visible = 0;
    int hidden = 0;
    for (Field field : fields) {
      columns.add(new ListedColumn(this, field, field.hidden() ? --hidden : ++visible));
    }
    return columns;
  }

  Stream<ListedColumn> visibleColumns() {
    return columns().stream().filter(column -> column.number() > 0);
  }

  Stream<ListedIndex> indexes() {
    return declared != null
        ? declared.indexes().stream().map(index -> new ListedIndex(this, index))
        : Stream.empty();
  }

  List<Check> checks() {
    return declared instanceof TableDefinition table ? table.checks() : List.of();
  }

  /** The query as {@code pg_get_viewdef} gives it. */
  @Nullable String definition() {
    return query == null ? null : " " + query + ";";
  }
}
