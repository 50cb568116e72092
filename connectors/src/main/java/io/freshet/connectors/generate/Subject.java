package io.freshet.connectors.generate;

import io.freshet.core.SqlState;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** A kind of made-up event. None of its texts needs escaping in JSON. */
enum Subject {
  POSTS,
  NEWS,
  CLICKS,
  BIDS,
  SENSORS;

  private record City(String name, double longitude, double latitude) {}

  private static final List<City> CITIES =
      List.of(
          new City("Tokyo", 139.69, 35.69),
          new City("São Paulo", -46.63, -23.55),
          new City("London", -0.13, 51.51),
          new City("New York", -74.01, 40.71),
          new City("Lagos", 3.38, 6.52),
          new City("Mumbai", 72.88, 19.08),
          new City("Sydney", 151.21, -33.87),
          new City("Toulouse", 1.44, 43.6));
  private static final List<String> OPENINGS =
      List.of(
          "Thinking about", "So much", "Tired of", "Good news on", "Who else follows", "A day of");
  private static final List<String> TOPICS =
      List.of(
          "music",
          "football",
          "coffee",
          "weather",
          "travel",
          "science",
          "election",
          "films",
          "cycling",
          "gardens");
  private static final List<String> PAGES =
      List.of("/", "/search", "/product", "/cart", "/checkout", "/help");
  private static final List<String> DEVICES = List.of("phone", "desktop", "tablet");

  static Subject named(String name) {
    return Arrays.stream(values())
        .filter(subject -> subject.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                SqlState.INVALID_PARAMETER_VALUE
                    .error("there is no generator named \"" + name + "\"")
                    .withHint("The generators are posts, news, clicks, bids and sensors."));
  }

  /** Appends the fields of one event, each after a comma. */
  void appendFields(SplittableRandom random, StringBuilder json) {
    switch (this) {
      case POSTS -> post(random, json);
      case NEWS -> article(random, json);
      case CLICKS -> {
        field("user_id", json).append(1 + skewed(100_000, random));
        text("page", pick(PAGES, random), json);
        text("device", pick(DEVICES, random), json);
        field("millis", json).append(20 + skewed(2000, random));
      }
      case BIDS -> {
        field("auction", json).append(1 + skewed(1000, random));
        field("bidder", json).append(1 + skewed(10_000, random));
        field("price", json).append(BigDecimal.valueOf(100 + skewed(100_000, random), 2));
      }
      case SENSORS -> {
        int sensor = random.nextInt(100);
        field("sensor", json).append(1 + sensor);
        text("city", CITIES.get(sensor % CITIES.size()).name(), json);
        field("temperature", json)
            .append(BigDecimal.valueOf(50 + 2 * sensor + random.nextInt(40), 1));
        field("humidity", json).append(30 + random.nextInt(60));
      }
    }
  }

  private static void post(SplittableRandom random, StringBuilder json) {
    String topic = pick(TOPICS, random);
    String other = pick(TOPICS, random);
    List<String> tags =
        other.equals(topic) || random.nextBoolean() ? List.of(topic) : List.of(topic, other);
    City city = pick(CITIES, random);
    text("author", "user" + (1 + skewed(10_000, random)), json);
    text("text", pick(OPENINGS, random) + " " + topic + " #" + String.join(" #", tags), json);
    texts("hashtags", tags, json);
    text("city", city.name(), json);
    field("place", json).append('[').append(near(city.longitude(), random));
    json.append(',').append(near(city.latitude(), random)).append(']');
  }

  /** One title in four drops a letter of its city. */
  private static void article(SplittableRandom random, StringBuilder json) {
    List<String> topics =
        random
            .ints(1 + random.nextInt(3), 0, TOPICS.size())
            .distinct()
            .mapToObj(TOPICS::get)
            .toList();
    StringBuilder city = new StringBuilder(CITIES.get(random.nextInt(CITIES.size())).name());
    if (random.nextInt(4) == 0) {
      city.deleteCharAt(1 + random.nextInt(city.length() - 1));
    }
    text("title", pick(OPENINGS, random) + " " + topics.get(0) + " in " + city, json);
    texts("topics", topics, json);
  }

  private static BigDecimal near(double degrees, SplittableRandom random) {
    return BigDecimal.valueOf(Math.round(degrees * 10_000) + random.nextInt(-1000, 1000), 4);
  }

  private static <T> T pick(List<T> choices, SplittableRandom random) {
    return choices.get(skewed(choices.size(), random));
  }

  /** Small numbers are the likeliest. */
  private static int skewed(int bound, SplittableRandom random) {
    return (int) (bound * random.nextDouble() * random.nextDouble());
  }

  private static void text(String name, String value, StringBuilder json) {
    field(name, json).append('"').append(value).append('"');
  }

  private static void texts(String name, List<String> values, StringBuilder json) {
    field(name, json).append("[\"").append(String.join("\",\"", values)).append("\"]");
  }

  private static StringBuilder field(String name, StringBuilder json) {
    return json.append(",\"").append(name).append("\":");
  }
}
