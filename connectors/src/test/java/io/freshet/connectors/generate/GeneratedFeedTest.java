package io.freshet.connectors.generate;

import static io.freshet.connectors.Collector.feed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.Freshet;
import io.freshet.connectors.Collector;
import io.freshet.connectors.Waiting;
import java.util.List;
import org.junit.jupiter.api.Test;

final class GeneratedFeedTest {
  private static List<String> events(String kind, String seed, String... counts) throws Exception {
    Collector collector = new Collector();
    for (String count : counts) {
      new GeneratedFeeds()
          .open(feed("generate://" + kind, "count", count, "seed", seed, "rate", "1000000"))
          .run(collector);
    }
    assertThat(collector.rejects).isEmpty();
    return collector.records.stream().map(record -> record.replaceFirst("at:[^,]*", "")).toList();
  }

  @Test
  void eventsDependOnlyOnSeedAndPosition() throws Exception {
    for (String kind : List.of("posts", "news", "clicks", "bids", "sensors")) {
      assertThat(events(kind, "1", "7", "50"))
          .hasSize(50)
          .isEqualTo(events(kind, "1", "50"))
          .isNotEqualTo(events(kind, "2", "50"));
    }
  }

  @Test
  void aCountEndsTheFeed() throws InterruptedException {
    try (Freshet database = Freshet.inMemory()) {
      database.execute(
          "CREATE STREAM s SOURCE 'generate://posts' (id bigint, at timestamptz, hashtags text[], place jsonb)"
              + " WITH (count = 500, rate = 10000)");
      Waiting.forRow(database, "freshet.feeds", "state = 'ended' AND accepted = 500");
      assertThat(database.execute("SELECT DISTINCT id FROM s WHERE place IS NOT NULL"))
          .isEqualTo(500);
    }
  }

  @Test
  void mistakesAreNamed() {
    assertThatThrownBy(() -> new GeneratedFeeds().open(feed("generate://cats")))
        .hasMessageContaining("\"cats\"");
    assertThatThrownBy(() -> new GeneratedFeeds().open(feed("generate://bids", "rate", "0")))
        .hasMessageContaining("\"rate\"");
  }
}
