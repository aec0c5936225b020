package kemudi.node.network.services;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.control.Informer;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.object.Resource;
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
  private final AtomicBoolean outdated = new AtomicBoolean(true);

  public NodePortLimits(NodeContext context, ServiceCatalog catalog, Runnable wake) {
    this.pods = context.network().pods();
    this.catalog = catalog;
    this.settings = Settings.informer(context.informers());
    this.nodes = context.informers().of(Node.TYPE);
    Runnable outdate =
        () -> {
          outdated.set(true);
          wake.run();
        };
    settings.onChange(_ -> outdate.run());
    whenChanged(nodes, node -> node.status().addresses(), outdate);
    whenChanged(catalog.services(), service -> nodePorts(service).toList(), outdate);
  }

  /// The rules are made from all Services and nodes, so only what they use of one may outdate them.
  private static <T extends Resource<T>> void whenChanged(
      Informer<T> objects, Function<T, List<?>> used, Runnable task) {
    objects.onEvent(
        (before, after) -> {
          if (!(before == null ? List.of() : used.apply(before))
              .equals(after == null ? List.of() : used.apply(after))) {
            task.run();
          }
        });
  }

  private static Stream<ServicePort> nodePorts(Service service) {
    return service.spec().ports().stream().filter(port -> port.nodePort() != 0);
  }

  @Override
  public void update(Ledger ledger) {
    if (!outdated.getAndSet(false)) {
      return;
    }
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
        .flatMap(NodePortLimits::nodePorts)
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
