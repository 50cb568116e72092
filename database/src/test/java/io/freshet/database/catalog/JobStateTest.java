package io.freshet.database.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.catalog.Lateness;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The watermark of an external stream, from what a job tells. */
class JobStateTest {
  private static final Lateness TEN = new Lateness(10, true);
  private static final long NOTHING = Long.MIN_VALUE;

  private JobState.External stream = JobState.External.at(Map.of());

  @Test
  void eventsOfOneTimeAreNotIdleness() {
    assertThat(tell(NOTHING, 50, null, TEN)).isEqualTo(NOTHING);
    assertThat(tell(100, 50, null, TEN)).isEqualTo(90);
    assertThat(tell(100, 50, null, TEN)).isEqualTo(90);
    assertThat(tell(NOTHING, 50, null, TEN)).isEqualTo(140);
    assertThat(tell(99, 5, null, TEN)).isEqualTo(145);
  }

  @Test
  void itWaitsForAPartitionThatIsBehindAndNeverGoesBack() {
    assertThat(tell(100, 0, 40L, TEN)).isEqualTo(30);
    assertThat(tell(NOTHING, 0, null, TEN)).isEqualTo(90);
    assertThat(tell(NOTHING, 0, NOTHING, TEN)).isEqualTo(90);
    assertThat(tell(101, 0, null, new Lateness(60, false))).isEqualTo(90);
    assertThat(tell(NOTHING, 500, null, new Lateness(60, false))).isEqualTo(90);
  }

  private long tell(long newest, long idle, Long hold, Lateness lateness) {
    stream = stream.after(new Reach(Map.of(), 0, newest, idle, hold), lateness);
    return stream.watermark();
  }
}
