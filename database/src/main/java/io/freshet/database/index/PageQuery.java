package io.freshet.database.index;

import io.freshet.core.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a search asks of every run of a stream's rtree.
 *
 * @param fromOffset earlier events are left out
 * @param grid null unless points may be merged
 * @param columns as {@link BoxPages} knows them, or {@link #BOUNDS} or {@link #OFFSETS}
 */
public record PageQuery(
    long fromOffset,
    Area area,
    List<Sieve> sieves,
    @Nullable Grid grid,
    List<Integer> columns,
    List<Type> types) {
  /** The column that the bounds are. */
  public static final int BOUNDS = -1;

  /** The column of the events' offsets. */
  public static final int OFFSETS = -2;

  /** Whether it is answered by weighted points. */
  public boolean counts() {
    return grid != null && columns.size() == 1 && columns.get(0) == BOUNDS;
  }
}
