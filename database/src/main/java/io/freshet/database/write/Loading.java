package io.freshet.database.write;

import io.freshet.Ingested;
import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.column.Batch;
import io.freshet.core.type.Values;
import io.freshet.database.Database;
import io.freshet.database.catalog.Rejects;
import io.freshet.database.catalog.StoredTable;
import io.freshet.database.catalog.Writable;
import io.freshet.database.table.EncodedRow;
import io.freshet.database.table.RowRules;
import io.freshet.database.table.TableEditor;
import io.freshet.formats.BadRecord;
import io.freshet.storage.MemoryChunk;
import io.freshet.storage.table.Rocks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts decoded records into one stream or table, as part of a write, and lists those that are set
 * aside. A table's rows wait until {@link #store}, so as not to hold up its other writers while
 * they arrive.
 */
public final class Loading implements AutoCloseable {
  /**
   * What the rules of the relation make of a decoded batch.
   *
   * @param rows as {@link #add} wants them
   */
  public record Checked(MemoryChunk rows, List<BadRecord> broken) {}

  private final Database database;
  private final Writable target;
  private final RowRules rules;
  private final PendingRows write;
  private final boolean skipsBadRecords;
  private @Nullable HeldRows held;

  /** Whether a row may be too large for a table, which must show before it is logged. */
  private boolean mayNotFit;

  private long accepted;
  private long rejected;

  public Loading(Database database, Writable target, PendingRows write, boolean skipsBadRecords) {
    this(database, target, target.rules(), write, skipsBadRecords);
  }

  /** For rows that follow rules which the relation may have outgrown. */
  Loading(
      Database database,
      Writable target,
      RowRules rules,
      PendingRows write,
      boolean skipsBadRecords) {
    this.database = database;
    this.target = target;
    this.write = write;
    this.skipsBadRecords = skipsBadRecords;
    this.rules = rules;
  }

  /** Those that its rows follow. */
  public RowRules rules() {
    return rules;
  }

  public Ingested counts() {
    return new Ingested(accepted, rejected);
  }

  /** Applies the rules that a decoder does not know. Any thread may call it. */
  public Checked check(Batch decoded) {
    if (!rules.hasExpressions()) {
      return new Checked(prepare(decoded), List.of());
    } else if (!skipsBadRecords) {
      return new Checked(prepare(rules.complete(decoded)), List.of());
    }
    List<BadRecord> broken = new ArrayList<>();
    return new Checked(prepare(rules.completeOrSetAside(decoded, broken::add)), broken);
  }

  public void add(MemoryChunk rows) {
    if (target instanceof StoredTable) {
      held = held != null ? held : new HeldRows(database.journal());
      held.add(rows);
      mayNotFit |= rows.sizeInBytes() > Values.MAX_SIZE / 2;
    } else {
      write.add(target.id(), rows);
    }
    accepted += rows.size();
  }

  /**
   * Lists records in the rejects.
   *
   * @param origin starts each reason
   */
  public void reject(String origin, List<BadRecord> records) {
    if (!records.isEmpty()) {
      Rejects rejects = new Rejects(database.clock().now(), target.relation().name());
      records.forEach(
          record -> rejects.add(origin + Rejects.reason(record.error()), record.payload()));
      write.add(Rejects.ID, rejects.build());
      rejected += records.size();
    }
  }

  /** Puts a table's rows in it, in order, each in place of any with its primary key. */
  public void store(boolean inTurn, Runnable checkCancelled) {
    HeldRows waiting = held;
    if (waiting == null) {
      return;
    } else if (inTurn
        && !mayNotFit
        && write.edits().replace((StoredTable) target, rules, waiting)) {
      held = null;
      return;
    }
    edit(
        inTurn,
        checkCancelled,
        editor ->
            waiting.drain(
                rows -> {
                  checkCancelled.run();
                  upsert(editor, rows);
                }));
    close();
  }

  /** After all that has been added, removes a table's rows with the primary keys of some others. */
  public void remove(Batch keys) {
    store(true, () -> {});
    edit(
        true,
        () -> {},
        editor ->
            editor.layout().encodeForSearch(keys).stream()
                .flatMap(row -> Stream.ofNullable(editor.withKeyOf(row)))
                .forEach(editor::remove));
    accepted += keys.size();
  }

  /** After all that has been added, removes all of a table's rows. */
  public void truncate() {
    store(true, () -> {});
    edit(true, () -> {}, TableEditor::truncate);
    accepted++;
  }

  @Override
  public void close() {
    if (held != null) {
      held.close();
      held = null;
    }
  }

  /** Complete rows as {@link #add} wants them. */
  MemoryChunk prepare(Batch rows) {
    return target instanceof StoredTable table && !table.layout().takesAnyRow()
        ? MemoryChunk.of(rows)
        : database.journal().prepare(rows);
  }

  private void edit(boolean inTurn, Runnable checkCancelled, Consumer<TableEditor> work) {
    PendingEdits edits = write.edits();
    edits.start(inTurn, checkCancelled);
    try (Rocks.Snapshot committed = edits.snapshot()) {
      work.accept(edits.editor((StoredTable) target, committed, true));
    }
    edits.rest();
  }

  private void upsert(TableEditor editor, Batch rows) {
    List<EncodedRow> encoded;
    try {
      encoded = editor.layout().encode(((StoredTable) target).identify(editor.layout(), rows));
    } catch (FreshetException ofARow) {
      if (rows.size() == 1 || !skipsBadRecords) {
        refuse(rows, 0, ofARow);
      } else {
        upsert(editor, rows.slice(0, rows.size() / 2));
        upsert(editor, rows.slice(rows.size() / 2, rows.size()));
      }
      return;
    }
    for (int row = 0; row < encoded.size(); row++) {
      try {
        editor.upsert(encoded.get(row));
      } catch (FreshetException failure) {
        if (failure.state() != SqlState.UNIQUE_VIOLATION) {
          throw failure;
        }
        refuse(rows, row, failure);
      }
    }
  }

  private void refuse(Batch rows, int row, FreshetException failure) {
    if (!skipsBadRecords) {
      throw failure;
    }
    accepted--;
    reject("", List.of(new BadRecord(0, rules.toJson(rows, row), failure)));
  }
}
