package io.freshet.database.system;

import static io.freshet.core.type.Type.BIGINT;
import static io.freshet.core.type.Type.TEXT;

import io.freshet.core.catalog.Relation;
import io.freshet.core.type.Type;
import io.freshet.database.Database;
import io.freshet.database.catalog.Rejects;
import io.freshet.database.catalog.StoredExternalTable;
import io.freshet.database.cluster.Cluster;
import io.freshet.database.feed.FeedStatus;
import io.freshet.database.outflow.SinkStatus;
import io.freshet.database.outflow.TrailStatus;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The schema {@code freshet}. Its measures are all taken between the same two ticks. */
final class FreshetTables {
  private record StreamStatus(
      String name, long accepted, long rejected, long retained, long bytes) {}

  private record ViewStatus(
      String name, String sql, long rejected, long bytes, Cluster.@Nullable Status job) {
    <T> Optional<T> ofJob(Function<Cluster.Status, T> part) {
      return Optional.ofNullable(job).map(part);
    }
  }

  private FreshetTables() {}

  static List<SystemTable<?>> all() {
    return List.of(
        new SystemTable<>(
                14_001, Relation.SYSTEM, "streams", (database, unused) -> streams(database))
            .column("name", TEXT, StreamStatus::name)
            .constant("state", TEXT, "running")
            .column("accepted", BIGINT, StreamStatus::accepted)
            .column("rejected", BIGINT, StreamStatus::rejected)
            .column("retained", BIGINT, StreamStatus::retained)
            .column("stored_bytes", BIGINT, StreamStatus::bytes),
        new SystemTable<>(14_002, Relation.SYSTEM, "views", (database, unused) -> views(database))
            .column("name", TEXT, ViewStatus::name)
            .column("state", TEXT, view -> view.ofJob(Cluster.Status::state).orElse("running"))
            .column("rejected", BIGINT, ViewStatus::rejected)
            .column("memory_bytes", BIGINT, ViewStatus::bytes)
            .column("definition", TEXT, ViewStatus::sql)
            .column("runs_on", TEXT, view -> view.job() == null ? "local" : "cluster")
            .column("lag", BIGINT, view -> view.ofJob(Cluster.Status::lag).orElse(0L))
            .column(
                "parallelism", BIGINT, view -> view.ofJob(Cluster.Status::parallelism).orElse(null))
            .column("job_id", TEXT, view -> view.ofJob(Cluster.Status::jobId).orElse(null))
            .column("error", TEXT, view -> view.job() == null ? null : view.job().error()),
        new SystemTable<>(
                14_003,
                Relation.SYSTEM,
                "sinks",
                (database, unused) -> database.outflow().sinks().statuses().stream())
            .column("name", TEXT, SinkStatus::name)
            .column("state", TEXT, sink -> sink.error() == null ? "running" : "retrying")
            .column("source", TEXT, SinkStatus::source)
            .column("destination", TEXT, SinkStatus::destination)
            .column("delivered", BIGINT, SinkStatus::delivered)
            .column("rejected", BIGINT, SinkStatus::rejected)
            .column("pending", BIGINT, SinkStatus::pending)
            .column("stored_bytes", BIGINT, SinkStatus::bytes)
            .column("error", TEXT, SinkStatus::error),
        new SystemTable<>(
                14_004,
                Relation.SYSTEM,
                "subscriptions",
                (database, unused) -> database.outflow().trails().statuses().stream())
            .column("view", TEXT, TrailStatus::view)
            .column("subscribers", BIGINT, TrailStatus::subscribers)
            .column("first_tick", BIGINT, TrailStatus::firstTick)
            .column("last_tick", BIGINT, TrailStatus::lastTick),
        new SystemTable<>(
                14_006,
                Relation.SYSTEM,
                "external_tables",
                (database, unused) -> database.relations().externalTables().stream())
            .column("name", TEXT, StoredExternalTable::name)
            .column("path", TEXT, table -> table.definition().path()),
        new SystemTable<>(
                14_005,
                Relation.SYSTEM,
                "feeds",
                (database, unused) -> database.runners().statuses().stream())
            .column("name", TEXT, FeedStatus::name)
            .column("state", TEXT, FeedStatus::state)
            .column("relation", TEXT, FeedStatus::relation)
            .column("source", TEXT, FeedStatus::source)
            .column("accepted", BIGINT, feed -> feed.tally().accepted())
            .column("rejected", BIGINT, feed -> feed.tally().rejected())
            .column("skipped", BIGINT, feed -> feed.tally().skipped())
            .column("lag", BIGINT, FeedStatus::lag)
            .column("error", TEXT, FeedStatus::error)
            .column("error_at", Type.TIMESTAMPTZ, FeedStatus::errorAt));
  }

  private static Stream<StreamStatus> streams(Database database) {
    return database.relations().streams().stream()
        .filter(stream -> stream.id() != Rejects.ID)
        .map(
            stream ->
                new StreamStatus(
                    stream.relation().name(),
                    stream.history().endOffset(),
                    stream.rejected(),
                    stream.retained(database.clock().now()),
                    stream.history().sizeInBytes()))
        .toList()
        .stream();
  }

  private static Stream<ViewStatus> views(Database database) {
    return database
        .relations()
        .views()
        .map(
            view ->
                new ViewStatus(
                    view.name(),
                    view.text().orElseThrow().sql(),
                    view.rejected(),
                    view.sizeInBytes(),
                    database.cluster().status(view)))
        .toList()
        .stream();
  }
}
