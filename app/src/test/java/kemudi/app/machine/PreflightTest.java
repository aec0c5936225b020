package kemudi.app.machine;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import kemudi.node.context.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreflightTest {
  @Test
  void namesWhoHoldsAPort() throws IOException {
    try (var socket = new java.net.ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(
              () -> Preflight.checkPorts(List.of(new Needs.Port(socket.getLocalPort(), "the API"))))
          .hasMessageContaining(
              "Port "
                  + socket.getLocalPort()
                  + ", which the API needs, is in use by java (pid "
                  + ProcessHandle.current().pid()
                  + ")");
    }
  }

  @Test
  void namesTheFileThatIsInAFoldersWay(@TempDir Path folder) throws IOException {
    Path file = Files.createFile(folder.resolve("file"));
    assertThatThrownBy(() -> Preflight.checkWritable(file.resolve("a/b")))
        .hasMessageContaining(file + " is not a folder");
  }
}
