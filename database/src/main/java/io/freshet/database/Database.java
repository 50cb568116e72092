package io.freshet.database;

import io.freshet.Settings;
import io.freshet.core.FreshetException;
import io.freshet.core.SqlState;
import io.freshet.database.catalog.Relations;
import io.freshet.database.cluster.Cluster;
import io.freshet.database.feed.Runners;
import io.freshet.database.outflow.Outflow;
import io.freshet.database.session.Statements;
import io.freshet.database.tick.Clock;
import io.freshet.database.tick.DiskJournal;
import io.freshet.database.tick.Journal;
import io.freshet.database.tick.TableWriters;
import io.freshet.database.tick.Ticker;
import io.freshet.database.tick.Views;
import io.freshet.database.write.Ingestion;
import io.freshet.storage.Sizes;
import io.freshet.storage.disk.Disk;
import io.freshet.storage.disk.LocalDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;

/** The parts of one open database. */
public final class Database implements AutoCloseable {
  private final Settings settings;
  private final WorkerPool workers;
  private final Relations relations = new Relations();
  private final Clock clock;
  private final Outflow outflow;
  private final Journal journal;
  private final Ticker ticker;
  private final Runners runners;
  private final Cluster cluster;
  private final TableWriters tableWriters = new TableWriters();
  private final Statements statements = new Statements();
  private final Ingestion ingestion = new Ingestion(this);

  private Database(Settings settings, Function<Ticker.Parts, Journal> openJournal) {
    this.settings = settings;
    workers = new WorkerPool(settings.threads());
    clock = new Clock(settings.manualClock());
    outflow = new Outflow(relations, workers, clock);
    Ticker.Parts parts = new Ticker.Parts(relations, new Views(relations, workers), clock, outflow);
    journal = openJournal.apply(parts);
    outflow.trails().renewAll();
    try {
      cluster = new Cluster(this);
    } catch (FreshetException failure) {
      journal.close(false);
      relations.tableStore().close();
      throw failure;
    }
    relations.listen(cluster);
    ticker = new Ticker(parts, journal);
    outflow.sinks().start(ticker);
    runners = new Runners(this);
    runners.start();
    cluster.start();
  }

  public static Database inMemory(Settings settings) {
    return new Database(settings, parts -> Journal.NONE);
  }

  public static Database open(Path directory, Settings settings) {
    try {
      return open(LocalDisk.lock(directory), Sizes.DEFAULT, settings);
    } catch (IOException failure) {
      throw SqlState.IO_ERROR.error(
          "could not open data directory \"" + directory + "\": " + failure, failure);
    }
  }

  /** Recovers what a disk holds. The database closes the disk, even if it fails to open. */
  public static Database open(Disk disk, Sizes sizes, Settings settings) {
    return new Database(settings, parts -> DiskJournal.recover(disk, sizes, parts));
  }

  public Settings settings() {
    return settings;
  }

  public WorkerPool workers() {
    return workers;
  }

  public Relations relations() {
    return relations;
  }

  public Clock clock() {
    return clock;
  }

  public Outflow outflow() {
    return outflow;
  }

  public Runners runners() {
    return runners;
  }

  public Cluster cluster() {
    return cluster;
  }

  public Journal journal() {
    return journal;
  }

  public Ticker ticker() {
    return ticker;
  }

  public TableWriters tableWriters() {
    return tableWriters;
  }

  public Statements statements() {
    return statements;
  }

  public Ingestion ingestion() {
    return ingestion;
  }

  /** The workers are not stopped, since results may still be read; idle ones end by themselves. */
  @Override
  public void close() {
    cluster.close();
    runners.close();
    outflow.sinks().stop();
    try {
      ticker.close();
    } finally {
      outflow.trails().close();
    }
  }
}
