package io.freshet.bench.harness;

import io.freshet.bench.Script;
import io.freshet.bench.Script.Call;
import io.freshet.bench.Script.Case;
import io.freshet.bench.Script.Round;
import io.freshet.bench.Script.Sample;
import io.freshet.bench.harness.SimilaritySql.Measure;
import io.freshet.bench.harness.Suite.Goal;
import io.freshet.bench.harness.Suite.Task;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The similarity workload: look-ups, self-joins and views over titles, by two measures. */
final class Similarity {
  private static final int TITLES = 200_000;
  private static final int PROBES = 4096;
  private static final int BATCHES = 128;
  private static final int BATCH_ROWS = 10;

  private enum Shape {
    LOOKUP,
    JOIN,
    VIEW
  }

  private record Work(Shape shape, Measure measure) {
    String name() {
      return (shape + "-" + measure).toLowerCase(Locale.ROOT);
    }
  }

  private final Options options;
  private final Titles titles;
  private final List<Work> works;

  private Similarity(Options options) {
    this.options = options;
    this.titles = new Titles(options.seed, options.scaled(TITLES));
    List<Work> all = new ArrayList<>();
    for (Shape shape : Shape.values()) {
      for (Measure measure : Measure.values()) {
        all.add(new Work(shape, measure));
      }
    }
    this.works = Options.select("--tasks", options.tasks, all, Work::name);
  }

  static Suite suite(Options options) {
    Similarity workload = new Similarity(options);
    Titles titles = workload.titles;
    return new Suite(
        "similarity",
        "titles=" + titles.count() + " seed=" + options.seed,
        workload.works.stream().map(workload::task).toList(),
        Dialect.contestants(
            options,
            dialect -> IntStream.range(0, titles.count()).mapToObj(id -> id + "," + titles.get(id)),
            workload::script),
        List.of(new Goal(Goal.FASTEST, "", 10)));
  }

  private Task task(Work work) {
    return switch (work.shape()) {
      case LOOKUP -> new Task(work.name(), PROBES, "queries");
      case JOIN -> new Task(work.name(), titles.count(), "rows");
      case VIEW -> new Task(work.name(), BATCHES * BATCH_ROWS, "rows");
    };
  }

  private Script script(Dialect dialect, File input) {
    SimilaritySql sql =
        dialect.choose(
            new FreshetSimilarity(),
            new PostgresSimilarity(options.trigramThreshold),
            new DuckDbSimilarity());
    List<Case> cases = new ArrayList<>();
    for (Work work : works) {
      cases.add(
          switch (work.shape()) {
            case LOOKUP -> lookUps(sql, work.measure());
            case JOIN -> join(sql, work.measure());
            case VIEW -> view(sql, work.measure());
          });
    }
    return new Script(sql.create(), sql.loadedTable(), input, sql.index(), cases);
  }

  private Case lookUps(SimilaritySql sql, Measure measure) {
    Sample sample = Sample.of(PROBES, sql.affordableRows(measure));
    String query = sql.lookUp(measure);
    IntFunction<Round> round =
        run ->
            new Round(
                IntStream.range(0, PROBES)
                    .filter(sample::has)
                    .mapToObj(
                        item ->
                            Call.named(
                                query, Map.of("probe", titles.probe(run * PROBES + item)), item))
                    .toList());
    return new Case(sample, List.of(), options.rounds(round), List.of());
  }

  /** Ids say nothing of titles, so those at a stride are a random sample. */
  private Case join(SimilaritySql sql, Measure measure) {
    Sample sample = Sample.of(titles.count(), sql.affordableRows(measure));
    Round round = new Round(List.of(Call.of(sql.join(measure))));
    return new Case(
        sample, sql.beforeJoin(sample.stride()), options.rounds(run -> round), sql.afterJoin());
  }

  private Case view(SimilaritySql sql, Measure measure) {
    Sample sample = Sample.of(BATCHES, Math.max(1, sql.affordableRows(measure) / BATCH_ROWS));
    int earlierRuns = measure == Measure.JACCARD ? 0 : options.allRuns();
    return new Case(
        sample,
        List.of(sql.createPairs(measure)),
        options.rounds(run -> inserts(sql, measure, sample, earlierRuns + run)),
        List.of(sql.dropPairs()));
  }

  /**
   * Batches outside the sample are inserted first, untimed and unjoined. That changes no answer,
   * because a row pairs only with lower ids.
   */
  private Round inserts(SimilaritySql sql, Measure measure, Sample sample, int run) {
    int start = titles.count() + run * BATCHES * BATCH_ROWS;
    List<Call> skipped = new ArrayList<>();
    List<Call> timed = new ArrayList<>();
    for (int batch = 0; batch < BATCHES; batch++) {
      int first = start + batch * BATCH_ROWS;
      List<Object> values = new ArrayList<>();
      for (int id = first; id < first + BATCH_ROWS; id++) {
        values.addAll(List.of(id, titles.get(id)));
      }
      Call insert =
          Call.of(
              sql.insert("VALUES (?, ?)" + ", (?, ?)".repeat(BATCH_ROWS - 1)), values.toArray());
      if (sample.has(batch)) {
        timed.addAll(sql.maintain(measure, insert, first, first + BATCH_ROWS - 1));
      } else {
        skipped.add(insert);
      }
    }
    String added =
        "SELECT CAST(floor((newer - %d) / %d) AS int), newer, older FROM pairs WHERE newer >= %d"
            .formatted(start, BATCH_ROWS, start);
    return new Round(skipped, timed, List.of(Call.of(added)));
  }
}
