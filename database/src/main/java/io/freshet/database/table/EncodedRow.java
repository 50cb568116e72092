package io.freshet.database.table;

import io.freshet.storage.table.KeyBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * A table's row as the store holds it.
 *
 * @param indexKeys one for each of {@link TableLayout#secondaries}
 */
@SuppressWarnings("ArrayRecordComponent")
public record EncodedRow(byte[] key, byte[] value, List<IndexKey> indexKeys) {

  /** A row's keys in one index, of which a btree has exactly one. They are made on demand. */
  record IndexKey(Supplier<List<byte[]>> values, boolean hasNull) {}

  /** The row's entries in an index, whose value is the row's own key. */
  List<byte[]> entries(int index) {
    List<byte[]> entries = new ArrayList<>(indexKeys.get(index).values().get());
    entries.replaceAll(values -> KeyBuilder.join(values, key));
    return entries;
  }
}
