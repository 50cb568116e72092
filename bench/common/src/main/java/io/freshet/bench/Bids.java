package io.freshet.bench;

import java.io.Serializable;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A seeded sequence of Nexmark bids. Each follows from the seed and its index alone, so every
 * process can make the same ones, in any order.
 */
public record Bids(long seed, int count, Keys keys, boolean textKeys) implements Serializable {
  private static final int BIDS_AT_SCALE_ONE = 5_000_000;
  public static final int FIRST_ID = 1000;
  private static final long FIRST_MILLIS = 1_700_000_000_000L;
  private static final List<String> HOT_CHANNELS = List.of("Google", "Facebook", "Baidu", "Apple");
  private static final int NUMBERED_CHANNELS = 10_000;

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
          case NEXMARK -> hotOrRecent(random, latestAuction(index), 0.5, 100);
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
    return Math.round(100 * StrictMath.pow(10, 6 * random(Draw.PRICE, index).nextDouble()));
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
    boolean hot = random.nextBoolean();
    int channel =
        hot ? -1 - random.nextInt(HOT_CHANNELS.size()) : random.nextInt(NUMBERED_CHANNELS);
    return new Bid(
        key(auction(index)),
        bidder,
        price(index),
        hot ? HOT_CHANNELS.get(-1 - channel) : "channel-" + channel,
        url(channel),
        millis(index),
        letters(random, 50, 77));
  }

  private static long bidder(SplittableRandom random, int index) {
    return 2L * FIRST_ID + hotOrRecent(random, index / 50, 0.75, 1000);
  }

  private static int latestAuction(int index) {
    return (int) (index * 3L / 50);
  }

  /** The latest multiple of 100, or else one of the latest ids and the ten that come next. */
  private static int hotOrRecent(SplittableRandom random, int latest, double hotShare, int recent) {
    return random.nextDouble() < hotShare
        ? latest / 100 * 100
        : random.nextInt(Math.max(0, latest - recent), latest + 11);
  }

  /** A channel's one URL. The hot channels have negative numbers. */
  private String url(int channel) {
    SplittableRandom random = random(Draw.URL, channel);
    StringBuilder url = new StringBuilder("https://www.nexmark.com/");
    for (int piece = 0; piece < 3; piece++) {
      url.append(letters(random, 3, 4)).append('/');
    }
    url.append("item.htm?query=1");
    if (channel >= 0 && random.nextInt(10) > 0) {
      url.append("&channel_id=").append(Math.abs((long) Integer.reverse(channel)));
    }
    return url.toString();
  }

  private static String letters(SplittableRandom random, int fewest, int most) {
    char[] letters = new char[random.nextInt(fewest, most + 1)];
    for (int i = 0; i < letters.length; i++) {
      letters[i] = (char) ('a' + random.nextInt(26));
    }
    return new String(letters);
  }

  @SuppressWarnings("EnumOrdinal")
  private SplittableRandom random(Draw draw, int index) {
    return Digest.random(seed, draw.ordinal(), index);
  }
}
