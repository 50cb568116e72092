/** Views that run as Flink jobs: what the server keeps for them, and says to them and to Flink. */
@NullMarked
package io.freshet.database.cluster;

import org.jspecify.annotations.NullMarked;
