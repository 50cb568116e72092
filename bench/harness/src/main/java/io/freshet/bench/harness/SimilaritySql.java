package io.freshet.bench.harness;

import io.freshet.bench.Script.Call;
import java.util.List;

/** One engine's statements for the similarity workload, over {@code titles (id, title)}. */
interface SimilaritySql {
  enum Measure {
    /** The multisets of words have a Jaccard similarity of at least 0.8. */
    JACCARD,
    /** The texts are at most two edits apart. */
    EDIT
  }

  List<String> create();

  /** The table that takes the CSV. */
  String loadedTable();

  List<String> index();

  /** How many probes or outer rows to time in a run, which should take a second or two. */
  int affordableRows(Measure measure);

  /** The id and title of each row that is like {@code {probe}}. */
  String lookUp(Measure measure);

  /** Sets aside the outer rows: those whose ids are multiples of the stride. */
  List<String> beforeJoin(int stride);

  /** The id of each outer row, with each lower id whose title is like its own. */
  String join(Measure measure);

  List<String> afterJoin();

  /** Makes {@code pairs (newer, older)}, for the join's rows. */
  String createPairs(Measure measure);

  String dropPairs();

  /** Inserts a {@code VALUES} list of ids and titles. */
  String insert(String values);

  /** One durable transaction that does an insert of a range of ids, and adds their pairs. */
  List<Call> maintain(Measure measure, Call insert, int firstId, int lastId);
}
