package io.freshet.storage;

import io.freshet.core.column.BytesColumnBuilder;
import io.freshet.core.column.LongColumn;
import io.freshet.core.type.Bytes;
import io.freshet.storage.disk.FrameWriter;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Writes one {@link IndexFile}. */
final class IndexWriter {
  /** What is sorted in memory at a time. */
  private static final int RUN_ENTRIES = 1 << 18;

  private static final int PAGE_ENTRIES = 512;

  /** The key's first sixteen bytes, as two numbers, decide most comparisons. */
  private record Entry(long head, long next, Bytes key, long row) implements Comparable<Entry> {
    Entry(Bytes key, long row) {
      this(key.orderedWord(0), key.orderedWord(1), key, row);
    }

    @Override
    public int compareTo(Entry other) {
      if (head != other.head) {
        return Long.compare(head, other.head);
      }
      return next != other.next ? Long.compare(next, other.next) : key.compareTo(other.key);
    }
  }

  private final FrameWriter file;
  private final List<Entry> run = new ArrayList<>();
  private final ByteArrayOutputStream listBytes = new ByteArrayOutputStream();
  private final DataOutputStream list = new DataOutputStream(listBytes);
  private int pages;

  private IndexWriter(FrameWriter file) {
    this.file = file;
  }

  /** Makes the content durable, but not yet the name. The caller holds the file. */
  static IndexFile write(Directory directory, Part part, Indexer indexer) {
    long number = directory.newNumber();
    IndexFile written = null;
    try {
      long listPosition;
      try (FrameWriter file = directory.create(Directory.Content.INDEX, number)) {
        byte[] list =
            indexer instanceof Indexer.Keys keys
                ? new IndexWriter(file).write(part, keys)
                : new BoxPagesWriter(file, (Indexer.Boxes) indexer).write(part);
        listPosition = file.append(List.of(list));
        file.flush();
        file.sync();
      }
      written = new IndexFile(directory, number, listPosition);
      return written;
    } catch (IOException failure) {
      throw Directory.failure("write an index", failure);
    } finally {
      if (written == null) {
        directory.discard(Directory.Content.INDEX, number);
      }
    }
  }

  /** Returns the last frame. */
  private byte[] write(Part part, Indexer.Keys indexer) throws IOException {
    for (Events events : part.events()) {
      long first = events.firstOffset() - part.firstOffset();
      indexer.index(events, (key, row) -> run.add(new Entry(kept(key), first + row)));
      if (run.size() >= RUN_ENTRIES) {
        endRun();
      }
    }
    endRun();
    return ByteBuffer.allocate(Integer.BYTES + listBytes.size())
        .putInt(pages)
        .put(listBytes.toByteArray())
        .array();
  }

  /** A long key is copied, so that the run does not hold on to the rest of it. */
  private static Bytes kept(Bytes key) {
    return key.length() <= SortedRuns.MAX_KEY_BYTES
        ? key
        : Bytes.of(SortedRuns.shortened(key).toArray());
  }

  private void endRun() throws IOException {
    run.sort(Comparator.naturalOrder());
    for (int start = 0; start < run.size(); start += PAGE_ENTRIES) {
      list.writeBoolean(start == 0);
      writePage(run.subList(start, Math.min(run.size(), start + PAGE_ENTRIES)));
    }
    run.clear();
  }

  private void writePage(List<Entry> page) throws IOException {
    BytesColumnBuilder keys = new BytesColumnBuilder(page.size(), 0);
    page.forEach(entry -> keys.append(entry.key));
    long[] rows = page.stream().mapToLong(Entry::row).toArray();
    list.writeInt(page.size());
    list.writeLong(file.append(List.of(ColumnCodec.encode(keys.build()))));
    list.writeLong(
        file.append(List.of(ColumnCodec.encode(new LongColumn(rows, null, rows.length)))));
    list.writeLong(file.position());
    for (Entry end : List.of(page.get(0), page.get(page.size() - 1))) {
      list.writeShort(end.key.length());
      list.write(end.key.array(), end.key.offset(), end.key.length());
    }
    pages++;
  }
}
