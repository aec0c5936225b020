package kemudi.node.network.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import kemudi.model.net.IpAddress;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KernelStateTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"10.10.0.2, true", "10.20.0.3, false", "10.244.7.1, false"})
  void aNeighbourIsReachedWithNoGateway(String address, boolean neighbour) {
    RouteTable table =
        RouteTable.parse(
            """
        Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT
        eth0\t00000000\tFEFF0A0A\t0003\t0\t0\t0\t00000000\t0\t0\t0
        eth0\t00000A0A\t00000000\t0001\t0\t0\t0\t0000FFFF\t0\t0\t0
        *\t0000F40A\t00000000\t0201\t0\t0\t0\t0000FFFF\t0\t0\t0
        """);
    assertThat(table.isNeighbour(IpAddress.parse(address))).isEqualTo(neighbour);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "1"})
  void forwardingIsPutBackAsItWasFound(String found) throws IOException {
    Path sysctl = Files.writeString(folder.resolve("ip_forward"), found);
    Forwarding forwarding = new Forwarding(sysctl, folder.resolve("note"));
    forwarding.begin();
    forwarding.begin(); // a restarted daemon
    Files.writeString(sysctl, "0");
    assertThat(forwarding.heal()).isTrue();
    assertThat(sysctl).hasContent("1");
    forwarding.undo();
    assertThat(sysctl).hasContent(found);
  }
}
