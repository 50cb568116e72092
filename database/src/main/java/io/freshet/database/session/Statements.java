package io.freshet.database.session;

import io.freshet.core.Memo;
import io.freshet.core.function.Environment;
import io.freshet.core.type.Type;
import io.freshet.database.Database;
import io.freshet.database.read.OutdatedPlanException;
import io.freshet.sql.ParsedStatement;
import io.freshet.sql.Sql;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Remembers short scripts by their text, so that a repeated one is parsed and planned once. */
public final class Statements {
  private static final int MAX_SCRIPT_CHARACTERS = 4096;
  private static final long REPLAN_PAUSE_NANOS = 50_000;

  private final Memo<String, List<Entry>> scripts = new Memo<>(2048);

  List<Entry> parse(String script) {
    return script.length() <= MAX_SCRIPT_CHARACTERS
        ? scripts.get(script, Statements::parseAnew)
        : parseAnew(script);
  }

  private static List<Entry> parseAnew(String script) {
    return Sql.parse(script).stream().map(Entry::new).toList();
  }

  /** A statement, with the plan that it last had in any session. */
  static final class Entry {
    private final ParsedStatement parsed;
    private volatile @Nullable Compiled last;

    Entry(ParsedStatement parsed) {
      this.parsed = parsed;
    }

    boolean createsView() {
      return parsed.createsMaterializedView();
    }

    boolean endsTransaction() {
      return parsed.endsTransaction();
    }

    Compiled compile(
        Database database, Environment environment, List<@Nullable Type> declaredTypes) {
      Compiled compiled = last;
      if (compiled != null
          && compiled.declaredTypes().equals(declaredTypes)
          && compiled.holdsIn(environment)) {
        return compiled;
      }
      while (true) {
        try {
          compiled = Compiled.of(parsed, database, environment, declaredTypes);
          last = compiled;
          return compiled;
        } catch (OutdatedPlanException unused) {
          LockSupport.parkNanos(REPLAN_PAUSE_NANOS);
        }
      }
    }
  }
}
