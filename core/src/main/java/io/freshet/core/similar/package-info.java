/** The measures of similarity, and the bounds by which indexes and joins rule pairs out. */
@NullMarked
package io.freshet.core.similar;

import org.jspecify.annotations.NullMarked;
