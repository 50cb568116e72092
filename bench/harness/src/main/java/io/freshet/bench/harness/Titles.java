package io.freshet.bench.harness;

import io.freshet.bench.Digest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Seeded titles like those of papers, in ASCII letters, spaces and colons. Each follows from the
 * seed and its id alone.
 */
final class Titles {
  private static final List<String> STOP_WORDS =
      split("of for and in the a on with to using by an from based via at towards over under as");
  private static final List<String> ONSETS =
      split("t s r n l c d m p b f g v h w k j z st tr pr ch th pl gr sp cl br qu sh fl cr");
  private static final List<String> VOWELS = split("e a i o u e a i o y ea io ou ai");
  private static final List<String> ENDINGS =
      split("s n r l t d m c ng nt tion ty ble ve st x ck ns ry");
  private static final Zipf VOCABULARY = new Zipf(50_000, 10);
  private static final Zipf STOPS = new Zipf(STOP_WORDS.size(), 2);
  private static final double STOP_SHARE = 0.28;
  private static final double SHORT_SHARE = 0.01;
  private static final double DUPLICATE_SHARE = 0.04;

  private final long seed;
  private final int count;
  private final List<String> vocabulary;

  Titles(long seed, int count) {
    this.seed = seed;
    this.count = count;
    SplittableRandom random = new SplittableRandom(seed);
    Set<String> words = new LinkedHashSet<>();
    while (words.size() < VOCABULARY.ranks()) {
      StringBuilder word = new StringBuilder();
      for (int syllables = random.nextInt(1, 4); syllables > 0; syllables--) {
        word.append(any(ONSETS, random)).append(any(VOWELS, random));
      }
      words.add(word.append(random.nextInt(4) == 0 ? "" : any(ENDINGS, random)).toString());
    }
    this.vocabulary = List.copyOf(words);
  }

  /** How many are stored at first. Later ids give more of the same kind. */
  int count() {
    return count;
  }

  String get(int id) {
    return draw(Digest.random(seed, 1, id), DUPLICATE_SHARE, id);
  }

  /** A text to look up. Half are stored titles with slight changes, and half are new. */
  String probe(int number) {
    return draw(Digest.random(seed, 2, number), 0.5, -1 - number);
  }

  private String draw(SplittableRandom random, double duplicateShare, int original) {
    boolean duplicate = random.nextDouble() < duplicateShare;
    List<String> words = original(duplicate ? random.nextInt(count) : original);
    for (int changes = duplicate ? random.nextInt(1, 3) : 0; changes > 0; changes--) {
      change(words, random);
    }
    String text = String.join(" ", words);
    return Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }

  private List<String> original(int number) {
    SplittableRandom random = Digest.random(seed, 0, number);
    int length =
        random.nextDouble() < SHORT_SHARE
            ? random.nextInt(1, 3)
            : 3 + random.nextInt(7) + random.nextInt(7);
    List<String> words = new ArrayList<>();
    for (int i = 0; i < length; i++) {
      boolean last = i == length - 1;
      String word = last ? term(random) : word(random);
      words.add(!last && random.nextInt(50) == 0 ? word + ":" : word);
    }
    return words;
  }

  /** Adds, drops or swaps a word, or as often makes a typo. */
  private void change(List<String> words, SplittableRandom random) {
    int at = random.nextInt(words.size());
    switch (random.nextInt(words.size() == 1 ? 2 : 0, 6)) {
      case 0 -> words.remove(at);
      case 1 -> Collections.swap(words, at, (at + 1) % words.size());
      case 2 -> words.add(at, word(random));
      default -> words.set(at, typo(words.get(at), random));
    }
  }

  /** Inserts, replaces or deletes a letter, but never leaves a word empty. */
  private static String typo(String word, SplittableRandom random) {
    int at = random.nextInt(word.length());
    int kind = random.nextInt(word.length() < 3 ? 2 : 3);
    String letter = kind == 2 ? "" : Character.toString('a' + random.nextInt(26));
    return word.substring(0, at) + letter + word.substring(kind == 0 ? at : at + 1);
  }

  private String word(SplittableRandom random) {
    return random.nextDouble() < STOP_SHARE ? STOP_WORDS.get(STOPS.draw(random)) : term(random);
  }

  private String term(SplittableRandom random) {
    return vocabulary.get(VOCABULARY.draw(random));
  }

  /** Favours the first choices. */
  private static String any(List<String> choices, SplittableRandom random) {
    return choices.get(new Zipf(choices.size(), 6).draw(random));
  }

  private static List<String> split(String words) {
    return List.of(words.split(" ", -1));
  }
}
