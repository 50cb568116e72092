package io.freshet.bench;

import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/**
 * A seeded sequence of Nexmark's people, auctions and bids, stamped at 10,000 a second. Each
 * follows from the seed and its number alone, so every process can make the same ones, in any
 * order.
 */
public record Nexmark(long seed, int events) implements Serializable {
  private static final long FIRST_ID = Bids.FIRST_ID;
  private static final List<String> STATES = List.of("AZ", "CA", "ID", "OR", "WA", "WY");
  private static final List<String> CITIES =
      split("Tucson,Mesa,San Diego,Fresno,Boise,Salem,Eugene,Tacoma,Spokane,Casper");
  private static final List<String> FIRST_NAMES =
      split("Ada,Bruno,Clara,Dmitri,Elena,Farid,Greta,Hugo,Irene,Jonas,Keiko");
  private static final List<String> SURNAMES =
      split("Alvarez,Brandt,Chen,Dubois,Evans,Fischer,Garcia,Haddad,Ito");

  /** Twice the time in which a hundred auctions open. */
  private static final int LONGEST_AUCTION_MILLIS = 333;

  /** Each has its own random numbers. */
  private enum Draw {
    EVENT,
    URL
  }

  public int count(NexmarkTable table) {
    return table.among(events);
  }

  /** The values of a table's nth row, counted from 0. */
  public List<Object> row(NexmarkTable table, int number) {
    int event = table.event(number);
    SplittableRandom random = random(Draw.EVENT, event);
    return switch (table) {
      case PERSON -> person(random, event);
      case AUCTION -> auction(random, event);
      case BID -> bid(random, event);
    };
  }

  private static List<Object> person(SplittableRandom random, int event) {
    long id = FIRST_ID + latest(NexmarkTable.PERSON, event);
    String name = oneOf(random, FIRST_NAMES) + " " + oneOf(random, SURNAMES);
    String email = Draws.letters(random, 3, 6) + "@" + Draws.letters(random, 3, 4) + ".com";
    String card =
        random
            .ints(4, 10_000, 20_000)
            .mapToObj(group -> Integer.toString(group).substring(1))
            .collect(Collectors.joining(" "));
    String city = oneOf(random, CITIES);
    String state = oneOf(random, STATES);
    String extra = padding(random, 200 - 8 - (name + email + card + city + state).length());
    return List.of(id, name, email, card, city, state, time(event), extra);
  }

  private static List<Object> auction(SplittableRandom random, int event) {
    long id = FIRST_ID + latest(NexmarkTable.AUCTION, event);
    String item = words(random, 19);
    String description = words(random, 99);
    long initialBid = Draws.price(random);
    long reserve = initialBid + Draws.price(random);
    Instant opens = time(event);
    Instant expires = opens.plusMillis(1 + random.nextInt(LONGEST_AUCTION_MILLIS));
    long seller = FIRST_ID + someone(random, event, 0);
    long category = random.nextInt(10, 15);
    String extra = padding(random, 500 - 48 - item.length() - description.length());
    return List.of(
        id, item, description, initialBid, reserve, opens, expires, seller, category, extra);
  }

  private List<Object> bid(SplittableRandom random, int event) {
    long auction =
        FIRST_ID + Draws.hotOrRecent(random, latest(NexmarkTable.AUCTION, event), 0.5, 100);
    // Nexmark's own generator adds the first id twice.
    long bidder = 2 * FIRST_ID + someone(random, event, 1);
    long price = Draws.price(random);
    int channel = Draws.channel(random);
    String url = Draws.url(random(Draw.URL, channel), channel);
    String extra = padding(random, 100 - 32);
    return List.of(auction, bidder, price, Draws.channelName(channel), url, time(event), extra);
  }

  /** Mostly the hot person, who is so far past a multiple of 100. Else one of the latest 1,000. */
  private static int someone(SplittableRandom random, int event, int hotOffset) {
    int latest = latest(NexmarkTable.PERSON, event);
    return random.nextInt(4) > 0
        ? latest / 100 * 100 + hotOffset
        : Draws.recent(random, latest, 999);
  }

  /** The number of a table's last row up to an event, which may be that row. */
  private static int latest(NexmarkTable table, int event) {
    return table.among(event + 1) - 1;
  }

  private static Instant time(int event) {
    return Instant.ofEpochMilli(Bids.millis(event));
  }

  /** About so many letters, which bring an event to the size that Nexmark gives its kind. */
  private static String padding(SplittableRandom random, int length) {
    return Draws.letters(random, length * 4 / 5, length * 6 / 5);
  }

  private static String words(SplittableRandom random, int most) {
    char[] text = Draws.letters(random, 3, most).toCharArray();
    for (int i = 0; i < text.length; i++) {
      if (random.nextInt(13) == 0) {
        text[i] = ' ';
      }
    }
    return new String(text).trim();
  }

  private static String oneOf(SplittableRandom random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> split(String choices) {
    return List.of(choices.split(",", -1));
  }

  @SuppressWarnings("EnumOrdinal")
  private SplittableRandom random(Draw draw, int index) {
    return Digest.random(seed, draw.ordinal(), index);
  }
}
