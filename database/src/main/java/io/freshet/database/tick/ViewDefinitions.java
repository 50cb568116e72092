package io.freshet.database.tick;

import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.PlainViewDefinition;
import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.ViewDefinition;
import io.freshet.core.catalog.ViewText;
import io.freshet.database.Database;
import io.freshet.database.catalog.Change;
import io.freshet.database.catalog.JobState;
import io.freshet.database.catalog.LoneView;
import io.freshet.database.catalog.Relations;
import io.freshet.database.catalog.Stored;
import io.freshet.database.catalog.StoredView;
import io.freshet.database.read.OutdatedPlanException;
import io.freshet.database.read.StatementCatalog;
import io.freshet.engine.Dataflow;
import io.freshet.engine.Workspace;
import io.freshet.sql.Command;
import io.freshet.sql.Sql;
import io.freshet.sql.share.Lifted;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One statement that creates or replaces a view. It holds no lock while it works: if the catalog
 * has changed under it by the end, it must be planned and run again.
 */
public final class ViewDefinitions {
  private final Database database;
  private final Relations relations;
  private final StatementCatalog catalog;
  private final Consumer<String> notices;
  private final Workspace workspace;

  /**
   * @param catalog with which this statement alone was planned
   */
  public ViewDefinitions(
      Database database, StatementCatalog catalog, Consumer<String> notices, Workspace workspace) {
    this.database = database;
    this.catalog = catalog;
    this.notices = notices;
    this.workspace = workspace;
    relations = database.relations();
  }

  public void create(Command.CreatePlainView command) {
    PlainViewDefinition view = command.definition();
    Stored old = command.orReplace() ? toReplace(view.name(), Relation.Category.VIEW) : null;
    Swap swap = swap(view.name(), view.text(), old);
    if (old != null) {
      checkColumns(old, view.fields());
    }
    Change.CreatePlainView creation = new Change.CreatePlainView(relations.newId(), view);
    create(swap, command.ifNotExists(), false, (staged, shares) -> staged.add(creation, old));
  }

  /** Returns once the view is current. */
  public void create(Command.CreateView command) {
    ViewDefinition view = command.definition();
    StoredView old =
        command.orReplace()
            ? (StoredView) toReplace(view.name(), Relation.Category.MATERIALIZED_VIEW)
            : null;
    if (old != null && whileCurrent(() -> changesNothing(old, command))) {
      return;
    }
    if (view.options().cluster() != null) {
      checkReplaceable(old == null ? null : view);
      new Definitions(database, notices)
          .create(view.name(), command.ifNotExists(), () -> createOnCluster(command));
      return;
    }
    checkReplaceable(old == null ? null : old.definition());
    Swap swap = swap(view.name(), view.text(), old);
    if (old != null && !swap.dependents().isEmpty()) {
      checkColumns(old, view.fields());
    }
    create(
        swap,
        command.ifNotExists(),
        !command.backfill(),
        (staged, shares) ->
            staged.add(
                List.of(
                    wanted(
                        command,
                        old,
                        shares && swap.dependents().isEmpty() ? Lifted.of(view) : null))));
  }

  /**
   * Creates views that replace none and read none of each other, at one tick.
   *
   * @param isCurrent whether their plans still hold
   * @return false, having done nothing, if together they have too many past rows
   */
  public boolean createAll(
      List<Command.CreateView> commands, List<Lifted> lifted, BooleanSupplier isCurrent) {
    try (StagedViews staged = new StagedViews(database, catalog)) {
      staged.add(
          IntStream.range(0, commands.size())
              .mapToObj(i -> wanted(commands.get(i), null, lifted.get(i)))
              .toList());
      finish(
          staged,
          () -> {
            commands.forEach(command -> relations.checkNameIsFree(command.definition().name()));
            return isCurrent.getAsBoolean();
          });
      return true;
    } catch (Admission.TooManyRowsException tooMany) {
      return false;
    }
  }

  private void createOnCluster(Command.CreateView command) {
    ViewDefinition wanted = command.definition();
    JobState job = database.cluster().newJob(wanted, command.backfill(), notices);
    List<String> said = new ArrayList<>();
    Supplier<Runnable> commit =
        () -> {
          catalog.checkCurrent();
          relations.checkNameIsFree(wanted.name());
          long now = database.clock().now();
          NewView.Reach reach = command.backfill() ? NewView.Reach.RETAINED : NewView.Reach.NONE;
          NewView view = new NewView(relations.newId(), wanted, null, reach, relations::get, now);
          Change.CreateView creation = view.creation(true);
          // What cannot be compiled must fail before the tick.
          var unused = LoneView.of(creation, relations::get, Dataflow.SavedState.NONE);
          Map<Long, Long> starts = new HashMap<>(creation.startOffsets());
          starts.keySet().removeAll(job.delivered().externals().keySet());
          said.addAll(view.notices(starts));
          database
              .ticker()
              .tick(now, List.of(creation, new Change.SetJob(view.id(), job, 0)), List.of());
          return database
              .cluster()
              .launch(view.id(), view.startOffsets(false), workspace::checkCancelled);
        };
    database.ticker().exclusively(commit).run();
    said.forEach(notices);
  }

  private static void checkReplaceable(@Nullable ViewDefinition view) {
    if (view != null && view.options().cluster() != null) {
      throw SqlState.FEATURE_NOT_SUPPORTED
          .error(
              "replacing materialized view %s, or a view that it reads, is not supported on the cluster"
                  .formatted(view.name()))
          .withHint("Drop it, and create it again.");
    }
  }

  private static StagedViews.Wanted wanted(
      Command.CreateView command, @Nullable StoredView old, @Nullable Lifted lifted) {
    NewView.Reach reach = command.backfill() ? NewView.Reach.RETAINED : NewView.Reach.NONE;
    return new StagedViews.Wanted(command.definition(), old, reach, lifted, !command.backfill());
  }

  /** Stages the view that a statement names, as a member of a family only if it may be. */
  private interface Staging {
    void stage(StagedViews staged, boolean shares);
  }

  private void create(Swap swap, boolean ifNotExists, boolean mayForget, Staging first) {
    Runnable work =
        () -> {
          try {
            swapIn(swap, mayForget, first, true);
          } catch (Admission.TooManyRowsException tooMany) {
            swapIn(swap, mayForget, first, false);
          }
        };
    if (swap.old() != null) {
      work.run();
    } else {
      new Definitions(database, notices).create(swap.name(), ifNotExists, work);
    }
  }

  private void swapIn(Swap swap, boolean mayForget, Staging first, boolean shares) {
    try (StagedViews staged = new StagedViews(database, catalog)) {
      whileCurrent(
          () -> {
            first.stage(staged, shares);
            rebuildDependents(swap, mayForget, shares, staged);
            return finish(staged, () -> isCurrent(swap));
          });
    }
  }

  private void rebuildDependents(Swap swap, boolean mayForget, boolean shares, StagedViews staged) {
    Set<String> used = new HashSet<>();
    swap.dependents()
        .forEach(dependent -> used.addAll(dependent.text().orElseThrow().uses().keySet()));
    for (Stored dependent :
        swap.dependents().stream().sorted(Comparator.comparingLong(Stored::id)).toList()) {
      if (dependent instanceof StoredView old) {
        ViewDefinition wanted = planAgain(old);
        if (!wanted.equals(old.definition())) {
          checkReplaceable(wanted);
          Lifted lifted = shares && !used.contains(old.name()) ? Lifted.of(wanted) : null;
          staged.add(
              List.of(new StagedViews.Wanted(wanted, old, NewView.Reach.SAME, lifted, mayForget)));
        }
      }
    }
  }

  private ViewDefinition planAgain(StoredView dependent) {
    try {
      return Sql.planAgain(dependent.definition(), catalog);
    } catch (FreshetException failure) {
      throw failure.movedTo(0).withDetail("This arose in " + dependent + ", a dependent.");
    }
  }

  private boolean finish(StagedViews staged, BooleanSupplier isCurrent) {
    staged.catchUp(workspace);
    Supplier<Optional<List<String>>> commit =
        () ->
            isCurrent.getAsBoolean() && staged.isCurrent()
                ? Optional.of(staged.commit())
                : Optional.empty();
    database.ticker().exclusively(commit).orElseThrow(OutdatedPlanException::new).forEach(notices);
    if (staged.replayMayDiffer()) {
      database.ticker().checkpoint();
    }
    return true;
  }

  private boolean isCurrent(Swap swap) {
    Stored old = swap.old();
    if (!catalog.isCurrent()) {
      return false;
    } else if (old == null) {
      relations.checkNameIsFree(swap.name());
    }
    return old == null || dependents(old).equals(swap.dependents());
  }

  /** Does work whose failure may be only for want of a relation that has been replaced. */
  private <T> T whileCurrent(Supplier<T> work) {
    try {
      return work.get();
    } catch (FreshetException failure) {
      if (failure.state() == SqlState.UNDEFINED_TABLE && !catalog.isCurrent()) {
        throw new OutdatedPlanException();
      }
      throw failure;
    }
  }

  private @Nullable Stored toReplace(String name, Relation.Category category) {
    Stored old = catalog.named(name);
    if (old != null && old.relation().category() != category) {
      throw SqlState.WRONG_OBJECT_TYPE.error("\"" + name + "\" is not a " + Stored.noun(category));
    }
    return old;
  }

  private boolean changesNothing(StoredView old, Command.CreateView command) {
    return old.definition().equals(command.definition())
        && !(command.backfill()
            && old.definition().options().cluster() == null
            && NewView.lacksHistory(old, catalog::stored, database.clock().now()));
  }

  private Swap swap(String name, ViewText text, @Nullable Stored old) {
    Set<Stored> dependents = old == null ? Set.of() : database.ticker().read(() -> dependents(old));
    if (old != null
        && Stream.concat(Stream.of(old), dependents.stream())
            .anyMatch(view -> text.uses().containsKey(view.relation().name()))) {
      throw SqlState.INVALID_OBJECT_DEFINITION.error(old + " cannot depend on itself");
    }
    return new Swap(name, old, dependents);
  }

  private Set<Stored> dependents(Stored stored) {
    return relations.dependencies().on(Set.of(stored)).keySet();
  }

  /** What depends on a view counts on its columns, so it can only gain more. */
  private static void checkColumns(Stored old, List<Field> fields) {
    List<Field> before = old.relation().fields().stream().filter(field -> !field.hidden()).toList();
    if (fields.size() < before.size()) {
      throw SqlState.INVALID_TABLE_DEFINITION.error("cannot drop columns from view");
    }
    for (int column = 0; column < before.size(); column++) {
      Field was = before.get(column);
      Field is = fields.get(column);
      if (!was.name().equals(is.name())) {
        throw SqlState.INVALID_TABLE_DEFINITION.error(
            "cannot change name of view column \"%s\" to \"%s\"".formatted(was.name(), is.name()));
      }
      if (!was.type().equals(is.type())) {
        throw SqlState.INVALID_TABLE_DEFINITION.error(
            "cannot change data type of view column \"%s\" from %s to %s"
                .formatted(was.name(), was.type(), is.type()));
      }
    }
  }

  /** The name that a view takes, with the view that has it now, and all that depend on that. */
  private record Swap(String name, @Nullable Stored old, Set<Stored> dependents) {}
}
