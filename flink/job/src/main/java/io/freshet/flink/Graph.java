package io.freshet.flink;

import io.freshet.database.cluster.JobSpec;
import io.freshet.engine.Fragment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Lays out a view's job: one task pulls the server's changes, the entries take those and read the
 * external streams, each stage follows behind an exchange, and one task delivers the results.
 *
 * @param json the spec, as the operators carry it
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Graph(JobSpec spec, byte[] json, Server server, Checkpoints checkpoints) {
  void addTo(StreamExecutionEnvironment environment) {
    Fragment plan = spec.fragment(Fragment.ENTRIES, 0, (stage, input, task, rows) -> {});
    Map<Integer, SingleOutputStreamOperator<Parcel>> operators = new LinkedHashMap<>();
    operators.put(
        Fragment.ENTRIES,
        environment
            .fromSource(
                new InputSource(json, server),
                WatermarkStrategy.noWatermarks(),
                "server",
                Parcel.TYPE)
            .uid("server")
            .setParallelism(1)
            .partitionCustom((Integer task, int tasks) -> task, Parcel::key)
            .transform("entries", Parcel.TYPE, new EntryOperator(json))
            .uid("entries"));
    for (int stage = plan.stages() - 1; stage >= 0; stage--) {
      int consumer = stage;
      List<DataStream<Parcel>> inputs = new ArrayList<>();
      operators.forEach(
          (producer, operator) -> {
            if (plan.consumersOf(producer).contains(consumer)) {
              inputs.add(operator.getSideOutput(Parcel.tag(consumer)));
            }
          });
      StageOperator operator = new StageOperator(json, stage, inputs.size() * spec.parallelism());
      String name = "stage " + stage;
      operators.put(
          stage,
          union(inputs)
              .keyBy(Parcel::key, Types.INT)
              .transform(name, Parcel.TYPE, operator)
              .uid(name));
    }
    // Any of them may leave rows out, and say so.
    union(
            operators.values().stream()
                .<DataStream<Parcel>>map(
                    operator -> operator.getSideOutput(Parcel.tag(Fragment.RESULTS)))
                .toList())
        .global()
        .transform("results", Parcel.TYPE, new ResultOperator(server, checkpoints, spec.attempt()))
        .uid("results")
        .setParallelism(1);
  }

  private static DataStream<Parcel> union(List<DataStream<Parcel>> streams) {
    return streams.stream().reduce((all, next) -> all.union(next)).orElseThrow();
  }
}
