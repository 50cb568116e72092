package io.freshet.database.jar;

import io.freshet.core.page.PageImage;
import io.freshet.core.plan.Routine;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** A database's jars, by their digests. Only the ticker uses it. */
public final class Jars {
  private static final String PAGES = "jar.";
  private static final int PAGE_BYTES = 1 << 20;

  private final Map<String, StoredJar> byDigest = new HashMap<>();

  /** The one object for a digest, which is empty if the database lacks that jar. */
  public StoredJar get(String digest) {
    return byDigest.computeIfAbsent(digest, StoredJar::new);
  }

  public Set<String> digests() {
    return byDigest.keySet();
  }

  /** Forgets the others. A statement that still runs keeps those that it calls. */
  public void retainOnly(Set<Routine.Jar> used) {
    byDigest.values().retainAll(used);
  }

  public void save(Map<String, PageImage> images) {
    byDigest.values().stream()
        .filter(StoredJar::isFilled)
        .forEach(jar -> images.put(PAGES + jar.digest(), image(jar.content())));
  }

  public void restore(Map<String, PageImage> images) {
    images.forEach(
        (name, image) -> {
          if (name.startsWith(PAGES)) {
            ByteArrayOutputStream content = new ByteArrayOutputStream();
            IntStream.range(0, image.count()).mapToObj(image::page).forEach(content::writeBytes);
            get(name.substring(PAGES.length())).fill(content.toByteArray());
          }
        });
  }

  /** The pages never change, so only one checkpoint writes them. */
  private static PageImage image(byte[] content) {
    return new PageImage(
        new long[0],
        new long[(content.length + PAGE_BYTES - 1) / PAGE_BYTES],
        page ->
            Arrays.copyOfRange(
                content, page * PAGE_BYTES, Math.min(content.length, (page + 1) * PAGE_BYTES)));
  }
}
