package kemudi.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TerminalTest {
  @Test
  void aFullDiskDoesNotPassForSuccess() throws IOException {
    try (PrintWriter full = new PrintWriter("/dev/full", UTF_8)) {
      Terminal terminal =
          new Terminal(full, new PrintWriter(new StringWriter()), _ -> Optional.empty());

      assertThatThrownBy(() -> terminal.printWhole("a key")).hasMessageContaining("has room");
    }
  }
}
