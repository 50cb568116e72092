/** The kinds of index that find the values near another. */
@NullMarked
package io.freshet.database.index;

import org.jspecify.annotations.NullMarked;
