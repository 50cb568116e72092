package io.freshet.bench.harness;

import io.freshet.bench.Digest;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.SplittableRandom;

/**
 * Seeded events at places that cluster as people do: four fifths in towns of Zipfian sizes, and the
 * rest anywhere on a continent. Their times rise, and their places come in no order.
 */
record Points(long seed, int count) {
  /** Coordinates are whole numbers of these steps to a degree. A step is about 10 m. */
  static final int STEPS = 10_000;

  private static final int WEST = -125 * STEPS;
  private static final int SOUTH = 25 * STEPS;
  private static final int WIDTH = 60 * STEPS;
  private static final int HEIGHT = 25 * STEPS;
  private static final Zipf TOWNS = new Zipf(2000, 2);
  private static final Zipf TAGS = new Zipf(20, 2);
  private static final LocalDateTime START = LocalDateTime.of(2024, 1, 1, 0, 0);

  /** A longitude and a latitude, in steps. */
  record Place(int x, int y) {}

  /** Draws from where the events are. */
  Place place(SplittableRandom random) {
    if (random.nextInt(5) == 0) {
      return anywhere(random);
    }
    int town = TOWNS.draw(random);
    Place centre = anywhere(Digest.random(seed, 0, town));
    double spread = STEPS * (0.02 + 0.25 / Math.sqrt(town + 1));
    return new Place(
        centre.x() + (int) Math.round(spread * random.nextGaussian()),
        centre.y() + (int) Math.round(spread * random.nextGaussian()));
  }

  static String tag(SplittableRandom random) {
    return "tag" + TAGS.draw(random);
  }

  /** There is an event a second. */
  static LocalDateTime time(int id) {
    return START.plusSeconds(id);
  }

  /** The id, time, place and tag, with the place's two coordinates between three texts. */
  String csv(int id, String open, String between, String close) {
    SplittableRandom random = Digest.random(seed, 1, id);
    Place place = place(random);
    return id
        + ","
        + DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time(id))
        + ","
        + (open + (double) place.x() / STEPS + between + (double) place.y() / STEPS + close)
        + ","
        + tag(random);
  }

  private static Place anywhere(SplittableRandom random) {
    return new Place(WEST + random.nextInt(WIDTH), SOUTH + random.nextInt(HEIGHT));
  }
}
