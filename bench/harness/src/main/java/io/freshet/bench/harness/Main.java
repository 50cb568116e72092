package io.freshet.bench.harness;

import io.freshet.bench.Digest;
import io.freshet.bench.Outcome;
import io.freshet.bench.Rollup;
import io.freshet.bench.Run;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/** The command behind {@code bench/run}. */
@Command(
    name = "bench/run",
    sortOptions = false,
    showDefaultValues = true,
    description = "Runs Freshet and its peers on the same input, and compares them.")
public final class Main implements Callable<Integer> {
  @Parameters(
      paramLabel = "WORKLOAD",
      description =
          "One of rollup, store, engine, startup, serve, scan, window, views, feeds,"
              + " similarity, spatial, cluster.")
  private String name = "";

  @Mixin private Options options = new Options();

  @Spec private CommandSpec command = CommandSpec.create();

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Main())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> {
                  if (!(failure instanceof IllegalArgumentException)) {
                    throw failure;
                  }
                  command.getErr().println(failure.getMessage());
                  return CommandLine.ExitCode.USAGE;
                })
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    options.check();
    return switch (name) {
      case "serve" -> run(Serve.suite(options));
      case "scan" -> run(Scan.suite(options));
      case "window" -> run(Window.suite(options));
      case "views" -> run(Views.suite(options));
      case "feeds" -> run(Feeds.suite(options));
      case "similarity" -> run(Similarity.suite(options));
      case "spatial" -> run(Spatial.suite(options));
      case "cluster" -> run(Cluster.suite(withFewerRuns()));
      default -> run(Workloads.named(name, options));
    };
  }

  /** For a workload whose runs are long. */
  private Options withFewerRuns() {
    ParseResult given = command.commandLine().getParseResult();
    options.runs = given.matchedOptionValue("--runs", 3);
    options.warmUps = given.matchedOptionValue("--warm-ups", 1);
    return options;
  }

  private int run(Suite suite) throws Exception {
    List<Contestant> contestants = select(suite.contestants());
    SuiteReport report = new SuiteReport(suite, options.runs, System.out);
    report.begin();
    for (Contestant contestant : contestants) {
      report.add(contestant.name(), contestant.run());
    }
    return report.end() ? 0 : 1;
  }

  private int run(Workload workload) throws Exception {
    List<Contestant> contestants = select(workload.contestants());
    Digest expected = Rollup.expected(workload.bids());
    Report report = new Report(workload, options.warmUps, System.out);
    report.begin(expected);
    for (Contestant contestant : contestants) {
      Outcome outcome = contestant.run();
      for (Run run : outcome.runs()) {
        if (!run.answer().equals(expected)) {
          System.err.println(contestant.name() + " gave a wrong answer: " + run.answer());
          return 1;
        }
      }
      report.add(contestant.name(), outcome);
    }
    report.end();
    return 0;
  }

  private List<Contestant> select(List<Contestant> contestants) {
    return Options.select("--only", options.only, contestants, Contestant::name);
  }
}
