package io.freshet.core.type;

/**
 * A SQL type without its modifiers.
 *
 * <p>A column holds either longs or byte strings. Each constant says what those mean, and which
 * Java class a value has outside a column, where it is called <em>boxed</em>.
 */
public enum Kind {
  /** 0 or 1; a {@code Boolean}. */
  BOOLEAN("boolean", true),
  /** A {@code Long}. */
  SMALLINT("smallint", true),
  /** A {@code Long}. */
  INTEGER("integer", true),
  /** A {@code Long}. */
  BIGINT("bigint", true),
  /** The bits of the float widened to a double; a {@code Double}. */
  REAL("real", true),
  /** The double's bits; a {@code Double}. */
  DOUBLE("double precision", true),
  /** A {@code BigDecimal} whose scale is not negative. */
  NUMERIC("numeric", false),
  /** UTF-8; a {@code String}. */
  TEXT("text", false),
  /** As text. */
  VARCHAR("character varying", false),
  /** A {@link Bytes}. */
  BYTEA("bytea", false),
  /** Sixteen bytes, most significant first; a {@code UUID}. */
  UUID("uuid", false),
  /** Days since 1970-01-01, the extreme longs being the infinities; a {@code Long}. */
  DATE("date", true),
  /** Microseconds since midnight; a {@code Long}. */
  TIME("time without time zone", true),
  /** Microseconds since 1970-01-01, the extreme longs being the infinities; a {@code Long}. */
  TIMESTAMP("timestamp without time zone", true),
  /** As timestamp, in UTC. */
  TIMESTAMPTZ("timestamp with time zone", true),
  /** An {@code Interval}. */
  INTERVAL("interval", false),
  /** Valid JSON in UTF-8, normalized only when printed or compared; a {@code Jsonb}. */
  JSONB("jsonb", false),
  /** A {@code List} of boxed elements and nulls. */
  ARRAY("array", false),
  /** As text, but padded to its length with spaces, which comparisons ignore. */
  BPCHAR("character", false),
  /** As text. */
  NAME("name", false),
  /** As text, of at most one character. */
  CHAR("\"char\"", false),
  /** From 0 to 2<sup>32</sup> - 1; a {@code Long}. */
  OID("oid", true),
  /** A {@link NamedOid} of a relation. */
  REGCLASS("regclass", false),
  /** A {@link NamedOid} of a type. */
  REGTYPE("regtype", false),
  /** A {@link NamedOid} of a function. */
  REGPROC("regproc", false),
  /** A {@link NamedOid} of a schema. */
  REGNAMESPACE("regnamespace", false),
  /**
   * The only row that is a value: a smallint {@code x} in the high half, and its position {@code n}
   * in an array in the low half; a {@code Long}.
   */
  RECORD("record", true),
  /** Two little-endian doubles, x and y; a {@code Point}. */
  POINT("point", false),
  /** The lower left point, then the upper right one; a {@code Box}. */
  BOX("box", false),
  /** The bounding box, then the rings; a {@code Polygon}. */
  POLYGON("polygon", false);

  private final String sqlName;
  private final boolean fixedWidth;

  Kind(String sqlName, boolean fixedWidth) {
    this.sqlName = sqlName;
    this.fixedWidth = fixedWidth;
  }

  /** The name in PostgreSQL's messages. */
  public String sqlName() {
    return sqlName;
  }

  /** Whether columns hold it as longs, not as byte strings. */
  public boolean isFixedWidth() {
    return fixedWidth;
  }

  public boolean isInteger() {
    return this == SMALLINT || this == INTEGER || this == BIGINT;
  }

  public boolean isFloat() {
    return this == REAL || this == DOUBLE;
  }

  public boolean isNumber() {
    return isInteger() || isFloat() || this == NUMERIC;
  }

  /** Whether it prints and compares as its bytes do. */
  public boolean isText() {
    return this == TEXT || this == VARCHAR || this == NAME || this == CHAR;
  }

  public boolean isNamedOid() {
    return this == REGCLASS || this == REGTYPE || this == REGPROC || this == REGNAMESPACE;
  }

  public boolean isGeometric() {
    return this == POINT || this == BOX || this == POLYGON;
  }

  /** What stands between its values in the text of an array. */
  public char arrayDelimiter() {
    return this == BOX ? ';' : ',';
  }
}
