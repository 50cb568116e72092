package io.freshet.database.index;

import io.freshet.core.function.SimilarityFunctions;
import io.freshet.core.function.TokenFunctions;
import io.freshet.core.plan.Proximity;
import io.freshet.core.similar.Jaccard;
import io.freshet.core.similar.TokenBag;
import io.freshet.core.type.Bytes;
import io.freshet.core.type.Elements;
import io.freshet.core.type.EncodedArray;
import io.freshet.core.type.Kind;
import io.freshet.core.type.Type;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An index of an array's elements, or of a text's words. A row has a key for each of its {@link
 * TokenBag tokens}: the token in eight bytes, the number of tokens in two, and the bits of its
 * {@link Signature} in eight. So a search reads only rows of a fitting size, and fetches few that
 * are not near.
 */
final class KeywordMethod implements Signing {
  /** A row with more tokens has only one key, and is fetched by each search that its size suits. */
  private static final int MAX_TOKENS = 30_000;

  private static final Bytes OVERSIZED = key(0, MAX_TOKENS + 1, 0);
  private static final Type WORDS = Type.arrayOf(Type.TEXT);

  private final Type keyType;

  /** What searches have seen of the tokens' lists. Tokens share slots, and threads may race. */
  private final int[] listLengths = new int[1 << 15];

  KeywordMethod(Type keyType) {
    this.keyType = keyType;
  }

  @Override
  public void keys(Bytes value, Consumer<Bytes> keys) {
    long[] tokens = tokens(value);
    if (tokens.length > MAX_TOKENS) {
      keys.accept(OVERSIZED);
      return;
    }
    long bits = signature(tokens).low();
    for (long token : tokens) {
      keys.accept(key(token, tokens.length, bits));
    }
  }

  @Override
  public Signature signature(Bytes value) {
    return signature(tokens(value));
  }

  @Override
  public Predicate<Signature> sieve(Sought sought) {
    return sieve(sought, tokens(sought));
  }

  @Override
  public @Nullable Finder finder(Sought sought) {
    long[] tokens = tokens(sought);
    int size = tokens.length;
    Predicate<Signature> sieve = sieve(sought, tokens);
    if (sought.measure() == Proximity.Measure.CONTAINS) {
      return size == 0 ? null : search(tokens, 1, size, done -> Integer.MAX_VALUE, sieve);
    } else if (sought.bound() <= 0) {
      return null;
    } else if (sought.bound() > 1 || size == 0) {
      return entries -> new long[0];
    }
    Jaccard jaccard = new Jaccard(sought.bound());
    // A row that lacks the tokens read so far can share only the rest, which limits both sizes.
    Jaccard ofBoth = new Jaccard(sought.bound() / (1 + sought.bound()));
    return search(
        tokens,
        jaccard.prefix(size),
        jaccard.leastSize(size),
        done -> ofBoth.greatestSize(size - done) - size,
        sieve);
  }

  private Finder search(
      long[] tokens,
      int needed,
      int leastSize,
      IntUnaryOperator greatestSize,
      Predicate<Signature> sieve) {
    Predicate<Bytes> fits = key -> sieve.test(signatureIn(key));
    List<Clues.Clue> clues = new ArrayList<>();
    for (long token : tokens) {
      int slot = (int) (token >>> Integer.SIZE) & (listLengths.length - 1);
      clues.add(
          new Clues.Clue() {
            @Override
            public List<Clues.Range> ranges(int done) {
              return List.of(
                  new Clues.Range(
                      key(token, Math.min(leastSize, MAX_TOKENS), 0),
                      key(token, Math.min(greatestSize.applyAsInt(done), MAX_TOKENS), -1),
                      fits));
            }

            @Override
            public int expectedEntries() {
              return listLengths[slot];
            }

            @Override
            public void expect(int entries) {
              listLengths[slot] = Math.max(listLengths[slot], entries);
            }
          });
    }
    Finder search = new Clues(clues, needed);
    return greatestSize.applyAsInt(0) <= MAX_TOKENS
        ? search
        : new AnyOf(List.of(search, Clues.of(new Clues.Range(OVERSIZED, OVERSIZED, key -> true))));
  }

  private static Predicate<Signature> sieve(Sought sought, long[] tokens) {
    Signature wanted = signature(tokens);
    if (sought.measure() == Proximity.Measure.CONTAINS) {
      return row -> wanted.missingIn(row) == 0;
    }
    int spare =
        sought.bound() > 0 ? new Jaccard(sought.bound()).prefix(wanted.size()) - 1 : wanted.size();
    return row -> {
      // Nearly every row fails this test, which spares it a division.
      if (wanted.missingIn(row) > spare) {
        return false;
      }
      int most =
          Math.min(wanted.size() - wanted.missingIn(row), row.size() - row.missingIn(wanted));
      return SimilarityFunctions.jaccard(most, wanted.size(), row.size()) >= sought.bound();
    };
  }

  private long[] tokens(Bytes value) {
    return keyType.kind() == Kind.ARRAY
        ? TokenBag.of(keyType, value)
        : TokenBag.of(WORDS, TokenFunctions.words(value));
  }

  /** Containment takes no notice of repeats. */
  private static long[] tokens(Sought sought) {
    Type type = sought.near().sought().type();
    if (sought.measure() == Proximity.Measure.JACCARD) {
      return TokenBag.of(type, sought.value());
    }
    LongSet tokens = new LongOpenHashSet();
    for (Elements elements = new Elements(sought.value()); elements.next(); ) {
      EncodedArray alone = new EncodedArray(0);
      alone.add(elements.current());
      tokens.add(TokenBag.of(type, alone.build())[0]);
    }
    return tokens.toLongArray();
  }

  private static Signature signature(long[] tokens) {
    long bits = 0;
    for (long token : tokens) {
      bits |= 1L << token;
    }
    return new Signature(tokens.length, bits, 0);
  }

  private static Bytes key(long token, int size, long bits) {
    return Bytes.of(
        ByteBuffer.allocate(18).putLong(token).putShort((short) size).putLong(bits).array());
  }

  private static Signature signatureIn(Bytes key) {
    ByteBuffer fields = ByteBuffer.wrap(key.array(), key.offset() + Long.BYTES, 10);
    return new Signature(fields.getShort(), fields.getLong(), 0);
  }
}
