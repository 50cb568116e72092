package io.freshet.sql.bind;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Numerics;
import io.freshet.core.type.Type;
import io.freshet.sql.grammar.SqlLexer;
import io.freshet.sql.grammar.SqlParser.BaseTypeContext;
import io.freshet.sql.grammar.SqlParser.ModifiersContext;
import io.freshet.sql.grammar.SqlParser.TypeNameContext;
import io.freshet.sql.parse.Syntax;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The types that SQL's type names stand for. */
public final class TypeNames {
  private static final int MAX_VARCHAR_LENGTH = 10_485_760;
  private static final int MAX_FRACTION_DIGITS = 6;
  private static final Set<String> UNSUPPORTED =
      Set.of(
          "bit",
          "bigserial",
          "cidr",
          "circle",
          "inet",
          "jsonpath",
          "line",
          "macaddr",
          "money",
          "serial",
          "smallserial",
          "timetz",
          "tsquery",
          "tsvector",
          "varbit",
          "xml");

  private static final Map<String, Type> VECTORS =
      Map.of("int2vector", Type.INT2VECTOR, "oidvector", Type.OIDVECTOR);

  private TypeNames() {}

  public static Type resolve(TypeNameContext name) {
    Type base = resolve(name.baseType());
    if (base.equals(Type.BPCHAR) && name.baseType().genericType() == null) {
      base = new Type(Kind.BPCHAR, 1, 0, null);
    }
    Syntax.refuse(base.isVector() ? name.getChild(1) : null, "an array of " + base);
    return name.getChildCount() > 1 ? Type.arrayOf(base) : base;
  }

  public static boolean exists(TypeNameContext name) {
    String internalName = internalName(name.baseType());
    return kind(internalName) != null || VECTORS.containsKey(internalName);
  }

  static Type resolve(BaseTypeContext syntax) {
    Syntax.refuse(syntax.intervalFields(), "an interval type with fields");
    String name = internalName(syntax);
    if (VECTORS.containsKey(name)) {
      return VECTORS.get(name);
    }
    Kind kind = kind(name);
    if (kind == null) {
      throw UNSUPPORTED.contains(name)
          ? Syntax.unsupported("type " + name, syntax)
          : SqlState.UNDEFINED_OBJECT
              .error("type \"" + name + "\" does not exist")
              .atPosition(Syntax.position(syntax));
    }
    try {
      return syntax.modifiers() == null || isFloat(syntax)
          ? Type.of(kind)
          : modified(kind, name, syntax.modifiers());
    } catch (FreshetException failure) {
      throw failure.atPosition(Syntax.position(syntax));
    }
  }

  /** The name in PostgreSQL's catalog, which a cast also gives to its result column. */
  static String internalName(BaseTypeContext syntax) {
    if (syntax.genericType() == null) {
      return switch (syntax.getStart().getType()) {
        case SqlLexer.DOUBLE -> "float8";
        case SqlLexer.CHARACTER, SqlLexer.CHAR -> syntax.VARYING() == null ? "bpchar" : "varchar";
        default -> Syntax.name(syntax) + (syntax.WITH() == null ? "" : "tz");
      };
    }
    String name = Syntax.name(syntax.genericType().getStop());
    if (syntax.genericType().DOT() != null && !Syntax.name(syntax).equals("pg_catalog")) {
      return Syntax.name(syntax) + "." + name;
    }
    return switch (name) {
      case "boolean" -> "bool";
      case "smallint" -> "int2";
      case "int", "integer" -> "int4";
      case "bigint" -> "int8";
      case "real" -> "float4";
      case "float" -> floatName(syntax.modifiers());
      case "decimal", "dec" -> "numeric";
      default -> name;
    };
  }

  /** The kind that has this name in PostgreSQL's catalog, or null. */
  static @Nullable Kind kind(String internalName) {
    return switch (internalName) {
      case "bool" -> Kind.BOOLEAN;
      case "int2" -> Kind.SMALLINT;
      case "int4" -> Kind.INTEGER;
      case "int8" -> Kind.BIGINT;
      case "float4" -> Kind.REAL;
      case "float8" -> Kind.DOUBLE;
      case "json" -> Kind.JSONB;
      case "numeric",
          "text",
          "varchar",
          "bytea",
          "uuid",
          "point",
          "box",
          "polygon",
          "date",
          "time",
          "timestamp",
          "timestamptz",
          "interval",
          "jsonb",
          "bpchar",
          "name",
          "char",
          "oid",
          "regclass",
          "regtype",
          "regproc",
          "regnamespace" ->
          Kind.valueOf(internalName.toUpperCase(Locale.ROOT));
      default -> null;
    };
  }

  /** A time or interval type with so many fraction digits, or as many as there can be. */
  static Type withFraction(Kind kind, int digits) {
    return new Type(kind, Math.min(digits, MAX_FRACTION_DIGITS), 0, null);
  }

  private static boolean isFloat(BaseTypeContext syntax) {
    return Syntax.name(syntax).equals("float");
  }

  private static String floatName(@Nullable ModifiersContext modifiers) {
    int bits = modifiers == null ? 53 : modifier(modifiers, 0);
    if (bits < 1 || bits > 53) {
      throw invalid("precision for type float must be between 1 and 53 bits");
    }
    return bits <= 24 ? "float4" : "float8";
  }

  private static Type modified(Kind kind, String name, ModifiersContext modifiers) {
    int first = modifier(modifiers, 0);
    if (kind == Kind.NUMERIC) {
      Syntax.refuse(modifiers.MINUS(), "a negative scale");
      return numeric(first, modifiers.COMMA() == null ? 0 : modifier(modifiers, 1));
    }
    if (modifiers.COMMA() != null) {
      throw invalid("invalid type modifier");
    }
    return switch (kind) {
      case VARCHAR, BPCHAR -> {
        if (first < 1 || first > MAX_VARCHAR_LENGTH) {
          throw invalid(
              "length for type "
                  + (kind == Kind.BPCHAR ? "char " : "varchar ")
                  + (first < 1 ? "must be at least 1" : "cannot exceed " + MAX_VARCHAR_LENGTH));
        }
        yield new Type(kind, first, 0, null);
      }
      case TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL -> withFraction(kind, first);
      default ->
          throw SqlState.SYNTAX_ERROR.error(
              "type modifier is not allowed for type \"" + name + "\"");
    };
  }

  private static Type numeric(int precision, int scale) {
    if (precision < 1 || precision > Numerics.MAX_DIGITS) {
      throw invalid(
          "NUMERIC precision " + precision + " must be between 1 and " + Numerics.MAX_DIGITS);
    }
    if (scale > Numerics.MAX_SCALE) {
      throw invalid("NUMERIC scale " + scale + " must be between 0 and " + Numerics.MAX_SCALE);
    }
    return Type.numeric(precision, scale);
  }

  private static int modifier(ModifiersContext modifiers, int index) {
    return Literals.smallInteger(modifiers.INTEGER(index).getSymbol());
  }

  private static FreshetException invalid(String message) {
    return SqlState.INVALID_PARAMETER_VALUE.error(message);
  }
}
