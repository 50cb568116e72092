package io.freshet.storage;

import io.freshet.core.column.BytesColumn;
import io.freshet.core.column.Column;
import io.freshet.core.geo.Box;
import io.freshet.core.type.Kind;
import io.freshet.storage.disk.FrameWriter;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes the {@link BoxPages} of a segment. It holds the bounds and one other column of a run. */
final class BoxPagesWriter {
  /** A search pays for each run, so they are as long as the heap lets them be. */
  private static final long RUN_ROWS = Math.min(1 << 22, Runtime.getRuntime().maxMemory() / 1024);

  private static final int MOST_COLUMNS = 16;

  /** A column whose values are longer than this on average is not kept. */
  private static final int NARROW_BYTES = 32;

  private final FrameWriter file;
  private final Indexer.Boxes indexer;
  private final ByteArrayOutputStream listBytes = new ByteArrayOutputStream();
  private final DataOutputStream list = new DataOutputStream(listBytes);
  private final List<Long> positions = new ArrayList<>();

  BoxPagesWriter(FrameWriter file, Indexer.Boxes indexer) {
    this.file = file;
    this.indexer = indexer;
  }

  /** Returns the last frame. */
  byte[] write(Part part) throws IOException {
    List<Events> chunks = part.events();
    for (int start = 0, end = 0; start < chunks.size(); start = end) {
      long first = chunks.get(start).firstOffset();
      while (end < chunks.size() && chunks.get(end).firstOffset() - first < RUN_ROWS) {
        end++;
      }
      list.writeLong(first - part.firstOffset());
      list.writeInt((int) (chunks.get(end - 1).endOffset() - first));
      list.writeInt(start);
      list.writeInt(end - start);
      writeRun(chunks.subList(start, end));
    }
    return listBytes.toByteArray();
  }

  private void writeRun(List<Events> chunks) throws IOException {
    positions.clear();
    int[] order = writeEntries(chunks);
    List<Integer> kept = new ArrayList<>();
    for (int place : indexer.columns()) {
      Column column =
          order.length == 0 || kept.size() == MOST_COLUMNS
              ? null
              : narrow(chunks, events -> indexer.column(events, place));
      if (column != null) {
        kept.add(place);
        for (int page = 0; page < BoxPages.pagesFor(order.length); page++) {
          int[] rows = rowsOf(page, order);
          positions.add(file.append(List.of(ColumnCodec.encode(column.select(rows, rows.length)))));
        }
      }
    }
    positions.add(file.position());
    list.writeInt(kept.size());
    for (int place : kept) {
      list.writeInt(place);
    }
    for (long position : positions) {
      list.writeLong(position);
    }
  }

  /** Returns the rows of the pages, in order. */
  private int[] writeEntries(List<Events> chunks) throws IOException {
    Kind kind = indexer.kind();
    int boundsBytes = (kind == Kind.POINT ? 2 : 4) * Double.BYTES;
    BytesColumn bounds = (BytesColumn) narrow(chunks, indexer::bounds);
    int[] order = bounds == null ? new int[0] : BoxOrder.of(kind, bounds);
    list.writeInt(bounds == null ? 0 : boundsBytes);
    list.writeInt(order.length);
    for (int page = 0; bounds != null && page < BoxPages.pagesFor(order.length); page++) {
      int[] rows = rowsOf(page, order);
      BytesColumn chosen = bounds.select(rows, rows.length);
      ByteBuffer places =
          ByteBuffer.allocate(rows.length * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
      places.asIntBuffer().put(rows);
      positions.add(file.append(List.of(chosen.entryBytes().toArray(), places.array())));
      Box box = Box.around(kind, chosen.get(0));
      for (int row = 1; row < rows.length; row++) {
        box = box.union(Box.around(kind, chosen.get(row)));
      }
      for (double number : new double[] {box.minX(), box.minY(), box.maxX(), box.maxY()}) {
        list.writeDouble(number);
      }
    }
    return order;
  }

  private static int[] rowsOf(int page, int[] order) {
    return Arrays.copyOfRange(
        order, page * BoxPages.PAGE_ROWS, Math.min(order.length, (page + 1) * BoxPages.PAGE_ROWS));
  }

  /** A column of some chunks; null if it is not narrow, or if one has none. */
  private static @Nullable Column narrow(
      List<Events> chunks, Function<Events, @Nullable Column> read) {
    List<Column> pieces = new ArrayList<>();
    long room =
        NARROW_BYTES * (chunks.get(chunks.size() - 1).endOffset() - chunks.get(0).firstOffset());
    for (Events events : chunks) {
      Column piece = read.apply(events);
      if (piece instanceof BytesColumn strings) {
        room -= IntStream.range(0, strings.size()).mapToLong(strings::length).sum();
      }
      if (piece == null || room < 0) {
        return null;
      }
      pieces.add(piece);
    }
    return Column.concat(pieces);
  }
}
