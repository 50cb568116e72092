package io.freshet.bench.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.freshet.bench.ClusterJob;
import io.freshet.bench.Job;
import io.freshet.bench.NexmarkTable;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;

/**
 * Plans Nexmark's queries and submits them to a cluster. Each line of its input names a file with a
 * {@link ClusterJob}, and it answers with a line that has the job's id. Its arguments are more of
 * Flink's settings, as key=value.
 */
public final class ClusterClient {
  private static final String HOP = "hop\\((\\w+), (\\S+), (\\d+), (\\d+)\\)";

  private ClusterClient() {}

  public static void main(String[] arguments) throws Exception {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String file; (file = in.readLine()) != null; ) {
      ClusterJob job = Job.read(Path.of(file), ClusterJob.class);
      Map<String, String> settings = settings(job);
      for (String setting : arguments) {
        String[] parts = setting.split("=", 2);
        settings.put(parts[0], parts[1]);
      }
      System.out.println(submit(job, Configuration.fromMap(settings)));
    }
  }

  private static Map<String, String> settings(ClusterJob job) {
    Map<String, String> settings = new HashMap<>(FlinkTrials.TUNING);
    settings.put("execution.target", "remote");
    settings.put("rest.address", job.cluster().getHost());
    settings.put("rest.port", Integer.toString(job.cluster().getPort()));
    settings.put("parallelism.default", Integer.toString(ClusterJob.PARALLELISM));
    settings.put("execution.checkpointing.interval", ClusterJob.CHECKPOINT_MILLIS + " ms");
    settings.put("execution.checkpointing.mode", "EXACTLY_ONCE");
    settings.put("restart-strategy.type", "none");
    settings.put("table.local-time-zone", "UTC");
    return settings;
  }

  private static String submit(ClusterJob job, Configuration settings) {
    TableEnvironment flink =
        TableEnvironment.create(
            EnvironmentSettings.newInstance().withConfiguration(settings).build());
    String quoted = job.query().sql().replace('"', '`');
    String query =
        quoted.replaceAll(
            HOP, "HOP(TABLE $1, DESCRIPTOR($2), INTERVAL '$3' SECOND, INTERVAL '$4' SECOND)");
    for (NexmarkTable table : job.query().tables()) {
      define(job, table, !query.equals(quoted)).forEach(flink::executeSql);
    }
    TableDescriptor sink =
        TableDescriptor.forConnector(DigestConnector.NAME)
            .option(DigestConnector.DIRECTORY, job.results().toString())
            .option(DigestConnector.KEY_COLUMNS, job.query().keyColumns())
            .build();
    return flink
        .sqlQuery(query)
        .executeInsert(sink)
        .getJobClient()
        .orElseThrow()
        .getJobID()
        .toHexString();
  }

  /** A table of the topic, whose times are numbers, and a view in which they are timestamps. */
  private static List<String> define(ClusterJob job, NexmarkTable table, boolean watermark) {
    List<String> declared = new ArrayList<>();
    List<String> shown = new ArrayList<>();
    for (String column : job.query().columns(table)) {
      NexmarkTable.Type type = NexmarkTable.typeOf(column);
      declared.add("`" + column + (type == NexmarkTable.Type.TEXT ? "` STRING" : "` BIGINT"));
      if (type == NexmarkTable.Type.TIME) {
        declared.add("%s_at AS TO_TIMESTAMP_LTZ(`%s`, 3)".formatted(column, column));
      }
      shown.add(
          "`%s%s` AS `%s`".formatted(column, type == NexmarkTable.Type.TIME ? "_at" : "", column));
    }
    if (watermark) {
      declared.add("WATERMARK FOR dateTime_at AS dateTime_at - INTERVAL '4' SECOND");
    }
    String name = table.table();
    String options = Tables.kafka(job.broker(), requireNonNull(job.topics().get(table)));
    return List.of(
        "CREATE TABLE %s_topic (%s) WITH (%s)"
            .formatted(name, String.join(", ", declared), options),
        "CREATE VIEW %s AS SELECT %s FROM %s_topic"
            .formatted(name, String.join(", ", shown), name));
  }
}
