package io.freshet;

import io.freshet.database.Database;
import io.freshet.database.session.LocalSession;
import io.freshet.storage.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;

/** A database on a simulated disk and a manual clock, with one session. */
final class TestDatabase implements AutoCloseable {
  /** Small enough that a test's few rows are spooled, sealed and checkpointed. */
  static final Sizes TINY = new Sizes(8 << 10, 16 << 10, 2 << 10, 1 << 30, 1 << 20);

  private final Sizes sizes;
  private final Settings settings;
  private final List<String> notices = new ArrayList<>();
  private int threads;
  private SimulatedDisk disk;
  private Database database;
  private Session session;

  TestDatabase() {
    this(new SimulatedDisk(), Sizes.DEFAULT, 2);
  }

  TestDatabase(SimulatedDisk disk, Sizes sizes, int threads) {
    this(disk, sizes, Settings.defaults().withThreads(threads));
  }

  TestDatabase(SimulatedDisk disk, Sizes sizes, Settings settings) {
    this.settings = settings.withManualClock(true).withFileAccess(true);
    this.disk = disk;
    this.sizes = sizes;
    threads = settings.threads();
    open();
  }

  SimulatedDisk disk() {
    return disk;
  }

  Session session() {
    return session;
  }

  Session connect() {
    return new LocalSession(database);
  }

  long execute(String sql, Object... parameters) {
    return session.execute(sql, parameters);
  }

  List<String> rows(String sql, Object... parameters) {
    return Script.lines(session.query(sql, parameters));
  }

  /** What the planner takes a relation's size to be. */
  long estimatedRows(String relation) {
    return Objects.requireNonNull(database.relations().named(relation)).estimatedRows(0);
  }

  /** The notices since the last call. */
  List<String> takeNotices() {
    List<String> taken = List.copyOf(notices);
    notices.clear();
    return taken;
  }

  /** Closes, and opens again with another number of threads. */
  void restart() {
    database.close();
    threads = threads % 3 + 1;
    open();
  }

  /** Goes on from what a power cut would leave now. */
  void crash(Random random) {
    SimulatedDisk left = disk.afterPowerCut(random);
    database.close();
    disk = left;
    open();
  }

  @Override
  public void close() {
    database.close();
  }

  private void open() {
    database = Database.open(disk, sizes, settings.withThreads(threads));
    session = connect();
    session.listen(notices::add);
  }
}
