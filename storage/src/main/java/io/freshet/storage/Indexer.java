package io.freshet.storage;

import io.freshet.core.column.BytesColumn;
import io.freshet.core.column.Column;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Kind;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives what an index of a stream keeps of events, which follows from each alone. Any thread may
 * call it.
 */
public sealed interface Indexer {
  /** For {@link SortedRuns}. */
  non-sealed interface Keys extends Indexer {
    /** Gives any number of keys for each row. */
    void index(Events events, ObjIntConsumer<Bytes> keyOfRow);
  }

  /** For {@link BoxPages}. */
  non-sealed interface Boxes extends Indexer {
    /** POINT or BOX. */
    Kind kind();

    /** Each row's bounds, of that kind, or NULL; null if they cannot be computed for some row. */
    @Nullable BytesColumn bounds(Events events);

    /** The columns that are worth keeping beside the bounds if they are narrow. */
    List<Integer> columns();

    Column column(Events events, int column);
  }
}
