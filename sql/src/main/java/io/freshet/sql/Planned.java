package io.freshet.sql;

import io.freshet.core.catalog.Similarity;
import io.freshet.core.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement whose names and types are resolved.
 *
 * @param parameterTypes of {@code $1} and on, as declared or inferred
 * @param reusable whether it holds for as long as the catalog and the time zone stay the same; it
 *     does not if it reads a file or has a literal such as {@code 'now'}
 * @param similarity the settings that must stay the same too, if any
 */
public record Planned(
    Command command,
    List<Type> parameterTypes,
    boolean reusable,
    @Nullable Similarity similarity) {}
