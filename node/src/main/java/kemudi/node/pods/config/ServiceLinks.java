package kemudi.node.pods.config;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.object.ObjectKey;

/// The variables by which a pod finds the API and, unless it declines, its namespace's Services.
public final class ServiceLinks {
  public static final ObjectKey API = new ObjectKey("default", "kubernetes");

  private ServiceLinks() {}

  /// `neighbours` are the Services of the pod's namespace.
  public static Map<String, String> of(Pod pod, List<Service> neighbours, ClusterNetwork network) {
    Map<String, String> links = new TreeMap<>();
    link(
        Service.TYPE
            .named(API)
            .editSpec(
                spec ->
                    spec.withClusterIP(network.apiAddress().toString())
                        .addToPorts(ServicePort.EMPTY.withName("https").withPort(443))),
        links);
    if (pod.spec().enableServiceLinksOr(true)) {
      neighbours.forEach(service -> link(service, links));
    }
    return links;
  }

  private static void link(Service service, Map<String, String> links) {
    String address = service.spec().clusterIP();
    List<ServicePort> ports = service.spec().ports();
    if (address.isEmpty() || address.equals("None") || ports.isEmpty()) {
      return;
    }
    String name = variable(service.name());
    links.put(name + "_SERVICE_HOST", address);
    links.put(name + "_SERVICE_PORT", Integer.toString(ports.getFirst().port()));
    for (ServicePort port : ports.reversed()) { // so that the first has the last word on NAME_PORT
      String number = Integer.toString(port.port());
      String protocol =
          port.protocol().isEmpty() ? "tcp" : port.protocol().toLowerCase(Locale.ROOT);
      String url =
          protocol + "://" + (address.contains(":") ? "[" + address + "]" : address) + ":" + number;
      String prefix = name + "_PORT_" + number + "_" + variable(protocol);
      links.putAll(
          Map.of(
              name + "_PORT",
              url,
              prefix,
              url,
              prefix + "_PROTO",
              protocol,
              prefix + "_PORT",
              number,
              prefix + "_ADDR",
              address));
      if (!port.name().isEmpty()) {
        links.put(name + "_SERVICE_PORT_" + variable(port.name()), number);
      }
    }
  }

  private static String variable(String name) {
    return name.toUpperCase(Locale.ROOT).replace('-', '_');
  }
}
