package io.freshet.flink;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/**
 * The checkpoints and savepoints of one view, in {@code freshet/HOME/ATTEMPT} under the cluster's
 * directory of checkpoints.
 *
 * <p>An attempt starts from the newest of the latest attempt that has any. The server may have
 * applied that one's results, but never those of a later one.
 */
record Checkpoints(String home) implements Serializable {
  private static final String METADATA = "_metadata";

  /** Its own directory, then that of a job, then that of a checkpoint. */
  private static final int DEPTH = 3;

  static Checkpoints of(Configuration cluster, String name) {
    String root =
        cluster
            .getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY)
            .orElseThrow(
                () ->
                    new IllegalStateException(
                        "the cluster needs the setting "
                            + CheckpointingOptions.CHECKPOINTS_DIRECTORY.key()));
    return new Checkpoints(new Path(root, "freshet/" + name).toString());
  }

  String directory(int attempt) {
    return new Path(home, Integer.toString(attempt)).toString();
  }

  Optional<String> newestBefore(int attempt) throws IOException {
    for (int earlier : attemptsBefore(attempt)) {
      List<FileStatus> found = new ArrayList<>();
      collect(new Path(directory(earlier)), DEPTH, found);
      if (!found.isEmpty()) {
        Comparator<FileStatus> order = Comparator.comparingLong(FileStatus::getModificationTime);
        return Optional.of(
            Collections.max(found, order.thenComparingLong(Checkpoints::number))
                .getPath()
                .getParent()
                .toString());
      }
    }
    return Optional.empty();
  }

  /** Call it once an attempt has completed a checkpoint, which needs none of the earlier ones. */
  void deleteBefore(int attempt) throws IOException {
    for (int earlier : attemptsBefore(attempt)) {
      delete(new Path(directory(earlier)));
    }
  }

  void deleteAll() throws IOException {
    delete(new Path(home));
  }

  /** The latest first. */
  private List<Integer> attemptsBefore(int attempt) throws IOException {
    return list(new Path(home)).stream()
        .map(entry -> entry.getPath().getName())
        .filter(name -> name.matches("\\d+"))
        .map(Integer::valueOf)
        .filter(earlier -> earlier < attempt)
        .sorted(Comparator.reverseOrder())
        .toList();
  }

  /** Tells apart those of one moment. A savepoint is its attempt's last. */
  private static long number(FileStatus metadata) {
    String name = metadata.getPath().getParent().getName();
    return name.matches("chk-\\d+")
        ? Long.parseLong(name.substring("chk-".length()))
        : Long.MAX_VALUE;
  }

  private static void collect(Path directory, int depth, List<FileStatus> found)
      throws IOException {
    for (FileStatus entry : list(directory)) {
      if (entry.getPath().getName().equals(METADATA)) {
        found.add(entry);
      } else if (entry.isDir() && depth > 1) {
        collect(entry.getPath(), depth - 1, found);
      }
    }
  }

  private static List<FileStatus> list(Path directory) throws IOException {
    FileSystem files = directory.getFileSystem();
    FileStatus[] entries = files.exists(directory) ? files.listStatus(directory) : null;
    return entries == null ? List.of() : List.of(entries);
  }

  private static void delete(Path directory) throws IOException {
    directory.getFileSystem().delete(directory, true);
  }
}
