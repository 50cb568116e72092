package io.freshet.engine;

import io.freshet.core.column.Batch;
import io.freshet.core.plan.Load;
import io.freshet.core.plan.Plan;
import io.freshet.engine.state.Key;
import io.freshet.engine.state.State;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells how much state a view would keep under a load.
 *
 * <p>It knows nothing of any operator's layout. It builds one shard of the real operator, feeds it
 * made-up rows, and scales what that takes. The sample has the real numbers of keys and of rows per
 * key, each halved as often as it takes to keep it quick. A small load is run whole, on all shards,
 * as its size depends most on how its keys happen to fall among them.
 */
public final class MemoryEstimate {
  /** Bounds the rows that are made up for a sample, and the pairs that a join forms of them. */
  private static final double MAX_WORK = 1 << 20;

  private static final long MAX_SAMPLE_BYTES = 32 << 20;

  /** Once a sample is this large, more keys would tell nothing new. */
  private static final long ENOUGH_BYTES = 2 << 20;

  private static final long SMALL_BYTES = 8 << 20;

  /** With fewer, what a shard takes however empty would count for too much. */
  private static final int MIN_KEYS = 8;

  /** One in so many rows of an operator's first input come after its other inputs. */
  private static final int LATE_SHARE = 32;

  /**
   * One operator's state, in all its shards.
   *
   * @param plan what it computes; null if it only stores the view's rows
   */
  public record Part(@Nullable Plan plan, long bytes) {}

  private final Load load;
  private final int shards;
  private final Workspace workspace;
  private final Lineage lineage;

  /**
   * @param examples gives some of the rows that a scan would, if there are any
   */
  public MemoryEstimate(
      Load load, int shards, Function<Plan.Scan, @Nullable Batch> examples, Workspace workspace) {
    this.load = load;
    this.shards = shards;
    this.workspace = workspace;
    lineage = new Lineage(load, examples);
  }

  /** The operators that keep state, from the view down to its inputs. */
  public List<Part> of(Dataflow view) {
    lineage.define(view.plan());
    List<Part> parts = new ArrayList<>();
    for (Network.Node node : view.nodes()) {
      boolean stores = parts.isEmpty() && view.storesRows();
      Plan plan = stores ? node.plan() : Plan.Expiring.operator(node.plan());
      // Operators that keep whole rows have as many keys as rows.
      boolean keyed = !stores && (plan instanceof Plan.Keyed || plan instanceof Plan.Join);
      Trial trial =
          new Trial(
              node.stage().choice(),
              stores ? List.of(plan) : plan.inputs(),
              keyed ? load.keysOf(plan) : Double.MAX_VALUE,
              stores ? null : plan);
      boolean empty = !stores && load.keysOf(plan) == 0;
      parts.add(new Part(stores ? null : plan, empty ? 0 : Math.round(trial.bytes())));
    }
    return parts;
  }

  /** The samples of one operator. Its sizes are a shard's keys, then each input's rows per key. */
  private final class Trial {
    private static final int KEYS = 0;

    private final Operators.Choice choice;
    private final List<MadeUpRows> inputs = new ArrayList<>();
    private final double usedShards;
    private final double[] real;
    private final double[] sample;
    private State state;

    Trial(Operators.Choice choice, List<Plan> plans, double mostKeys, @Nullable Plan reader) {
      this.choice = choice;
      for (int input = 0; input < plans.size(); input++) {
        Key key = choice.keys().get(input);
        inputs.add(new MadeUpRows(plans.get(input), key.columns(), reader, lineage, workspace));
      }
      double[] rows = plans.stream().mapToDouble(lineage::rows).toArray();
      double mostRows = Arrays.stream(rows).max().orElseThrow();
      boolean keyless = choice.keys().get(0).columns().isEmpty();
      double keys = keyless ? 1 : Math.max(1, Math.min(mostKeys, mostRows));
      // Few keys leave some shards empty.
      usedShards = shards * (1 - Math.pow(1 - 1.0 / shards, keys));
      real =
          DoubleStream.concat(
                  DoubleStream.of(keys / usedShards), Arrays.stream(rows).map(all -> all / keys))
              .toArray();
      sample = real.clone();
      for (int size = 0; size < sample.length; size++) {
        while (sample[size] >= 2 * (size == KEYS ? MIN_KEYS : 1)) {
          sample[size] /= 2;
        }
      }
      state = fill(sample);
    }

    double bytes() {
      double scaled = scaled();
      double[] whole = real.clone();
      whole[KEYS] *= usedShards;
      return scaled <= SMALL_BYTES && work(whole) <= MAX_WORK
          ? (double) fill(whole, shards, shard -> null).sizeInBytes()
          : scaled;
    }

    private double scaled() {
      for (boolean grown = true; grown; ) {
        grown = false;
        for (int size = KEYS + 1; size < sample.length; size++) {
          grown |= grow(size, MAX_SAMPLE_BYTES);
        }
      }
      while (grow(KEYS, ENOUGH_BYTES)) {
        // Each round doubles the keys.
      }
      if (Arrays.equals(sample, real)) {
        return usedShards * state.sizeInBytes() * (real[KEYS] / keys(sample));
      }
      double used = (double) state.usedBytes();
      double further = IntStream.range(KEYS + 1, real.length).mapToDouble(this::further).sum();
      double times = real[KEYS] / keys(sample) * (used == 0 ? 1 : 1 + further / used);
      return usedShards * state.sizeInBytes(times);
    }

    /** Doubles one size of the sample, unless that is as large as it need be or can be. */
    private boolean grow(int size, long limitBytes) {
      if (sample[size] == real[size]
          || state.sizeInBytes() >= limitBytes
          || 2 * work(sample) > MAX_WORK) {
        return false;
      }
      sample[size] *= 2;
      state = fill(sample);
      return true;
    }

    private double work(double[] sizes) {
      double rows = 0;
      double pairs = 1;
      for (int input = 0; input < inputs.size(); input++) {
        rows += sizes[input + 1] * inputs.get(input).rowsBehindEach();
        pairs *= sizes[input + 1];
      }
      return sizes[KEYS] * Math.max(rows, pairs);
    }

    /**
     * What the sample's keys would take for the rest of an input's rows. State that has grown by
     * less than a byte a row has a bound, and is taken to have reached it.
     */
    private double further(int size) {
      if (sample[size] == real[size]) {
        return 0;
      }
      double[] half = sample.clone();
      half[size] /= 2;
      double bytesPerRow = (state.usedBytes() - fill(half).usedBytes()) / (half[size] * keys(half));
      return bytesPerRow < 1 ? 0 : bytesPerRow * (real[size] - sample[size]) * keys(sample);
    }

    private State fill(double[] sizes) {
      State filled = new State();
      fill(sizes, 1, shard -> filled);
      return filled;
    }

    private Stage fill(double[] sizes, int shardCount, IntFunction<@Nullable State> states) {
      Stage stage = new Stage(choice, shardCount, states, failed -> {});
      long firstRows = Math.round(keys(sizes) * sizes[1]);
      // A join may index one input only once a row of the other follows it.
      long early = inputs.size() == 1 ? firstRows : firstRows - firstRows / LATE_SHARE;
      stage.absorb(0, inputs.get(0).spread(0, early, keys(sizes)), workspace);
      for (int input = 1; input < inputs.size(); input++) {
        long rows = Math.round(keys(sizes) * sizes[input + 1]);
        stage.absorb(input, inputs.get(input).spread(0, rows, keys(sizes)), workspace);
      }
      stage.absorb(0, inputs.get(0).spread(early, firstRows, keys(sizes)), workspace);
      stage.flush(false, workspace);
      return stage;
    }

    private static int keys(double[] sizes) {
      return (int) Math.round(sizes[KEYS]);
    }
  }
}
