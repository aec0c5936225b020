package kemudi.model.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import kemudi.model.host.RotatingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.event.Level;

class LogTest {
  @Test
  void anEventIsOneLineWhateverItHolds() {
    assertThat(
            LineLogger.line(
                Instant.EPOCH,
                Level.WARN,
                "kemudi.a.Part",
                "one\r\ntwo" + (char) 27,
                new IOException("no")))
        .startsWith("1970-01-01T00:00:00.000Z WARN Part: one | two : java.io.IOException: no | at ")
        .hasLineCount(1);
  }

  @Test
  void rotatesBetweenLinesAndKeepsThreeOldFiles(@TempDir Path folder) throws IOException {
    try (RotatingFile log = new RotatingFile(folder.resolve("log"), 8)) {
      for (int i = 1; i <= 6; i++) {
        log.write(("event " + i).getBytes(UTF_8));
        log.write(" ends\n".getBytes(UTF_8));
      }
    }
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("log", "log.1", "log.2", "log.3");
    assertThat(folder.resolve("log")).hasContent("event 6 ends\n");
    assertThat(folder.resolve("log.3")).hasContent("event 3 ends\n");
  }
}
