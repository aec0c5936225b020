package kemudi.node.network.dns;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import kemudi.model.lifecycle.SystemTimers;
import kemudi.model.net.Cidr;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;

/// Measures how many Service names the DNS server answers over loopback. See docs/networking.md.
public final class DnsBenchmark {
  private static final int SERVICES = 1000;
  private static final int IN_FLIGHT = 64;
  private static final int QUERIES = 500_000;

  private DnsBenchmark() {}

  static void main() throws IOException {
    ClusterNetwork network = ClusterNetwork.DEFAULT;
    Zone zone = new Zone(network);
    List<byte[]> queries = new ArrayList<>();
    for (int i = 0; i < SERVICES; i++) {
      String name = "web-" + i + ".default.svc.cluster.local";
      zone.put(name, List.of(DnsRecord.address(name, network.services().address(i))));
      queries.add(Question.of(name, DnsRecord.A).encode(i));
    }
    Cidr loopback = Cidr.parse("127.0.0.0/8");
    try (SystemTimers timers = new SystemTimers();
        Forwarder forwarder = new Forwarder(_ -> List.of(), timers);
        DnsListener server =
            new DnsListener(
                new InetSocketAddress(IpAddress.LOOPBACK.inet(), 0),
                new Resolver(zone, forwarder),
                client -> loopback.contains(IpAddress.of(client)));
        DatagramSocket client = new DatagramSocket()) {
      client.connect(IpAddress.LOOPBACK.inet(), server.port());
      long thread =
          Thread.getAllStackTraces().keySet().stream()
              .filter(each -> each.getName().equals("dns"))
              .findAny()
              .orElseThrow()
              .threadId();
      DatagramPacket reply = new DatagramPacket(new byte[512], 512);
      Duration start = timers.elapsed();
      for (int i = 0; i < QUERIES; i++) {
        byte[] query = queries.get(i % SERVICES);
        client.send(new DatagramPacket(query, query.length));
        if (i >= IN_FLIGHT) {
          client.receive(reply);
        }
      }
      System.out.printf(
          "%.0f answers a second; %.0f for each second of the server's CPU%n",
          QUERIES * 1e9 / timers.elapsed().minus(start).toNanos(),
          QUERIES * 1e9 / ManagementFactory.getThreadMXBean().getThreadCpuTime(thread));
    }
  }
}
