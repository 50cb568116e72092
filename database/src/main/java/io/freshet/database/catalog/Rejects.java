package io.freshet.database.catalog;

import io.freshet.core.FreshetException;
import io.freshet.core.catalog.ColumnDefinition;
import io.freshet.core.catalog.Field;
import io.freshet.core.catalog.Retention;
import io.freshet.core.catalog.StreamDefinition;
import io.freshet.core.catalog.Undeclared;
import io.freshet.core.column.BatchBuilder;
import io.freshet.core.plan.Plan;
import io.freshet.core.type.DateTimes;
import io.freshet.core.type.Jsonb;
import io.freshet.core.type.TextFormat;
import io.freshet.core.type.Type;
import io.freshet.core.type.Values;
import io.freshet.engine.Rejected;
import io.freshet.storage.MemoryChunk;
import java.time.ZoneOffset;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.LongFunction;

/** The stream {@code freshet.rejects}, and a batch of rows for it. */
public final class Rejects {
  public static final long ID = 1;

  static final StreamDefinition DEFINITION =
      new StreamDefinition(
          "rejects",
          List.of(
              new ColumnDefinition("at", Type.TIMESTAMPTZ),
              new ColumnDefinition("relation", Type.TEXT),
              new ColumnDefinition("reason", Type.TEXT),
              new ColumnDefinition("payload", Type.TEXT)),
          null,
          new Retention(30 * DateTimes.MICROS_PER_DAY, 1L << 30),
          Undeclared.DROP,
          null);

  private static final List<Type> TYPES = DEFINITION.writtenTypes();

  private final BatchBuilder rows = new BatchBuilder(TYPES, 0);
  private final long at;
  private final String relation;

  /** Starts the rows that one relation sets aside at one time. */
  public Rejects(long at, String relation) {
    this.at = at;
    this.relation = relation;
  }

  public static String reason(FreshetException error) {
    return error.getMessage() + (error.hint() == null ? "" : ". " + error.hint());
  }

  /** Why an event with a time is set aside. */
  public static String late(long time, long watermark) {
    return "late event: its time, %s, is behind the watermark, %s"
        .formatted(
            TextFormat.format(Type.TIMESTAMPTZ, time, ZoneOffset.UTC),
            TextFormat.format(Type.TIMESTAMPTZ, watermark, ZoneOffset.UTC));
  }

  /**
   * The columns that a view reads of a row, as a JSON object, or as an array if they have no names.
   *
   * @param fields gives those of a relation
   */
  public static String payload(Rejected rejected, int row, LongFunction<List<Field>> fields) {
    List<Type> types = rejected.source().types();
    Plan source = rejected.source() instanceof Plan.Match match ? match.scan() : rejected.source();
    StringJoiner values = new StringJoiner(", ");
    for (int column = 0, shown = 0; column < types.size(); column++) {
      if (column == rejected.memberColumn()) {
        continue;
      }
      Object value = Values.get(types.get(column), rejected.rows().column(column), row);
      String name = "";
      if (source instanceof Plan.Scan scan) {
        List<Field> known = fields.apply(scan.relation());
        int field = scan.columns().get(shown++);
        if (field >= known.size()) {
          continue; // The state of an aggregate.
        }
        name = Jsonb.of(Type.TEXT, known.get(field).name(), ZoneOffset.UTC).bytes() + ": ";
      }
      values.add(name + Jsonb.of(types.get(column), value, ZoneOffset.UTC).bytes());
    }
    return source instanceof Plan.Scan ? "{" + values + "}" : "[" + values + "]";
  }

  public void add(String reason, String payload) {
    List<Object> values = List.of(at, relation, printable(reason), printable(payload));
    for (int column = 0; column < TYPES.size(); column++) {
      Values.append(
          TYPES.get(column),
          rows.column(column),
          column < values.size() ? values.get(column) : null);
    }
    rows.endRow();
  }

  public MemoryChunk build() {
    return MemoryChunk.of(rows.build());
  }

  private static String printable(String text) {
    return text.replace('\0', '\uFFFD');
  }
}
