package io.freshet.engine;

import io.freshet.core.column.Column;
import io.freshet.core.plan.Plan;
import java.util.List;

/** The relations that one run of a query reads. Each method fixes its rows before it returns. */
public interface Inputs {
  Splits scan(Plan.Scan scan);

  /** A time of the clock that is no earlier than the tick at which the rows are fixed. */
  default long now() {
    return Long.MIN_VALUE;
  }

  /** The scan's rows that have a key, which is given as one row of columns. */
  Splits lookUp(Plan.Scan scan, List<Column> key);

  /** At least the rows that a search asks for, whose values are given as one row of columns. */
  default Splits search(Plan.Search search, List<Column> values) {
    return scan(search.scan());
  }

  /** At least the rows that have some keys, which are read only when a split is asked for. */
  default Splits probe(Plan.Probe probe, Cursor keys) {
    return scan(probe.scan());
  }
}
