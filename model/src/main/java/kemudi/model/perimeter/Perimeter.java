package kemudi.model.perimeter;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Node;
import kemudi.model.control.Informer;
import kemudi.model.control.Informers;
import kemudi.model.http.Peer;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Subject;
import kemudi.model.settings.Exposure;
import kemudi.model.settings.Settings;

/// Lets through those whom the settings name, and always the cluster itself: this machine, pods,
/// nodes and servers. So no setting can break the cluster, or prevent its own undoing.
public final class Perimeter implements Predicate<Peer> {
  private static final String NODE_USER = "system:node:";

  /// The names under which servers call nodes and each other.
  private static final Set<String> SERVERS =
      Set.of("kube-apiserver", "kube-apiserver-kubelet-client", "kemudi-registry");

  private final Function<Settings, Exposure> port;
  private final Informer<ConfigMap> settings;
  private final Informer<Node> nodes;
  private final Cidr pods;

  /// Where each node last called from. Behind NAT that is not its own address, and is also where
  /// its pods seem to be.
  private final Map<String, IpAddress> seenAt = new ConcurrentHashMap<>();

  public Perimeter(Function<Settings, Exposure> port, Informers informers, Cidr pods) {
    this.port = port;
    this.settings = Settings.informer(informers);
    this.nodes = informers.of(Node.TYPE);
    this.pods = pods;
  }

  @Override
  public boolean test(Peer peer) {
    IpAddress source = peer.source();
    return source.isLoopback()
        || source.equals(peer.called())
        || peer.certified().filter(subject -> recognize(subject, source)).isPresent()
        || port.apply(Settings.current(settings)).admits(source, peer.called())
        || pods.contains(source)
        || nodes.list().stream().anyMatch(node -> isAt(node, source));
  }

  private boolean recognize(Subject subject, IpAddress source) {
    if (subject.user().startsWith(NODE_USER) && subject.groups().contains("system:nodes")) {
      String name = subject.user().substring(NODE_USER.length());
      boolean exists = nodes.find(ObjectKey.cluster(name)).isPresent();
      seenAt.compute(name, (_, _) -> exists ? source : null);
      return exists;
    }
    return SERVERS.contains(subject.user()) && subject.groups().contains("system:masters");
  }

  private boolean isAt(Node node, IpAddress source) {
    return source.equals(seenAt.get(node.name()))
        || node.status().addresses().stream()
            .flatMap(address -> IpAddress.tryParse(address.address()).stream())
            .anyMatch(source::equals);
  }
}
