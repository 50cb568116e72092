package io.freshet.bench;

import java.io.Serializable;
import java.util.SplittableRandom;

/**
 * A seeded sequence of Nexmark bids. Each follows from the seed and its index alone, so every
 * process can make the same ones, in any order.
 */
public record Bids(long seed, int count, Keys keys, boolean textKeys) implements Serializable {
  private static final int BIDS_AT_SCALE_ONE = 5_000_000;
  public static final int FIRST_ID = 1000;
  private static final long FIRST_MILLIS = 1_700_000_000_000L;

  /** How bids spread over auctions. */
  public enum Keys {
    /** Half go to the hot auction of the moment, and half to the latest hundred. */
    NEXMARK,
    /** Any auction is as likely as any other, throughout. */
    UNIFORM,
    /** The nth most popular auction draws about 1/n as many as the first. */
    SKEWED
  }

  /** Each has its own random numbers, so that one can be drawn without the others. */
  private enum Draw {
    AUCTION,
    PRICE,
    URL,
    REST
  }

  public static Bids atScale(long seed, double scale, Keys keys, boolean textKeys) {
    double count = Math.rint(scale * BIDS_AT_SCALE_ONE);
    if (!(count >= 2 && count <= 2e9)) {
      throw new IllegalArgumentException("scale " + scale + " must give 2 to 2 billion bids");
    }
    return new Bids(seed, (int) count, keys, textKeys);
  }

  /** So many at scale 1, as they are at the scale of these bids. */
  public int scaled(int atScaleOne) {
    return (int) Math.max(1, (long) atScaleOne * count / BIDS_AT_SCALE_ONE);
  }

  /** The index of the first bid when the sequence is cut into equal parts. */
  public int start(int part, int parts) {
    return (int) ((long) count * part / parts);
  }

  /** The id of a bid's auction. */
  public int auction(int index) {
    SplittableRandom random = random(Draw.AUCTION, index);
    int auctions = latestAuction(count) + 1;
    int number =
        switch (keys) {
          case NEXMARK -> Draws.hotOrRecent(random, latestAuction(index), 0.5, 100);
          case UNIFORM -> random.nextInt(auctions);
          case SKEWED -> {
            long rank = (long) StrictMath.pow(auctions + 1, random.nextDouble());
            // A prime multiplier scatters the popular auctions among the rest.
            yield (int) (rank * 1_000_000_007L % auctions);
          }
        };
    return FIRST_ID + number;
  }

  /** No bid's auction has a greater id. */
  public int lastAuction() {
    return FIRST_ID + latestAuction(count) + 10;
  }

  /** What stands for an auction in the input and in the answer. */
  public Object key(long auction) {
    return textKeys ? "auction-" + auction : Long.valueOf(auction);
  }

  public long price(int index) {
    return Draws.price(random(Draw.PRICE, index));
  }

  public long bidder(int index) {
    return bidder(random(Draw.REST, index), index);
  }

  /** When a bid is placed. */
  public static long millis(int index) {
    return FIRST_MILLIS + index / 10;
  }

  public Bid get(int index) {
    SplittableRandom random = random(Draw.REST, index);
    long bidder = bidder(random, index);
    int channel = Draws.channel(random);
    return new Bid(
        key(auction(index)),
        bidder,
        price(index),
        Draws.channelName(channel),
        Draws.url(random(Draw.URL, channel), channel),
        millis(index),
        Draws.letters(random, 50, 77));
  }

  private static long bidder(SplittableRandom random, int index) {
    return 2L * FIRST_ID + Draws.hotOrRecent(random, index / 50, 0.75, 1000);
  }

  private static int latestAuction(int index) {
    return (int) (index * 3L / 50);
  }

  @SuppressWarnings("EnumOrdinal")
  private SplittableRandom random(Draw draw, int index) {
    return Digest.random(seed, draw.ordinal(), index);
  }
}
