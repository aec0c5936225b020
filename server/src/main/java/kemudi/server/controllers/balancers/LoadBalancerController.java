package kemudi.server.controllers.balancers;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.LoadBalancerIngress;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Service;
import kemudi.model.client.Client;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.net.LoadBalancers;
import kemudi.model.object.ObjectKey;
import kemudi.model.settings.Provider;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.model.workload.NodeNews;
import kemudi.model.workload.StatusConditions;
import kemudi.server.context.ServerContext;

/// Gives each LoadBalancer Service the addresses of the ready nodes that say they serve it. One
/// that no node can serve stays pending, and the nodes' Events say who holds its port.
public final class LoadBalancerController implements Component {
  private static final String EXCLUDED = "node.kubernetes.io/exclude-from-external-load-balancers";

  private final Client client;
  private final Informer<Service> services;
  private final Informer<Node> nodes;
  private final Informer<ConfigMap> settings;
  private final Index<Boolean, Service> builtIn;
  private final WorkQueue<ObjectKey> queue;

  /// The Services whose status is ours to take back when the built-in LoadBalancer is switched off.
  private final Set<ObjectKey> served = ConcurrentHashMap.newKeySet();

  public LoadBalancerController(ServerContext context) {
    client = context.client();
    services = context.informers().of(Service.TYPE);
    nodes = context.informers().of(Node.TYPE);
    settings = Settings.informer(context.informers());
    builtIn =
        services.index(
            "built-in load balancer",
            service -> LoadBalancers.isBuiltIn(service) ? List.of(true) : List.of());
    queue = new WorkQueue<>("load-balancer", context.timers());
  }

  @Override
  public void start() {
    services.onChange(
        service -> {
          if (LoadBalancers.isBuiltIn(service)) {
            queue.add(service.key());
          }
        });
    NodeNews.follow(nodes, this::queueAll);
    settings.onChange(_ -> queueAll());
    List.of(services, nodes, settings).forEach(Informer::awaitSynced);
    queue.serve(1, this::reconcile);
  }

  private void queueAll() {
    builtIn.get(true).forEach(service -> queue.add(service.key()));
  }

  private Next reconcile(ObjectKey key) {
    Optional<Service> service = services.find(key).filter(LoadBalancers::isBuiltIn);
    if (service.isPresent()
        && Settings.current(settings).get(Setting.LOAD_BALANCER) == Provider.BUILT_IN) {
      served.add(key);
      write(service.get(), ingressOf(service.get()));
    } else if (served.contains(key)) {
      service.ifPresent(found -> write(found, List.of()));
      served.remove(key);
    }
    return Next.DONE;
  }

  private List<LoadBalancerIngress> ingressOf(Service service) {
    return nodes.list().stream()
        .filter(
            node ->
                LoadBalancers.servedBy(node).contains(service.uid())
                    && !node.labels().containsKey(EXCLUDED))
        .filter(node -> StatusConditions.isTrue(node, "Ready"))
        .flatMap(node -> LoadBalancers.addressOf(node).stream())
        .distinct()
        .sorted()
        .map(address -> LoadBalancerIngress.EMPTY.withIp(address.toString()).withIpMode("VIP"))
        .toList();
  }

  private void write(Service service, List<LoadBalancerIngress> ingress) {
    if (!service.status().loadBalancer().ingress().equals(ingress)) {
      services.awaitSeen(
          client.updateStatus(
              service.editStatus(
                  status -> status.editLoadBalancer(balancer -> balancer.withIngress(ingress)))));
    }
  }

  @Override
  public void close() {
    queue.close();
  }
}
