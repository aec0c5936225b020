package kemudi.node.network.dns;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostsFileTest {
  private static final List<String> WEB =
      List.of("10.96.0.5\tweb.default.svc.cluster.local web.default.svc");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "127.0.0.1 localhost\n",
        "127.0.0.1 localhost\r\n# caf\u00e9\r\n\n",
        "10.0.0.1 db.x.svc.corp db.x.svc\n"
      })
  void takingTheBlockOutLeavesTheFileAsItWas(String text) {
    String with = HostsFile.withBlock(text, WEB);
    assertThat(with).startsWith(text).contains(WEB);
    assertThat(HostsFile.withBlock(with, WEB)).isEqualTo(with);
    assertThat(HostsFile.withBlock(with, List.of())).isEqualTo(text);
  }

  @Test
  void keepsOthersLinesEvenIfTheEndMarkIsLost() {
    String damaged =
        HostsFile.withBlock("::1 localhost", WEB).replace("# END kemudi\n", "10.0.0.9 nas\n");
    assertThat(HostsFile.withBlock(damaged, List.of())).isEqualTo("::1 localhost\n10.0.0.9 nas\n");
  }

  @Test
  void writesThroughALinkAndKeepsBytesThatAreNoText() throws IOException {
    byte[] original = {'#', (byte) 0xff, '\n'};
    Path real = Files.write(folder.resolve("real"), original);
    Path link = Files.createSymbolicLink(folder.resolve("hosts"), real);
    new HostsFile(link).write(WEB);
    assertThat(Files.size(real)).isGreaterThan(original.length);
    new HostsFile(link).write(List.of());
    assertThat(link).isSymbolicLink().hasBinaryContent(original);
  }
}
