package io.freshet.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.bench.Digest;
import io.freshet.bench.Outcome;
import io.freshet.bench.Run;
import io.freshet.bench.harness.Suite.Goal;
import io.freshet.bench.harness.Suite.Task;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class SuiteReportTest {
  private static final Suite SUITE =
      new Suite(
          "scan",
          "",
          List.of(new Task("a", 10, "events"), new Task("b", 10, "events")),
          List.of(),
          List.of(new Goal("peer", "", 5)));

  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final SuiteReport report =
      new SuiteReport(SUITE, 1, new PrintStream(printed, true, UTF_8));

  @Test
  void endsWithTheGeometricMeanAfterTheWarmUps() {
    report.add("freshet", taking(Digest.EMPTY, 9, 1, 9, 2));
    report.add("peer", taking(Digest.EMPTY, 2, 16));
    assertThat(report.end()).isTrue();
    assertThat(printed.toString(UTF_8))
        .containsPattern("b +8.00")
        .contains("4.00  target 5.0, missed")
        .endsWith("scan ratio=4.00\n");
  }

  @Test
  void givesNoRatioIfTheAnswersDiffer() {
    report.add("freshet", taking(Digest.EMPTY, 1, 1));
    report.add("peer", taking(new Digest(1, 1), 1, 1));
    assertThat(report.end()).isFalse();
    assertThat(printed.toString(UTF_8))
        .contains("The answers to a differ")
        .doesNotContain("ratio=");
  }

  @Test
  void comparesEachTaskWithItsFastestPeer() {
    Suite suite =
        new Suite("s", "", SUITE.tasks(), List.of(), List.of(new Goal(Goal.FASTEST, "", 2)));
    SuiteReport fastest = new SuiteReport(suite, 1, new PrintStream(printed, true, UTF_8));
    fastest.add("freshet", taking(Digest.EMPTY, 1, 1));
    fastest.add("one", taking(Digest.EMPTY, 2, 50));
    fastest.add("other", taking(Digest.EMPTY, 30, 8));
    assertThat(fastest.end()).isTrue();
    assertThat(printed.toString(UTF_8))
        .containsPattern("b +8.00  other")
        .containsPattern("worst +2.00  a\ns ratio=4.00\n");
  }

  @Test
  void comparesOnlyTheSampleOfAPeerThatTookOne() {
    Digest sample = new Digest(1, 1);
    Run whole = new Run(1, 1, 0, Map.of(1, new Digest(4, 4), 4, sample));
    Run right = new Run(1, 1, 0, Map.of(4, sample));
    Run wrong = new Run(1, 1, 0, Map.of(4, Digest.EMPTY));
    report.add("freshet", new Outcome(List.of(whole, whole)));
    report.add("peer", new Outcome(List.of(right, wrong)));
    assertThat(report.end()).isFalse();
    assertThat(printed.toString(UTF_8))
        .contains("extrapolated from 1 in 4", "The answers to b differ")
        .doesNotContain("The answers to a differ");
  }

  private static Outcome taking(Digest answer, double... seconds) {
    return new Outcome(
        Arrays.stream(seconds).mapToObj(each -> new Run(each, each, 0, answer)).toList());
  }
}
