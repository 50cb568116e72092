package io.freshet.bench;

import io.freshet.bench.Script.Call;
import io.freshet.bench.Script.Case;
import io.freshet.bench.Script.Round;
import io.freshet.bench.Script.Sample;
import java.io.File;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Runs a {@link Script} on one connection. */
public final class ScriptRunner {
  private static final int LEVELS = Integer.SIZE - 1;

  /** An engine's way to copy a CSV file into a table. */
  @FunctionalInterface
  public interface Loader {
    void load(String table, File file) throws Exception;
  }

  private final Connection connection;
  private final Supplier<List<ProcessHandle>> processes;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  /** The round's rows so far, by the greatest power of two that divides their item's number. */
  private final Digest[] levels = new Digest[LEVELS];

  public ScriptRunner(Connection connection, Supplier<List<ProcessHandle>> processes) {
    this.connection = connection;
    this.processes = processes;
  }

  public Outcome run(Script script, Loader loader) throws Exception {
    execute(script.create());
    long start = System.nanoTime();
    loader.load(script.table(), script.input());
    long loaded = System.nanoTime();
    execute(script.index());
    Map<String, Double> figures = new LinkedHashMap<>();
    figures.put("seconds to load", (loaded - start) / 1e9);
    figures.put("seconds to index", (System.nanoTime() - loaded) / 1e9);
    Files.delete(script.input().toPath());

    List<Run> runs = new ArrayList<>();
    for (Case task : script.cases()) {
      execute(task.before());
      for (Round round : task.rounds()) {
        runs.add(time(round, task.sample()));
      }
      for (PreparedStatement statement : prepared.values()) {
        statement.close();
      }
      prepared.clear();
      execute(task.after());
    }
    return new Outcome(runs, figures);
  }

  private void execute(List<String> statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  private Run time(Round round, Sample sample) throws SQLException {
    Arrays.fill(levels, Digest.EMPTY);
    call(round.before());
    Stopwatch stopwatch = new Stopwatch(processes);
    stopwatch.start();
    call(round.timed());
    stopwatch.stop();
    call(round.after());

    Map<Integer, Digest> answers = new HashMap<>();
    Digest answer = Digest.EMPTY;
    for (int level = LEVELS - 1; level >= Integer.numberOfTrailingZeros(sample.stride()); level--) {
      answer = answer.and(levels[level]);
      answers.put(1 << level, answer);
    }
    Run run = stopwatch.toRun(answer);
    double weight = sample.weight();
    return new Run(weight * run.seconds(), weight * run.cpuSeconds(), run.peakBytes(), answers);
  }

  private void call(List<Call> calls) throws SQLException {
    for (Call call : calls) {
      PreparedStatement statement = prepared.get(call.sql());
      if (statement == null) {
        statement = connection.prepareStatement(call.sql());
        prepared.put(call.sql(), statement);
      }
      for (int i = 0; i < call.parameters().size(); i++) {
        statement.setObject(i + 1, call.parameters().get(i));
      }
      if (statement.execute()) {
        try (ResultSet rows = statement.getResultSet()) {
          digest(call, rows);
        }
      }
    }
  }

  private void digest(Call call, ResultSet rows) throws SQLException {
    Object[] row = new Object[1 + rows.getMetaData().getColumnCount()];
    while (rows.next()) {
      int item = call.item() == null ? rows.getInt(1) : call.item();
      row[0] = item;
      for (int column = 1; column < row.length; column++) {
        row[column] = comparable(rows.getObject(column));
      }
      int level = Math.min(Integer.numberOfTrailingZeros(item), LEVELS - 1);
      levels[level] = levels[level].plus(Arrays.asList(row));
    }
  }

  /** A digest would drop a number's fraction, and drivers have different classes for a time. */
  private static Object comparable(Object value) {
    if (value instanceof Double number) {
      return Math.round(number * 1e6);
    }
    return value instanceof Timestamp time ? time.toLocalDateTime() : value;
  }
}
