package io.freshet.core.type;

import org.jspecify.annotations.Nullable;

/** Walks the elements of an array as {@link Encoding} has them, without decoding any. */
public final class Elements {
  private final Bytes array;
  private int start;
  private int end;
  private boolean isNull;

  public Elements(Bytes array) {
    this.array = array;
  }

  public static int count(Bytes array) {
    int count = 0;
    for (Elements elements = new Elements(array); elements.next(); ) {
      count++;
    }
    return count;
  }

  /** Moves to the next element, at first to the first, and tells whether there is one. */
  public boolean next() {
    if (end == array.length()) {
      return false;
    }
    int count = Encoding.readCount(array, end);
    isNull = count == 0;
    start = end + Encoding.countLength(count);
    end = isNull ? start : start + count - 1;
    return true;
  }

  /** Null for NULL. */
  public @Nullable Bytes current() {
    return isNull ? null : array.slice(start, end);
  }
}
