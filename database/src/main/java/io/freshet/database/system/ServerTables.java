package io.freshet.database.system;

import static io.freshet.core.type.Type.*;

import io.freshet.core.catalog.IndexKind;
import io.freshet.core.function.CatalogFunctions;
import io.freshet.core.function.Metadata;
import io.freshet.core.function.Metadata.NamedSetting;
import io.freshet.core.type.Kind;
import io.freshet.core.type.NamedOid;
import io.freshet.core.type.Type;
import io.freshet.formats.binary.PgType;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The tables of {@code pg_catalog} that describe the server and the session. */
final class ServerTables {
  /** The name of the one database, and of the one user. */
  static final String OWNER = "freshet";

  private static final long BTREE = 403;
  private static final long OTHER_INDEX_KINDS = 12_100;
  private static final long DATABASE = 1;
  private static final long TABLESPACE = 1663;

  private ServerTables() {}

  static long oid(IndexKind kind) {
    return kind == IndexKind.BTREE
        ? BTREE
        : OTHER_INDEX_KINDS + List.of(IndexKind.values()).indexOf(kind);
  }

  static List<SystemTable<?>> all() {
    return List.of(
        database(),
        roles(),
        SystemTable.of(2615, "pg_namespace", database -> Stream.of(Schema.values()))
            .column("oid", OID, Schema::oid)
            .column("nspname", NAME, Schema::sqlName)
            .constant("nspowner", OID, CatalogFunctions.USER)
            .constant("nspacl", RelationTables.TEXTS, null),
        SystemTable.single(1213, "pg_tablespace")
            .constant("oid", OID, TABLESPACE)
            .constant("spcname", NAME, "pg_default")
            .constant("spcowner", OID, CatalogFunctions.USER)
            .constants("spcacl spcoptions", RelationTables.TEXTS, null),
        SystemTable.of(2601, "pg_am", database -> Stream.of(IndexKind.values()))
            .column("oid", OID, ServerTables::oid)
            .column("amname", NAME, IndexKind::sqlName)
            .constant("amhandler", Type.of(Kind.REGPROC), NamedOid.unnamed(0))
            .constant("amtype", CHAR, "i"),
        SystemTable.single(12_006, "pg_user")
            .constant("usename", NAME, OWNER)
            .constant("usesysid", OID, CatalogFunctions.USER)
            .constant("usesuper", BOOLEAN, true),
        ofSession(12_007, "pg_settings", Metadata::settings)
            .column("name", TEXT, NamedSetting::name)
            .column("setting", TEXT, NamedSetting::value)
            .column("context", TEXT, setting -> setting.fixed() ? "internal" : "user")
            .column("vartype", TEXT, setting -> settingType(setting.initial()))
            .column(
                "source",
                TEXT,
                setting -> setting.value().equals(setting.initial()) ? "default" : "session")
            .column("boot_val", TEXT, NamedSetting::initial),
        ofSession(12_008, "pg_cursors", session -> session.cursors().values())
            .column("name", TEXT, Metadata.NamedCursor::name)
            .column("statement", TEXT, Metadata.NamedCursor::sql)
            .column("is_holdable", BOOLEAN, Metadata.NamedCursor::hold)
            .constants("is_binary is_scrollable", BOOLEAN, false),
        ofSession(12_009, "pg_prepared_statements", session -> session.statements().values())
            .column("name", TEXT, Metadata.NamedStatement::name)
            .column("statement", TEXT, Metadata.NamedStatement::sql)
            .column(
                "parameter_types",
                Type.arrayOf(Type.of(Kind.REGTYPE)),
                ServerTables::parameterTypes)
            .constant("from_sql", BOOLEAN, true));
  }

  private static SystemTable<String> database() {
    return SystemTable.single(1262, "pg_database")
        .constant("oid", OID, DATABASE)
        .constant("datname", NAME, OWNER)
        .constant("datdba", OID, CatalogFunctions.USER)
        .constant("encoding", INTEGER, CatalogFunctions.UTF8)
        .constant("datlocprovider", CHAR, "c")
        .constant("datistemplate", BOOLEAN, false)
        .constant("datallowconn", BOOLEAN, true)
        .constant("datconnlimit", INTEGER, -1)
        .constant("dattablespace", OID, TABLESPACE)
        .constant("datcollate", TEXT, "C")
        .constant("datctype", TEXT, "C.UTF-8")
        .constant("daticulocale", TEXT, null)
        .constant("datacl", RelationTables.TEXTS, null);
  }

  private static SystemTable<String> roles() {
    return SystemTable.single(12_005, "pg_roles")
        .constant("oid", OID, CatalogFunctions.USER)
        .constant("rolname", NAME, OWNER)
        .constants("rolsuper rolinherit rolcanlogin", BOOLEAN, true)
        .constants("rolcreaterole rolcreatedb rolreplication rolbypassrls", BOOLEAN, false)
        .constant("rolconnlimit", INTEGER, -1)
        .constant("rolvaliduntil", TIMESTAMPTZ, null);
  }

  private static String settingType(String initial) {
    return initial.matches("on|off") ? "bool" : initial.matches("\\d+") ? "integer" : "string";
  }

  private static List<NamedOid> parameterTypes(Metadata.NamedStatement statement) {
    return statement.parameterTypes().stream()
        .map(type -> new NamedOid(PgType.oid(type), type.toString()))
        .toList();
  }

  private static <T> SystemTable<T> ofSession(
      long oid, String name, Function<Metadata, Collection<T>> objects) {
    return new SystemTable<>(
        oid,
        Schema.CATALOG.sqlName(),
        name,
        (database, environment) -> List.copyOf(objects.apply(environment.metadata())).stream());
  }
}
