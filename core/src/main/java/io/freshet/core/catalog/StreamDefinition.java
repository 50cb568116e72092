package io.freshet.core.catalog;

import io.freshet.core.type.Type;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stream as it was declared.
 *
 * @param eventTime the timestamp or timestamptz column that {@code _time} stands for, or null for
 *     the time of arrival
 * @param lateness null if no event is ever too late
 * @param external whether it has only the events of its own feed, which is read where its views run
 */
public record StreamDefinition(
    String name,
    List<ColumnDefinition> columns,
    @Nullable Integer eventTime,
    Retention retention,
    Undeclared undeclared,
    @Nullable Lateness lateness,
    List<IndexDefinition> indexes,
    boolean external)
    implements Declaration {

  public static final Field TIME = new Field("_time", Type.TIMESTAMPTZ, true);
  public static final Field OFFSET = new Field("_offset", Type.BIGINT, true);

  /** The columns that every stream has beside its declared ones. */
  public static final List<Field> HIDDEN = List.of(EXTRA, TIME, OFFSET);

  /** A stream without indexes. */
  public StreamDefinition(
      String name,
      List<ColumnDefinition> columns,
      @Nullable Integer eventTime,
      Retention retention,
      Undeclared undeclared,
      @Nullable Lateness lateness) {
    this(name, columns, eventTime, retention, undeclared, lateness, List.of(), false);
  }

  @Override
  public List<Field> hidden() {
    return HIDDEN;
  }

  /** Whether a column, as queries number them, is {@code _time} or what that stands for. */
  public boolean isEventTime(int field) {
    return field == hiddenStart() + 1 || Integer.valueOf(field).equals(eventTime);
  }

  public StreamDefinition with(ColumnDefinition added) {
    List<ColumnDefinition> all = Stream.concat(columns.stream(), Stream.of(added)).toList();
    return new StreamDefinition(
        name, all, eventTime, retention, undeclared, lateness, indexes, external);
  }

  public StreamDefinition withIndexes(List<IndexDefinition> others) {
    return new StreamDefinition(
        name, columns, eventTime, retention, undeclared, lateness, List.copyOf(others), external);
  }

  public StreamDefinition withOptions(Retention kept, Undeclared others, @Nullable Lateness late) {
    return new StreamDefinition(name, columns, eventTime, kept, others, late, indexes, external);
  }

  /** This stream without the defaults that call one of some functions. */
  public StreamDefinition withoutCalls(Set<Long> functions) {
    List<ColumnDefinition> changed =
        columns.stream().map(column -> column.withoutCalls(functions)).toList();
    return new StreamDefinition(
        name, changed, eventTime, retention, undeclared, lateness, indexes, external);
  }
}
