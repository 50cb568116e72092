package io.freshet.engine.near;

import io.freshet.core.type.Bytes;

/** Finds all of a group, for a limit that rules nothing out. */
final class BlindFinder implements Finder {
  private final Postings groups = new Postings();

  @Override
  public void add(int entry, int group, Bytes value, double bound) {
    groups.add(group, 0, entry);
  }

  @Override
  public void find(int group, Bytes value, double bound, Candidates candidates) {
    groups.offer(groups.find(group, 0), candidates);
  }

  @Override
  public long sizeInBytes() {
    return groups.sizeInBytes();
  }
}
