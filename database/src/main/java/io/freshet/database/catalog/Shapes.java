package io.freshet.database.catalog;

import static java.util.Objects.requireNonNull;

import io.freshet.core.catalog.FamilyDefinition;
import io.freshet.core.catalog.ViewShape;
import io.freshet.core.plan.Expr;
import io.freshet.sql.share.Lifted;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is known of the views of each shape. Any thread may ask; only the ticker changes it. */
public final class Shapes {
  /** New views look for their family among so many of the newest. */
  private static final int MAX_FAMILIES = 16;

  /**
   * The views of one shape. Nobody changes its parts.
   *
   * @param sample the constants of one
   * @param varies the places of the constants in which any has differed from that
   * @param count the lone views and the families
   * @param families the newest first
   */
  public record Kin(List<Expr.Constant> sample, BitSet varies, int count, List<Family> families) {
    /** The same with one more view. */
    public Kin with(List<Expr.Constant> constants) {
      BitSet more = (BitSet) varies.clone();
      for (int place = 0; place < sample.size(); place++) {
        if (!sample.get(place).equals(constants.get(place))) {
          more.set(place);
        }
      }
      return new Kin(sample, more, count + 1, families);
    }

    /** The same with one more family. */
    public Kin with(Family family, List<Expr.Constant> constants) {
      Kin wider = with(constants);
      IntStream.range(0, sample.size())
          .filter(place -> !family.definition().fixed().containsKey(place))
          .forEach(wider.varies::set);
      return new Kin(
          sample,
          wider.varies,
          wider.count,
          Stream.concat(Stream.of(family), families.stream()).limit(MAX_FAMILIES).toList());
    }
  }

  private final Map<ViewShape, Kin> kins = new ConcurrentHashMap<>();

  /** It counts nothing if no view has the shape. */
  public Kin of(ViewShape shape, List<Expr.Constant> constants) {
    Kin kin = kins.get(shape);
    return kin != null ? kin : new Kin(constants, new BitSet(), 0, List.of());
  }

  void add(LoneView view) {
    Lifted lifted = view.runsOnCluster() ? null : Lifted.of(view.definition());
    if (lifted != null) {
      kins.put(lifted.shape(), of(lifted.shape(), lifted.constants()).with(lifted.constants()));
    }
  }

  void add(Family family) {
    FamilyDefinition definition = family.definition();
    List<Expr.Constant> constants =
        definition.with(
            family.varyingTypes().stream().map(type -> new Expr.Constant(null, type)).toList());
    kins.put(definition.shape(), of(definition.shape(), constants).with(family, constants));
  }

  void remove(LoneView view) {
    Lifted lifted = view.runsOnCluster() ? null : Lifted.of(view.definition());
    if (lifted != null) {
      remove(lifted.shape(), null);
    }
  }

  void remove(ViewShape shape, @Nullable Family family) {
    Kin kin = requireNonNull(kins.get(shape));
    if (kin.count() == 1) {
      kins.remove(shape);
    } else {
      List<Family> others = kin.families().stream().filter(other -> !other.equals(family)).toList();
      kins.put(shape, new Kin(kin.sample(), kin.varies(), kin.count() - 1, others));
    }
  }
}
