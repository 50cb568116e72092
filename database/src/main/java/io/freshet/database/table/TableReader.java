package io.freshet.database.table;

import io.freshet.core.catalog.IndexDefinition;
import io.freshet.core.column.Batch;
import io.freshet.core.column.Column;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Near;
import io.freshet.core.plan.Plan;
import io.freshet.core.type.Kind;
import io.freshet.database.index.Area;
import io.freshet.database.index.IndexMethod;
import io.freshet.database.index.RtreeMethod;
import io.freshet.database.index.Sought;
import io.freshet.engine.Cursor;
import io.freshet.engine.Split;
import io.freshet.engine.Splits;
import io.freshet.storage.table.KeyBuilder;
import io.freshet.storage.table.KeyRange;
import io.freshet.storage.table.KeyValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads a table's rows, all or by an index. Keys are walked in turn, and rows decoded anywhere. */
public final class TableReader {
  /** A first page is small, so that a reader who wants few rows does not pay for many. */
  private static final int FIRST_PAGE_ROWS = 128;

  private final TableLayout layout;
  private final KeyValues store;

  public TableReader(TableLayout layout, KeyValues store) {
    this.layout = layout;
    this.store = store;
  }

  public Splits scan(Plan.Scan scan) {
    return pages(KeyRange.ofSpace(layout.id()), rows -> layout.decode(rows, scan.columns()));
  }

  /**
   * At least the rows that a search asks for; all, if its index has just been dropped.
   *
   * @param tableRows about how many the table has
   */
  public Splits search(Plan.Search search, List<Column> values, long tableRows) {
    IndexDefinition index = index(search.index());
    Near near = search.near();
    if (index == null) {
      return scan(search.scan());
    } else if (near == null) {
      return search(index, search, values);
    }
    Sought sought = Sought.of(near, values);
    return sought == null
        ? Splits.of(List.of())
        : Splits.later(() -> near(index, search.scan(), sought, tableRows));
  }

  private Splits near(IndexDefinition index, Plan.Scan scan, Sought sought, long tableRows) {
    Expr key = index.keys().get(0);
    if (layout.method(index) instanceof RtreeMethod rtree
        && key.type().kind() != Kind.POLYGON
        && scan.columns().equals(List.of(key.bareColumn()))) {
      return rtree.geometries(Area.of(sought), TableEntries.withoutRows(store, index.id()));
    }
    return nearAny(index, scan, List.of(sought), tableRows);
  }

  private Splits nearAny(IndexDefinition index, Plan.Scan scan, List<Sought> all, long tableRows) {
    IndexMethod.Finder finder = layout.method(index).finder(all);
    TableEntries entries = new TableEntries(store, index.id(), tableRows);
    long[] rows = finder == null ? null : finder.find(entries);
    if (rows == null) {
      return scan(scan);
    }
    Set<byte[]> keys = new TreeSet<>(Arrays::compareUnsigned);
    Predicate<byte[]> take = key -> !keys.add(key) || keys.size() <= entries.affordableRows();
    if (TableLayout.awaitsCommit(index) && !store.pending(KeyRange.ofSpace(layout.id()), take)) {
      return scan(scan);
    }
    keys.addAll(entries.rowKeys(rows));
    return fetch(List.copyOf(keys), scan);
  }

  private @Nullable IndexDefinition index(@Nullable Long id) {
    for (IndexDefinition index : layout.definition().indexes()) {
      if (Objects.equals(id, index.id())) {
        return index;
      }
    }
    return null;
  }

  private Splits search(IndexDefinition index, Plan.Search search, List<Column> values) {
    boolean primary = layout.definition().storesRowsBy(index);
    SearchedKeys keys =
        SearchedKeys.of(primary ? layout.id() : index.id(), index, search.bounds(), values);
    List<Integer> columns = search.scan().columns();
    if (keys == null) {
      return Splits.of(List.of());
    } else if (primary && keys.areFixed()) {
      byte[] row = store.get(keys.range().from());
      return Splits.of(row == null ? List.of() : List.of(layout.decode(List.of(row), columns)));
    }
    return pages(keys.range(), found -> layout.decode(primary ? found : rowsOf(found), columns));
  }

  /**
   * At least the rows with some keys; all, if those are many or the index has just been dropped.
   */
  public Splits probe(Plan.Probe probe, Cursor keys, long tableRows) {
    IndexDefinition index = index(probe.index());
    if (index == null) {
      return scan(probe.scan());
    } else if (probe.near() == null) {
      return probe(index, probe, keys);
    }
    List<Sought> all = Sought.of(probe, keys);
    return all == null ? scan(probe.scan()) : nearAny(index, probe.scan(), all, tableRows);
  }

  private Splits probe(IndexDefinition index, Plan.Probe probe, Cursor keys) {
    boolean primary = layout.definition().storesRowsBy(index);
    int width = probe.keys().types().size();
    Set<byte[]> prefixes = new TreeSet<>(Arrays::compareUnsigned);
    for (Batch batch; prefixes.size() <= probe.limit() && (batch = keys.next()) != null; ) {
      for (int row = 0; row < batch.size(); row++) {
        KeyBuilder prefix = new KeyBuilder(primary ? layout.id() : index.id());
        for (int key = 0; key < width; key++) {
          prefix.add(index.keys().get(key).type(), batch.column(key), row);
        }
        prefixes.add(prefix.build());
      }
    }
    List<byte[]> found =
        primary && width == index.keys().size()
            ? List.copyOf(prefixes)
            : rowKeys(prefixes, primary, probe.limit());
    return found == null || found.size() > probe.limit()
        ? scan(probe.scan())
        : fetch(found, probe.scan());
  }

  /** The rows with some keys. */
  private Splits fetch(List<byte[]> found, Plan.Scan scan) {
    List<Split> splits = new ArrayList<>();
    for (int from = 0; from < found.size(); from += FIRST_PAGE_ROWS) {
      List<byte[]> page = found.subList(from, Math.min(found.size(), from + FIRST_PAGE_ROWS));
      splits.add(new Split(page.size(), () -> layout.decode(rowsOf(page), scan.columns())));
    }
    return Splits.of(splits.iterator());
  }

  /**
   * The keys of the rows whose entries start with some prefixes; null if either is past a limit.
   */
  private @Nullable List<byte[]> rowKeys(Set<byte[]> prefixes, boolean primary, int limit) {
    List<byte[]> found = new ArrayList<>();
    for (byte[] prefix : prefixes) {
      for (KeyRange rest = KeyRange.startingWith(prefix); rest != null; ) {
        if (Math.max(prefixes.size(), found.size()) > limit) {
          return null;
        }
        KeyValues.Page page = store.read(rest, FIRST_PAGE_ROWS, primary);
        found.addAll(primary ? page.keys() : page.values());
        rest = page.rest();
      }
    }
    return found;
  }

  private List<byte[]> rowsOf(List<byte[]> keys) {
    List<byte[]> rows = new ArrayList<>(keys.size());
    for (byte[] key : keys) {
      byte[] row = store.get(key);
      if (row != null) {
        rows.add(row);
      }
    }
    return rows;
  }

  private Splits pages(KeyRange range, Function<List<byte[]>, Batch> decode) {
    return new Splits() {
      private @Nullable KeyRange rest = range.isEmpty() ? null : range;
      private int limit = FIRST_PAGE_ROWS;

      @Override
      public @Nullable Split next() {
        while (rest != null) {
          KeyValues.Page page = store.read(rest, limit, false);
          rest = page.rest();
          limit = Math.min(4 * limit, Batch.TARGET_ROWS);
          if (!page.values().isEmpty()) {
            return new Split(page.values().size(), () -> decode.apply(page.values()));
          }
        }
        return null;
      }
    };
  }
}
