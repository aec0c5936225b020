package kemudi.server.streams;

import java.net.InetAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import kemudi.model.api.core.ContainerPort;
import kemudi.model.api.core.EndpointAddress;
import kemudi.model.api.core.EndpointPort;
import kemudi.model.api.core.EndpointSubset;
import kemudi.model.api.core.Endpoints;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;

/// Decides where a proxied request goes. Users write the objects that say so, and the request
/// leaves from the server, so it must not be steered at what only the server can reach.
record ProxyTargets(Client client, RandomGenerator random, NodeAgents agents, Dialer anonymous) {
  /// A server such as `http://10.244.0.5:80`, and the way to call it.
  record Target(URI origin, Dialer dialer) {}

  Target ofPod(Pod pod, ProxyName asked) {
    agents.requireReal("pod " + pod.name());
    IpAddress address = allowed(IpAddress.tryParse(pod.status().podIP()));
    int port =
        asked.port().isEmpty()
            ? pod.spec().containers().stream()
                .flatMap(container -> container.ports().stream())
                .map(ContainerPort::containerPort)
                .findFirst()
                .orElse(asked.scheme().equals("https") ? 443 : 80)
            : asked.number();
    return new Target(origin(asked.scheme(), address, port), anonymous);
  }

  Target ofService(Service service, ProxyName asked) {
    agents.requireReal("every pod of service " + service.name());
    String portName = asked.hasNumber() ? portName(service, asked) : asked.port();
    List<URI> ready = new ArrayList<>();
    for (EndpointSubset subset :
        client.find(Endpoints.TYPE, service.key()).map(Endpoints::subsets).orElse(List.of())) {
      for (EndpointPort port : subset.ports()) {
        if (port.name().equals(portName)) {
          subset.addresses().stream()
              .filter(address -> isOfAPod(address, service.namespace()))
              .map(address -> allowed(IpAddress.tryParse(address.ip())))
              .forEach(address -> ready.add(origin(asked.scheme(), address, port.port())));
        }
      }
    }
    if (ready.isEmpty()) {
      throw ApiException.unavailable(
          "no endpoints available for service \"%s\"".formatted(service.name()), null);
    }
    return new Target(ready.get(random.nextInt(ready.size())), anonymous);
  }

  private static String portName(Service service, ProxyName asked) {
    return service.spec().ports().stream()
        .filter(port -> port.port() == asked.number())
        .map(ServicePort::name)
        .findFirst()
        .orElseThrow(
            () ->
                ApiException.unavailable(
                    "no service port %s found for service \"%s\""
                        .formatted(asked.port(), service.name()),
                    null));
  }

  /// Endpoints can be written by hand, with any address in them.
  private boolean isOfAPod(EndpointAddress address, String namespace) {
    ObjectReference target = address.targetRefOrEmpty();
    return target.kind().equals("Pod")
        && target.namespace().equals(namespace)
        && !target.name().isEmpty()
        && client
            .find(Pod.TYPE, new ObjectKey(namespace, target.name()))
            .filter(pod -> pod.status().podIP().equals(address.ip()))
            .isPresent();
  }

  Target ofNode(Node node, ProxyName asked) {
    IpAddress address = allowed(Optional.of(NodeAgents.addressOf(node)));
    URI agent = agents.agentOf(node);
    return asked.port().isEmpty() || asked.number() == agent.getPort()
        ? new Target(agent, agents.dialer())
        : new Target(origin(asked.scheme(), address, asked.number()), anonymous);
  }

  private static IpAddress allowed(Optional<IpAddress> address) {
    return address
        .filter(each -> isRoutable(each.inet()))
        .orElseThrow(() -> ApiException.badRequest("address not allowed"));
  }

  private static boolean isRoutable(InetAddress address) {
    return !address.isLoopbackAddress()
        && !address.isAnyLocalAddress()
        && !address.isLinkLocalAddress()
        && !address.isMulticastAddress();
  }

  static URI origin(String scheme, IpAddress address, int port) {
    return URI.create(
        scheme + "://" + (address.isV6() ? "[" + address + "]" : address) + ":" + port);
  }
}
