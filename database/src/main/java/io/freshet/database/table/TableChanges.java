package io.freshet.database.table;

import static java.util.Objects.requireNonNull;

import io.freshet.core.column.Batch;
import io.freshet.core.column.Column;
import io.freshet.core.column.LongColumn;
import io.freshet.storage.Chunk;
import io.freshet.storage.table.Edit;
import io.freshet.storage.table.Rocks;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Changes to a table as the commit log has them: whole rows, each followed by a weight of -1 or 1.
 * A row that is updated is removed and, next, inserted; one that stays the same is left out.
 *
 * <p>The log may instead have {@link Replacements}, whose last column is {@code _extra}.
 */
public final class TableChanges {
  private TableChanges() {}

  /** Hands over, in batches, what an overlay does to a table's rows. */
  public static void log(TableLayout layout, Iterable<Edit> edits, Consumer<Batch> log) {
    List<byte[]> rows = new ArrayList<>();
    LongArrayList weights = new LongArrayList();
    long bytes = 0;
    for (Edit edit : edits) {
      if (!Arrays.equals(edit.before(), edit.after())) {
        bytes += add(edit.before(), -1, rows, weights) + add(edit.after(), 1, rows, weights);
      }
      if (rows.size() >= Batch.TARGET_ROWS || bytes >= Batch.TARGET_BYTES) {
        log.accept(take(layout, rows, weights));
        bytes = 0;
      }
    }
    if (!rows.isEmpty()) {
      log.accept(take(layout, rows, weights));
    }
  }

  /** Whole rows as they are logged when they are new. */
  public static Batch insertion(Batch rows) {
    long[] weights = new long[rows.size()];
    Arrays.fill(weights, 1);
    return logged(rows, weights);
  }

  /** Weighted rows as they are logged. */
  public static Batch logged(Batch changes) {
    long[] weights = changes.weights();
    return weights == null
        ? insertion(changes)
        : logged(new Batch(changes.columns(), changes.size()), weights);
  }

  /** Some columns of logged rows, with their weights. */
  public static Batch read(Chunk logged, List<Integer> columns) {
    long[] weights = ((LongColumn) logged.column(logged.columnCount() - 1)).values();
    return new Batch(columns.stream().map(logged::column).toList(), logged.size(), weights);
  }

  /** Makes weighted changes of whole rows in the store. */
  public static void apply(TableLayout layout, Batch changes, Rocks.Changes store) {
    List<EncodedRow> rows = layout.encode(changes);
    List<SortedChanges> entries =
        layout.secondaries().stream().map(index -> new SortedChanges(store)).toList();
    for (int next = 0; next < rows.size(); ) {
      EncodedRow before = changes.weight(next) < 0 ? rows.get(next++) : null;
      EncodedRow after =
          next < rows.size()
                  && changes.weight(next) > 0
                  && (before == null || Arrays.equals(before.key(), rows.get(next).key()))
              ? rows.get(next++)
              : null;
      byte[] key = requireNonNull(after != null ? after : before).key();
      store.set(key, after == null ? null : after.value());
      for (int index = 0; index < layout.secondaries().size(); index++) {
        List<byte[]> removed = before == null ? List.of() : before.entries(index);
        List<byte[]> added = after == null ? List.of() : after.entries(index);
        SortedChanges space = entries.get(index);
        without(removed, added).forEach(entry -> space.set(entry, null));
        without(added, removed).forEach(entry -> space.set(entry, key));
      }
    }
    entries.forEach(SortedChanges::flush);
  }

  private static List<byte[]> without(List<byte[]> entries, List<byte[]> others) {
    if (entries.isEmpty() || others.isEmpty()) {
      return entries;
    }
    Set<byte[]> left = new TreeSet<>(Arrays::compareUnsigned);
    left.addAll(entries);
    others.forEach(left::remove);
    return List.copyOf(left);
  }

  private static int add(byte @Nullable [] row, int weight, List<byte[]> rows, LongArrayList to) {
    if (row == null) {
      return 0;
    }
    rows.add(row);
    to.add(weight);
    return row.length;
  }

  private static Batch take(TableLayout layout, List<byte[]> rows, LongArrayList weights) {
    Batch batch = logged(layout.decode(rows), weights.toLongArray());
    rows.clear();
    weights.clear();
    return batch;
  }

  private static Batch logged(Batch rows, long[] weights) {
    List<Column> columns = new ArrayList<>(rows.columns());
    columns.add(new LongColumn(weights, null, rows.size()));
    return rows.withColumns(columns);
  }

  /** Whether some of a table's rows in the log are changes. */
  public static boolean are(Chunk logged) {
    return logged.column(logged.columnCount() - 1) instanceof LongColumn;
  }
}
