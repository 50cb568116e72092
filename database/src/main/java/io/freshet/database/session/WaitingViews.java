package io.freshet.database.session;

import io.freshet.core.FreshetException;
import io.freshet.core.catalog.ViewDefinition;
import io.freshet.database.Database;
import io.freshet.database.read.OutdatedPlanException;
import io.freshet.database.read.StatementCatalog;
import io.freshet.database.tick.ViewDefinitions;
import io.freshet.engine.Workspace;
import io.freshet.sql.Command;
import io.freshet.sql.Sql;
import io.freshet.sql.share.Lifted;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * New materialized views of a script or a pipeline that have been reported as created, and wait to
 * share a tick and a pass over history. They are created before anything else that the session
 * does, and before it is ready for more, also after an error.
 */
final class WaitingViews {
  private static final int MAX_VIEWS = 4096;

  private record Waiting(Command.CreateView command, Lifted lifted, StatementCatalog catalog) {}

  private final Database database;
  private final Consumer<String> notices;
  private final Map<String, Waiting> waiting = new LinkedHashMap<>();

  WaitingViews(Database database, Consumer<String> notices) {
    this.database = database;
    this.notices = notices;
  }

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  /** Takes a view if nothing should keep it from being created: one of its shape has been. */
  boolean offer(Command.CreateView command, StatementCatalog catalog, Runnable checkCancelled) {
    if (waiting.size() == MAX_VIEWS) {
      create(checkCancelled);
    }
    String name = command.definition().name();
    Lifted lifted =
        command.definition().options().cluster() != null
                || waiting.containsKey(name)
                || database.relations().isTaken(name)
            ? null
            : Lifted.of(command.definition());
    if (lifted == null
        || database.relations().shapes().of(lifted.shape(), lifted.constants()).count() == 0) {
      return false;
    }
    waiting.put(name, new Waiting(command, lifted, catalog));
    return true;
  }

  /** Creates them in their order. If one fails, those after it are not created. */
  void create(Runnable checkCancelled) {
    if (waiting.isEmpty()) {
      return;
    }
    List<Waiting> views = List.copyOf(waiting.values());
    waiting.clear();
    create(views, new Workspace(database.workers(), checkCancelled));
  }

  private void create(List<Waiting> views, Workspace workspace) {
    if (views.size() == 1) {
      createAlone(views.get(0), workspace);
    } else if (!createTogether(views, workspace)) {
      create(views.subList(0, views.size() / 2), workspace);
      create(views.subList(views.size() / 2, views.size()), workspace);
    }
  }

  private boolean createTogether(List<Waiting> views, Workspace workspace) {
    try {
      return new ViewDefinitions(database, new StatementCatalog(database), notices, workspace)
          .createAll(
              views.stream().map(Waiting::command).toList(),
              views.stream().map(Waiting::lifted).toList(),
              () -> views.stream().allMatch(view -> view.catalog().isCurrent()));
    } catch (OutdatedPlanException | FreshetException failure) {
      return false; // One by one they are planned again, and a failure is that of its view.
    }
  }

  private void createAlone(Waiting first, Workspace workspace) {
    Command.CreateView command = first.command();
    for (boolean planned = true; ; planned = false) {
      StatementCatalog catalog = planned ? first.catalog() : new StatementCatalog(database);
      try {
        ViewDefinition view =
            planned ? command.definition() : Sql.planAgain(command.definition(), catalog);
        new ViewDefinitions(database, catalog, notices, workspace)
            .create(
                new Command.CreateView(
                    view, command.ifNotExists(), command.orReplace(), command.backfill()));
        return;
      } catch (OutdatedPlanException unused) {
        workspace.checkCancelled();
      } catch (FreshetException failure) {
        throw failure
            .movedTo(0)
            .withDetail(
                "Materialized view %s and those after it were not created."
                    .formatted(command.definition().name()));
      }
    }
  }
}
