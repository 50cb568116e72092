package io.freshet.connect;

import java.util.Map;
import java.util.function.Predicate;

/**
 * A source of numbered partitions, which can be an external stream's. Several runs may then read it
 * at once, each the partitions that its intake {@link Intake#takes}. A partition's position is
 * named by its number.
 */
public interface DivisibleSource extends Source {
  /**
   * The positions from which to read it.
   *
   * @param fromNow whether to leave out what it has already, whatever its options say
   */
  Map<String, String> start(boolean fromNow) throws SourceException, InterruptedException;

  /** A test of whether some positions are past all that it has now. */
  Predicate<Map<String, String>> end() throws SourceException, InterruptedException;
}
