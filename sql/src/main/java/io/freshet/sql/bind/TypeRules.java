package io.freshet.sql.bind;

import io.freshet.core.SqlState;
import io.freshet.core.function.Cast;
import io.freshet.core.function.Functions;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's rules for which types go together. */
final class TypeRules {
  private TypeRules() {}

  /** Types are matched with each other only within a category. */
  enum Category {
    BOOLEAN,
    NUMBER,
    STRING,
    DATETIME,
    TIMESPAN,
    ARRAY,
    GEOMETRY,
    OTHER
  }

  static Category category(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> Category.BOOLEAN;
      case SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, NUMERIC -> Category.NUMBER;
      case OID, REGCLASS, REGTYPE, REGPROC, REGNAMESPACE -> Category.NUMBER;
      case TEXT, VARCHAR, BPCHAR, NAME, CHAR -> Category.STRING;
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> Category.DATETIME;
      case INTERVAL -> Category.TIMESPAN;
      case ARRAY -> Category.ARRAY;
      case POINT, BOX, POLYGON -> Category.GEOMETRY;
      case BYTEA, UUID, JSONB, RECORD -> Category.OTHER;
    };
  }

  /** Whether it is the type that its category favours when there is a choice. */
  static boolean isPreferred(Type type) {
    return switch (type.kind()) {
      case BOOLEAN, DOUBLE, TEXT, TIMESTAMPTZ, INTERVAL, OID -> true;
      default -> false;
    };
  }

  static boolean isImplicit(Type from, Type to) {
    Cast cast = Functions.cast(from, to);
    return cast != null && cast.isAllowedIn(Cast.Context.IMPLICIT);
  }

  /** The one of two types to which both are converted, or null if their categories differ. */
  static @Nullable Type wider(Type first, Type second) {
    if (category(first) != category(second)) {
      return null;
    }
    boolean widens = !isPreferred(first) && isImplicit(first, second) && !isImplicit(second, first);
    return widens ? second : first;
  }

  /** The type of a construct that gives any one of the operands, such as CASE or VALUES. */
  static Type common(List<Operand> operands, String construct) {
    Type common = null;
    for (Operand operand : operands) {
      Type type = operand.type();
      if (common == null) {
        common = type;
      } else if (type != null && !type.equals(common)) {
        Type wider = wider(common.unmodified(), type.unmodified());
        if (wider == null) {
          throw SqlState.DATATYPE_MISMATCH
              .error(
                  construct
                      + " types "
                      + common.unmodified()
                      + " and "
                      + operand.typeName()
                      + " cannot be matched")
              .atPosition(operand.position());
        }
        common = wider;
      }
    }
    if (common == null) {
      return Type.TEXT;
    }
    return operands.stream().anyMatch(operand -> operand.type() == null)
        ? common.unmodified()
        : common;
  }

  /** The type to which all of the given ones convert implicitly, or null. Of none, it is text. */
  static @Nullable Type compatible(Collection<Type> types) {
    Type common = types.isEmpty() ? Type.TEXT : types.iterator().next().unmodified();
    for (Type type : types) {
      Type wider = wider(common, type.unmodified());
      common = wider == null ? common : wider;
    }
    for (Type type : types) {
      if (!isImplicit(type, common)) {
        return null;
      }
    }
    return common;
  }

  /** The type in which two values are compared, or null if they cannot be. */
  static @Nullable Type comparison(@Nullable Type left, @Nullable Type right) {
    if (left != null && left.kind().isNamedOid()) {
      return comparison(Type.OID, right);
    }
    if (right != null && right.kind().isNamedOid()) {
      return comparison(left, Type.OID);
    }
    if (left == null || right == null) {
      Type known = left == null ? right : left;
      return known == null || known.kind().isText() ? Type.TEXT : known.unmodified();
    }
    if (left.kind() == Kind.ARRAY || right.kind() == Kind.ARRAY) {
      return left.unmodified().equals(right.unmodified()) ? left.unmodified() : null;
    }
    if (category(left) == Category.STRING && category(right) == Category.STRING) {
      Set<Kind> kinds = EnumSet.of(left.kind(), right.kind());
      kinds.remove(Kind.VARCHAR);
      return kinds.equals(Set.of(Kind.BPCHAR)) ? Type.BPCHAR : Type.TEXT;
    }
    Type common = compatible(List.of(left, right));
    if (common == null) {
      return compatible(List.of(right, left));
    }
    return common.kind() == Kind.REAL && left.kind() != right.kind() ? Type.DOUBLE : common;
  }
}
