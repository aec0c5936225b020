package kemudi.app.machine;

import static org.assertj.core.api.Assertions.assertThat;

import kemudi.model.net.Cidr;
import org.junit.jupiter.api.Test;

class HostNetworkTest {
  @Test
  void routesAreNetworksAndOwnAddressesButNoWayOut() {
    assertThat(
            HostNetwork.routes(
                """
        Main:
          +-- 0.0.0.0/0 3 0 5
             |-- 0.0.0.0
                /1 universe UNICAST
                /0 universe UNICAST
             |-- 10.244.3.0
                /24 link UNICAST
             |-- 10.244.3.255
                /32 link BROADCAST
             |-- 10.96.0.7
                /32 host LOCAL
        """
                    .lines()
                    .toList()))
        .containsExactly(Cidr.parse("10.244.3.0/24"), Cidr.parse("10.96.0.7/32"));
  }

  @Test
  void theDefaultRouteWithTheLowestMetricWins() {
    assertThat(
            HostNetwork.defaultLink(
                """
        Iface Destination Gateway Flags RefCnt Use Metric Mask MTU
        tun0 00000000 0100080A 0003 0 0 0 00000080 0
        wlan0 00000000 0101A8C0 0003 0 0 600 00000000 0
        eth0 00000000 0102A8C0 0003 0 0 100 00000000 0
        """
                    .lines()
                    .toList()))
        .contains("eth0");
  }
}
