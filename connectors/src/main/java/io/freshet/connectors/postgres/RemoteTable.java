package io.freshet.connectors.postgres;

import io.freshet.connect.Message;
import io.freshet.core.catalog.Field;
import io.freshet.core.type.Type;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * The table that holds a view's rows, and perhaps further columns of its owner's. An index on a
 * hash of the view's columns finds any row, with or without a key. Rows travel as literals of the
 * table's own row type, so one that is removed is read just as it was when it was inserted.
 *
 * @param schema quoted
 * @param name quoted, with its schema
 */
record RemoteTable(Remote remote, String schema, String name, String oid) {
  /** Rows that are equal but print differently, such as 1.0 and 1.00, are different rows. */
  private static final String DELETE =
      """
      DELETE FROM ONLY %1$s WHERE ctid = ANY (ARRAY(
        SELECT found.ctid
        FROM (SELECT line::%1$s::text AS line, sum(copies::bigint) AS copies
              FROM unnest(?::text[], ?::text[]) AS given (line, copies) GROUP BY 1) AS gone,
          LATERAL (SELECT gone.line::%1$s AS value OFFSET 0) AS wanted,
          LATERAL (SELECT ctid FROM ONLY %1$s AS kept
                   WHERE %4$s = %5$s
                     AND ROW(%2$s)::text = ROW(%3$s)::text
                   LIMIT gone.copies) AS found))
      """;

  private static final String INSERT =
      """
      INSERT INTO %1$s (%2$s) SELECT %3$s
      FROM (SELECT line::%1$s AS value, copies::bigint
            FROM unnest(?::text[], ?::text[]) AS given (line, copies) OFFSET 0) AS wanted,
        generate_series(1, wanted.copies)
      """;

  /** Finds a table, and keeps its definition as it is until the transaction ends. */
  static Optional<RemoteTable> lock(Remote remote, String quotedName) throws SQLException {
    List<List<String>> found =
        remote.query(
            "SELECT nspname, relname, c.oid::text FROM pg_class c JOIN pg_namespace n"
                + " ON n.oid = relnamespace WHERE c.oid = to_regclass(?) AND relkind = 'r'",
            quotedName);
    if (found.isEmpty()) {
      return Optional.empty();
    }
    List<String> row = found.get(0);
    String schema = Remote.quote(row.get(0));
    String name = schema + "." + Remote.quote(row.get(1));
    remote.execute("LOCK TABLE " + name + " IN ROW EXCLUSIVE MODE");
    return Optional.of(new RemoteTable(remote, schema, name, row.get(2)));
  }

  static RemoteTable create(Remote remote, String quotedName, List<Field> columns)
      throws SQLException {
    remote.execute(
        "CREATE TABLE " + quotedName + " (" + String.join(", ", definitions(columns)) + ")");
    return lock(remote, quotedName).orElseThrow();
  }

  /** Each column's quoted name, a space and its type. */
  static List<String> definitions(List<Field> columns) {
    return columns.stream()
        .map(column -> Remote.quote(column.name()) + " " + typeName(column.type()))
        .toList();
  }

  boolean isEmpty() throws SQLException {
    return remote.query("SELECT FROM ONLY " + name + " LIMIT 1").isEmpty();
  }

  /** Empties it for a view with these columns. Its readers see the old rows until the commit. */
  void reset(List<Field> columns) throws SQLException {
    String index = "freshet_rows_" + oid;
    remote.execute("DELETE FROM ONLY " + name);
    remote.execute("DROP INDEX IF EXISTS " + schema + "." + index);
    remote.execute("CREATE INDEX %s ON %s (%s)".formatted(index, name, hash("", columns)));
  }

  /** Gives it a view's new columns in place of those with some {@link #definitions}. */
  void reshape(List<String> old, List<Field> columns) throws SQLException {
    List<String> wanted = definitions(columns);
    for (String definition : old) {
      if (!wanted.contains(definition)) {
        String column = definition.replaceFirst("(?s)^(\"(?:[^\"]|\"\")*\") .*", "$1");
        remote.execute("ALTER TABLE " + name + " DROP COLUMN IF EXISTS " + column);
      }
    }
    for (String definition : wanted) {
      remote.execute("ALTER TABLE " + name + " ADD COLUMN IF NOT EXISTS " + definition);
    }
  }

  /** Applies the net effect of messages that all have the same columns. */
  void apply(List<Message> messages) throws SQLException {
    List<Field> columns = messages.get(0).columns();
    int[] sources = sources(columns);
    Map<String, Long> net = new LinkedHashMap<>();
    for (Message message : messages) {
      net.merge(literal(message, sources), (long) message.diff(), Long::sum);
    }
    String wanted = names("(wanted.value).", columns);
    String delete =
        DELETE.formatted(
            name,
            names("kept.", columns),
            wanted,
            hash("kept.", columns),
            hash("(wanted.value).", columns));
    change(delete, net, -1);
    change(INSERT.formatted(name, names("", columns), wanted), net, 1);
  }

  private void change(String sql, Map<String, Long> net, int sign) throws SQLException {
    List<String> lines = new ArrayList<>();
    List<String> copies = new ArrayList<>();
    net.forEach(
        (line, weight) -> {
          if (Long.signum(weight) == sign) {
            lines.add(line);
            copies.add(Long.toString(Math.abs(weight)));
          }
        });
    if (!lines.isEmpty()) {
      remote.execute(sql, lines, copies);
    }
  }

  /** For each of the table's columns, its place among the view's, or -1. */
  private int[] sources(List<Field> columns) throws SQLException {
    return remote
        .query(
            "SELECT coalesce(array_position(?::text[]::name[], attname), 0) - 1 FROM pg_attribute"
                + " WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum",
            columns.stream().map(Field::name).toList(),
            oid)
        .stream()
        .mapToInt(row -> Integer.parseInt(row.get(0)))
        .toArray();
  }

  private static String literal(Message message, int[] sources) {
    StringJoiner literal = new StringJoiner(",", "(", ")");
    for (int source : sources) {
      String text = source < 0 ? null : message.text(source);
      literal.add(text == null ? "" : Remote.quote(text.replace("\\", "\\\\")));
    }
    return literal.toString();
  }

  private static String names(String prefix, List<Field> columns) {
    return columns.stream()
        .map(column -> prefix + Remote.quote(column.name()))
        .collect(Collectors.joining(", "));
  }

  /** PostgreSQL cannot hash a geometry. It can index the text of one, but not of an array. */
  private static String hash(String prefix, List<Field> columns) {
    StringJoiner hash = new StringJoiner(", ", "hash_record_extended(ROW(", "), 0)");
    for (Field column : columns) {
      String value = prefix + Remote.quote(column.name());
      Type element = column.type().element();
      if (element != null && element.kind().isGeometric()) {
        hash.add(value + "[1]::text");
      } else {
        hash.add(column.type().kind().isGeometric() ? value + "::text" : value);
      }
    }
    return hash.toString();
  }

  /** What names something in Freshet's catalog would mean nothing in PostgreSQL's. */
  private static String typeName(Type type) {
    return switch (type.kind()) {
      case REGCLASS, REGTYPE, REGPROC, REGNAMESPACE, RECORD -> "text";
      case ARRAY -> type.isVector() ? "text" : typeName(type.elementType()) + "[]";
      case BPCHAR -> type.precision() == null ? "bpchar" : type.toString();
      default -> type.toString();
    };
  }
}
