package io.freshet.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The scripts in {@code examples}, which need a shell and curl. */
@Tag("slow")
@Timeout(60)
final class ExamplesTest {
  @RegisterExtension final TestServer server = new TestServer();

  @Test
  void airports() throws Exception {
    assertThat(run("airports")).isEqualTo(expected("airports"));
  }

  @Test
  void alerts() throws Exception {
    assertThat(run("alerts", "300")).isEqualTo(expected("alerts").replace("200000", "300"));
  }

  @Test
  void topics() throws Exception {
    assertThat(run("topics")).isEqualTo(expected("topics"));
  }

  private static String expected(String example) throws IOException {
    return Files.readString(Path.of("../examples", example, "expected.txt"));
  }

  private String run(String example, String... arguments) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(
            "../examples/" + example + "/run.sh", "http://127.0.0.1:" + server.httpPort());
    builder.command().addAll(List.of(arguments));
    builder.environment().put("no_proxy", "127.0.0.1");
    Process script = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(script.getInputStream().readAllBytes(), UTF_8);
    assertThat(script.waitFor()).as(output).isZero();
    return output;
  }
}
