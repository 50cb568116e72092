package io.freshet.bench.harness;

import java.util.SplittableRandom;

/** Ranks from 0, of which the nth is drawn in proportion to about 1 / (n + offset). */
record Zipf(int ranks, int offset) {
  int draw(SplittableRandom random) {
    double span = (double) (ranks + offset) / offset;
    return Math.min(ranks - 1, (int) (offset * StrictMath.pow(span, random.nextDouble())) - offset);
  }
}
