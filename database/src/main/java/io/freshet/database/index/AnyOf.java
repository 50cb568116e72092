package io.freshet.database.index;

import io.freshet.core.type.Bytes;
import io.freshet.storage.SortedEntries;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that any of some searches finds. Together they may cost no more than one. */
record AnyOf(List<IndexMethod.Finder> finders) implements IndexMethod.Finder {
  @Override
  public long @Nullable [] find(SortedEntries entries) {
    Metered metered = new Metered(entries);
    LongSet all = new LongOpenHashSet();
    for (IndexMethod.Finder finder : finders) {
      long[] rows = metered.affordableRows() > 0 ? finder.find(metered) : null;
      if (rows == null) {
        return null;
      }
      all.addAll(LongArrayList.wrap(rows));
      if (all.size() > entries.affordableRows()) {
        return null;
      }
    }
    return all.toLongArray();
  }

  /** Entries of which fewer rows are affordable with each that is read. */
  private static final class Metered implements SortedEntries {
    private final SortedEntries entries;
    private long spent;

    Metered(SortedEntries entries) {
      this.entries = entries;
    }

    @Override
    public boolean read(Bytes from, Bytes to, Visitor visitor) {
      spent += Clues.ENTRIES_PER_SEEK;
      return entries.read(
          from,
          to,
          (key, row) -> {
            spent++;
            return visitor.visit(key, row);
          });
    }

    @Override
    public long affordableRows() {
      return entries.affordableRows() - spent / Clues.ENTRIES_PER_ROW;
    }
  }
}
