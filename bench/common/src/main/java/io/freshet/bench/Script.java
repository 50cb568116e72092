package io.freshet.bench;

import java.io.File;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A workload in one engine's SQL: how to load a table, how to index it, and what to time.
 *
 * @param input CSV for the table, which is deleted once it is loaded
 */
public record Script(
    List<String> create, String table, File input, List<String> index, List<Case> cases)
    implements Serializable {

  /**
   * One task. Each of its rounds is a run, and consists of numbered items, such as look-ups or the
   * outer rows of a join.
   *
   * @param before statements before the first round, untimed
   * @param after statements after the last
   */
  public record Case(Sample sample, List<String> before, List<Round> rounds, List<String> after)
      implements Serializable {}

  /**
   * The items that an engine does, out of those in a round.
   *
   * @param stride a power of two, so that of any two samples one holds the other
   */
  public record Sample(int items, int stride) implements Serializable {
    /** At least so many items, if there are as many, and fewer than twice as many. */
    public static Sample of(int items, int wanted) {
      return new Sample(items, Integer.highestOneBit(Math.max(1, items / wanted)));
    }

    public boolean has(int item) {
      return item % stride == 0;
    }

    /** How many items each one in the sample stands for. */
    double weight() {
      return items / Math.ceil((double) items / stride);
    }
  }

  /** Only the middle part is timed. The rows of all three make the answer. */
  public record Round(List<Call> before, List<Call> timed, List<Call> after)
      implements Serializable {
    public Round(List<Call> timed) {
      this(List.of(), timed, List.of());
    }
  }

  /**
   * One execution of a prepared statement.
   *
   * @param item the item that its rows answer, or null if each row has that in its first column
   */
  public record Call(String sql, List<?> parameters, @Nullable Integer item)
      implements Serializable {
    private static final Pattern NAME = Pattern.compile("\\{(\\w+)}");

    public static Call of(String sql, Object... parameters) {
      return new Call(sql, List.of(parameters), null);
    }

    /** Makes a parameter of each {@code {name}} in the text. */
    public static Call named(String template, Map<String, ?> values, int item) {
      List<Object> parameters = new ArrayList<>();
      NAME.matcher(template).results().forEach(name -> parameters.add(values.get(name.group(1))));
      return new Call(NAME.matcher(template).replaceAll("?").intern(), parameters, item);
    }
  }
}
