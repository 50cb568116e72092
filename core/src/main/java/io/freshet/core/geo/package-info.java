/**
 * Points, boxes and polygons: their bytes, their text and their geometry. The bytes are part of the
 * disk format.
 */
@NullMarked
package io.freshet.core.geo;

import org.jspecify.annotations.NullMarked;
