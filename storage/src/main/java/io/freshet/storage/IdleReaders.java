package io.freshet.storage;

import io.freshet.storage.disk.FrameReader;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The files that were read last, kept open for the next read. One thread at a time has each. */
final class IdleReaders {
  private static final Logger LOG = LoggerFactory.getLogger(IdleReaders.class);
  private static final int MOST = 128;

  private final Deque<FrameReader> readers = new ArrayDeque<>();
  private boolean closed;

  /** An open reader of a file, which is the caller's until it is given back, or null. */
  synchronized @Nullable FrameReader take(String name) {
    for (Iterator<FrameReader> each = readers.iterator(); each.hasNext(); ) {
      FrameReader reader = each.next();
      if (reader.name().equals(name)) {
        each.remove();
        return reader;
      }
    }
    return null;
  }

  synchronized void giveBack(FrameReader reader) {
    readers.addFirst(reader);
    if (closed || readers.size() > MOST) {
      close(readers.removeLast());
    }
  }

  /** Closes the readers of a file, which would keep its space in use after it is deleted. */
  void forget(String name) {
    for (FrameReader reader; (reader = take(name)) != null; ) {
      close(reader);
    }
  }

  synchronized void close() {
    closed = true;
    readers.forEach(IdleReaders::close);
    readers.clear();
  }

  static void close(FrameReader reader) {
    try {
      reader.close();
    } catch (IOException failure) {
      LOG.warn("could not close {}", reader.name(), failure);
    }
  }
}
