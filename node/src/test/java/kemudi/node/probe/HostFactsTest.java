package kemudi.node.probe;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.model.json.YamlReader;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.probe.HostProbe;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostFactsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {dst: default, gateway: 10.0.0.1, dev: eth0} | ''
          {dst: 0.0.0.0/1, dev: tun0} | ''
          {dst: 10.10.0.0/16, dev: eth0} | ''
          {dst: 10.96.0.0/16, dev: eth0, protocol: "107"} | ''
          {dst: 10.244.0.7, dev: veth12ab} | ''
          {dst: 10.244.1.64/26, gateway: 10.10.0.2, dev: eth0, protocol: bird} | ''
          {type: local, dst: 10.244.9.1, dev: eth0, table: local} | ''
          {dst: 10.244.9.0/24, dev: eth0} | pod
          {dst: 10.96.4.0/24, dev: tailscale0, table: "52"} | Service
          {dst: 10.0.0.0/8, gateway: 192.168.1.1, dev: tun0} | pod Service
          """)
  void onlyAStrangersRouteOverlaps(String route, String ranges) {
    assertThat(
            HostFacts.overlaps(List.of(YamlReader.readObject(route)), ClusterNetwork.DEFAULT)
                .stream()
                .map(HostProbe.Overlap::range)
                .collect(joining(" ")))
        .isEqualTo(ranges);
  }
}
