package io.freshet.bench;

import java.util.List;
import java.util.SplittableRandom;

/** The random values that {@link Bids} and {@link Nexmark} both have. */
final class Draws {
  private static final List<String> HOT_CHANNELS = List.of("Google", "Facebook", "Baidu", "Apple");
  private static final int NUMBERED_CHANNELS = 10_000;

  private Draws() {}

  /** Log-uniform from 100 to 100,000,000. */
  static long price(SplittableRandom random) {
    return Math.round(100 * StrictMath.pow(10, 6 * random.nextDouble()));
  }

  /** One of the latest numbers, or of the ten that come next. */
  static int recent(SplittableRandom random, int latest, int before) {
    return random.nextInt(Math.max(0, latest - before), latest + 11);
  }

  /** The latest multiple of 100, or else a recent number. */
  static int hotOrRecent(SplittableRandom random, int latest, double hotShare, int before) {
    return random.nextDouble() < hotShare ? latest / 100 * 100 : recent(random, latest, before);
  }

  /** Half are hot, and those have negative numbers. */
  static int channel(SplittableRandom random) {
    return random.nextBoolean()
        ? -1 - random.nextInt(HOT_CHANNELS.size())
        : random.nextInt(NUMBERED_CHANNELS);
  }

  static String channelName(int channel) {
    return channel < 0 ? HOT_CHANNELS.get(-1 - channel) : "channel-" + channel;
  }

  /** A channel's one URL, from the channel's own random numbers. */
  static String url(SplittableRandom random, int channel) {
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

  static String letters(SplittableRandom random, int fewest, int most) {
    char[] letters = new char[random.nextInt(fewest, most + 1)];
    for (int i = 0; i < letters.length; i++) {
      letters[i] = (char) ('a' + random.nextInt(26));
    }
    return new String(letters);
  }
}
