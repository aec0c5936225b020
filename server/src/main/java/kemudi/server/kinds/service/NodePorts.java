package kemudi.server.kinds.service;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.ServiceSpec;
import kemudi.model.client.ApiException;
import kemudi.model.net.PortRange;
import kemudi.model.net.Ports;
import kemudi.model.net.TakenPorts;
import kemudi.model.settings.Setting;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// Gives the ports of one Service their node ports, during one write.
final class NodePorts {
  private static final Map<Integer, String> OWN_PORTS =
      Map.of(
          Ports.API,
          "API server",
          Ports.NODE_AGENT,
          "node agent",
          Ports.REGISTRY,
          "registry",
          Ports.VXLAN,
          "VXLAN tunnel",
          Ports.DNS,
          "DNS server",
          2379,
          "etcd",
          2380,
          "etcd");

  private final PortRange range;
  private final Supplier<List<Node>> nodes;
  private final RandomGenerator random;
  private final WriteContext context;

  /// What the Service had before, which it keeps even if the range has been narrowed since.
  private final Set<Integer> held;

  /// What it has now, which no other of its ports may be given.
  private final Set<Integer> used = new HashSet<>();

  /// Who listens on a port of some node, in words.
  private final Map<Integer, String> holders = new HashMap<>();

  NodePorts(
      PortRange range,
      Supplier<List<Node>> nodes,
      RandomGenerator random,
      ServiceSpec old,
      WriteContext context) {
    this.range = range;
    this.nodes = nodes;
    this.random = random;
    this.context = context;
    this.held = of(old);
  }

  static String claim(int port) {
    return "node-port/" + port;
  }

  /// Every node port of a Service.
  static Set<Integer> of(ServiceSpec spec) {
    Set<Integer> all = new HashSet<>(ServiceTypes.nodePorts(spec));
    if (spec.healthCheckNodePort() != 0) {
      all.add(spec.healthCheckNodePort());
    }
    return all;
  }

  /// Reports at the place of the spec.
  ServiceSpec assign(ServiceSpec spec, FieldErrors errors) {
    if (!ServiceTypes.mayHaveNodePorts(spec)) {
      return spec;
    }
    used.addAll(of(spec));
    for (Node node : nodes.get()) {
      TakenPorts.on(node)
          .forEach(
              (port, holder) ->
                  holders.putIfAbsent(port, holder + " listens on it on node " + node.name()));
    }
    // One number under two protocols shares its node port.
    Map<Integer, Integer> byNumber = new HashMap<>();
    Map<Integer, Integer> byNodePort = new HashMap<>();
    errors
        .at("ports")
        .each(
            spec.ports(),
            (port, at) -> {
              int wanted = port.nodePort();
              if (wanted != 0 && errors.count() == 0) {
                if (at.at("nodePort")
                    .require(
                        byNodePort.computeIfAbsent(wanted, _ -> port.port()) == port.port()
                            || held.contains(wanted),
                        wanted,
                        "provided port is already allocated")) {
                  checkAvailable(wanted, at.at("nodePort"));
                }
                byNumber.putIfAbsent(port.port(), wanted);
              }
            });
    if (errors.count() > 0) {
      return spec;
    }
    ServiceSpec result =
        !ServiceTypes.needsNodePorts(spec)
            ? spec
            : spec.editEachOfPorts(
                port ->
                    port.nodePort() != 0
                        ? port
                        : port.withNodePort(byNumber.computeIfAbsent(port.port(), _ -> pick())));
    return ServiceTypes.needsHealthCheck(spec)
        ? withHealthCheck(result, errors.at("healthCheckNodePort"))
        : result;
  }

  private ServiceSpec withHealthCheck(ServiceSpec spec, FieldErrors errors) {
    int port = spec.healthCheckNodePort();
    if (port == 0) {
      return spec.withHealthCheckNodePort(pick());
    }
    if (errors.require(
        !ServiceTypes.nodePorts(spec).contains(port), port, "provided port is already allocated")) {
      checkAvailable(port, errors);
    }
    return spec;
  }

  private void checkAvailable(int port, FieldErrors errors) {
    if (held.contains(port)) {
      return;
    }
    if (OWN_PORTS.containsKey(port)) {
      errors.invalid(
          port,
          "provided port is already allocated: kemudi's "
              + OWN_PORTS.get(port)
              + " uses it on the nodes");
    } else if (context.isClaimed(claim(port))) {
      errors.invalid(port, "provided port is already allocated");
    } else if (holders.containsKey(port)) {
      errors.invalid(port, "provided port is already allocated: " + holders.get(port));
    } else if (!range.contains(port)) {
      String refusal =
          "provided port is not in the valid range. The range of valid ports is "
              + range
              + (port < 1 || port > 65535
                  ? ""
                  : ". To allow this one, run: "
                      + widening(Math.min(port, range.first()), Math.max(port, range.last())));
      if (context.dryRun()) { // upstream lets a dry run through
        context.warn(errors.path() + ": " + refusal);
      } else {
        errors.invalid(port, refusal);
      }
    }
  }

  private int pick() {
    long index =
        Pool.of(range.size(), 32, 128)
            .pick(random, each -> isFree(range.first() + (int) each))
            .orElseThrow(
                () ->
                    ApiException.internal(
                        "failed to allocate a nodePort: range is full. All of %s is in use; to widen it, run: kemudi config set %s FIRST-LAST"
                            .formatted(range, Setting.NODE_PORT_RANGE.name())));
    int port = range.first() + (int) index;
    used.add(port);
    return port;
  }

  /// The front door's ports are given only to a Service that asks for them.
  private boolean isFree(int port) {
    return !used.contains(port)
        && !OWN_PORTS.containsKey(port)
        && port != 80
        && port != 443
        && (held.contains(port) || !(holders.containsKey(port) || context.isClaimed(claim(port))));
  }

  private static String widening(int first, int last) {
    return "kemudi config set " + Setting.NODE_PORT_RANGE.name() + " " + new PortRange(first, last);
  }
}
