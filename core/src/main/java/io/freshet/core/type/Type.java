package io.freshet.core.type;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A SQL type.
 *
 * @param precision the digits of a numeric, the characters of a varchar or the fraction digits of a
 *     time; 0 for an array that is a vector; null when not declared
 * @param scale the fraction digits of a numeric that has a precision, else 0
 * @param element what an array holds, else null
 */
public record Type(Kind kind, @Nullable Integer precision, int scale, @Nullable Type element) {
  public static final Type BOOLEAN = of(Kind.BOOLEAN);
  public static final Type SMALLINT = of(Kind.SMALLINT);
  public static final Type INTEGER = of(Kind.INTEGER);
  public static final Type BIGINT = of(Kind.BIGINT);
  public static final Type REAL = of(Kind.REAL);
  public static final Type DOUBLE = of(Kind.DOUBLE);
  public static final Type NUMERIC = of(Kind.NUMERIC);
  public static final Type TEXT = of(Kind.TEXT);
  public static final Type VARCHAR = of(Kind.VARCHAR);
  public static final Type BYTEA = of(Kind.BYTEA);
  public static final Type UUID = of(Kind.UUID);
  public static final Type DATE = of(Kind.DATE);
  public static final Type TIME = of(Kind.TIME);
  public static final Type TIMESTAMP = of(Kind.TIMESTAMP);
  public static final Type TIMESTAMPTZ = of(Kind.TIMESTAMPTZ);
  public static final Type INTERVAL = of(Kind.INTERVAL);
  public static final Type JSONB = of(Kind.JSONB);
  public static final Type POINT = of(Kind.POINT);
  public static final Type BOX = of(Kind.BOX);
  public static final Type POLYGON = of(Kind.POLYGON);
  public static final Type BPCHAR = of(Kind.BPCHAR);
  public static final Type NAME = of(Kind.NAME);
  public static final Type CHAR = of(Kind.CHAR);
  public static final Type OID = of(Kind.OID);
  public static final Type INT2VECTOR = new Type(Kind.ARRAY, 0, 0, SMALLINT);
  public static final Type OIDVECTOR = new Type(Kind.ARRAY, 0, 0, OID);

  public static Type of(Kind kind) {
    return new Type(kind, null, 0, null);
  }

  public static Type numeric(int precision, int scale) {
    return new Type(Kind.NUMERIC, precision, scale, null);
  }

  public static Type varchar(int length) {
    return new Type(Kind.VARCHAR, length, 0, null);
  }

  public static Type arrayOf(Type element) {
    return new Type(Kind.ARRAY, null, 0, element);
  }

  /** What this array type holds. */
  public Type elementType() {
    return requireNonNull(element, "not an array type");
  }

  /** Whether it is one of the catalog's arrays that count from 0 and print without braces. */
  public boolean isVector() {
    return kind == Kind.ARRAY && precision != null;
  }

  /** This type without precision, scale or length. */
  public Type unmodified() {
    return element == null ? of(kind) : arrayOf(element.unmodified());
  }

  /** The name as PostgreSQL's {@code format_type} gives it. */
  @Override
  public String toString() {
    if (isVector()) {
      return equals(OIDVECTOR) ? "oidvector" : "int2vector";
    }
    if (element != null) {
      return element + "[]";
    }
    if (precision == null) {
      return kind.sqlName();
    }
    return switch (kind) {
      case NUMERIC -> "numeric(" + precision + "," + scale + ")";
      case TIME, TIMESTAMP, TIMESTAMPTZ -> kind.sqlName().replaceFirst(" ", "(" + precision + ") ");
      default -> kind.sqlName() + "(" + precision + ")";
    };
  }
}
