package io.freshet.core.catalog;

import io.freshet.core.plan.Plan;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All of a materialized view but its name, its SQL, its {@link ViewShape} and its constants.
 *
 * @param tail filters and projections over the definition {@link #BODY}, which is the shape's, with
 *     a parameter for each constant
 */
public record ViewForm(
    Plan tail,
    @Nullable Plan face,
    ViewOptions options,
    List<String> columnNames,
    Map<String, Integer> uses,
    @Nullable Similarity similarity) {
  public static final int BODY = -2;
}
