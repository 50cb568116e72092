package io.freshet.database.catalog;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far some tasks of a job have read an external stream.
 *
 * @param lag how many messages their partitions have beyond that
 * @param newest the latest event time that they have seen since they last told
 * @param idleMicros for how much of that time they have been up to date
 * @param hold as {@link Change.Advance} has it
 */
public record Reach(
    Map<String, String> positions, long lag, long newest, long idleMicros, @Nullable Long hold) {
  public Reach and(Reach other) {
    Map<String, String> all = new HashMap<>(positions);
    all.putAll(other.positions);
    return new Reach(
        all,
        lag + other.lag,
        Math.max(newest, other.newest),
        Math.min(idleMicros, other.idleMicros),
        Stream.concat(Stream.ofNullable(hold), Stream.ofNullable(other.hold))
            .min(Long::compare)
            .orElse(null));
  }
}
