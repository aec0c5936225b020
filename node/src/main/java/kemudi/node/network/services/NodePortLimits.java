package kemudi.node.network.services;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Service;
import kemudi.model.control.Informer;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.settings.Exposure;
import kemudi.model.settings.Settings;
import kemudi.node.context.NodeContext;
import kemudi.node.network.nft.Ledger;
import kemudi.node.network.nft.RuleSource;
import kemudi.node.network.nft.Ruleset;

/// Keeps from node ports the callers that the settings do not name.
///
/// It judges only connections that were translated, so a program that holds a port of the range
/// itself, such as an SSH server, is never cut off.
public final class NodePortLimits implements RuleSource {
  private final Cidr pods;
  private final ServiceCatalog catalog;
  private final Informer<ConfigMap> settings;
  private final Informer<Node> nodes;

  /// The rule loop must be woken at each change of the settings, the Services and nodes' addresses.
  public NodePortLimits(NodeContext context, ServiceCatalog catalog) {
    this.pods = context.network().pods();
    this.catalog = catalog;
    this.settings = Settings.informer(context.informers());
    this.nodes = context.informers().of(Node.TYPE);
  }

  @Override
  public void update(Ledger ledger) {
    Exposure exposure = Exposure.ofNodePorts(Settings.current(settings));
    ledger.put(
        NodePortLimits.class,
        exposure.isUnlimited()
            ? Ruleset.EMPTY
            : rules(exposure, pods, nodes.list(), catalog.services().list()));
  }

  static Ruleset rules(Exposure exposure, Cidr pods, List<Node> nodes, List<Service> services) {
    List<Cidr> cluster = new ArrayList<>(List.of(pods));
    nodes.stream()
        .flatMap(node -> node.status().addresses().stream())
        .flatMap(address -> IpAddress.tryParseV4(address.address()).stream())
        .forEach(address -> cluster.add(Cidr.of(address)));
    String outsider = "fib saddr type != local " + Ruleset.outside("ip saddr", cluster);

    List<String> verdicts = new ArrayList<>();
    if (!exposure.sources().any()) {
      verdicts.add(outsider + Ruleset.outside("ip saddr", exposure.sources().ranges()) + "drop");
    }
    if (!exposure.addresses().any()) {
      verdicts.add(
          outsider
              + Ruleset.outside("ct original ip daddr", exposure.addresses().ranges())
              + "drop");
    }

    Map<String, Set<Integer>> ports = new TreeMap<>();
    services.stream()
        .flatMap(service -> service.spec().ports().stream())
        .filter(port -> port.nodePort() != 0)
        .forEach(
            port ->
                ports
                    .computeIfAbsent(port.protocol().toLowerCase(Locale.ROOT), _ -> new TreeSet<>())
                    .add(port.nodePort()));
    List<String> matches = new ArrayList<>();
    ports.forEach(
        (protocol, numbers) ->
            matches.add(
                "ct status dnat ct direction original meta l4proto "
                    + protocol
                    + " ct original proto-dst "
                    + Ruleset.anyOf(numbers)
                    + " goto node-port-admit"));

    Ruleset.Builder rules = new Ruleset.Builder();
    rules.chain("node-port-admit", verdicts);
    rules.hook(
        "node-port-prerouting",
        "filter hook prerouting priority -90",
        matches.toArray(String[]::new));
    return rules.build();
  }
}
