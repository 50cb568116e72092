package io.freshet.core.type;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds an array from elements that are encoded already. */
public final class EncodedArray {
  private byte[] bytes;
  private int end;

  public EncodedArray(int expectedBytes) {
    bytes = new byte[expectedBytes];
  }

  public void add(@Nullable Bytes element) {
    Bytes encoded = element == null ? Bytes.EMPTY : element;
    int count = element == null ? 0 : encoded.length() + 1;
    long needed = (long) end + Encoding.countLength(count) + encoded.length();
    if (needed > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * Values.checkSize(needed));
    }
    end = Encoding.writeCount(bytes, end, count);
    System.arraycopy(encoded.array(), encoded.offset(), bytes, end, encoded.length());
    end += encoded.length();
  }

  public Bytes build() {
    return new Bytes(bytes, 0, end);
  }
}
