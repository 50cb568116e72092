package io.freshet.formats.binary;

import static java.util.Objects.requireNonNull;

import io.freshet.core.SqlState;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/** PostgreSQL's types, each with the kind that stands for it here and its OIDs. */
public enum PgType {
  BOOL(Kind.BOOLEAN, 16, 1000, 1),
  INT2(Kind.SMALLINT, 21, 1005, 2),
  INT4(Kind.INTEGER, 23, 1007, 4),
  INT8(Kind.BIGINT, 20, 1016, 8),
  FLOAT4(Kind.REAL, 700, 1021, 4),
  FLOAT8(Kind.DOUBLE, 701, 1022, 8),
  NUMERIC(Kind.NUMERIC, 1700, 1231, -1),
  TEXT(Kind.TEXT, 25, 1009, -1),
  VARCHAR(Kind.VARCHAR, 1043, 1015, -1),
  BYTEA(Kind.BYTEA, 17, 1001, -1),
  UUID(Kind.UUID, 2950, 2951, 16),
  DATE(Kind.DATE, 1082, 1182, 4),
  TIME(Kind.TIME, 1083, 1183, 8),
  TIMESTAMP(Kind.TIMESTAMP, 1114, 1115, 8),
  TIMESTAMPTZ(Kind.TIMESTAMPTZ, 1184, 1185, 8),
  INTERVAL(Kind.INTERVAL, 1186, 1187, 16),
  JSONB(Kind.JSONB, 3802, 3807, -1),
  BPCHAR(Kind.BPCHAR, 1042, 1014, -1),
  NAME(Kind.NAME, 19, 1003, 64),
  CHAR(Kind.CHAR, 18, 1002, 1),
  OID(Kind.OID, 26, 1028, 4),
  REGCLASS(Kind.REGCLASS, 2205, 2210, 4),
  REGTYPE(Kind.REGTYPE, 2206, 2211, 4),
  REGPROC(Kind.REGPROC, 24, 1008, 4),
  REGNAMESPACE(Kind.REGNAMESPACE, 4089, 4090, 4),
  RECORD(Kind.RECORD, 2249, 2287, -1),
  POINT(Kind.POINT, 600, 1017, 16),
  BOX(Kind.BOX, 603, 1020, 32),
  POLYGON(Kind.POLYGON, 604, 1027, -1),
  /** Clients may send it; no result has it. */
  JSON(Kind.JSONB, 114, 199, -1);

  private static final int INT2VECTOR = 22;
  private static final int OIDVECTOR = 30;

  /** PostgreSQL counts a value's length word into the modifiers of varchar and numeric. */
  private static final int LENGTH_WORD = 4;

  private static final Map<Kind, PgType> BY_KIND = new EnumMap<>(Kind.class);
  private static final Map<Integer, PgType> BY_OID = new HashMap<>();

  static {
    for (PgType type : values()) {
      BY_KIND.putIfAbsent(type.kind, type);
      BY_OID.put(type.oid, type);
      BY_OID.put(type.arrayOid, type);
    }
  }

  private final Kind kind;
  private final int oid;
  private final int arrayOid;
  private final int length;

  PgType(Kind kind, int oid, int arrayOid, int length) {
    this.kind = kind;
    this.oid = oid;
    this.arrayOid = arrayOid;
    this.length = length;
  }

  public int oid() {
    return oid;
  }

  public int arrayOid() {
    return arrayOid;
  }

  /** The type that an OID names; throws if there is none here. */
  public static Type type(int oid) {
    if (oid == INT2VECTOR || oid == OIDVECTOR) {
      return oid == OIDVECTOR ? Type.OIDVECTOR : Type.INT2VECTOR;
    }
    PgType found = withOid(oid);
    Type scalar = Type.of(found.kind);
    return oid == found.arrayOid ? Type.arrayOf(scalar) : scalar;
  }

  /** The type with a modifier as {@link #modifier} packs it. */
  public static Type modified(Type type, int modifier) {
    if (modifier < 0 || type.isVector()) {
      return type;
    }
    int packed = modifier - LENGTH_WORD;
    return switch (type.kind()) {
      case ARRAY -> Type.arrayOf(modified(type.elementType(), modifier));
      case NUMERIC -> Type.numeric(packed >> 16, packed & 0x7FF);
      case VARCHAR, BPCHAR -> new Type(type.kind(), packed, 0, null);
      case TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL ->
          new Type(type.kind(), modifier & 0xFFFF, 0, null);
      default -> type;
    };
  }

  public static int oid(Type type) {
    if (type.isVector()) {
      return type.equals(Type.OIDVECTOR) ? OIDVECTOR : INT2VECTOR;
    }
    return type.kind() == Kind.ARRAY ? of(type.elementType()).arrayOid : of(type).oid;
  }

  /** The bytes of a value, or -1 if that varies. */
  public static int length(Type type) {
    return type.kind() == Kind.ARRAY ? -1 : of(type).length;
  }

  /** The precision, scale or length as PostgreSQL packs them, or -1 if none is declared. */
  public static int modifier(Type type) {
    if (type.kind() == Kind.ARRAY) {
      return modifier(type.elementType());
    }
    Integer precision = type.precision();
    if (precision == null) {
      return -1;
    }
    return switch (type.kind()) {
      case NUMERIC -> (precision << 16 | (type.scale() & 0x7FF)) + LENGTH_WORD;
      case VARCHAR, BPCHAR -> precision + LENGTH_WORD;
      default -> precision;
    };
  }

  /** The type with this OID, or whose array has it. */
  static PgType withOid(int oid) {
    PgType found = BY_OID.get(oid);
    if (found == null) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error(
          "the type with OID " + Integer.toUnsignedString(oid) + " is not supported");
    }
    return found;
  }

  private static PgType of(Type scalar) {
    return requireNonNull(BY_KIND.get(scalar.kind()));
  }
}
