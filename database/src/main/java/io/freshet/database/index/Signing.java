package io.freshet.database.index;

import io.freshet.core.type.Bytes;
import java.util.function.Predicate;

/** A kind of index that spares a search most of a stream's events before they are indexed. */
public interface Signing extends IndexMethod {
  /** That of a value of the index's key. */
  Signature signature(Bytes value);

  /** A test that the signature of every value near the sought one passes. */
  Predicate<Signature> sieve(Sought sought);
}
