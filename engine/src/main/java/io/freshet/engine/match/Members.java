package io.freshet.engine.match;

import io.freshet.core.column.BytesColumn;
import io.freshet.core.column.BytesColumnBuilder;
import io.freshet.core.column.Column;
import io.freshet.core.column.LongColumn;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The constants of the views that share a plan, by their numbers. A member that has left keeps its
 * constants until its number is used again, as operators may still hold its rows.
 */
public final class Members {
  private final List<Type> types;

  /** For each constant, by member: the bits of a fixed-width one, or the bytes of another. */
  private final long[][] bits;

  private final byte[][][] bytes;
  private final BitSet[] nulls;
  private final BitSet present = new BitSet();
  private int capacity;

  public Members(List<Type> types) {
    this.types = types;
    bits = new long[types.size()][0];
    bytes = new byte[types.size()][0][];
    nulls = Stream.generate(BitSet::new).limit(types.size()).toArray(BitSet[]::new);
  }

  public List<Type> types() {
    return types;
  }

  /** Adds a member with its constants, boxed. */
  public void add(int member, List<@Nullable Object> constants) {
    if (member >= capacity) {
      grow(member + member / 4 + 4);
    }
    present.set(member);
    for (int index = 0; index < types.size(); index++) {
      Type type = types.get(index);
      Object value = constants.get(index);
      nulls[index].set(member, value == null);
      if (type.kind().isFixedWidth()) {
        bits[index][member] = value == null ? 0 : Values.toBits(type, value);
      } else {
        bytes[index][member] = (value == null ? Bytes.EMPTY : Values.encode(type, value)).toArray();
      }
    }
  }

  public void remove(int member) {
    present.clear(member);
  }

  public boolean has(int member) {
    return present.get(member);
  }

  /** A member's constants, boxed. */
  public List<@Nullable Object> constants(int member) {
    List<@Nullable Object> constants = new ArrayList<>(types.size());
    for (int index = 0; index < types.size(); index++) {
      Type type = types.get(index);
      if (nulls[index].get(member)) {
        constants.add(null);
      } else {
        constants.add(
            type.kind().isFixedWidth()
                ? Values.fromBits(type, bits[index][member])
                : Values.decode(type, Bytes.of(bytes[index][member])));
      }
    }
    return constants;
  }

  /** One constant of each member in a column. */
  public Column gather(int index, LongColumn members) {
    int size = members.size();
    if (!types.get(index).kind().isFixedWidth()) {
      return gatherBytes(index, members);
    }
    long[] all = bits[index];
    long[] values = new long[size];
    for (int row = 0; row < size; row++) {
      values[row] = all[(int) members.get(row)];
    }
    boolean[] absent = nulls[index].isEmpty() ? null : new boolean[size];
    for (int row = 0; absent != null && row < size; row++) {
      absent[row] = nulls[index].get((int) members.get(row));
    }
    return new LongColumn(values, absent, size);
  }

  /** A polygon may be large, so it is copied once for all the rows of its member. */
  private Column gatherBytes(int index, LongColumn members) {
    Int2IntMap entries = types.get(index).kind() == Kind.POLYGON ? new Int2IntOpenHashMap() : null;
    int[] codes = new int[entries == null ? 0 : members.size()];
    BytesColumnBuilder values = new BytesColumnBuilder(members.size(), 0);
    for (int row = 0; row < members.size(); row++) {
      int member = (int) members.get(row);
      if (entries != null) {
        codes[row] = entries.computeIfAbsent(member, absent -> values.size());
        if (codes[row] < values.size()) {
          continue;
        }
      }
      if (nulls[index].get(member)) {
        values.appendNull();
      } else {
        values.append(Bytes.of(bytes[index][member]));
      }
    }
    return entries == null ? values.build() : new BytesColumn(values.build(), codes);
  }

  private void grow(int wanted) {
    capacity = wanted;
    for (int index = 0; index < types.size(); index++) {
      if (types.get(index).kind().isFixedWidth()) {
        bits[index] = Arrays.copyOf(bits[index], capacity);
      } else {
        bytes[index] = Arrays.copyOf(bytes[index], capacity);
      }
    }
  }
}
