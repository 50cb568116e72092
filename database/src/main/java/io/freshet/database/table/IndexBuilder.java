package io.freshet.database.table;

import static java.util.Objects.requireNonNull;

import io.freshet.core.SqlState;
import io.freshet.core.catalog.IndexDefinition;
import io.freshet.core.column.Batch;
import io.freshet.core.type.Bytes;
import io.freshet.engine.Split;
import io.freshet.engine.Splits;
import io.freshet.storage.table.KeyBuilder;
import io.freshet.storage.table.KeyRange;
import io.freshet.storage.table.KeyValues;
import io.freshet.storage.table.Rocks;
import java.util.List;

/** Fills a new index from the rows of its table, which must not change meanwhile. */
public final class IndexBuilder {
  private final TableLayout layout;
  private final IndexDefinition index;
  private final Rocks store;
  private final Runnable checkCancelled;

  /** The layout has the index already. */
  public IndexBuilder(
      TableLayout layout, IndexDefinition index, Rocks store, Runnable checkCancelled) {
    this.layout = layout;
    this.index = index;
    this.store = store;
    this.checkCancelled = checkCancelled;
  }

  public void build() {
    int place = layout.secondaries().indexOf(index);
    try (Rocks.Snapshot table = store.snapshot()) {
      Splits rows = new TableReader(layout, table).scan(layout.fullScan());
      for (Split split; (split = rows.next()) != null; ) {
        checkCancelled.run();
        Batch batch = split.load();
        if (index.role() == IndexDefinition.Role.PRIMARY_KEY) {
          checkNoNulls(batch);
        }
        List<EncodedRow> encoded = layout.encode(batch);
        store.write(
            changes -> {
              SortedChanges entries = new SortedChanges(changes);
              encoded.forEach(
                  row -> row.entries(place).forEach(entry -> entries.set(entry, row.key())));
              entries.flush();
            });
      }
    }
  }

  /** Throws if the index has been built, is unique, and has a key twice. */
  public void checkUnique() {
    KeyRange rest = index.role().isUnique() ? KeyRange.ofSpace(index.id()) : null;
    try (Rocks.Snapshot entries = store.snapshot()) {
      for (Bytes previous = Bytes.EMPTY; rest != null; ) {
        checkCancelled.run();
        KeyValues.Page page = entries.read(rest, Batch.TARGET_ROWS, true);
        for (int entry = 0; entry < page.keys().size(); entry++) {
          byte[] rowKey = page.values().get(entry);
          Bytes values = KeyBuilder.firstOfJoined(page.keys().get(entry), rowKey);
          if (values.equals(previous)) {
            refuseUnlessNull(layout.stored(rowKey, requireNonNull(entries.get(rowKey))));
          }
          previous = values;
        }
        rest = page.rest();
      }
    }
  }

  private void refuseUnlessNull(EncodedRow repeated) {
    if (!repeated.indexKeys().get(layout.secondaries().indexOf(index)).hasNull()) {
      throw SqlState.UNIQUE_VIOLATION
          .error("could not create unique index \"" + index.name() + "\"")
          .withDetail(layout.describeKey(index, repeated.value()) + " is duplicated.");
    }
  }

  private void checkNoNulls(Batch rows) {
    for (int key = 0; key < index.keys().size(); key++) {
      for (int row = 0; row < rows.size(); row++) {
        if (rows.column(index.keys().get(key).bareColumn()).isNull(row)) {
          throw RowRules.containsNulls(index.keyTexts().get(key), layout.definition().name());
        }
      }
    }
  }
}
