package io.freshet.database.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.Retention;
import io.freshet.core.page.PageImage;
import io.freshet.core.type.Bytes;
import io.freshet.database.jar.Jars;
import io.freshet.engine.Dataflow;
import io.freshet.engine.Snapshot;
import io.freshet.storage.History;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.PrimitiveIterator;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Saves the relations, with their views' state, as a checkpoint's pages, and restores them. */
final class SavedCatalog {
  private static final String CATALOG_PAGES = "catalog";
  private static final String RECEIPT_PAGES = "receipts";
  private static final String REJECT_PAGES = "rejects";
  private static final String MEMBER_PAGES = "members.";
  private static final int ENTRIES_PER_PAGE = 128;

  /** What a checkpoint says of a relation or a family. */
  record Entry(
      Change.Create creation,
      long rejected,
      StoredTable.@Nullable Counts counts,
      @Nullable Watermark watermark,
      @Nullable JobState job) {
    static Entry of(Stored stored) {
      return new Entry(
          ((Declared) stored).creation(),
          stored.rejected,
          stored instanceof StoredTable table ? table.counts() : null,
          stored instanceof StoredStream stream && stream.definition().lateness() != null
              ? stream.watermark
              : null,
          stored instanceof LoneView view ? view.jobIfAny() : null);
    }
  }

  private final Relations relations;
  private final SavedList<Entry> entries = new SavedList<>(ENTRIES_PER_PAGE);
  private long rejectsVersion;

  SavedCatalog(Relations relations) {
    this.relations = relations;
  }

  void add(Stored stored) {
    stored.slot = entries.add(Entry.of(stored));
  }

  void add(Family family) {
    family.slot = entries.add(new Entry(family.creation(), 0, null, null, null));
  }

  void update(Stored stored) {
    if (stored instanceof Member member) {
      member.family().roster().set(member.number(), member);
    } else if (stored.id() == Rejects.ID) {
      rejectsVersion++;
    } else {
      entries.set(stored.slot, Entry.of(stored));
    }
  }

  void remove(int slot) {
    entries.set(slot, null);
  }

  List<Snapshot<?>> save(Map<String, PageImage> images, long nextId) {
    for (StoredTable table : relations.tables()) {
      if (!table.counts().equals(requireNonNull(entries.get(table.slot)).counts())) {
        update(table);
      }
    }
    relations.streams().stream()
        .filter(stream -> stream.definition().lateness() != null)
        .forEach(this::update);
    images.put(
        CATALOG_PAGES, entries.image(nextId, page -> StoredForm.write(page.toArray(Entry[]::new))));
    Retention kept = relations.stream(Rejects.ID).definition().retention();
    images.put(
        REJECT_PAGES,
        new PageImage(new long[0], new long[] {rejectsVersion}, page -> StoredForm.write(kept)));
    relations.routines().jars().save(images);
    images.put(RECEIPT_PAGES, relations.receipts().image());
    relations.feeds().save(images);
    relations
        .families()
        .forEach(
            family -> images.put(MEMBER_PAGES + family.id(), family.roster().image(family.id())));
    List<Snapshot<?>> snapshots = new ArrayList<>();
    for (Circuit circuit : relations.circuits()) {
      Snapshot<Map<String, Map<String, PageImage>>> state = circuit.dataflow().state();
      snapshots.add(state);
      state
          .value()
          .forEach(
              (shard, parts) ->
                  parts.forEach(
                      (part, image) -> images.put(circuit.id() + "." + shard + "/" + part, image)));
    }
    return snapshots;
  }

  /** Returns the next id, unless there is no checkpoint. */
  OptionalLong restore(Map<String, PageImage> images, Map<Long, History> histories) {
    PageImage catalog = images.get(CATALOG_PAGES);
    if (catalog == null) {
      return OptionalLong.empty();
    }
    Jars jars = relations.routines().jars();
    jars.restore(images);
    relations.receipts().restore(requireNonNull(images.get(RECEIPT_PAGES)));
    relations.feeds().restore(images);
    relations.startRejects(
        requireNonNull(histories.get(Rejects.ID)),
        StoredForm.read(
            Bytes.of(requireNonNull(images.get(REJECT_PAGES)).page(0)), Retention.class));
    Map<String, Map<String, PageImage>> shards = new HashMap<>();
    images.forEach(
        (name, image) -> {
          int slash = name.indexOf('/');
          shards
              .computeIfAbsent(name.substring(0, slash + 1), shard -> new HashMap<>())
              .put(name.substring(slash + 1), image);
        });
    for (int slot : readEntries(catalog).values()) {
      Entry entry = requireNonNull(entries.get(slot));
      long id = entry.creation().id();
      Dataflow.SavedState state = shard -> shards.getOrDefault(id + "." + shard + "/", Map.of());
      if (entry.creation() instanceof Change.CreateFamily creation) {
        Family family = Family.of(creation, relations::get, state);
        family.slot = slot;
        relations.link(family);
        family
            .roster()
            .restore(
                requireNonNull(images.get(MEMBER_PAGES + id)),
                jars,
                group -> relations.admit(group).forEach(relations::link));
        family.sweep();
      } else {
        Stored stored = restore(entry, state, histories);
        stored.slot = slot;
        stored.rejected = entry.rejected();
        relations.link(stored);
      }
    }
    return OptionalLong.of(catalog.header()[0]);
  }

  /** Returns their slots by their ids. */
  private SortedMap<Long, Integer> readEntries(PageImage catalog) {
    SortedMap<Long, Integer> slots = new TreeMap<>();
    PrimitiveIterator.OfInt firstSlots =
        IntStream.iterate(0, slot -> slot + ENTRIES_PER_PAGE).iterator();
    entries.restore(
        catalog,
        page -> {
          int slot = firstSlots.nextInt();
          for (Entry entry : StoredForm.read(page, Entry[].class, relations.routines().jars())) {
            if (entry != null) {
              entries.set(slot, entry);
              slots.put(entry.creation().id(), slot);
            }
            slot++;
          }
        });
    return slots;
  }

  private Stored restore(Entry entry, Dataflow.SavedState state, Map<Long, History> histories) {
    if (entry.creation() instanceof Change.CreateStream creation) {
      History history = requireNonNull(histories.get(creation.id()));
      StoredStream stream =
          new StoredStream(creation.id(), Relation.PUBLIC, creation.definition(), history);
      stream.watermark = requireNonNullElse(entry.watermark(), Watermark.NONE);
      return stream;
    } else if (entry.creation() instanceof Change.CreateTable creation) {
      StoredTable table = new StoredTable(creation, relations.tableStore());
      table.restore(requireNonNull(entry.counts()));
      return table;
    } else if (entry.creation() instanceof Change.CreateExternalTable creation) {
      return new StoredExternalTable(creation);
    } else if (entry.creation() instanceof Change.CreateFunction creation) {
      return new StoredFunction(creation.routine());
    }
    if (entry.creation() instanceof Change.CreatePlainView creation) {
      return new StoredPlainView(creation);
    }
    LoneView view = LoneView.of((Change.CreateView) entry.creation(), relations::get, state);
    view.setJob(entry.job());
    return view;
  }
}
