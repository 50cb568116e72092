package io.freshet.storage;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive chunks of a stream.
 *
 * @param pages their rtree, if they have one
 */
public record Stretch(
    long firstOffset, long endOffset, Supplier<List<Events>> events, @Nullable BoxPages pages) {}
