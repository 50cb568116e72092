package io.freshet.engine.expression;

import static java.util.Objects.requireNonNull;

import io.freshet.core.FreshetException;
import io.freshet.core.column.Batch;
import io.freshet.core.column.BytesColumn;
import io.freshet.core.column.BytesColumnBuilder;
import io.freshet.core.column.Column;
import io.freshet.core.function.SpatialFunctions;
import io.freshet.core.geo.Point;
import io.freshet.core.plan.Expr;
import io.freshet.core.type.Bytes;
import it.unimi.dsi.fastutil.Hash;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code spatial_cell} on a grid that is the same for all rows. It makes each cell's box once for a
 * batch, as the entry of a dictionary, so that grouping by cell hashes no box.
 */
final class GridCells implements Expression {
  /** No cell has it, as their numbers are within the range of an int either way. */
  private static final long NULL_KEY = Long.MIN_VALUE;

  /** A dictionary does not pay if nearly all of so many first rows are in different cells. */
  private static final int SAMPLE_ROWS = 1024;

  private final Expression points;
  private final List<Binding> grid;

  /** For failures, NULL grids, and cells that are too far from the origin or too many. */
  private final Expression general;

  GridCells(Expr.Call call, Compilation when) {
    points = Expression.compile(call.operands().get(0), when);
    grid =
        call.operands().stream()
            .skip(1)
            .map(operand -> requireNonNull(Binding.of(operand)))
            .toList();
    general = new CompiledExpression(call, when);
  }

  static boolean suits(Expr expression) {
    return expression instanceof Expr.Call call
        && call.function().startsWith("spatial_cell(")
        && call.operands().stream().skip(1).allMatch(operand -> Binding.of(operand) != null);
  }

  @Override
  public Column evaluate(Batch batch, Context context, RowFailures failures) {
    RowFailures failedPoints = new RowFailures(batch.size());
    Column cells = null;
    if (grid.get(0).value(context) instanceof Point origin
        && grid.get(1).value(context) instanceof Double width
        && grid.get(2).value(context) instanceof Double height
        && points.evaluate(batch, context, failedPoints) instanceof BytesColumn values
        && failedPoints.isEmpty()) {
      cells = coded(values, origin, width, height);
    }
    return cells == null ? general.evaluate(batch, context, failures) : cells;
  }

  private static @Nullable Column coded(
      BytesColumn points, Point origin, double width, double height) {
    Long2IntOpenHashMap entries = new Long2IntOpenHashMap(points.size() / 4, Hash.FAST_LOAD_FACTOR);
    entries.defaultReturnValue(-1);
    BytesColumnBuilder boxes = new BytesColumnBuilder(0, 0);
    Bytes corner = origin.encode();
    int[] codes = new int[points.size()];
    try {
      for (int row = 0; row < codes.length; row++) {
        if (row == SAMPLE_ROWS && boxes.size() > SAMPLE_ROWS * 7 / 8) {
          return null;
        }
        long key = NULL_KEY;
        if (!points.isNull(row)) {
          Bytes point = points.get(row);
          double across = SpatialFunctions.cellNumber(SpatialFunctions.x(point), origin.x(), width);
          double along = SpatialFunctions.cellNumber(SpatialFunctions.y(point), origin.y(), height);
          if (!(Math.abs(across) + Math.abs(along) < Integer.MAX_VALUE)) {
            return null;
          }
          key = ((long) across << Integer.SIZE) + (long) along;
        }
        codes[row] = entries.get(key);
        if (codes[row] < 0) {
          codes[row] = boxes.size();
          entries.put(key, codes[row]);
          if (key == NULL_KEY) {
            boxes.appendNull();
          } else {
            boxes.append(SpatialFunctions.cell(points.get(row), corner, width, height));
          }
        }
      }
    } catch (FreshetException reportedForEachRow) {
      return null;
    }
    return new BytesColumn(boxes.build(), codes);
  }
}
