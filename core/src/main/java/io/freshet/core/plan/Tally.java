package io.freshet.core.plan;

import java.util.List;

/**
 * What an aggregate above a search of a stream's rtree allows: rows in any order, and perhaps
 * fewer.
 *
 * @param merges whether a point may stand for any other that is as much within the sought box and
 *     in the same cell of the grid, since nothing else is asked of it
 * @param grid the origin, the width and the height that {@code spatial_cell} is given, which read
 *     no input; or nothing
 */
public record Tally(boolean merges, List<Expr> grid) {}
