package io.freshet.database.table;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.catalog.IndexDefinition;
import io.freshet.storage.table.Edit;
import io.freshet.storage.table.KeyRange;
import io.freshet.storage.table.KeyValues;
import io.freshet.storage.table.Overlay;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Changes a table's rows in an overlay, and keeps its indexes right and its keys unique. */
public final class TableEditor {

  private final TableLayout layout;
  private final Overlay overlay;
  private final KeyValues base;
  private final KeyValues current;

  public TableEditor(TableLayout layout, Overlay overlay, KeyValues base) {
    this.layout = layout;
    this.overlay = overlay;
    this.base = base;
    current = overlay.over(base);
    overlay.startStep();
  }

  public TableLayout layout() {
    return layout;
  }

  /** Whether this editor has inserted or removed a row with the same key. */
  public boolean hasChanged(EncodedRow row) {
    return overlay.isChangedInStep(row.key());
  }

  public void insert(EncodedRow row) {
    for (IndexDefinition index : layout.definition().indexes()) {
      if (holder(index, row) != null) {
        throw duplicate(index, row);
      }
    }
    set(row, true);
  }

  /** Removes a row that is there. */
  public void remove(EncodedRow row) {
    set(row, false);
  }

  /** Inserts a row in place of any that has its primary key. If it throws, nothing has changed. */
  public void upsert(EncodedRow row) {
    EncodedRow old = withKeyOf(row);
    for (IndexDefinition index : layout.definition().indexes()) {
      EncodedRow other =
          index.role() == IndexDefinition.Role.PRIMARY_KEY ? null : holder(index, row);
      if (other != null && (old == null || !Arrays.equals(other.key(), old.key()))) {
        throw duplicate(index, row);
      }
    }
    if (old != null) {
      remove(old);
    }
    set(row, true);
  }

  /** The row that has the primary key of another, if there is one. */
  public @Nullable EncodedRow withKeyOf(EncodedRow row) {
    for (IndexDefinition index : layout.definition().indexes()) {
      if (index.role() == IndexDefinition.Role.PRIMARY_KEY) {
        return holder(index, row);
      }
    }
    return null;
  }

  public void truncate() {
    layout.spaces().forEach(overlay::clear);
  }

  /** The row that leaves no room for another in an index, if the index is unique. */
  public @Nullable EncodedRow holder(IndexDefinition index, EncodedRow row) {
    if (!index.role().isUnique()) {
      return null;
    }
    byte[] key =
        layout.definition().storesRowsBy(index)
            ? row.key()
            : firstKey(row.indexKeys().get(layout.secondaries().indexOf(index)));
    byte[] value = key == null ? null : current.get(key);
    return key == null || value == null ? null : layout.stored(key, value);
  }

  /**
   * Makes the changes to this table that another overlay has, which may have had another base and
   * other indexes. It throws if a row that they change is no longer as they found it.
   *
   * @param upserts whether a key that has been taken meanwhile would have been no error
   */
  public void redo(Overlay earlier, boolean upserts) {
    boolean truncated = earlier.isCleared(layout.id());
    if (truncated) {
      truncate();
    }
    for (Edit edit : earlier.edits(layout.id())) {
      byte[] before = edit.before();
      if (!truncated
          && (before != null || upserts)
          && !layout.areSame(before, base.get(edit.key()))) {
        throw SqlState.SERIALIZATION_FAILURE
            .error("could not serialize access due to concurrent update")
            .withDetail("A row of table \"" + layout.definition().name() + "\" has changed.")
            .withHint("The transaction might succeed if retried.");
      }
      if (before != null) {
        remove(layout.stored(edit.key(), before));
      }
    }
    for (Edit edit : earlier.edits(layout.id())) {
      byte[] after = edit.after();
      if (after != null) {
        layout.checkAddedColumns(after);
        insert(layout.stored(edit.key(), after));
      }
    }
  }

  private FreshetException duplicate(IndexDefinition index, EncodedRow row) {
    return SqlState.UNIQUE_VIOLATION
        .error("duplicate key value violates unique constraint \"" + index.name() + "\"")
        .withDetail(layout.describeKey(index, row.value()) + " already exists.");
  }

  private byte @Nullable [] firstKey(EncodedRow.IndexKey indexed) {
    KeyRange rest = indexed.hasNull() ? null : KeyRange.startingWith(indexed.values().get().get(0));
    while (rest != null) {
      KeyValues.Page page = current.read(rest, 2, false);
      if (!page.values().isEmpty()) {
        return page.values().get(0);
      }
      rest = page.rest();
    }
    return null;
  }

  private void set(EncodedRow row, boolean present) {
    overlay.put(row.key(), present ? null : row.value(), present ? row.value() : null);
    for (int index = 0; index < row.indexKeys().size(); index++) {
      if (!TableLayout.awaitsCommit(layout.secondaries().get(index))) {
        row.entries(index).forEach(entry -> overlay.put(entry, null, present ? row.key() : null));
      }
    }
  }
}
