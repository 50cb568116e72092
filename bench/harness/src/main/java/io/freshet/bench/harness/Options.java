package io.freshet.bench.harness;

import io.freshet.bench.Bids;
import io.freshet.bench.Script.Round;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import picocli.CommandLine.Option;

/** The command line's options. */
final class Options {
  @Option(names = "--seed", description = "Seeds the input.")
  long seed = 1;

  @Option(
      names = "--scale",
      description =
          "1 is 5,000,000 bids on 300,000 auctions, 200,000 titles, 10,000,000 points"
              + " or 3,000,000 Nexmark events.")
  double scale = 1;

  @Option(names = "--keys", description = "How bids spread: nexmark, uniform or skewed.")
  Bids.Keys keys = Bids.Keys.NEXMARK;

  @Option(names = "--text-keys", description = "Names auctions by text instead of by number.")
  boolean textKeys;

  @Option(names = "--table", description = "In spatial, gives Freshet a table instead of a stream.")
  boolean table;

  @Option(
      names = "--trigram-threshold",
      description =
          "In similarity, has PostgreSQL filter edits by trigram similarity instead of LIKE.")
  boolean trigramThreshold;

  @Option(names = "--runs", description = "Runs that count; in cluster, 3.")
  int runs = 5;

  @Option(names = "--warm-ups", description = "Runs before those; in cluster, 1.")
  int warmUps = 2;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "NAME",
      description = "Runs these contestants only.")
  List<String> only = new ArrayList<>();

  @Option(
      names = "--tasks",
      split = ",",
      paramLabel = "NAME",
      description = "In a workload of several tasks, runs these only.")
  List<String> tasks = new ArrayList<>();

  @Option(
      names = "--jvm",
      paramLabel = "FLAG",
      description = "Adds a flag to Freshet's JVM; repeatable.")
  List<String> freshetFlags = new ArrayList<>();

  @Option(
      names = "--flink",
      paramLabel = "KEY=VALUE",
      description = "In cluster, adds a setting to the cluster and to Flink SQL; repeatable.")
  List<String> flink = new ArrayList<>();

  @Option(
      names = "--upload-only",
      description = "In cluster, keeps Freshet's jar off the cluster's class path.")
  boolean uploadOnly;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  void check() {
    if (runs < 1 || warmUps < 0) {
      throw new IllegalArgumentException("--runs must be at least 1, and --warm-ups at least 0");
    }
    if (!flink.stream().allMatch(setting -> setting.matches("[^\\s=]+=\\S+"))) {
      throw new IllegalArgumentException("--flink takes KEY=VALUE, without spaces: " + flink);
    }
  }

  /** The candidates that an option names, or all if it names none. */
  static <T> List<T> select(
      String option, List<String> names, List<T> candidates, Function<T, String> name) {
    List<String> known = candidates.stream().map(name).toList();
    if (!known.containsAll(names)) {
      throw new IllegalArgumentException(option + " " + names + ": this workload has " + known);
    }
    return candidates.stream()
        .filter(each -> names.isEmpty() || names.contains(name.apply(each)))
        .toList();
  }

  Bids bids() {
    return Bids.atScale(seed, scale, keys, textKeys);
  }

  /** So many at scale 1, as they are at this scale. */
  int scaled(int atScaleOne) {
    double count = Math.rint(scale * atScaleOne);
    if (!(count >= 10 && count <= 1e9)) {
      throw new IllegalArgumentException("scale " + scale + " must give 10 to a billion rows");
    }
    return (int) count;
  }

  /** A round for each run, warm-ups first. */
  List<Round> rounds(IntFunction<Round> round) {
    return IntStream.range(0, allRuns()).mapToObj(round).toList();
  }

  int allRuns() {
    return warmUps + runs;
  }
}
