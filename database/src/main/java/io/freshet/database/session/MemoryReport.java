package io.freshet.database.session;

import io.freshet.core.catalog.Field;
import io.freshet.core.column.Batch;
import io.freshet.core.column.BatchBuilder;
import io.freshet.core.function.Environment;
import io.freshet.core.plan.Load;
import io.freshet.core.plan.Plan;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import io.freshet.database.Database;
import io.freshet.database.catalog.Circuit;
import io.freshet.database.read.Reading;
import io.freshet.database.read.StatementCatalog;
import io.freshet.engine.Dataflow;
import io.freshet.engine.MemoryEstimate;
import io.freshet.engine.Split;
import io.freshet.engine.Splits;
import io.freshet.engine.Workspace;
import io.freshet.sql.Command;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Answers EXPLAIN (MEMORY). */
record MemoryReport(
    Database database, StatementCatalog catalog, Environment environment, Workspace workspace) {
  /** By how much the rows are multiplied to see whether the estimate depends on them. */
  private static final int MORE_ROWS = 10;

  Batch rows(Command.ExplainMemory explain, Consumer<String> notices) {
    Dataflow view =
        Circuit.compile(explain.view(), Circuit.SHARDS, catalog::stored, Dataflow.SavedState.NONE);
    Load load = explain.load();
    List<MemoryEstimate.Part> parts = estimate(view, load);
    if (load.rows() == load.keys()) {
      long larger = total(estimate(view, load.withRows(MORE_ROWS * load.rows())));
      if (larger > 1.25 * total(parts)) {
        notices.accept(
            "this is for one row a key; with ROWS %d, the total is %d bytes"
                .formatted(MORE_ROWS * load.rows(), larger));
      }
    }
    BatchBuilder rows =
        new BatchBuilder(Command.ExplainMemory.COLUMNS.stream().map(Field::type).toList(), 0);
    for (MemoryEstimate.Part part : parts) {
      add(explain.titles().getOrDefault(part.plan(), "Stored rows"), part.bytes(), rows);
    }
    add("total", total(parts), rows);
    return rows.build();
  }

  private List<MemoryEstimate.Part> estimate(Dataflow view, Load load) {
    return new MemoryEstimate(load, Circuit.SHARDS, this::examples, workspace).of(view);
  }

  private static long total(List<MemoryEstimate.Part> parts) {
    return Math.round(parts.stream().mapToDouble(MemoryEstimate.Part::bytes).sum());
  }

  private @Nullable Batch examples(Plan.Scan scan) {
    if (catalog.stored(scan.relation()).isExternalStream()) {
      return null;
    }
    try (Reading reading = new Reading(database, catalog, environment)) {
      Splits splits = catalog.open(() -> reading.scan(scan));
      for (Split split; (split = splits.next()) != null; ) {
        Batch rows = split.load();
        if (rows.size() > 0) {
          return rows;
        }
      }
      return null;
    }
  }

  private static void add(String operator, long bytes, BatchBuilder rows) {
    Values.append(Type.TEXT, rows.column(0), operator);
    Values.append(Type.BIGINT, rows.column(1), bytes);
    rows.endRow();
  }
}
