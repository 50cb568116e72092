package io.freshet.database.cluster;

import static java.util.Objects.requireNonNull;

import io.freshet.core.plan.Plan;
import io.freshet.database.catalog.Contents;
import io.freshet.engine.Split;
import io.freshet.engine.Splits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a new view's inputs had when it was created, as numbered batches. It lasts only as long as
 * the statement, for a view whose job has not delivered its results by then is dropped.
 */
final class FirstRows implements AutoCloseable {
  private final List<Map.Entry<Plan.Scan, Contents>> inputs;
  private final int valuesAt;
  private final Place end;

  /** The next batch: its number, its input, and that input's remaining splits. */
  private long number;

  private int input;
  private @Nullable Splits splits;
  private boolean closed;

  /**
   * @param end the place of the view's creation
   */
  FirstRows(Map<Plan.Scan, Contents> rows, Set<Long> lookedUp, Place end) {
    this.end = end;
    inputs = new ArrayList<>(rows.entrySet());
    inputs.sort(Comparator.comparing(one -> !lookedUp.contains(one.getKey().relation())));
    valuesAt =
        (int) rows.keySet().stream().filter(scan -> lookedUp.contains(scan.relation())).count();
  }

  /** Goes on from a page's place. */
  synchronized void fill(Page page) throws IOException {
    if (closed) {
      throw new IOException("the view's creation is over");
    }
    if (number > page.place().rows()) {
      number = 0;
      input = 0;
      splits = null;
    }
    while (number < page.place().rows()) {
      var unused = requireNonNull(next());
    }
    page.open(end.clock());
    while (!page.isFull()) {
      Supplier<Packet> next = next();
      if (next == null) {
        page.close(end);
        return;
      }
      page.add(next.get());
    }
    page.close(new Place(0, number, end.clock(), Map.of()));
  }

  @Override
  public synchronized void close() {
    closed = true;
    inputs.forEach(one -> one.getValue().close());
    inputs.clear();
    splits = null;
  }

  /** The plan's own rows count as an input, after those that are looked up. */
  private @Nullable Supplier<Packet> next() {
    for (; input <= inputs.size(); input++, splits = null) {
      if (input == valuesAt) {
        input++;
        number++;
        return () -> Packet.of(Packet.Kind.VALUES);
      }
      Map.Entry<Plan.Scan, Contents> current = inputs.get(input < valuesAt ? input : input - 1);
      splits = splits != null ? splits : current.getValue().scans().apply(current.getKey());
      Split split = splits.next();
      if (split != null) {
        number++;
        return () -> Packet.of(Packet.Kind.ROWS, current.getKey().relation(), split.load());
      }
    }
    return null;
  }
}
