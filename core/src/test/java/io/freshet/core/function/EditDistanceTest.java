package io.freshet.core.function;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.type.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class EditDistanceTest {
  private static final List<String> ALPHABETS = List.of("ab", "abcdefgh", "aéè😀😁\u0161ÿ");

  private final Random random = new Random(7);

  @Test
  void equalsTheWholeTable() {
    for (int round = 0; round < 20_000; round++) {
      int[] alphabet = ALPHABETS.get(round % 3).codePoints().toArray();
      int[] left = text(alphabet, round % 1000 == 0 ? 1500 : round % 10 == 0 ? 200 : 9);
      int[] right = random.nextBoolean() ? text(alphabet, left.length + 3) : edited(left, alphabet);
      int limit = random.nextInt(round % 7 == 0 ? 400 : 7);
      int[] whole = lastRow(left, right, 1);
      int distance = whole[right.length];
      assertThat(SimilarityFunctions.editDistance(() -> {}, bytes(left), bytes(right)))
          .isEqualTo(distance);
      assertThat(SimilarityFunctions.editDistanceUpTo(() -> {}, bytes(left), bytes(right), limit))
          .isEqualTo(Math.min(distance, limit + 1));
      assertThat(SimilarityFunctions.contains(() -> {}, bytes(right), bytes(left), limit))
          .isEqualTo(Arrays.stream(lastRow(left, right, 0)).anyMatch(cell -> cell <= limit));
    }
  }

  private int[] text(int[] alphabet, int longest) {
    return random
        .ints(random.nextInt(longest + 1), 0, alphabet.length)
        .map(letter -> alphabet[letter])
        .toArray();
  }

  private int[] edited(int[] text, int[] alphabet) {
    return Arrays.stream(text)
        .flatMap(
            letter ->
                random.nextInt(text.length) < 2
                    ? Arrays.stream(text(alphabet, 2))
                    : IntStream.of(letter))
        .toArray();
  }

  private static int[] lastRow(int[] pattern, int[] text, int firstStep) {
    int[] row = IntStream.rangeClosed(0, text.length).map(column -> column * firstStep).toArray();
    for (int letter : pattern) {
      int[] above = row.clone();
      row[0]++;
      for (int column = 1; column < row.length; column++) {
        int replacing = above[column - 1] + (letter == text[column - 1] ? 0 : 1);
        row[column] = Math.min(replacing, Math.min(above[column], row[column - 1]) + 1);
      }
    }
    return row;
  }

  private static Bytes bytes(int[] text) {
    return Bytes.of(new String(text, 0, text.length));
  }
}
