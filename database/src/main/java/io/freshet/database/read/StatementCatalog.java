package io.freshet.database.read;

import io.freshet.core.catalog.Declaration;
import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.PlainViewDefinition;
import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.ViewDefinition;
import io.freshet.core.plan.Routine;
import io.freshet.database.Database;
import io.freshet.database.catalog.LoneView;
import io.freshet.database.catalog.Member;
import io.freshet.database.catalog.Rejects;
import io.freshet.database.catalog.Stored;
import io.freshet.database.catalog.StoredExternalTable;
import io.freshet.database.catalog.StoredPlainView;
import io.freshet.database.catalog.StoredView;
import io.freshet.database.catalog.Writable;
import io.freshet.database.system.SystemTable;
import io.freshet.database.system.SystemTables;
import io.freshet.database.table.RowRules;
import io.freshet.sql.Catalog;
import io.freshet.sql.share.Membership;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The catalog as one statement sees it: the database's relations, and the virtual ones it names.
 */
public final class StatementCatalog implements Catalog {
  /** What a relation counts as that has no rows until it is read. */
  private static final long ASSUMED_ROWS = 1000;

  private static final long OUTGROWN_FACTOR = 10;

  private final Database database;
  private final List<Relation> named = new ArrayList<>(1);
  private final Map<Writable, RowRules> rules = new HashMap<>(0);
  private final Map<String, List<Routine>> functions = new HashMap<>(0);
  private final Map<Long, Long> estimates = new HashMap<>(0);
  private final Map<Long, VirtualRelation> virtual = new HashMap<>(0);
  private final Map<Long, Stored> staged = new HashMap<>(0);
  private final Map<String, Long> stagedIds = new HashMap<>(0);

  public StatementCatalog(Database database) {
    this.database = database;
  }

  @Override
  public @Nullable Relation relation(@Nullable String schema, String name) {
    SystemTable<?> system = SystemTables.named(schema, name);
    if (system != null) {
      return remember(system.in(database));
    } else if (schema == null || schema.equals(Relation.PUBLIC)) {
      Stored stored = named(name);
      if (stored instanceof StoredExternalTable table) {
        return remember(new FileRelation(table.relation(), table.definition(), database));
      }
      return stored == null ? null : stored.relation();
    }
    Relation rejects = relation(Rejects.ID);
    if (!schema.equals(rejects.schema()) || !name.equals(rejects.name())) {
      return null;
    }
    noteRules(stored(Rejects.ID));
    return rejects;
  }

  @Override
  public Relation relation(long id) {
    VirtualRelation known = virtual.get(id);
    return known != null ? known.relation() : stored(id).relation();
  }

  /** A user's relation, on which the statement depends from now on. */
  public @Nullable Stored named(String name) {
    Long stagedId = stagedIds.get(name);
    if (stagedId != null) {
      return stored(stagedId);
    }
    Stored stored = database.relations().named(name);
    if (stored != null) {
      named.add(stored.relation());
      noteRules(stored);
    }
    return stored;
  }

  public Stored stored(long id) {
    Stored own = staged.get(id);
    return own != null ? own : database.relations().get(id);
  }

  /** Lets this statement alone see a view that it is about to create. */
  public void stage(Stored view) {
    staged.put(view.id(), view);
    stagedIds.put(view.name(), view.id());
  }

  /** Forgets those views, which a remembered statement would keep in memory after their DROP. */
  public void unstage() {
    staged.clear();
    stagedIds.clear();
  }

  @Override
  public Declaration declaration(Relation relation) {
    Declaration declaration = database.relations().writable(relation.id()).rules().declaration();
    if (declaration.columns().size() + declaration.hidden().size() != relation.fields().size()) {
      throw new OutdatedPlanException();
    }
    return declaration;
  }

  @Override
  public Relation given(List<Field> fields) {
    return remember(new GivenRelation(-1L - virtual.size(), fields));
  }

  @Override
  public ViewDefinition view(Relation view) {
    return ((StoredView) stored(view.id())).definition();
  }

  @Override
  public Optional<Membership> membership(Relation view) {
    return stored(view.id()) instanceof Member member
        ? Optional.of(
            new Membership(member.family().definition(), member.family().size(), member.varying()))
        : Optional.empty();
  }

  @Override
  public OptionalInt parallelism(Relation view) {
    return stored(view.id()) instanceof LoneView lone && lone.runsOnCluster()
        ? OptionalInt.of(lone.job().parallelism())
        : OptionalInt.empty();
  }

  @Override
  public PlainViewDefinition plainView(Relation view) {
    return ((StoredPlainView) stored(view.id())).definition();
  }

  @Override
  public Relation file(String path, Map<String, String> options) {
    return remember(FileRelation.inferred(-1L - virtual.size(), path, options, database));
  }

  @Override
  public List<Routine> functions(String name) {
    return functions.computeIfAbsent(name, database.relations().routines()::named);
  }

  @Override
  public long estimatedRows(Relation relation) {
    return virtual.containsKey(relation.id()) && relation.indexes().isEmpty()
        ? ASSUMED_ROWS
        : estimates.computeIfAbsent(relation.id(), this::currentRows);
  }

  /** Whether a relation by whose size the statement was planned has grown or shrunk tenfold. */
  public boolean isOutgrown() {
    for (Map.Entry<Long, Long> estimate : estimates.entrySet()) {
      long then = estimate.getValue();
      long now = exists(estimate.getKey()) ? currentRows(estimate.getKey()) : then;
      if (Math.max(then, now) >= OUTGROWN_FACTOR * Math.max(1, Math.min(then, now))) {
        return true;
      }
    }
    return false;
  }

  /** A system table with indexes has rows for every relation. */
  private long currentRows(long id) {
    if (virtual.containsKey(id)) {
      return ASSUMED_ROWS + database.relations().all().size();
    }
    Stored stored = database.relations().get(id);
    return database.ticker().read(() -> stored.estimatedRows(database.clock().now()));
  }

  /** Whether every stored relation and function that the statement named is still as it was. */
  public boolean isCurrent() {
    for (Relation relation : named) {
      Stored stored = database.relations().named(relation.name());
      if (stored == null || !stored.relation().equals(relation)) {
        return false;
      }
    }
    for (Map.Entry<Writable, RowRules> seen : rules.entrySet()) {
      if (!seen.getKey().rules().equals(seen.getValue())) {
        return false;
      }
    }
    for (Map.Entry<String, List<Routine>> seen : functions.entrySet()) {
      if (!database.relations().routines().named(seen.getKey()).equals(seen.getValue())) {
        return false;
      }
    }
    return true;
  }

  /** Has the statement planned again unless it {@link #isCurrent}. */
  public void checkCurrent() {
    if (!isCurrent()) {
      throw new OutdatedPlanException();
    }
  }

  /** Opens the statement's inputs between two ticks, unless it has to be planned again first. */
  public <T> T open(Supplier<T> opener) {
    return database
        .ticker()
        .read(
            () -> {
              checkCurrent();
              return opener.get();
            });
  }

  /** Each ALTER makes new rules, also one that changes no column. */
  private void noteRules(Stored stored) {
    if (stored instanceof Writable writable) {
      rules.putIfAbsent(writable, writable.rules());
    }
  }

  private boolean exists(long id) {
    return virtual.containsKey(id) || database.relations().exists(id);
  }

  @Nullable VirtualRelation virtual(long id) {
    return virtual.get(id);
  }

  private Relation remember(VirtualRelation relation) {
    virtual.put(relation.relation().id(), relation);
    return relation.relation();
  }
}
