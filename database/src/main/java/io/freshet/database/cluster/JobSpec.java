package io.freshet.database.cluster;

import static java.util.Objects.requireNonNull;

import io.freshet.ClusterSettings;
import io.freshet.core.catalog.FeedDefinition;
import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.StreamDefinition;
import io.freshet.core.catalog.ViewOptions;
import io.freshet.core.plan.Plan;
import io.freshet.core.type.Bytes;
import io.freshet.database.Database;
import io.freshet.database.catalog.Circuit;
import io.freshet.database.catalog.JobState;
import io.freshet.database.catalog.LoneView;
import io.freshet.database.catalog.Stored;
import io.freshet.database.catalog.StoredForm;
import io.freshet.database.catalog.StoredStream;
import io.freshet.database.feed.ExternalSource;
import io.freshet.database.jar.Jars;
import io.freshet.engine.Fragment;
import io.freshet.engine.Placement;
import io.freshet.formats.Limits;
import io.freshet.sql.optimize.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a job is told of its view. It may hold secrets.
 *
 * @param home with the attempt, names the directory of its checkpoints
 * @param jars the contents of those that its functions are in, by their digests
 */
public record JobSpec(
    String name,
    String home,
    int attempt,
    int parallelism,
    ViewOptions.Cluster cluster,
    long checkpointMillis,
    boolean manualClock,
    Limits limits,
    String zone,
    Plan plan,
    List<Input> inputs,
    Map<String, byte[]> jars) {
  /**
   * One relation.
   *
   * @param scan covers all of the plan's
   * @param external null if its changes come from the server
   */
  public record Input(
      Plan.Scan scan, boolean retracts, List<Field> fields, @Nullable External external) {}

  /**
   * A stream that the job reads by itself.
   *
   * @param start the positions, unless a checkpoint has others
   */
  public record External(StreamDefinition stream, FeedDefinition feed, Map<String, String> start) {}

  /** Call it between ticks. */
  static JobSpec of(LoneView view, Database database, ClusterSettings settings) {
    JobState job = view.job();
    List<Input> inputs = new ArrayList<>();
    for (Plan.Scan scan : Tape.scansOf(view.definition().plan())) {
      Stored input = database.relations().get(scan.relation());
      JobState.External read = job.delivered().externals().get(input.id());
      External external =
          read != null && input instanceof StoredStream stream
              ? new External(
                  stream.definition(),
                  new ExternalSource(database, stream).filled(),
                  read.positions())
              : null;
      inputs.add(new Input(scan, input.retracts(), input.fields(), external));
    }
    JobSpec spec =
        new JobSpec(
            view.name(),
            job.home().toString(),
            job.attempt(),
            job.parallelism(),
            requireNonNull(view.definition().options().cluster()),
            settings.checkpointInterval().toMillis(),
            database.clock().isManual(),
            database.settings().limits(),
            view.definition().text().zone(),
            view.definition().plan(),
            inputs,
            new HashMap<>());
    // Reading it back shows which jars it names.
    Jars named = new Jars();
    var unused = StoredForm.read(Bytes.of(StoredForm.write(spec)), JobSpec.class, named);
    Jars all = database.relations().routines().jars();
    named.digests().forEach(digest -> spec.jars().put(digest, all.get(digest).content()));
    return spec;
  }

  public static JobSpec read(byte[] json) {
    Jars jars = new Jars();
    JobSpec spec = StoredForm.read(Bytes.of(json), JobSpec.class, jars);
    spec.jars().forEach((digest, content) -> jars.get(digest).fill(content));
    return spec;
  }

  public Input input(long relation) {
    return inputs.stream()
        .filter(input -> input.scan().relation() == relation)
        .findAny()
        .orElseThrow();
  }

  /** Whether the view's rows could differ if ticks ended elsewhere. */
  public boolean dependsOnTicks() {
    return Plans.followsTime(plan) || !Plans.lookedUp(plan).isEmpty();
  }

  /** What one task runs of a stage. */
  public Fragment fragment(int stage, int task, Fragment.Outlet outlet) {
    return new Fragment(
        plan,
        Circuit.environment(zone),
        id -> input(id).retracts(),
        placement(task),
        stage,
        outlet);
  }

  public Placement placement(int task) {
    return new Placement(cluster.shards(), cluster.parallelism(), parallelism, task);
  }

  @Override
  public String toString() {
    return "the job of " + name;
  }
}
