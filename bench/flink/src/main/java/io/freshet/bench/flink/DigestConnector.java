package io.freshet.bench.flink;

import io.freshet.bench.Digest;
import io.freshet.bench.Job;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.RowKind;

/**
 * A sink for a job on a cluster. Each task digests its rows, and writes only the digest, to a file,
 * when its input ends. Of rows that are updated it keeps the latest digest by key.
 */
public final class DigestConnector implements DynamicTableSinkFactory {
  static final String NAME = "digest";
  static final ConfigOption<String> DIRECTORY =
      ConfigOptions.key("directory").stringType().noDefaultValue();
  static final ConfigOption<Integer> KEY_COLUMNS =
      ConfigOptions.key("key-columns").intType().noDefaultValue();

  @Override
  public String factoryIdentifier() {
    return NAME;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(DIRECTORY, KEY_COLUMNS);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    var options = FactoryUtil.createTableFactoryHelper(this, context).getOptions();
    return new Results(
        new File(options.get(DIRECTORY)),
        options.get(KEY_COLUMNS),
        List.copyOf(context.getPhysicalRowDataType().getLogicalType().getChildren()));
  }

  private record Results(File directory, int keyColumns, List<LogicalType> types)
      implements DynamicTableSink, Serializable {
    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
      return keyColumns == 0 ? ChangelogMode.insertOnly() : ChangelogMode.upsert();
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
      Sink<RowData> sink = task -> new Writer(this, task.getTaskInfo().getIndexOfThisSubtask());
      return SinkV2Provider.of(sink);
    }

    @Override
    public DynamicTableSink copy() {
      return this;
    }

    @Override
    public String asSummaryString() {
      return NAME;
    }

    /** As JDBC gives it. */
    Object value(RowData row, int column) {
      return switch (types.get(column).getTypeRoot()) {
        case BIGINT -> row.getLong(column);
        case VARCHAR -> row.getString(column).toString();
        case DATE -> Date.valueOf(LocalDate.ofEpochDay(row.getInt(column)));
        case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
            new Timestamp(row.getTimestamp(column, 3).getMillisecond());
        default -> throw new IllegalArgumentException("cannot digest " + types.get(column));
      };
    }
  }

  private static final class Writer implements SinkWriter<RowData> {
    private final Results results;
    private final int task;
    private final Map<Digest, Digest> latest = new HashMap<>();
    private Digest added = Digest.EMPTY;

    Writer(Results results, int task) {
      this.results = results;
      this.task = task;
    }

    @Override
    public void write(RowData row, SinkWriter.Context context) {
      List<Object> values = new ArrayList<>(row.getArity());
      for (int column = 0; column < row.getArity(); column++) {
        values.add(results.value(row, column));
      }
      if (results.keyColumns() == 0) {
        added = added.plus(values);
      } else {
        latest.put(
            Digest.EMPTY.plus(values.subList(0, results.keyColumns())),
            row.getRowKind() == RowKind.DELETE ? Digest.EMPTY : Digest.EMPTY.plus(values));
      }
    }

    @Override
    public void flush(boolean endOfInput) throws IOException {
      if (endOfInput) {
        Job.write(
            results.directory().toPath().resolve(Integer.toString(task)),
            latest.values().stream().reduce(added, Digest::and));
      }
    }

    @Override
    public void close() {}
  }
}
