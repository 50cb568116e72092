package io.freshet.database.catalog;

import static java.util.Objects.requireNonNull;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.catalog.Index;
import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.Retention;
import io.freshet.core.catalog.StreamDefinition;
import io.freshet.core.page.PageImage;
import io.freshet.engine.Receiver;
import io.freshet.engine.Snapshot;
import io.freshet.storage.History;
import io.freshet.storage.table.TableStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The streams, tables, views and functions, by name and by id. Any thread may look one up; only the
 * ticker changes them. A relation's id is greater than those of all that it reads.
 */
public final class Relations {
  private static final long FIRST_USER_ID = 100;

  /** Hears of the relations that ticks add and remove. */
  public interface Listener {
    void added(Stored stored);

    /** It can still be read, and any view that replaces it has been added. */
    void removing(Stored stored);
  }

  private final Map<String, Stored> byName = new ConcurrentHashMap<>();
  private final Map<Long, Stored> byId = new ConcurrentHashMap<>();
  private final Map<Long, StoredStream> streams = new ConcurrentHashMap<>();
  private final Map<Long, StoredTable> tables = new ConcurrentHashMap<>();
  private final Map<Long, StoredExternalTable> externalTables = new ConcurrentHashMap<>();
  private final Routines routines = new Routines();
  private final Map<String, Stored> byIndexName = new ConcurrentHashMap<>();
  private final Map<Long, Stored> byIndexId = new ConcurrentHashMap<>();
  private final TableStore tableStore = new TableStore();
  private final Map<Long, Circuit> circuits = new HashMap<>();
  private final Map<Long, Family> families = new ConcurrentHashMap<>();
  private final Shapes shapes = new Shapes();
  private final SavedCatalog saved = new SavedCatalog(this);
  private final Dependencies dependencies = new Dependencies();
  private final Receipts receipts = new Receipts();
  private final Feeds feeds = new Feeds(this);
  private final AtomicLong nextId = new AtomicLong(FIRST_USER_ID);

  private final List<Listener> listeners = new ArrayList<>(1);

  public Relations() {
    startRejects(new History(), Rejects.DEFINITION.retention());
  }

  /** Call it before any tick. */
  public void listen(Listener listener) {
    listeners.add(listener);
  }

  public long newId() {
    return nextId.getAndIncrement();
  }

  /** The user's relation with a name, if there is one. */
  public @Nullable Stored named(String name) {
    return byName.get(name);
  }

  public boolean exists(long id) {
    return byId.containsKey(id);
  }

  /** A relation that a statement was planned against. */
  public Stored get(long id) {
    Stored stored = byId.get(id);
    if (stored == null) {
      throw SqlState.UNDEFINED_TABLE.error("a relation that the statement uses has been dropped");
    }
    return stored;
  }

  public StoredStream stream(long id) {
    return (StoredStream) get(id);
  }

  public StoredTable table(long id) {
    return (StoredTable) get(id);
  }

  public boolean isTable(long id) {
    return tables.containsKey(id);
  }

  public Writable writable(long id) {
    return (Writable) get(id);
  }

  /** The stream or table that a writer names. */
  public Writable writable(String name) {
    Stored stored = named(name);
    if (stored == null) {
      throw SqlState.UNDEFINED_TABLE.error("stream or table \"" + name + "\" does not exist");
    }
    if (stored instanceof Writable writable) {
      return writable;
    }
    throw SqlState.WRONG_OBJECT_TYPE.error("\"" + name + "\" is not a stream or a table");
  }

  public @Nullable Stored withIndex(String name) {
    return byIndexName.get(name);
  }

  public @Nullable Stored withIndex(long id) {
    return byIndexId.get(id);
  }

  public Collection<StoredTable> tables() {
    return tables.values();
  }

  public Collection<StoredExternalTable> externalTables() {
    return externalTables.values();
  }

  public Routines routines() {
    return routines;
  }

  public TableStore tableStore() {
    return tableStore;
  }

  public Collection<Stored> all() {
    return byId.values();
  }

  /** The relation with an id, if there is one. */
  public @Nullable Stored find(long id) {
    return byId.get(id);
  }

  /** Every stream, the rejects too. */
  public Collection<StoredStream> streams() {
    return streams.values();
  }

  public Stream<StoredView> views() {
    return byId.values().stream().filter(StoredView.class::isInstance).map(StoredView.class::cast);
  }

  /** The circuit of a view or a family, if there is one. For the ticker alone. */
  public @Nullable Circuit circuit(long id) {
    return circuits.get(id);
  }

  /** For the ticker alone. */
  public Collection<Circuit> circuits() {
    return circuits.values();
  }

  public @Nullable Family family(long id) {
    return families.get(id);
  }

  Collection<Family> families() {
    return families.values();
  }

  public Shapes shapes() {
    return shapes;
  }

  public Feeds feeds() {
    return feeds;
  }

  public Receipts receipts() {
    return receipts;
  }

  /** Whether a relation or an index has a name. */
  public boolean isTaken(String name) {
    return byName.containsKey(name) || byIndexName.containsKey(name);
  }

  public void checkNameIsFree(String name) {
    if (isTaken(name)) {
      throw duplicate(name);
    }
  }

  public static FreshetException duplicate(String name) {
    return SqlState.DUPLICATE_TABLE.error("relation \"" + name + "\" already exists");
  }

  public Dependencies dependencies() {
    return dependencies;
  }

  /** Adds a relation. A view takes over the name of one that is about to be removed. */
  public void add(Stored stored) {
    if (!(stored instanceof Member)) {
      saved.add(stored);
    }
    link(stored);
    listeners.forEach(listener -> listener.added(stored));
  }

  public void add(Family family) {
    saved.add(family);
    link(family);
  }

  /** Has a family compute some new views' rows. They are still to be {@link #add added}. */
  public List<Member> admit(Change.CreateMembers group) {
    return requireNonNull(family(group.family())).admit(group, this::get);
  }

  /** Removes a relation that nothing follows, and its family if it was the last of that. */
  public void remove(Stored stored) {
    listeners.forEach(listener -> listener.removing(stored));
    byName.remove(stored.name(), stored);
    dependencies.remove(stored);
    byId.remove(stored.id());
    if (stored instanceof Member member) {
      leave(member);
      return;
    }
    saved.remove(stored.slot);
    if (stored instanceof StoredStream stream) {
      streams.remove(stream.id());
      forgetIndexes(stream);
      stream.history().clear();
    } else if (stored instanceof StoredTable table) {
      tables.remove(table.id());
      forgetIndexes(table);
      table.clear();
    } else if (stored instanceof LoneView view) {
      shapes.remove(view);
      disconnect(view.circuit());
    } else if (stored instanceof StoredExternalTable) {
      externalTables.remove(stored.id());
    } else if (stored instanceof StoredFunction function) {
      routines.remove(function.routine());
    }
  }

  public void alter(Change.Alter change, long now) {
    Stored stored = get(change.relation());
    forgetIndexes(stored);
    if (stored instanceof StoredTable table) {
      table.alter(change);
    } else {
      ((StoredStream) stored).alter(change, now);
      if (change instanceof Change.SetOptions) {
        var unused = feeds().holdWatermark(stored, now);
      }
    }
    nameIndexes(stored);
    saved.update(stored);
  }

  public void countRejects(Stored stored, long count) {
    stored.rejected += count;
    saved.update(stored);
  }

  public void setJob(Change.SetJob change) {
    LoneView view = (LoneView) get(change.view());
    view.setJob(change.state());
    countRejects(view, change.rejected());
  }

  public void record(Change.Receipt receipt) {
    if (receipt.rejected() > 0) {
      countRejects(get(receipt.stream()), receipt.rejected());
    }
    if (receipt.key() != null) {
      receipts.add(receipt);
    }
  }

  /** Adds the pages of the catalog and of every view, and returns the snapshots that keep them. */
  public List<Snapshot<?>> save(Map<String, PageImage> images) {
    return saved.save(images, nextId.get());
  }

  /** Takes what {@link #save} gave, and the streams' histories. */
  public void restore(Map<String, PageImage> images, Map<Long, History> histories) {
    saved.restore(images, histories).ifPresent(id -> nextId.accumulateAndGet(id, Math::max));
  }

  /** Keeps {@link #newId} from giving an id that the log or a checkpoint has. */
  void reserve(long id) {
    nextId.accumulateAndGet(id + 1, Math::max);
  }

  void startRejects(History history, Retention retention) {
    StreamDefinition definition =
        Rejects.DEFINITION.withOptions(retention, Rejects.DEFINITION.undeclared(), null);
    StoredStream rejects = new StoredStream(Rejects.ID, Relation.SYSTEM, definition, history);
    byId.put(Rejects.ID, rejects);
    streams.put(Rejects.ID, rejects);
  }

  void link(Family family) {
    reserve(family.id());
    families.put(family.id(), family);
    shapes.add(family);
    connect(family.circuit());
  }

  void link(Stored stored) {
    reserve(stored.id());
    if (stored instanceof StoredStream stream) {
      streams.put(stream.id(), stream);
      nameIndexes(stream);
    } else if (stored instanceof StoredTable table) {
      tables.put(table.id(), table);
      nameIndexes(table);
    } else if (stored instanceof LoneView view) {
      shapes.add(view);
      connect(view.circuit());
    }
    dependencies.add(stored);
    byId.put(stored.id(), stored);
    byName.put(stored.name(), stored);
    if (stored instanceof StoredExternalTable table) {
      externalTables.put(table.id(), table);
    } else if (stored instanceof StoredFunction function) {
      routines.add(function.routine());
    }
  }

  private void nameIndexes(Stored stored) {
    for (Index index : stored.relation().indexes()) {
      byIndexName.put(index.name(), stored);
      byIndexId.put(index.id(), stored);
      reserve(index.id());
    }
  }

  private void forgetIndexes(Stored stored) {
    for (Index index : stored.relation().indexes()) {
      byIndexName.remove(index.name());
      byIndexId.remove(index.id());
    }
  }

  private void connect(Circuit circuit) {
    circuits.put(circuit.id(), circuit);
    for (Receiver receiver : circuit.receivers()) {
      Stored input = get(receiver.scan().relation());
      boolean first = !input.hasFollowers();
      input.follow(receiver);
      if (first) {
        feeds.demandChanged(input);
      }
    }
  }

  private void disconnect(Circuit circuit) {
    circuits.remove(circuit.id());
    for (Receiver receiver : circuit.receivers()) {
      Stored input = get(receiver.scan().relation());
      input.unfollow(receiver);
      if (!input.hasFollowers()) {
        feeds.demandChanged(input);
      }
    }
  }

  private void leave(Member member) {
    Family family = member.family();
    family.remove(member, this::get);
    if (family.size() == 0) {
      saved.remove(family.slot);
      families.remove(family.id());
      shapes.remove(family.definition().shape(), family);
      disconnect(family.circuit());
    }
  }
}
