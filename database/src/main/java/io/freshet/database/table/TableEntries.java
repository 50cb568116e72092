package io.freshet.database.table;

import io.freshet.core.column.Batch;
import io.freshet.core.type.Bytes;
import io.freshet.storage.SortedEntries;
import io.freshet.storage.table.KeyBuilder;
import io.freshet.storage.table.KeyRange;
import io.freshet.storage.table.KeyValues;
import it.unimi.dsi.fastutil.objects.Object2IntMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entries of a table's index that is no btree. It numbers the rows as it meets them. */
final class TableEntries implements SortedEntries {
  private static final int FIRST_PAGE_ENTRIES = 32;

  /** A row found by its key costs about as much as so many scanned and tested ones. */
  private static final int SCANNED_PER_FOUND = 8;

  /** So few are cheap in any case, as in a table that only a transaction has filled. */
  private static final int FEW_ROWS = 256;

  /** Their keys are held in memory. */
  private static final int MOST_ROWS = 1 << 20;

  private final KeyValues store;
  private final byte[] space;
  private final long tableRows;
  private final boolean tellsRows;
  private final Object2IntMap<Bytes> numbers = new Object2IntOpenHashMap<>();
  private final List<byte[]> rowKeys = new ArrayList<>();

  TableEntries(KeyValues store, long index, long tableRows) {
    this(store, index, tableRows, true);
  }

  private TableEntries(KeyValues store, long index, long tableRows, boolean tellsRows) {
    this.tellsRows = tellsRows;
    this.store = store;
    this.tableRows = tableRows;
    space = new KeyBuilder(index).build();
  }

  /** For a reader of keys alone. It takes no memory, and gives every row as zero. */
  static TableEntries withoutRows(KeyValues store, long index) {
    return new TableEntries(store, index, 0, false);
  }

  /** A method's key in the space of an index. */
  static byte[] inSpace(byte[] space, Bytes key) {
    byte[] whole = Arrays.copyOf(space, space.length + key.length());
    System.arraycopy(key.array(), key.offset(), whole, space.length, key.length());
    return whole;
  }

  /** The keys in the table of some rows that have been met. */
  List<byte[]> rowKeys(long[] rows) {
    return Arrays.stream(rows).mapToObj(row -> rowKeys.get((int) row)).toList();
  }

  @Override
  public boolean read(Bytes from, Bytes to, Visitor visitor) {
    KeyRange rest = range(from, to);
    for (int limit = FIRST_PAGE_ENTRIES;
        rest != null;
        limit = Math.min(2 * limit, Batch.TARGET_ROWS)) {
      KeyValues.Page page = store.read(rest, limit, true);
      for (int entry = 0; entry < page.keys().size(); entry++) {
        byte[] rowKey = page.values().get(entry);
        Bytes key = KeyBuilder.firstOfJoined(page.keys().get(entry), rowKey);
        if (!visitor.visit(key.slice(space.length, key.length()), tellsRows ? number(rowKey) : 0)) {
          return false;
        }
      }
      rest = page.rest();
    }
    return true;
  }

  @Override
  public long affordableRows() {
    return Math.min(MOST_ROWS, Math.max(FEW_ROWS, tableRows / SCANNED_PER_FOUND));
  }

  private @Nullable KeyRange range(Bytes from, Bytes to) {
    KeyRange range =
        new KeyRange(inSpace(space, from), KeyRange.startingWith(inSpace(space, to)).to());
    return range.isEmpty() ? null : range;
  }

  private int number(byte[] rowKey) {
    int number = numbers.computeIfAbsent(Bytes.of(rowKey), key -> rowKeys.size());
    if (number == rowKeys.size()) {
      rowKeys.add(rowKey);
    }
    return number;
  }
}
