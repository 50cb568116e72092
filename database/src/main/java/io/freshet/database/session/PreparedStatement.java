package io.freshet.database.session;

import io.freshet.Prepared;
import io.freshet.Result;
import io.freshet.core.SqlState;
import io.freshet.core.catalog.Field;
import io.freshet.core.type.Type;
import io.freshet.database.read.OutdatedPlanException;
import io.freshet.database.write.JavaValues;
import io.freshet.sql.Command;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement with its plan, which is made again if it no longer holds. */
final class PreparedStatement implements Prepared {
  private final LocalSession session;
  private final Statements.Entry statement;
  private Compiled compiled;
  private boolean unused = true;

  /**
   * @param ahead its plan, if one has been made already
   */
  PreparedStatement(
      LocalSession session,
      Statements.Entry statement,
      List<@Nullable Type> declaredTypes,
      @Nullable Compiled ahead) {
    this.session = session;
    this.statement = statement;
    checkAllowed();
    compiled =
        ahead != null
            ? ahead
            : statement.compile(session.database(), session.environment(), declaredTypes);
  }

  @Override
  public List<Type> parameterTypes() {
    return compiled.planned().parameterTypes();
  }

  @Override
  public boolean returnsRows() {
    return compiled.returnsRows();
  }

  @Override
  public List<Field> columns() {
    return compiled.columns();
  }

  @Override
  public @Nullable Copy copy() {
    if (compiled.command() instanceof Command.CopyIn in) {
      return new Copy(true, in.options());
    } else if (compiled.command() instanceof Command.Subscribe subscribe) {
      return subscribe.copy() == null ? null : new Copy(false, subscribe.copy());
    }
    return compiled.command() instanceof Command.CopyOut out
        ? new Copy(false, out.options())
        : null;
  }

  @Override
  public Result execute(@Nullable Object... parameters) {
    return session.guarded(
        () -> {
          checkCount(parameters.length);
          List<@Nullable Object> boxed = new ArrayList<>();
          for (Type type : parameterTypes()) {
            boxed.add(JavaValues.toBoxed(type, parameters[boxed.size()], session.zone()));
          }
          return executeBoxed(boxed);
        });
  }

  @Override
  public Result executeBoxed(List<@Nullable Object> parameters) {
    return session.guarded(
        () -> {
          checkCount(parameters.size());
          while (true) {
            try {
              return new Execution(session, current(), parameters).run();
            } catch (OutdatedPlanException outdated) {
              session.checkCancelled();
            }
          }
        });
  }

  @Override
  public long copyIn(InputStream data) {
    return session.guarded(() -> new Execution(session, current(), List.of()).copyIn(data));
  }

  private void checkAllowed() {
    if (!statement.endsTransaction()) {
      session.transaction().checkNotFailed();
    }
  }

  private void checkCount(int given) {
    if (given != parameterTypes().size()) {
      throw SqlState.UNDEFINED_PARAMETER.error(
          "the statement has "
              + parameterTypes().size()
              + " parameters, but "
              + given
              + " were given");
    }
  }

  /** The caller has been told the types, so a new plan must keep them. */
  private Compiled current() {
    checkAllowed();
    if (!statement.createsView()) {
      session.createWaitingViews();
    }
    boolean holds =
        (unused && statement.createsView())
            ? compiled.holdsOnceIn(session.environment())
            : compiled.holdsIn(session.environment());
    unused = false;
    if (!holds) {
      Compiled replanned =
          statement.compile(
              session.database(), session.environment(), new ArrayList<>(parameterTypes()));
      if (!replanned.columns().equals(compiled.columns())) {
        throw SqlState.FEATURE_NOT_SUPPORTED.error("cached plan must not change result type");
      }
      compiled = replanned;
    }
    return compiled;
  }
}
