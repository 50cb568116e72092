package io.freshet.bench;

import static io.freshet.bench.NexmarkTable.AUCTION;
import static io.freshet.bench.NexmarkTable.BID;
import static io.freshet.bench.NexmarkTable.PERSON;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class NexmarkTest {
  private final Nexmark events = new Nexmark(1, 20_002);

  @Test
  void everyEventIsInOneTable() {
    assertThat(Stream.of(PERSON, AUCTION, BID).map(events::count))
        .containsExactly(401, 1201, 18_400);
    IntStream places =
        Arrays.stream(NexmarkTable.values())
            .flatMapToInt(table -> IntStream.range(0, events.count(table)).map(table::event));
    assertThat(places.sorted().toArray()).isEqualTo(IntStream.range(0, 20_002).toArray());
  }

  @Test
  void theSeedDecidesTheRows() {
    for (NexmarkTable table : NexmarkTable.values()) {
      assertThat(events.row(table, 77))
          .isEqualTo(new Nexmark(1, 1_000_000).row(table, 77))
          .isNotEqualTo(new Nexmark(2, 20_002).row(table, 77));
    }
  }

  @Test
  void valuesHaveTheTypesOfTheirColumns() {
    for (NexmarkTable table : NexmarkTable.values()) {
      List<Object> row = events.row(table, 5);
      assertThat(row).hasSameSizeAs(table.columns());
      for (int column = 0; column < row.size(); column++) {
        Class<?> type =
            switch (NexmarkTable.typeOf(table.columns().get(column))) {
              case NUMBER -> Long.class;
              case TIME -> Instant.class;
              case TEXT -> String.class;
            };
        assertThat(row.get(column)).isInstanceOf(type);
      }
    }
  }

  @Test
  void idsCountUpAndHalfTheBidsAreOnHotAuctions() {
    assertThat(events.row(PERSON, 400).get(0)).isEqualTo(1400L);
    assertThat(events.row(AUCTION, 1200).get(0)).isEqualTo(2200L);
    IntStream bids = IntStream.range(0, 18_400);
    assertThat(bids.filter(bid -> (Long) events.row(BID, bid).get(0) % 100 == 0).count())
        .isBetween(9000L, 9600L);
  }

  @Test
  void aQueryReadsWhatItNames() {
    assertThat(NexmarkQuery.Q3.tables()).containsExactly(PERSON, AUCTION);
    assertThat(NexmarkQuery.Q5.tables()).containsExactly(BID);
    assertThat(NexmarkQuery.Q5.columns(BID)).containsExactly("auction", "dateTime");
    assertThat(NexmarkQuery.Q20.columns(AUCTION)).isEqualTo(AUCTION.columns());
  }
}
