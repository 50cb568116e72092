package io.freshet.sql;

import io.freshet.core.catalog.Declaration;
import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.PlainViewDefinition;
import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.ViewDefinition;
import io.freshet.core.plan.Routine;
import io.freshet.sql.share.Membership;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** What the planner asks of the database. All answers during one planning are of one version. */
public interface Catalog {
  /** The relation of that name, or null if there is none. No schema means the search path. */
  @Nullable Relation relation(@Nullable String schema, String name);

  /** A relation that this catalog has named before, as a file too, or that a view's plan reads. */
  Relation relation(long id);

  /** The declaration of a relation whose category is STREAM or TABLE. */
  Declaration declaration(Relation relation);

  /** The declaration of a relation whose category is MATERIALIZED_VIEW. */
  ViewDefinition view(Relation view);

  /** The family of a relation whose category is MATERIALIZED_VIEW, if it has one. */
  default Optional<Membership> membership(Relation view) {
    return Optional.empty();
  }

  /** That of the job of a view that runs on the cluster, or else nothing. */
  default OptionalInt parallelism(Relation view) {
    return OptionalInt.empty();
  }

  /** The declaration of a relation whose category is VIEW. */
  PlainViewDefinition plainView(Relation view);

  /** The VIRTUAL relation that {@code FROM 'path'} reads; throws if it cannot be read. */
  Relation file(String path, Map<String, String> options);

  /** The users' functions with a name. */
  default List<Routine> functions(String name) {
    return List.of();
  }

  /** A new VIRTUAL relation, whose rows the statement itself will give. */
  Relation given(List<Field> fields);

  /** About how many rows a relation has now. Only a query with a join asks. */
  long estimatedRows(Relation relation);
}
