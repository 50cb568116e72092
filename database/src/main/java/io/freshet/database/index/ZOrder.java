package io.freshet.database.index;

import io.freshet.core.geo.Point;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A place on the curve that interleaves the bits of two doubles, x's first. The doubles are held as
 * unsigned numbers in their own order, so the curve serves every scale.
 */
record ZOrder(long x, long y) {
  static final int BYTES = 2 * Long.BYTES;

  private static final long[] MASKS = {
    0x5555555555555555L,
    0x3333333333333333L,
    0x0f0f0f0f0f0f0f0fL,
    0x00ff00ff00ff00ffL,
    0x0000ffff0000ffffL,
    0x00000000ffffffffL
  };

  static ZOrder of(Point point) {
    return new ZOrder(ordered(point.x()), ordered(point.y()));
  }

  static ZOrder read(ByteBuffer in) {
    long high = in.getLong();
    long low = in.getLong();
    return new ZOrder(
        gather(high >>> 1) << Integer.SIZE | gather(low >>> 1),
        gather(high) << Integer.SIZE | gather(low));
  }

  /** The bytes are in the order of the curve. */
  void write(ByteBuffer out) {
    out.putLong(spread(x >>> Integer.SIZE) << 1 | spread(y >>> Integer.SIZE));
    out.putLong(spread(x) << 1 | spread(y));
  }

  Point point() {
    return new Point(number(x), number(y));
  }

  /**
   * The first place from this one on that is in the box with two corners, or null: Tropf and
   * Herzog's BIGMIN.
   */
  @Nullable ZOrder nextWithin(ZOrder lowerLeft, ZOrder upperRight) {
    long[] own = {x, y};
    long[] least = {lowerLeft.x, lowerLeft.y};
    long[] most = {upperRight.x, upperRight.y};
    ZOrder later = null;
    for (long bit = Long.MIN_VALUE; bit != 0; bit >>>= 1) {
      for (int axis = 0; axis < 2; axis++) {
        boolean isUpper = (own[axis] & bit) != 0;
        if (((least[axis] ^ most[axis]) & bit) == 0) {
          if (((own[axis] ^ least[axis]) & bit) != 0) {
            return isUpper ? later : new ZOrder(least[0], least[1]);
          }
        } else if (isUpper) {
          least[axis] = most[axis] & -bit;
        } else {
          long upperHalf = most[axis] & -bit;
          later = axis == 0 ? new ZOrder(upperHalf, least[1]) : new ZOrder(least[0], upperHalf);
          most[axis] = upperHalf - 1;
        }
      }
    }
    return this;
  }

  private static long ordered(double number) {
    long bits = Double.doubleToRawLongBits(number);
    return bits < 0 ? ~bits : bits ^ Long.MIN_VALUE;
  }

  private static double number(long ordered) {
    return Double.longBitsToDouble(ordered < 0 ? ordered ^ Long.MIN_VALUE : ~ordered);
  }

  /** The lower 32 bits, each in an even place. */
  private static long spread(long number) {
    long bits = number & MASKS[MASKS.length - 1];
    for (int step = MASKS.length - 2; step >= 0; step--) {
      bits = (bits | bits << (1 << step)) & MASKS[step];
    }
    return bits;
  }

  private static long gather(long spread) {
    long bits = spread & MASKS[0];
    for (int step = 1; step < MASKS.length; step++) {
      bits = (bits | bits >>> (1 << (step - 1))) & MASKS[step];
    }
    return bits;
  }
}
