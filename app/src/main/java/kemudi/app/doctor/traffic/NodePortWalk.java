package kemudi.app.doctor.traffic;

import java.util.List;
import java.util.Optional;
import kemudi.app.doctor.pods.PodWalk;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.ContainerPort;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.json.JsonObject;
import kemudi.model.net.IpAddress;
import kemudi.model.probe.ConnectProbe;
import kemudi.model.probe.Dock;
import kemudi.model.probe.Outcome;
import kemudi.model.workload.PodFacts;

/// A port of a node that no Service has: it is a pod's, a program's, or nobody's.
record NodePortWalk(Sight sight, Url url, Optional<Caller> from, Caller.OnNode node) {
  List<Trail> trails(List<Service> services, List<Pod> pods) {
    Dock dock = new Dock(node.address(), "TCP", url.port());
    List<Pod> holders =
        pods.stream()
            .filter(pod -> PodFacts.isActive(pod) && PodFacts.holdsHostPort(pod, url.port()))
            .toList();
    Optional<Pod> holder =
        holders.stream().filter(pod -> pod.spec().nodeName().equals(node.node())).findFirst();
    AddressWalk plain = new AddressWalk(sight, url, from);
    if (holder.isPresent()) {
      return behindHostPort(holder.get(), dock, plain);
    }
    if (node.ask(sight, new ConnectProbe(dock.address(), dock.port())) != Outcome.REFUSED) {
      return List.of(plain.toNode(node, dock, dock));
    }
    Optional<Service> pending =
        services.stream()
            .filter(
                service ->
                    service.spec().type().equals("LoadBalancer")
                        && service.spec().ports().stream()
                            .anyMatch(port -> port.port() == url.port()))
            .findFirst();
    List<Trail> trails =
        pending
            .map(service -> ServiceWalk.of(sight, service.key(), Optional.empty()))
            .filter(trail -> !trail.findings().isEmpty())
            .stream()
            .toList();
    return !trails.isEmpty()
        ? trails
        : List.of(ServiceWalk.stoppedAt(url.toString(), "service", unpublished(services, holders)));
  }

  private List<Trail> behindHostPort(Pod pod, Dock called, AddressWalk plain) {
    Trail state = PodWalk.of(sight, pod);
    int port =
        PodFacts.ports(pod).stream()
            .filter(each -> each.hostPort() == url.port())
            .map(ContainerPort::containerPort)
            .findFirst()
            .orElse(url.port());
    Optional<Dock> reached =
        IpAddress.tryParseV4(pod.status().podIP()).map(address -> new Dock(address, "TCP", port));
    if (reached.isEmpty() || !state.findings().isEmpty()) {
      return List.of(state);
    }
    Trail inside = plain.toPod(pod, reached.get());
    return inside.findings().isEmpty()
        ? List.of(state, inside, plain.toNode(node, called, reached.get()))
        : List.of(state, inside);
  }

  private Finding unpublished(List<Service> services, List<Pod> holders) {
    String cause = "Nothing is published on port %d of node %s.".formatted(url.port(), node.node());
    if (!holders.isEmpty()) {
      Pod pod = holders.getFirst();
      return TrafficCode.PORT_NOT_PUBLISHED.at(
          Suspect.of(pod),
          cause
              + " Pod "
              + pod.name()
              + " has that hostPort, which answers only on the pod's own node.",
          pod.status().hostIP().isEmpty()
              ? Suspect.of(pod).kubectl("describe")
              : "Call " + pod.status().hostIP() + ":" + url.port() + " instead.");
    }
    for (Service service : services) {
      for (ServicePort port : service.spec().ports()) {
        if (port.port() == url.port()
            || Backend.of(sight, service, port).stream()
                .anyMatch(
                    backend -> backend.pod().isPresent() && backend.dock().port() == url.port())) {
          if (!service.spec().selector().isEmpty() && !service.spec().clusterIP().equals("None")) {
            return TrafficCode.PORT_NOT_PUBLISHED.at(
                Suspect.of(service),
                cause
                    + " Service "
                    + service.name()
                    + " uses that number inside the cluster"
                    + (port.nodePort() > 0
                        ? "; its node port is " + port.nodePort() + "."
                        : ", and has no node port."),
                port.nodePort() > 0
                    ? "Call " + url.host() + ":" + port.nodePort() + " instead."
                    : Patches.merging(
                        Suspect.of(service),
                        JsonObject.of(
                            "spec",
                            JsonObject.of(
                                "type", port.port() == url.port() ? "LoadBalancer" : "NodePort"))));
          }
        }
      }
    }
    String offered =
        Words.list(
            services.stream()
                .flatMap(
                    service ->
                        service.spec().ports().stream()
                            .filter(port -> port.nodePort() > 0)
                            .map(port -> port.nodePort() + " (" + service.name() + ")")));
    return TrafficCode.PORT_NOT_PUBLISHED.at(
        node.suspect(),
        cause + (offered.isEmpty() ? "" : " The node ports are " + offered + "."),
        "Call a port that `kubectl get services -A` lists, or give a Service the nodePort "
            + url.port()
            + ".");
  }
}
