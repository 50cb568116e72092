package io.freshet.flink;

import static java.util.Objects.requireNonNull;

import io.freshet.core.FreshetException;
import io.freshet.core.page.PageImage;
import io.freshet.core.type.Bytes;
import io.freshet.database.catalog.StoredForm;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.jspecify.annotations.Nullable;

/**
 * The pages of one task's shards, as Flink's keyed state. A shard is a key group, so Flink moves it
 * whole when the job is rescaled. Only the pages that have changed are written.
 */
final class SavedShards {
  private static final ValueStateDescriptor<byte[]> PAGES =
      new ValueStateDescriptor<>("pages", BytePrimitiveArraySerializer.INSTANCE);

  /** The name under which a shard lists its parts. Any other is a page's. */
  private static final String PARTS = "";

  /** One structure of a shard. */
  @SuppressWarnings("ArrayRecordComponent") // It is only written and read.
  record Part(String name, long[] header, int pages) {}

  private final KeyedStateBackend<Integer> backend;
  private final int[] keys;

  /** Of the pages as they were last written or read, by shard and part. */
  private final Map<List<Object>, long[]> versions = new HashMap<>();

  /** Of each shard's parts, as last written. */
  private final Map<Integer, byte[]> lists = new HashMap<>();

  /**
   * @param keys for each shard, one of its key group
   */
  SavedShards(KeyedStateBackend<Integer> backend, int[] keys) {
    this.backend = backend;
    this.keys = keys;
  }

  Map<String, PageImage> read(int shard) {
    byte[] list = get(shard, PARTS);
    Map<String, PageImage> images = new HashMap<>();
    for (Part part : list == null ? new Part[0] : StoredForm.read(Bytes.of(list), Part[].class)) {
      long[] unchanged = new long[part.pages()];
      versions.put(List.of(shard, part.name()), unchanged);
      // A backend may keep the very array, and an operator changes its pages in place.
      images.put(
          part.name(),
          new PageImage(
              part.header(),
              unchanged,
              page -> requireNonNull(get(shard, name(part.name(), page))).clone()));
    }
    return images;
  }

  void write(int shard, Map<String, PageImage> images) {
    List<Part> parts = new ArrayList<>();
    images.forEach(
        (name, image) -> {
          long[] known = versions.put(List.of(shard, name), image.versions());
          for (int page = 0; page < image.count(); page++) {
            if (known == null || page >= known.length || known[page] != image.versions()[page]) {
              put(shard, name(name, page), image.page(page).clone());
            }
          }
          parts.add(new Part(name, image.header(), image.count()));
        });
    byte[] list = StoredForm.write(parts);
    if (!Arrays.equals(list, lists.put(shard, list))) {
      put(shard, PARTS, list);
    }
  }

  private byte @Nullable [] get(int shard, String name) {
    try {
      return state(shard, name).value();
    } catch (Exception failure) {
      throw FreshetException.from(failure);
    }
  }

  private void put(int shard, String name, byte[] content) {
    try {
      state(shard, name).update(content);
    } catch (Exception failure) {
      throw FreshetException.from(failure);
    }
  }

  private ValueState<byte[]> state(int shard, String name) throws Exception {
    backend.setCurrentKey(keys[shard]);
    return backend.getPartitionedState(name, StringSerializer.INSTANCE, PAGES);
  }

  private static String name(String part, int page) {
    return part + "/" + page;
  }
}
