package io.freshet.core.catalog;

import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import java.util.Locale;

/** How an index finds rows. Any kind but BTREE has one key, and is never unique. */
public enum IndexKind {
  BTREE,
  RTREE,
  KEYWORD,
  NGRAM;

  /** As USING spells it. */
  public String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean takes(Type key) {
    Kind kind = key.kind();
    return switch (this) {
      case BTREE -> true;
      case RTREE -> kind.isGeometric();
      case KEYWORD -> kind.isText() || kind == Kind.ARRAY;
      case NGRAM -> kind.isText();
    };
  }
}
