package io.freshet.storage;

import io.freshet.core.column.Column;
import io.freshet.core.geo.Box;
import io.freshet.core.type.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A packed rtree over a run of a segment's chunks. Its leaves are pages of rows that are near each
 * other, and a node is a range of pages, cut in the {@link #middle}. Rows without bounds are in no
 * page.
 *
 * <p>A page has a frame of {@link Entries}, and a {@link ColumnCodec block} for each column that
 * the run keeps. The entries of all pages come first, and then column after column. The file's last
 * frame lists for each run: its first row, its rows, its first chunk and its chunks; and, unless
 * some bounds could not be computed, the bytes of one row's bounds, the number of entries, the box
 * of each page, the columns, and the positions of all frames and of their end.
 */
public final class BoxPages {
  static final int PAGE_ROWS = 256;

  private static final int BOX_NUMBERS = 4;

  /** Takes nodes from the root down, and pages in order. */
  @FunctionalInterface
  public interface Visitor {
    /** Returns whether to go on to the halves of the pages from one up to another. */
    boolean visit(Box bounds, int from, int to);
  }

  /**
   * The rows of a page: the bounds of each, as an encoded point or box, and then each one's place
   * in the run, in four bytes with the least first.
   */
  public record Entries(Bytes frame, int size, int boundsBytes) {
    public Bytes bounds(int entry) {
      return frame.slice(entry * boundsBytes, (entry + 1) * boundsBytes);
    }

    /** One of the two or four numbers of an entry's bounds. */
    public double coordinate(int entry, int index) {
      return Double.longBitsToDouble(
          Bytes.getLong(
              frame.array(), frame.offset() + entry * boundsBytes + index * Double.BYTES));
    }

    /** Keeps those of the first so many of some entries that meet a box, and returns how many. */
    public int keepMeeting(Box box, int[] chosen, int count) {
      int upper = boundsBytes / Double.BYTES - 2;
      int kept = 0;
      for (int place = 0; place < count; place++) {
        int entry = chosen[place];
        chosen[kept] = entry;
        // A branch here would often be guessed wrong.
        kept +=
            (coordinate(entry, 0) <= box.maxX() ? 1 : 0)
                & (coordinate(entry, 1) <= box.maxY() ? 1 : 0)
                & (coordinate(entry, upper) >= box.minX() ? 1 : 0)
                & (coordinate(entry, upper + 1) >= box.minY() ? 1 : 0);
      }
      return kept;
    }

    public int row(int entry) {
      int end = size * boundsBytes + (entry + 1) * Integer.BYTES;
      return (int)
          (Bytes.getLong(frame.array(), frame.offset() + end - Long.BYTES) >>> Integer.SIZE);
    }
  }

  private record Runs(List<BoxPages> all) {}

  private final IndexFile file;
  private final long firstRow;
  private final int rows;
  private final int firstChunk;
  private final int chunks;

  /** Zero if the run is not indexed. */
  private final int boundsBytes;

  private final int entries;
  private final int pages;

  /** Those of the pages, and then of each other node, at its middle. */
  private final double[] boxes;

  private final List<Integer> columns = new ArrayList<>();
  private final long[] positions;

  private BoxPages(IndexFile file, ByteBuffer list) {
    this.file = file;
    firstRow = list.getLong();
    rows = list.getInt();
    firstChunk = list.getInt();
    chunks = list.getInt();
    boundsBytes = list.getInt();
    entries = list.getInt();
    pages = pagesFor(entries);
    boxes = new double[2 * pages * BOX_NUMBERS];
    for (int number = 0; number < pages * BOX_NUMBERS; number++) {
      boxes[number] = list.getDouble();
    }
    for (int count = list.getInt(); count > 0; count--) {
      columns.add(list.getInt());
    }
    positions = new long[(columns.size() + 1) * pages + 1];
    Arrays.setAll(positions, frame -> list.getLong());
    if (pages > 0) {
      var unused = enclose(0, pages);
    }
  }

  static List<BoxPages> of(IndexFile file) {
    return file.contents(
            Runs.class,
            list -> {
              List<BoxPages> runs = new ArrayList<>();
              while (list.hasRemaining()) {
                runs.add(new BoxPages(file, list));
              }
              return new Runs(runs);
            })
        .all();
  }

  static int pagesFor(int entries) {
    return (entries + PAGE_ROWS - 1) / PAGE_ROWS;
  }

  static int middle(int from, int to) {
    return (from + to) >>> 1;
  }

  /** The run in its place, given the part that its segment is. */
  Stretch in(Part part) {
    long first = part.firstOffset() + firstRow;
    return new Stretch(
        first,
        first + rows,
        () -> part.events().subList(firstChunk, firstChunk + chunks),
        boundsBytes == 0 ? null : this);
  }

  public void walk(Visitor visitor) {
    if (pages > 0) {
      walk(0, pages, visitor);
    }
  }

  /** How many rows the pages from one up to another have. */
  public int size(int from, int to) {
    return Math.min(entries, to * PAGE_ROWS) - from * PAGE_ROWS;
  }

  /** How many rows have NULL for bounds. */
  public int unbounded() {
    return rows - entries;
  }

  public boolean keeps(int column) {
    return columns.contains(column);
  }

  /** For the pages from one up to another. */
  public Reader reader(int from, int to) {
    return new Reader(from, to);
  }

  private void walk(int from, int to, Visitor visitor) {
    if (visitor.visit(box(from, to), from, to) && to - from > 1) {
      walk(from, middle(from, to), visitor);
      walk(middle(from, to), to, visitor);
    }
  }

  private Box box(int from, int to) {
    int start = start(from, to);
    return new Box(boxes[start], boxes[start + 1], boxes[start + 2], boxes[start + 3]);
  }

  private int start(int from, int to) {
    return BOX_NUMBERS * (to - from == 1 ? from : pages + middle(from, to));
  }

  /** Works out the box of a node, and of those below it. */
  private Box enclose(int from, int to) {
    if (to - from > 1) {
      Box box = enclose(from, middle(from, to)).union(enclose(middle(from, to), to));
      double[] numbers = {box.minX(), box.minY(), box.maxX(), box.maxY()};
      System.arraycopy(numbers, 0, boxes, start(from, to), BOX_NUMBERS);
    }
    return box(from, to);
  }

  /** Reads consecutive pages, each column of them all at once when it is first asked for. */
  public final class Reader {
    private final int from;
    private final int to;
    private final List<@Nullable List<Bytes>> frames =
        new ArrayList<>(Collections.nCopies(columns.size() + 1, null));

    /** The page of each column that was last asked for. */
    private final @Nullable Column[] decoded = new Column[frames.size()];

    private final int[] decodedPages = new int[frames.size()];

    private Reader(int from, int to) {
      this.from = from;
      this.to = to;
    }

    public Entries entries(int page) {
      return new Entries(frame(page, 0), size(page, page + 1), boundsBytes);
    }

    /** A column that the run keeps, in the order of a page's entries. */
    public Column column(int page, int column) {
      int section = columns.indexOf(column) + 1;
      Column known = decodedPages[section] == page ? decoded[section] : null;
      if (known == null) {
        known = ColumnCodec.decode(frame(page, section), size(page, page + 1));
        decoded[section] = known;
        decodedPages[section] = page;
      }
      return known;
    }

    private Bytes frame(int page, int section) {
      List<Bytes> known = frames.get(section);
      if (known == null) {
        known =
            file.frames(
                Arrays.copyOfRange(positions, section * pages + from, section * pages + to + 1));
        frames.set(section, known);
      }
      return known.get(page - from);
    }
  }
}
