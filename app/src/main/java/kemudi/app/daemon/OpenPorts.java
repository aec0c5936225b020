package kemudi.app.daemon;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kemudi.app.settings.SettingsDesk;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.host.Listeners;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.net.Ports;
import kemudi.model.settings.Exposure;
import kemudi.model.settings.Settings;

/// Every port that the kernel has open on this machine, whoever holds it, for `status`. Node ports
/// and host ports are among them because the daemon binds each.
final class OpenPorts {
  private static final String ANYONE = "anyone";

  /// What a port is for, and who gets through.
  private record Use(String what, String openTo) {}

  private final Map<String, Use> uses = new HashMap<>();

  /// Takes the pods of this node.
  OpenPorts(Settings settings, List<Service> services, List<Pod> pods) {
    String api = Exposure.ofApi(settings).toString();
    add("TCP", Ports.API, "the API", api);
    add("TCP", Ports.NODE_AGENT, "the node's logs, exec and metrics", api);
    add("TCP", Ports.REGISTRY, "the registry", Exposure.ofRegistry(settings).toString());
    add("TCP", Ports.DNS, "DNS", "the cluster");
    add("UDP", Ports.DNS, "DNS", "the cluster");
    for (Service service : services) {
      String name = " of Service " + service.key();
      List<String> ranges = service.spec().loadBalancerSourceRanges();
      for (ServicePort port : service.spec().ports()) {
        add(
            port.protocol(),
            port.nodePort(),
            "node port" + name,
            Exposure.ofNodePorts(settings).toString());
        if (service.spec().type().equals("LoadBalancer")) {
          add(
              port.protocol(),
              port.port(),
              "load balancer" + name,
              ranges.isEmpty() ? ANYONE : String.join(",", ranges));
        } else if (!service.spec().externalIPs().isEmpty()) {
          add(port.protocol(), port.port(), "external address" + name, ANYONE);
        }
      }
      add("TCP", service.spec().healthCheckNodePort(), "health check" + name, ANYONE);
    }
    for (Pod pod : pods) {
      pod.spec().containers().stream()
          .flatMap(container -> container.ports().stream())
          .forEach(
              port ->
                  add(port.protocol(), port.hostPort(), "host port of pod " + pod.key(), ANYONE));
    }
  }

  static JsonArray of(Client client, String node) {
    return new OpenPorts(
            new SettingsDesk(client).current(),
            client.list(Service.TYPE, Query.ALL).items(),
            client.list(Pod.TYPE, Query.ALL.withField("spec.nodeName", node)).items())
        .describe(Listeners.open());
  }

  private void add(String protocol, int port, String what, String openTo) {
    uses.put(port + "/" + protocol, new Use(what, openTo));
  }

  JsonArray describe(List<Listeners.Open> sockets) {
    return JsonArray.from(
        sockets,
        socket -> {
          Use use = useOf(socket);
          return JsonObject.of("protocol", socket.protocol())
              .with("port", socket.port())
              .with("address", socket.address().toString())
              .with("use", use.what())
              .with("openTo", socket.address().isLoopback() ? "this machine" : use.openTo());
        });
  }

  private Use useOf(Listeners.Open socket) {
    if (socket.own()) {
      String otherwise =
          socket.protocol().equals("UDP") && socket.port() >= Listeners.FIRST_EPHEMERAL
              ? "replies to the daemon's own queries"
              : socket.address().isLoopback() ? "the runtime's pulls" : "kemudi";
      return uses.getOrDefault(socket.port() + "/" + socket.protocol(), new Use(otherwise, ANYONE));
    }
    if (socket.protocol().equals("UDP") && socket.port() == Ports.VXLAN) {
      return new Use("the tunnel between nodes", "the cluster's nodes");
    }
    return new Use(socket.holder(), ANYONE);
  }
}
