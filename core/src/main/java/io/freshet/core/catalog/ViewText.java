package io.freshet.core.catalog;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A view's query as it was written, with what is needed to read it again in the same way.
 *
 * @param zone the id of the time zone in force when the view was created
 * @param uses how many visible columns each user's relation that it names had then. Such a relation
 *     can only gain columns, which the view does not see. It also has the key of each user's
 *     function that it calls.
 * @param similarity the settings then in force, if it has a {@code ~=} that follows them
 */
public record ViewText(
    String sql, String zone, Map<String, Integer> uses, @Nullable Similarity similarity) {}
