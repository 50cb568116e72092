package io.freshet.database.catalog;

import static java.util.Objects.requireNonNull;

import io.freshet.core.catalog.FamilyDefinition;
import io.freshet.core.catalog.Relation;
import io.freshet.core.catalog.ViewDefinition;
import io.freshet.core.catalog.ViewText;
import io.freshet.core.column.Batch;
import io.freshet.core.column.Column;
import io.freshet.core.column.LongColumn;
import io.freshet.core.plan.Constants;
import io.freshet.core.plan.Expr;
import io.freshet.core.plan.Plan;
import io.freshet.core.type.Type;
import io.freshet.engine.Dataflow;
import io.freshet.engine.Snapshot;
import io.freshet.engine.Splits;
import io.freshet.sql.share.Lifted;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A materialized view whose rows its {@link Family} computes. There may be millions, so it holds
 * only what is its own, and makes the rest when asked.
 */
public final class Member extends StoredView {
  /** About what one takes beside its state and its texts, in the catalog and the index. */
  private static final long OWN_BYTES = 400;

  private static final Type TEXTS = Type.arrayOf(Type.TEXT);

  private final Form form;
  private final long id;
  private final String name;
  private final String sql;
  private final String constants;
  private final Map<Long, Long> startOffsets;

  Member(Form form, Change.Joiner joiner, Map<Long, Long> startOffsets) {
    super(form.relation);
    this.form = form;
    this.startOffsets = startOffsets;
    id = joiner.id();
    name = joiner.name();
    sql = joiner.sql();
    constants = joiner.constants();
    slot = joiner.number();
    rejected = joiner.rejected();
  }

  /** The text of an array with a view's constants that its family does not fix, then its tail's. */
  public static String pack(Lifted view, FamilyDefinition family) {
    List<@Nullable String> texts = new ArrayList<>();
    family.varying(view.constants()).forEach(constant -> texts.add(constant.text()));
    view.tailConstants().forEach(constant -> texts.add(constant.text()));
    return requireNonNull(Constants.of(TEXTS, texts).text());
  }

  public Family family() {
    return form.family;
  }

  public int number() {
    return slot;
  }

  @Override
  public long id() {
    return id;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Relation relation() {
    Relation like = form.relation;
    return new Relation(id, like.schema(), name, like.category(), like.fields(), like.key());
  }

  @Override
  public Optional<ViewText> text() {
    return Optional.of(
        new ViewText(
            sql,
            family().definition().shape().zone(),
            form.definition.uses(),
            form.definition.similarity()));
  }

  @Override
  public ViewDefinition definition() {
    return lifted().definition(name, sql);
  }

  public Lifted lifted() {
    FamilyDefinition family = family().definition();
    return new Lifted(family.shape(), family.with(varying()), form.definition, tailConstants());
  }

  @Override
  public Map<Long, Long> startOffsets() {
    return startOffsets;
  }

  @Override
  public boolean retracts() {
    return dataflow().retracts();
  }

  @Override
  public long estimatedRows(long now) {
    return family().isPerMember() ? dataflow().estimatedRows(slot) : dataflow().estimatedRows();
  }

  @Override
  public long sizeInBytes() {
    return OWN_BYTES
        + name.length()
        + sql.length()
        + constants.length()
        + family().bytesPerMember();
  }

  @Override
  public Contents contents() {
    Snapshot<Supplier<Splits>> rows =
        family().isPerMember() ? dataflow().contents(slot) : dataflow().contents();
    return new Contents(
        estimatedRows(0),
        scan -> {
          rows.expose(statesIn(scan));
          return rows.value().get().map(finisher()).project(scan.columns());
        },
        rows::close);
  }

  @Override
  public Splits lookUp(List<Column> key) {
    List<Column> values = new ArrayList<>(key);
    if (family().isPerMember()) {
      values.add(0, new LongColumn(new long[] {slot}, null, 1));
    }
    return dataflow().lookUp(values).map(finisher());
  }

  @Override
  public void countReader(Plan.Scan scan, int change) {
    family().circuit().countStateReader(statesIn(scan), change);
  }

  @Override
  void followersChanged() {
    family().setFollowed(this, isFollowed());
  }

  Form form() {
    return form;
  }

  /** The record of it, with a count of rejected rows that may be an earlier one. */
  Change.Joiner joiner(long rejectedRows) {
    return new Change.Joiner(id, slot, name, sql, constants, rejectedRows);
  }

  /** The constants that its family does not fix. */
  public List<Expr.Constant> varying() {
    return unpack(0, family().varyingTypes());
  }

  /** Makes its own rows of those that its family has for it. */
  UnaryOperator<Batch> finisher() {
    List<@Nullable Object> values = Constants.values(tailConstants());
    int first = family().isPerMember() ? 1 : 0;
    return rows ->
        form.tail.apply(
            rows.withColumns(rows.columns().subList(first, rows.columns().size())), values);
  }

  private List<Expr.Constant> tailConstants() {
    return unpack(family().varyingTypes().size(), form.tailTypes);
  }

  private List<Expr.Constant> unpack(int from, List<Type> types) {
    if (types.isEmpty()) {
      return List.of();
    }
    List<?> texts = (List<?>) requireNonNull(Constants.value(new Expr.Constant(constants, TEXTS)));
    List<Expr.Constant> unpacked = new ArrayList<>(types.size());
    types.forEach(
        type -> unpacked.add(new Expr.Constant((String) texts.get(from + unpacked.size()), type)));
    return unpacked;
  }

  private Dataflow dataflow() {
    return family().circuit().dataflow();
  }
}
