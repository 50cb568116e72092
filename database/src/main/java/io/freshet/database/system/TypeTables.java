package io.freshet.database.system;

import static io.freshet.core.type.Type.*;
import static java.util.Objects.requireNonNullElse;

import io.freshet.core.function.Cast;
import io.freshet.core.function.CatalogFunctions;
import io.freshet.core.function.Functions;
import io.freshet.core.type.Kind;
import io.freshet.core.type.NamedOid;
import io.freshet.core.type.Type;
import io.freshet.formats.binary.PgType;
import io.freshet.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The tables of {@code pg_catalog} that describe types, casts and keywords. */
final class TypeTables {
  /** No function has this name here, but clients know an array type by it. */
  static final NamedOid ARRAY_INPUT = new NamedOid(750, "array_in");

  /** A type, with the OID of its array or, if it is an array, of its elements. */
  record ListedType(int oid, String name, int array, int element) {
    Type type() {
      return PgType.type(oid);
    }
  }

  private record ListedCast(int source, int target, Cast way) {}

  static final Map<Long, ListedType> TYPES = types();

  private TypeTables() {}

  static List<SystemTable<?>> all() {
    return List.of(
        typeTable(),
        SystemTable.of(2605, "pg_cast", database -> casts())
            .column("oid", OID, cast -> (long) cast.source() << Short.SIZE | cast.target())
            .column("castsource", OID, ListedCast::source)
            .column("casttarget", OID, ListedCast::target)
            .column("castfunc", OID, cast -> FunctionTables.oid(cast.way().function()))
            .column(
                "castcontext",
                CHAR,
                cast -> cast.way().context().name().substring(0, 1).toLowerCase(Locale.ROOT))
            .column("castmethod", CHAR, cast -> cast.way().function() == null ? "b" : "f")
            .withTableOid(),
        SystemTable.of(1686, "pg_get_keywords()", database -> Sql.keywords().entrySet().stream())
            .column("word", TEXT, Map.Entry::getKey)
            .column("catcode", CHAR, keyword -> keyword.getValue() ? "R" : "U"));
  }

  private static SystemTable<ListedType> typeTable() {
    Type regproc = Type.of(Kind.REGPROC);
    return SystemTable.of(1247, "pg_type", database -> TYPES.values().stream())
        .column("oid", OID, ListedType::oid)
        .column("typname", NAME, ListedType::name)
        .constant("typnamespace", OID, Schema.CATALOG.oid())
        .constant("typowner", OID, CatalogFunctions.USER)
        .column("typlen", SMALLINT, listed -> PgType.length(listed.type()))
        .column("typbyval", BOOLEAN, listed -> listed.type().kind().isFixedWidth())
        .column("typtype", CHAR, listed -> listed.type().kind() == Kind.RECORD ? "p" : "b")
        .column("typcategory", CHAR, listed -> category(listed.type().kind()))
        .constant("typisdefined", BOOLEAN, true)
        .column("typdelim", CHAR, TypeTables::delimiter)
        .constant("typrelid", OID, 0)
        .column("typelem", OID, ListedType::element)
        .column("typarray", OID, ListedType::array)
        .column("typinput", regproc, TypeTables::input)
        .constant("typnotnull", BOOLEAN, false)
        .constant("typbasetype", OID, 0)
        .constant("typtypmod", INTEGER, -1)
        .constant("typndims", INTEGER, 0)
        .constant("typcollation", OID, 0)
        .constant("typdefault", TEXT, null)
        .constant("typacl", RelationTables.TEXTS, null)
        .withTableOid();
  }

  private static Map<Long, ListedType> types() {
    List<ListedType> types = new ArrayList<>();
    for (PgType type : PgType.values()) {
      String name = type.name().toLowerCase(Locale.ROOT);
      types.add(new ListedType(type.oid(), name, type.arrayOid(), 0));
      types.add(new ListedType(type.arrayOid(), "_" + name, 0, type.oid()));
    }
    for (Type vector : List.of(INT2VECTOR, OIDVECTOR)) {
      types.add(
          new ListedType(
              PgType.oid(vector), vector.toString(), 0, PgType.oid(vector.elementType())));
    }
    Map<Long, ListedType> byOid = new TreeMap<>();
    types.forEach(type -> byOid.put((long) type.oid(), type));
    return byOid;
  }

  /** As in PostgreSQL, the casts of arrays and those by way of text are left out. */
  private static Stream<ListedCast> casts() {
    Stream.Builder<ListedCast> casts = Stream.builder();
    List<Type> types =
        Stream.of(PgType.values()).map(type -> PgType.type(type.oid())).distinct().toList();
    for (Type source : types) {
      for (Type target : types) {
        Cast way = source.equals(target) ? null : Functions.cast(source, target);
        if (way != null && (way.function() == null || way.function().name().startsWith("::"))) {
          casts.add(new ListedCast(PgType.oid(source), PgType.oid(target), way));
        }
      }
    }
    return casts.build();
  }

  private static String delimiter(ListedType listed) {
    Type type = listed.type();
    return String.valueOf(requireNonNullElse(type.element(), type).kind().arrayDelimiter());
  }

  private static NamedOid input(ListedType type) {
    return type.name().startsWith("_") ? ARRAY_INPUT : NamedOid.unnamed(0);
  }

  private static String category(Kind kind) {
    return switch (kind) {
      case ARRAY -> "A";
      case BOOLEAN -> "B";
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> "D";
      case POINT, BOX, POLYGON -> "G";
      case INTERVAL -> "T";
      case TEXT, VARCHAR, BPCHAR, NAME -> "S";
      case CHAR -> "Z";
      case RECORD -> "P";
      default -> kind.isNumber() || kind.isNamedOid() || kind == Kind.OID ? "N" : "U";
    };
  }
}
