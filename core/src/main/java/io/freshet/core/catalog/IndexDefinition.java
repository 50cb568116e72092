package io.freshet.core.catalog;

import static java.util.Objects.requireNonNull;

import io.freshet.core.plan.Expr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index as it was declared.
 *
 * @param id zero until it is created
 * @param name null until it is created, unless the user gave one
 * @param keys over the relation's columns
 * @param keyTexts each key's column name, or its expression as it was written
 * @param calls the ids of the users' functions that the keys name
 */
public record IndexDefinition(
    long id,
    @Nullable String name,
    IndexKind kind,
    Role role,
    List<Expr> keys,
    List<String> keyTexts,
    List<Long> calls) {

  /** What an index is there for. */
  public enum Role {
    PRIMARY_KEY,
    UNIQUE_CONSTRAINT,
    UNIQUE,
    PLAIN;

    public boolean isUnique() {
      return this != PLAIN;
    }

    public boolean isConstraint() {
      return this == PRIMARY_KEY || this == UNIQUE_CONSTRAINT;
    }
  }

  public IndexDefinition created(long newId, String newName) {
    return new IndexDefinition(newId, newName, kind, role, keys, keyTexts, calls);
  }

  /** What the planner knows of it, once it is created. */
  public Index describe() {
    return new Index(
        id, requireNonNull(name), kind, keys, role.isUnique(), role == Role.PRIMARY_KEY);
  }
}
