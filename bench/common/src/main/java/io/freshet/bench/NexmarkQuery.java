package io.freshet.bench;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Nexmark's queries, in SQL that Freshet and Flink share but for quotes and window functions. */
public enum NexmarkQuery {
  Q3(
      0,
      """
      SELECT p.name, p.city, p.state, a.id FROM auction a JOIN person p ON a.seller = p.id
      WHERE a.category = 10 AND p.state IN ('OR', 'ID', 'CA')
      """),
  Q4(
      1,
      """
      SELECT category, avg(best) AS mean FROM (
        SELECT a.category, max(b.price) AS best FROM auction a JOIN bid b ON a.id = b.auction
        WHERE b."dateTime" BETWEEN a."dateTime" AND a.expires GROUP BY a.id, a.category) winners
      GROUP BY category
      """),
  Q5(
      0,
      """
      WITH counts AS (
        SELECT window_start, window_end, auction, count(*) AS n
        FROM hop(bid, "dateTime", 2, 10) GROUP BY window_start, window_end, auction)
      SELECT c.auction, c.n FROM counts c JOIN (
        SELECT window_start, window_end, max(n) AS most FROM counts
        GROUP BY window_start, window_end) m
      ON c.window_start = m.window_start AND c.window_end = m.window_end AND c.n >= m.most
      """),
  Q17(
      2,
      """
      SELECT auction, CAST("dateTime" AS date) AS "day", count(*) AS n,
        count(*) FILTER (WHERE price < 10000) AS cheap,
        count(*) FILTER (WHERE price >= 10000 AND price < 1000000) AS middling,
        count(*) FILTER (WHERE price >= 1000000) AS dear,
        min(price) AS low, max(price) AS high, avg(price) AS mean, sum(price) AS total
      FROM bid GROUP BY auction, CAST("dateTime" AS date)
      """),
  Q20(
      0,
      """
      SELECT b.auction, b.bidder, b.price, b.channel, b.url, b."dateTime", b.extra,
        a."itemName", a.description, a."initialBid", a.reserve, a."dateTime" AS opened, a.expires,
        a.seller, a.category, a.extra AS auction_extra
      FROM bid b JOIN auction a ON b.auction = a.id WHERE a.category = 10
      """);

  private final int keyColumns;
  private final String sql;

  NexmarkQuery(int keyColumns, String sql) {
    this.keyColumns = keyColumns;
    this.sql = sql;
  }

  public String task() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** As Freshet takes it. */
  public String sql() {
    return sql;
  }

  /** How many leading columns name a row that is updated, or 0 if rows are only added. */
  public int keyColumns() {
    return keyColumns;
  }

  public List<NexmarkTable> tables() {
    return Arrays.stream(NexmarkTable.values())
        .filter(table -> has("(FROM |JOIN |\\()" + table.table()))
        .toList();
  }

  /** Those that it names. No engine need decode the others. */
  public List<String> columns(NexmarkTable table) {
    return table.columns().stream().filter(column -> has("\\b" + column)).toList();
  }

  private boolean has(String words) {
    return Pattern.compile(words + "\\b").matcher(sql).find();
  }
}
