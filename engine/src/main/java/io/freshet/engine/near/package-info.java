/**
 * The indexes by which a join finds the rows that are near one, in spelling or in space. They are
 * made from the join's rows when first needed, and are never saved.
 */
@NullMarked
package io.freshet.engine.near;

import org.jspecify.annotations.NullMarked;
