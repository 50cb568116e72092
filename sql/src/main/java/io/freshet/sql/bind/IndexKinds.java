package io.freshet.sql.bind;

import io.freshet.core.SqlState;
import io.freshet.core.catalog.IndexKind;
import io.freshet.core.plan.Expr;
import io.freshet.core.type.Type;
import io.freshet.sql.grammar.SqlParser.CreateIndexContext;
import io.freshet.sql.grammar.SqlParser.IdentifierContext;
import io.freshet.sql.parse.Syntax;
import java.util.List;
import java.util.Set;

/** The USING of CREATE INDEX. */
final class IndexKinds {
  /** PostgreSQL needs one of these operator classes to index a text's grams. */
  private static final Set<String> TRIGRAM_CLASSES = Set.of("gin_trgm_ops", "gist_trgm_ops");

  private IndexKinds() {}

  /** The kind that a statement asks for, if it can have the statement's keys. */
  static IndexKind bind(CreateIndexContext create, List<Expr> keys) {
    IndexKind kind = kindOf(create, keys);
    for (IdentifierContext operators : create.classes) {
      String name = Syntax.name(operators);
      if (kind != IndexKind.NGRAM || !TRIGRAM_CLASSES.contains(name)) {
        throw Syntax.unsupported("operator class " + name, operators);
      }
    }
    return kind;
  }

  private static IndexKind kindOf(CreateIndexContext create, List<Expr> keys) {
    if (create.method == null) {
      return IndexKind.BTREE;
    }
    String name = Syntax.name(create.method);
    Type type = keys.get(0).type();
    IndexKind kind = named(create.method, type);
    if (kind != IndexKind.BTREE && (create.UNIQUE() != null || keys.size() > 1)) {
      throw SqlState.FEATURE_NOT_SUPPORTED
          .error(
              "access method \"%s\" does not support %s indexes"
                  .formatted(name, keys.size() > 1 ? "multicolumn" : "unique"))
          .atPosition(Syntax.position(create.method));
    } else if (!kind.takes(type)) {
      throw SqlState.UNDEFINED_OBJECT
          .error("access method \"%s\" cannot index type %s".formatted(name, type.unmodified()))
          .withHint(
              "An rtree takes a point, a box or a polygon; keyword, text or an array; ngram, text.")
          .atPosition(Syntax.position(create.sortItem(0)));
    }
    return kind;
  }

  /** PostgreSQL's names stand for the kind that does their work for a type. */
  private static IndexKind named(IdentifierContext method, Type key) {
    String name = Syntax.name(method);
    return switch (name) {
      case "btree" -> IndexKind.BTREE;
      case "rtree", "spgist" -> IndexKind.RTREE;
      case "keyword" -> IndexKind.KEYWORD;
      case "ngram" -> IndexKind.NGRAM;
      case "gist" -> IndexKind.NGRAM.takes(key) ? IndexKind.NGRAM : IndexKind.RTREE;
      case "gin" -> IndexKind.NGRAM.takes(key) ? IndexKind.NGRAM : IndexKind.KEYWORD;
      default ->
          throw Syntax.unsupported("an index USING " + name, method)
              .withHint("The kinds of index are btree, rtree, keyword and ngram.");
    };
  }
}
