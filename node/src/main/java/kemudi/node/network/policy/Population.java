package kemudi.node.network.policy;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;
import kemudi.model.api.networking.NetworkPolicyPeer;
import kemudi.model.selector.Selector;
import kemudi.node.network.pods.PodLink;

/// The pods that a policy may name as peers.
///
/// @param namespaces the labels of each
record Population(
    Map<String, Map<String, String>> namespaces, Function<String, List<PodLink>> podsIn) {
  List<PodLink> everyone() {
    return namespaces.keySet().stream()
        .flatMap(namespace -> podsIn.apply(namespace).stream())
        .toList();
  }

  /// The pods that a peer of a policy in namespace `home` selects. An `ipBlock` selects none.
  List<PodLink> selectedBy(NetworkPolicyPeer peer, String home) {
    Selector pods = Selector.of(peer.podSelectorOrEmpty());
    return namespacesOf(peer, home)
        .flatMap(namespace -> podsIn.apply(namespace).stream())
        .filter(link -> pods.matches(link.pod().labels()))
        .toList();
  }

  /// Whether it would select a pod like this one.
  boolean selects(NetworkPolicyPeer peer, String home, Pod pod) {
    return namespacesOf(peer, home).anyMatch(pod.namespace()::equals)
        && Selector.of(peer.podSelectorOrEmpty()).matches(pod.labels());
  }

  private Stream<String> namespacesOf(NetworkPolicyPeer peer, String home) {
    if (peer.namespaceSelector() == null) {
      return peer.podSelector() == null ? Stream.empty() : Stream.of(home);
    }
    Selector selector = Selector.of(peer.namespaceSelector());
    return namespaces.entrySet().stream()
        .filter(namespace -> selector.matches(namespace.getValue()))
        .map(Map.Entry::getKey);
  }
}
