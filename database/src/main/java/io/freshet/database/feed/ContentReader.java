package io.freshet.database.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.connect.Delivery;
import io.freshet.connect.Messages;
import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.column.Batch;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Jsonb;
import io.freshet.formats.BadRecord;
import io.freshet.formats.Decoded;
import io.freshet.formats.Decoder;
import io.freshet.formats.Limits;
import io.freshet.formats.ReadOptions;
import io.freshet.formats.Shape;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Decodes the content of deliveries. Messages are read many at once, as lines, and by themselves
 * only where that does not give one good record for each.
 *
 * @param <T> what a batch is turned into
 */
final class ContentReader<T> {
  private static final int PARTS_AFTER_A_MISS = 16;

  private final Executor workers;
  private final int threads;
  private final Limits limits;
  private final Shape shape;
  private final ReadOptions read;
  private final Function<Batch, T> function;

  ContentReader(
      Executor workers,
      int threads,
      Limits limits,
      Shape shape,
      ReadOptions read,
      Function<Batch, T> function) {
    this.workers = workers;
    this.threads = threads;
    this.limits = limits;
    this.shape = shape;
    this.read = read;
    this.function = function;
  }

  void read(Delivery.Content content, Consumer<Decoded<T>> taker) {
    if (content instanceof Delivery.Document document) {
      read(document, taker);
      return;
    }
    Messages messages = (Messages) content;
    boolean joins =
        read.encoding().equals(UTF_8)
            && read.format() != ReadOptions.Format.CSV
            && read.format() != ReadOptions.Format.RSS;
    readInParts(messages, 0, messages.count(), joins ? messages.count() : 1, taker);
  }

  private void read(Delivery.Document document, Consumer<Decoded<T>> taker) {
    try (Decoder<T> decoder =
        Decoder.open(document.input(), shape, read, limits, workers, threads, function)) {
      decoder.startAfter(document.linesBefore());
      for (Decoded<T> part; (part = decoder.next()) != null; ) {
        taker.accept(part);
      }
    }
  }

  private void readInParts(
      Messages messages, int from, int to, int size, Consumer<Decoded<T>> taker) {
    for (int start = from; start < to; start += size) {
      int count = Math.min(size, to - start);
      Bytes bytes = messages.joined(start, start + count);
      List<Decoded<T>> parts = decode(bytes);
      List<BadRecord> bad = parts.stream().flatMap(part -> part.badRecords().stream()).toList();
      if (count > 1 && !(bad.isEmpty() && parts.stream().mapToInt(Decoded::rows).sum() == count)) {
        readInParts(messages, start, start + count, 1 + (count - 1) / PARTS_AFTER_A_MISS, taker);
      } else if (!bad.isEmpty() && isBrokenValue(bytes)) {
        taker.accept(rejected(bytes, bad.get(0).error()));
      } else {
        parts.forEach(taker);
      }
    }
  }

  private List<Decoded<T>> decode(Bytes bytes) {
    List<Decoded<T>> parts = new ArrayList<>();
    try {
      InputStream input = new ByteArrayInputStream(bytes.array(), bytes.offset(), bytes.length());
      read(new Delivery.Document(input, 0), parts::add);
      return parts;
    } catch (FreshetException failure) {
      if (failure.state() == SqlState.QUERY_CANCELED || failure.state() == SqlState.OUT_OF_MEMORY) {
        throw failure;
      }
      return List.of(rejected(bytes, failure));
    }
  }

  /** What lies within one broken JSON value must not pass for records, as other lines may. */
  private boolean isBrokenValue(Bytes message) {
    String text = message.toString().strip();
    return read.format() == ReadOptions.Format.JSON
        && !isJson(text)
        && !isJson(text.lines().findFirst().orElse(""));
  }

  private static boolean isJson(String text) {
    try {
      var unused = Jsonb.parse(text);
      return true;
    } catch (FreshetException failure) {
      return false;
    }
  }

  private Decoded<T> rejected(Bytes message, FreshetException cause) {
    return new Decoded<>(null, 0, List.of(new BadRecord(1, message.toString(), cause)));
  }
}
