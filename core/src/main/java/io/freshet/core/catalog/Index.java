package io.freshet.core.catalog;

import io.freshet.core.plan.Expr;
import java.util.List;

/**
 * An index of a table or a stream.
 *
 * @param id unique in the database, among relations too
 * @param keys over the relation's columns
 * @param primary whether it is the primary key, by which the rows themselves are stored
 */
public record Index(
    long id, String name, IndexKind kind, List<Expr> keys, boolean unique, boolean primary) {}
