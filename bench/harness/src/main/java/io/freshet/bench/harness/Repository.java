package io.freshet.bench.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where things are in the checkout, whose root {@code bench/run} passes as a property. */
final class Repository {
  static final Path ROOT = Path.of(System.getProperty("freshet.root", "")).toAbsolutePath();
  static final Path LAUNCHER = ROOT.resolve("freshet");
  static final Path INPUT_CACHE = ROOT.resolve("bench/target/input");

  private Repository() {}

  /** A bench module's jar, and the libraries that Maven has listed for it. */
  static String classPath(String module) throws IOException {
    Path target = ROOT.resolve("bench").resolve(module).resolve("target");
    return target.resolve("bench.jar") + ":" + Files.readString(target.resolve("classpath"));
  }
}
