package kemudi.node.network.pods;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import kemudi.model.api.core.Pod;
import kemudi.model.lifecycle.ManualTimers;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.node.network.kernel.RouteTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReservationsTest {
  @TempDir Path folder;

  @Test
  void freesOnlyWhatHasLongHadNeitherRouteNorPod() throws IOException {
    for (String name :
        List.of("10.244.0.2", "10.244.0.3", "10.244.0.4", "lock", "last_reserved_ip.0")) {
      Files.writeString(folder.resolve(name), "sandbox");
    }
    ManualTimers timers = new ManualTimers();
    Reservations reservations = new Reservations(folder, timers);
    RouteTable routes =
        new RouteTable(
            List.of(new RouteTable.Entry(Cidr.parse("10.244.0.2/32"), IpAddress.ANY, "veth1")));
    List<PodLink> pods = List.of(new PodLink(Pod.EMPTY, IpAddress.parse("10.244.0.3")));

    reservations.sweep(routes, () -> pods);
    assertThat(folder.resolve("10.244.0.4")).exists();
    timers.advance(Duration.ofMinutes(1));
    Files.writeString(folder.resolve("10.244.0.5"), "one that is being made");
    reservations.sweep(routes, () -> pods);
    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder(
            "10.244.0.2", "10.244.0.3", "10.244.0.5", "lock", "last_reserved_ip.0");
  }
}
