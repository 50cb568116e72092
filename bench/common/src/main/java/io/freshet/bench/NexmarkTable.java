package io.freshet.bench;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * The kinds of {@link Nexmark} events. Of every 50, one is a person and the next three auctions.
 */
public enum NexmarkTable {
  PERSON(0, 1, "id name emailAddress creditCard city state dateTime extra"),
  AUCTION(
      1, 3, "id itemName description initialBid reserve dateTime expires seller category extra"),
  BID(4, 46, "auction bidder price channel url dateTime extra");

  private static final int CYCLE = 50;
  private static final Set<String> TIMES = Set.of("dateTime", "expires");
  private static final Set<String> NUMBERS =
      Set.of("id", "initialBid", "reserve", "seller", "category", "auction", "bidder", "price");

  /** A column's values are {@link Long}s, {@link Instant}s or {@link String}s. */
  public enum Type {
    NUMBER,
    TIME,
    TEXT
  }

  private final int firstInCycle;
  private final int perCycle;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> columns;

  NexmarkTable(int firstInCycle, int perCycle, String columns) {
    this.firstInCycle = firstInCycle;
    this.perCycle = perCycle;
    this.columns = List.of(columns.split(" ", -1));
  }

  public static Type typeOf(String column) {
    return NUMBERS.contains(column) ? Type.NUMBER : TIMES.contains(column) ? Type.TIME : Type.TEXT;
  }

  public String table() {
    return name().toLowerCase(Locale.ROOT);
  }

  public List<String> columns() {
    return columns;
  }

  /** How many of the first so many events are of this kind. */
  public int among(int events) {
    int inLastCycle = Math.max(0, Math.min(perCycle, events % CYCLE - firstInCycle));
    return events / CYCLE * perCycle + inLastCycle;
  }

  /** The place among all events of this kind's nth, both counted from 0. */
  public int event(int number) {
    return number / perCycle * CYCLE + firstInCycle + number % perCycle;
  }

  /** A row as a JSON object, with times in epoch ms. No generated text needs escaping. */
  public String toJson(List<Object> row) {
    StringBuilder json = new StringBuilder();
    for (int column = 0; column < row.size(); column++) {
      json.append(column == 0 ? "{\"" : ",\"").append(columns.get(column)).append("\":");
      Object value = row.get(column);
      if (value instanceof String text) {
        json.append('"').append(text).append('"');
      } else {
        json.append(value instanceof Instant time ? (Object) time.toEpochMilli() : value);
      }
    }
    return json.append('}').toString();
  }
}
