package kemudi.node.network.firewall;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.host.Program;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.probe.FirewallProbe;
import kemudi.node.network.firewall.Table.Entrance;
import kemudi.node.network.kernel.Heading;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Finds the firewalls of this machine that are in the pods' way, by walking their rules with the
/// packets that every cluster sends.
public final class Firewalls {
  private static final Logger LOG = LoggerFactory.getLogger(Firewalls.class);
  private static final Path LEGACY_TABLES = Path.of("/proc/net/ip_tables_names");
  private static final String POD_LINK = "veth0a1b2c3d";

  private Firewalls() {}

  /// Rules that cannot be read are logged and passed over: they are no reason not to start.
  public static List<Obstacle> obstacles(Cidr pods, IpAddress node) {
    try {
      return obstacles(tables(), pods, node, card(node));
    } catch (IOException | MalformedException | Problem e) {
      LOG.warn("this machine's firewall rules could not be read: {}", e.getMessage());
      return List.of();
    }
  }

  static List<Obstacle> obstacles(List<Table> tables, Cidr pods, IpAddress node, String card) {
    IpAddress pod = pods.address(2);
    IpAddress otherPod = pods.address(3);
    IpAddress neighbour = node.plus(1);
    List<Packet> needed =
        List.of(
            new Packet(POD_LINK, pod, POD_LINK, otherPod, "tcp", 8080),
            new Packet(POD_LINK, pod, card, neighbour, "tcp", 443),
            new Packet(card, neighbour, POD_LINK, pod, "tcp", 8080),
            new Packet(POD_LINK, pod, "", node, "udp", Ports.DNS),
            new Packet(POD_LINK, pod, "", node, "tcp", Ports.API));
    List<Obstacle> found = new ArrayList<>();
    for (Table table : tables) {
      List<Entrance> dropping =
          table.entrances().stream()
              .filter(entrance -> needed.stream().anyMatch(packet -> table.drops(entrance, packet)))
              .toList();
      if (!dropping.isEmpty()) {
        found.add(Obstacle.of(table, dropping, pods));
      }
    }
    return found;
  }

  /// The chains that would drop one connection on this machine.
  public static List<FirewallProbe.Drop> drops(FirewallProbe flow, Cidr pods) throws IOException {
    return drops(
        tables(),
        new Journey(flow, link(flow.source(), pods), link(flow.reached().address(), pods)),
        pods);
  }

  static List<FirewallProbe.Drop> drops(List<Table> tables, Journey journey, Cidr pods) {
    List<FirewallProbe.Drop> found = new ArrayList<>();
    for (Table table : tables) {
      for (Entrance entrance : table.entrances()) {
        boolean first = journey.isStopped(table, entrance);
        if (first || journey.isReplyStopped(table, entrance)) {
          found.add(Obstacle.toward(journey.flow(), !first, table, entrance, pods));
        }
      }
    }
    return found;
  }

  /// A pod that is only supposed has no route, and is given a link such as it would have.
  private static String link(IpAddress address, Cidr pods) {
    Heading heading = Heading.to(address);
    return heading.local()
        ? ""
        : !heading.link().isEmpty()
            ? heading.link()
            : pods.contains(address) ? POD_LINK : "unknown";
  }

  /// The names of other programs' tables that see IPv4 packets.
  public static List<String> foreignTables() {
    try {
      return Stream.concat(
              Files.exists(LEGACY_TABLES)
                  ? Files.readAllLines(LEGACY_TABLES).stream()
                      .map(name -> "iptables-legacy " + name)
                  : Stream.empty(),
              NftListing.filteringTables(Program.of("nft", "--json", "list", "chains").output())
                  .stream()
                  .filter(name -> !name.equals("ip kemudi")))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Table> tables() throws IOException {
    List<Table> tables = new ArrayList<>();
    // Asked only if it has the table, because asking would load its kernel modules.
    if (Files.exists(LEGACY_TABLES) && Files.readAllLines(LEGACY_TABLES).contains("filter")) {
      iptables("iptables-legacy").ifPresent(tables::add);
    }
    for (String name :
        NftListing.filteringTables(Program.of("nft", "--json", "list", "chains").output())) {
      if (!name.equals("ip kemudi")) {
        Optional<Table> ofIptables =
            name.equals("ip filter") ? iptables("iptables-nft") : Optional.empty();
        tables.add(
            ofIptables.orElseGet(
                () ->
                    NftListing.read(
                        name, Program.of("nft", "--json", "list table " + name).output())));
      }
    }
    return tables;
  }

  /// Nothing if the program is missing, or if the table was written with nft and is beyond it.
  private static Optional<Table> iptables(String program) {
    return Program.find(program + "-save")
        .map(save -> Program.of(save.toString(), "-t", "filter").run().output())
        .map(listing -> IptablesListing.read(program, listing))
        .filter(table -> table.entrances().stream().anyMatch(entrance -> isInUse(table, entrance)));
  }

  private static boolean isInUse(Table table, Entrance entrance) {
    return entrance.dropsTheRest()
        || !table.chains().getOrDefault(entrance.chain(), List.of()).isEmpty();
  }

  private static String card(IpAddress node) throws SocketException {
    NetworkInterface card = NetworkInterface.getByInetAddress(node.inet());
    return card == null ? "eth0" : card.getName();
  }
}
