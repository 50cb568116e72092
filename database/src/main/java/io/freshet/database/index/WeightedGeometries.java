package io.freshet.database.index;

import io.freshet.core.column.Batch;
import io.freshet.core.column.BytesColumnBuilder;
import io.freshet.core.geo.Geometry;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a batch of one column of points or boxes, with weights. */
public final class WeightedGeometries {
  private final BytesColumnBuilder values = new BytesColumnBuilder(16, 0);
  private final LongArrayList weights = new LongArrayList();

  public int size() {
    return weights.size();
  }

  public void add(@Nullable Geometry geometry, long weight) {
    if (geometry == null) {
      values.appendNull();
    } else {
      values.append(geometry.encode());
    }
    weights.add(weight);
  }

  /** Counts the last one once more. */
  void repeat() {
    weights.set(size() - 1, weights.getLong(size() - 1) + 1);
  }

  public Batch build() {
    return new Batch(List.of(values.build()), size(), weights.toLongArray());
  }
}
