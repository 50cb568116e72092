package io.freshet.engine.near;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.geo.Box;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each finder at a size at which all its paths are taken, against checking every pair. */
class FinderTest {
  private static final Type NUMBERS = Type.arrayOf(Type.BIGINT);

  private final Random random = new Random(Long.getLong("seed", 0));

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void spellings(int edits) {
    double share =
        check(
            new SpellingFinder(edits),
            entry -> word(random.nextInt(11)),
            (held, sought) -> distance(held.toString(), sought.toString()) <= edits);
    assertThat(share).isLessThan(0.4);
  }

  /** A token that is new halfway through and then in every set has the tokens ranked anew. */
  @ParameterizedTest
  @ValueSource(doubles = {0.1, 0.5, 0.8, 1})
  void sets(double threshold) {
    IntFunction<Bytes> values =
        entry ->
            Values.encode(
                NUMBERS,
                LongStream.concat(
                        random.longs(random.nextInt(8), 1, 200).map(n -> 200 / n),
                        LongStream.of(-1).limit(entry > 1000 ? 1 : 0))
                    .boxed()
                    .toList());
    check(
        new SetFinder(NUMBERS, threshold),
        values,
        (held, sought) -> similarity(held, sought) >= threshold);
  }

  @Test
  void places() {
    IntFunction<Bytes> boxes =
        entry -> {
          int x = random.nextInt(100);
          int y = random.nextInt(100);
          return new Box(x, y, x + random.nextInt(3), y + 50 / random.nextInt(1, 100)).encode();
        };
    double share =
        check(
            new PlaceFinder(Kind.BOX, Kind.BOX, false, false),
            boxes,
            (held, sought) -> Box.decode(held).meets(Box.decode(sought)));
    assertThat(share).isLessThan(0.01);
  }

  /** Returns the share of the pairs that were taken. */
  private double check(Finder finder, IntFunction<Bytes> values, BiPredicate<Bytes, Bytes> near) {
    List<Bytes> held = new ArrayList<>();
    long pairs = 0;
    long takenPairs = 0;
    for (int entry = 0; entry < 5000; entry++) {
      held.add(values.apply(entry));
      finder.add(entry, entry % 2, held.get(entry), 0);
      if (random.nextInt(50) == 0) {
        Bytes sought =
            random.nextBoolean() ? values.apply(entry) : held.get(random.nextInt(entry + 1));
        int group = random.nextInt(2);
        Taken taken = new Taken(new BitSet(), new BitSet());
        finder.find(group, sought, 0, taken);
        assertThat(
                IntStream.range(0, held.size())
                    .filter(
                        one ->
                            taken.entries.get(one)
                                ? one % 2 != group
                                : one % 2 == group && near.test(held.get(one), sought)))
            .as("taken from another group, or missed")
            .isEmpty();
        pairs += held.size() / 2;
        takenPairs += taken.entries.cardinality();
      }
    }
    assertThat(takenPairs).isPositive();
    return (double) takenPairs / pairs;
  }

  private Bytes word(int length) {
    return Bytes.of(new String(random.ints(length, 'a', 'i').toArray(), 0, length));
  }

  private static int distance(String first, String second) {
    int[] row = IntStream.rangeClosed(0, second.length()).toArray();
    for (int i = 0; i < first.length(); i++) {
      int[] above = row.clone();
      row[0] = i + 1;
      for (int j = 0; j < second.length(); j++) {
        int replaced = above[j] + (first.charAt(i) == second.charAt(j) ? 0 : 1);
        row[j + 1] = Math.min(replaced, Math.min(row[j], above[j + 1]) + 1);
      }
    }
    return row[second.length()];
  }

  private static double similarity(Bytes first, Bytes second) {
    List<?> left = (List<?>) Values.decode(NUMBERS, first);
    List<?> rest = new ArrayList<>((List<?>) Values.decode(NUMBERS, second));
    long shared = left.stream().filter(rest::remove).count();
    return shared / (double) (left.size() + rest.size());
  }

  private record Taken(BitSet seen, BitSet entries) implements Finder.Candidates {
    @Override
    public boolean isNew(int entry) {
      boolean isNew = !seen.get(entry);
      seen.set(entry);
      return isNew;
    }

    @Override
    public void take(int entry) {
      entries.set(entry);
    }
  }
}
