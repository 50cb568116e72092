package io.freshet.database.system;

import static io.freshet.core.type.Type.*;

import io.freshet.core.function.CatalogFunctions;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import io.freshet.database.Database;
import io.freshet.formats.binary.PgType;
import java.util.List;
import java.util.stream.Stream;

/** The tables of {@code pg_catalog} that describe relations and their columns. */
final class RelationTables {
  static final Type TEXTS = Type.arrayOf(TEXT);

  private RelationTables() {}

  static List<SystemTable<?>> all() {
    return List.of(
        classes(),
        attributes(),
        SystemTable.of(2604, "pg_attrdef", RelationTables::columnsWithExpressions)
            .column("adrelid", OID, column -> column.relation().oid())
            .column("adnum", SMALLINT, ListedColumn::number)
            .column("adbin", TEXT, ListedColumn::expression),
        SystemTable.of(12_001, "pg_tables", database -> Listed.ofKind(database, "r"))
            .column("schemaname", NAME, table -> table.schema().sqlName())
            .column("tablename", NAME, Listed::name)
            .constant("tableowner", NAME, ServerTables.OWNER)
            .constant("tablespace", NAME, null)
            .column("hasindexes", BOOLEAN, RelationTables::hasIndexes)
            .constants("hasrules hastriggers rowsecurity", BOOLEAN, false),
        SystemTable.of(12_002, "pg_views", database -> Listed.ofKind(database, "v"))
            .column("schemaname", NAME, view -> view.schema().sqlName())
            .column("viewname", NAME, Listed::name)
            .constant("viewowner", NAME, ServerTables.OWNER)
            .column("definition", TEXT, Listed::definition),
        SystemTable.overRelations(
                12_003,
                Schema.CATALOG,
                "pg_matviews",
                some -> some.filter(each -> each.kind().equals("m")),
                "matviewname")
            .column("schemaname", NAME, view -> view.schema().sqlName())
            .column("matviewname", NAME, Listed::name)
            .constant("matviewowner", NAME, ServerTables.OWNER)
            .constant("tablespace", NAME, null)
            .constant("hasindexes", BOOLEAN, false)
            .constant("ispopulated", BOOLEAN, true)
            .column("definition", TEXT, Listed::definition));
  }

  private static SystemTable<Listed> classes() {
    return SystemTable.overRelations(
            1259, Schema.CATALOG, "pg_class", Listed::withIndexes, "oid", "relname")
        .column("oid", OID, Listed::oid)
        .column("relname", NAME, Listed::name)
        .column("relnamespace", OID, relation -> relation.schema().oid())
        .constants("reltype reloftype", OID, 0)
        .constant("relowner", OID, CatalogFunctions.USER)
        .column(
            "relam",
            OID,
            relation -> relation.method() == null ? 0 : ServerTables.oid(relation.method()))
        .constants("relfilenode reltablespace", OID, 0)
        .constant("relpages", INTEGER, 0)
        .constant("reltuples", REAL, -1.0)
        .constant("relallvisible", INTEGER, 0)
        .constant("reltoastrelid", OID, 0)
        .column("relhasindex", BOOLEAN, RelationTables::hasIndexes)
        .constant("relisshared", BOOLEAN, false)
        .constant("relpersistence", CHAR, "p")
        .column("relkind", CHAR, Listed::kind)
        .column("relnatts", SMALLINT, each -> each.visibleColumns().count())
        .column("relchecks", SMALLINT, relation -> relation.checks().size())
        .constants("relhasrules relhastriggers relhassubclass", BOOLEAN, false)
        .constants("relrowsecurity relforcerowsecurity", BOOLEAN, false)
        .constant("relispopulated", BOOLEAN, true)
        .column("relreplident", CHAR, relation -> relation.schema() == Schema.CATALOG ? "n" : "d")
        .constant("relispartition", BOOLEAN, false)
        .constants("relacl reloptions", TEXTS, null)
        .constant("relpartbound", TEXT, null)
        .withTableOid();
  }

  private static SystemTable<ListedColumn> attributes() {
    return SystemTable.overRelations(
            1249,
            Schema.CATALOG,
            "pg_attribute",
            some -> Listed.withIndexes(some).flatMap(each -> each.columns().stream()),
            "attrelid")
        .column("attrelid", OID, column -> column.relation().oid())
        .column("attname", NAME, ListedColumn::name)
        .column("atttypid", OID, column -> PgType.oid(column.type()))
        .constant("attstattarget", INTEGER, -1)
        .column("attlen", SMALLINT, column -> PgType.length(column.type()))
        .column("attnum", SMALLINT, ListedColumn::number)
        .column("attndims", INTEGER, column -> column.type().kind() == Kind.ARRAY ? 1 : 0)
        .column("atttypmod", INTEGER, column -> PgType.modifier(column.type()))
        .constant("attstorage", CHAR, "p")
        .constant("attcompression", CHAR, "")
        .column("attnotnull", BOOLEAN, ListedColumn::isNotNull)
        .column("atthasdef", BOOLEAN, column -> column.expression() != null)
        .constant("atthasmissing", BOOLEAN, false)
        .constant("attidentity", CHAR, "")
        .column("attgenerated", CHAR, column -> column.isGenerated() ? "s" : "")
        .constant("attisdropped", BOOLEAN, false)
        .constant("attislocal", BOOLEAN, true)
        .constant("attinhcount", INTEGER, 0)
        .constant("attcollation", OID, 0)
        .constants("attacl attoptions attfdwoptions", TEXTS, null);
  }

  private static Stream<ListedColumn> columnsWithExpressions(Database database) {
    return Listed.withoutViews(database)
        .flatMap(Listed::visibleColumns)
        .filter(column -> column.expression() != null);
  }

  private static boolean hasIndexes(Listed relation) {
    return relation.indexes().findAny().isPresent();
  }
}
