package io.freshet.bench;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.Collections;
import java.util.Map;

/**
 * What one trial cost, and what it answered.
 *
 * @param answers by stride, the answer to the items whose numbers are its multiples. If the least
 *     stride is above 1, the trial did only those items, and its times are extrapolated to all.
 */
public record Run(double seconds, double cpuSeconds, long peakBytes, Map<Integer, Digest> answers)
    implements Serializable {
  public Run(double seconds, double cpuSeconds, long peakBytes, Digest answer) {
    this(seconds, cpuSeconds, peakBytes, Map.of(1, answer));
  }

  public int stride() {
    return Collections.min(answers.keySet());
  }

  /** The answer to all that it did. */
  public Digest answer() {
    return answerSharedWith(this);
  }

  /** The answer to the items that the other did too. */
  public Digest answerSharedWith(Run other) {
    return requireNonNull(answers.get(Math.max(stride(), other.stride())));
  }
}
