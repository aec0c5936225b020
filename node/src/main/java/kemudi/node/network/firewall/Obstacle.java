package kemudi.node.network.firewall;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.net.Cidr;
import kemudi.model.probe.Dock;
import kemudi.model.probe.FirewallProbe;
import kemudi.node.network.firewall.Packet.Hook;
import kemudi.node.network.firewall.Table.Entrance;

/// A firewall that drops what pods need.
///
/// @param cause a sentence that names the table and chains, and whose they are
/// @param commands what mends it, to be run as root in this order
/// @param lasting whether the commands outlast a reboot
public record Obstacle(String cause, List<String> commands, boolean lasting) {
  private enum Owner {
    UFW,
    FIREWALLD,
    DOCKER,
    UNKNOWN
  }

  private static final String DOCKERS_CHAIN_FOR_USERS = "DOCKER-USER";

  /// The obstacle that these chains of a table are.
  static Obstacle of(Table table, List<Entrance> dropping, Cidr pods) {
    Owner owner = owner(table, dropping);
    String cause =
        named(owner, table)
            + " drops "
            + dropping.stream().map(Obstacle::loss).collect(Collectors.joining(", and "))
            + ".";
    List<String> commands =
        dropping.stream()
            .flatMap(entrance -> commands(owner, table, entrance, pods).stream())
            .distinct()
            .collect(Collectors.toCollection(ArrayList::new));
    if (owner == Owner.FIREWALLD) {
      commands.add("firewall-cmd --reload");
    }
    return new Obstacle(
        cause, List.copyOf(commands), owner == Owner.UFW || owner == Owner.FIREWALLD);
  }

  /// One chain in the way of one connection. If pods are at either end, the fix lets all of them
  /// pass; else it opens that one port.
  static FirewallProbe.Drop toward(
      FirewallProbe flow, boolean reply, Table table, Entrance entrance, Cidr pods) {
    Owner owner = owner(table, List.of(entrance));
    Dock to = entrance.beforeTranslation() && !reply ? flow.called() : flow.reached();
    boolean ofPods = pods.contains(flow.source()) || pods.contains(to.address());
    boolean managed = owner == Owner.UFW || owner == Owner.FIREWALLD;
    boolean usual =
        entrance.hook() == Hook.FORWARD
            || (entrance.hook() == Hook.INPUT && !reply && pods.contains(flow.source()));
    String protocol = to.protocol().toLowerCase(Locale.ROOT);
    String port = to.port() + "/" + protocol;
    String fix;
    if (ofPods && usual) {
      fix = String.join(" && ", of(table, List.of(entrance), pods).commands());
    } else if (ofPods && !managed) {
      fix = String.join(" && ", accepting(table, entrance.chain(), Stream.of("s", "d"), pods));
    } else if (owner == Owner.UFW) {
      fix = "ufw prepend allow " + (entrance.hook() == Hook.OUTPUT ? "out " : "") + port;
    } else if (owner == Owner.FIREWALLD) {
      fix = "firewall-cmd --permanent --add-port=" + port + " && firewall-cmd --reload";
    } else {
      fix =
          (table.program().equals("nft")
                  ? "nft insert rule %2$s %3$s %4$s %5$sport %6$d accept"
                  : "%1$s -I %3$s -p %4$s --%5$sport %6$d -j ACCEPT")
              .formatted(
                  table.program(),
                  table.name(),
                  entrance.chain(),
                  protocol,
                  reply ? "s" : "d",
                  to.port());
    }
    return new FirewallProbe.Drop(named(owner, table) + ", chain " + entrance.chain(), fix);
  }

  private static String named(Owner owner, Table table) {
    String where = table.program() + " table " + table.name();
    return switch (owner) {
      case UFW -> "ufw (" + where + ")";
      case FIREWALLD -> "firewalld (" + where + ")";
      case DOCKER -> "Docker's firewall (" + where + ")";
      case UNKNOWN -> "The firewall in " + where;
    };
  }

  /// The cause and the commands, for a terminal.
  public String advice() {
    return cause
        + " To let them pass, run as root:\n"
        + commands.stream().map(command -> "    " + command).collect(Collectors.joining("\n"))
        + (lasting
            ? ""
            : "\nThat lasts until a reboot or a reload, so add it to the rules that this machine loads.");
  }

  /// Docker only ever drops forwarded packets, and leaves its chains beside those of others.
  private static Owner owner(Table table, List<Entrance> dropping) {
    if (table.name().equals("inet firewalld") || table.chains().containsKey("INPUT_ZONES")) {
      return Owner.FIREWALLD;
    }
    // `ufw disable` leaves its outer chains behind, empty.
    if (!table.chains().getOrDefault("ufw-before-input", List.of()).isEmpty()) {
      return Owner.UFW;
    }
    return table.chains().containsKey(DOCKERS_CHAIN_FOR_USERS)
            && dropping.stream().allMatch(entrance -> entrance.hook() == Hook.FORWARD)
        ? Owner.DOCKER
        : Owner.UNKNOWN;
  }

  private static String loss(Entrance entrance) {
    return switch (entrance.hook()) {
          case PREROUTING, FORWARD, OUTPUT, POSTROUTING -> "packets to and from pods";
          case INPUT -> "pods' calls to this machine";
        }
        + " in chain "
        + entrance.chain();
  }

  private static List<String> commands(Owner owner, Table table, Entrance entrance, Cidr pods) {
    boolean forward = entrance.hook() == Hook.FORWARD;
    if (owner == Owner.UFW) {
      return forward
          ? List.of("ufw route prepend allow from " + pods, "ufw route prepend allow to " + pods)
          : List.of("ufw prepend allow from " + pods);
    }
    if (owner == Owner.FIREWALLD) {
      String trust = "firewall-cmd --permanent --zone=trusted --add-source=" + pods;
      String policy = "firewall-cmd --permanent --policy=to-pods ";
      // A zone covers what pods send. What other nodes send to pods takes a policy.
      return forward
          ? List.of(
              trust,
              "firewall-cmd --permanent --new-policy=to-pods",
              policy + "--add-ingress-zone=ANY",
              policy + "--add-egress-zone=trusted",
              policy + "--set-target=ACCEPT")
          : List.of(trust);
    }
    String chain = owner == Owner.DOCKER ? DOCKERS_CHAIN_FOR_USERS : entrance.chain();
    return accepting(table, chain, forward ? Stream.of("s", "d") : Stream.of("s"), pods);
  }

  /// `ends` has `s` for what pods send, and `d` for what is sent to them.
  private static List<String> accepting(Table table, String chain, Stream<String> ends, Cidr pods) {
    return ends.map(
            end ->
                table.program().equals("nft")
                    ? "nft insert rule %s %s ip %saddr %s accept"
                        .formatted(table.name(), chain, end, pods)
                    : "%s -I %s -%s %s -j ACCEPT".formatted(table.program(), chain, end, pods))
        .toList();
  }
}
