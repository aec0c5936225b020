package kemudi.node.network.policy;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Pod;
import kemudi.model.api.networking.NetworkPolicy;
import kemudi.model.control.Informer;
import kemudi.model.value.IntOrString;
import kemudi.node.context.NodeContext;
import kemudi.node.network.nft.Ledger;
import kemudi.node.network.nft.Pending;
import kemudi.node.network.nft.RuleSource;
import kemudi.node.network.pods.LocalPods;
import kemudi.node.network.pods.PodLink;
import org.jspecify.annotations.Nullable;

/// Keeps the rules of every NetworkPolicy, working only on the namespaces that a change can touch.
public final class Policies implements RuleSource {
  /// Stands for every namespace that has a policy whose peers may be anywhere.
  private static final String FAR_SIGHTED = "";

  /// What policies choose their peers from.
  public record Peers(Informer<Pod> pods, Informer<Namespace> namespaces) {}

  private record Owner(String namespace) {}

  private final NodeContext context;
  private final LocalPods local;
  private final Informer<NetworkPolicy> policies;
  private final Pending<String> pending;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private @Nullable Peers peers;

  public Policies(NodeContext context, LocalPods local, Runnable wake) {
    this.context = context;
    this.local = local;
    this.policies = context.informers().of(NetworkPolicy.TYPE);
    this.pending = new Pending<>(() -> listeners.forEach(Runnable::run));
    listeners.add(wake);
    policies.onChange(policy -> pending.add(policy.namespace()));
    local.onChange(pod -> podChanged(pod.namespace()));
  }

  /// Runs a task, which must not block, whenever what the rules are made from changes.
  public void onChange(Runnable task) {
    listeners.add(task);
  }

  public Informer<NetworkPolicy> informer() {
    return policies;
  }

  /// A node follows all of the cluster's pods only once there is a policy.
  public synchronized Optional<Peers> peers() {
    if (peers == null && !policies.list().isEmpty()) {
      peers = new Peers(context.informers().of(Pod.TYPE), context.informers().of(Namespace.TYPE));
      peers.namespaces().onChange(_ -> pending.add(FAR_SIGHTED));
      peers
          .pods()
          .onEvent(
              (before, after) -> {
                if (PodLink.differ(before, after)) {
                  podChanged(requireNonNull(after == null ? before : after).namespace());
                }
              });
    }
    return Optional.ofNullable(peers);
  }

  public void awaitSynced() {
    policies.awaitSynced();
    peers()
        .ifPresent(
            found -> {
              found.pods().awaitSynced();
              found.namespaces().awaitSynced();
            });
  }

  private void podChanged(String namespace) {
    pending.add(namespace);
    pending.add(FAR_SIGHTED);
  }

  @Override
  public void update(Ledger ledger) {
    Set<String> namespaces = new TreeSet<>(pending.take());
    Optional<Peers> known = namespaces.isEmpty() ? Optional.empty() : peers();
    if (known.isEmpty()) {
      return;
    }
    if (namespaces.remove(FAR_SIGHTED)) {
      policies.list().stream()
          .filter(Policies::isFarSighted)
          .forEach(policy -> namespaces.add(policy.namespace()));
    }
    Map<String, List<PodLink>> here =
        local.list().stream().collect(Collectors.groupingBy(link -> link.pod().namespace()));
    Population population = population(known.get(), here);
    for (String namespace : namespaces) {
      ledger.put(
          new Owner(namespace),
          PolicyRules.of(
              policies.list(namespace),
              here.getOrDefault(namespace, List.of()),
              population,
              context.network()));
    }
  }

  private Population population(Peers known, Map<String, List<PodLink>> here) {
    Map<String, Map<String, String>> labels = new HashMap<>();
    known
        .namespaces()
        .list()
        .forEach(namespace -> labels.put(namespace.name(), namespace.labels()));
    Map<String, List<PodLink>> found = new HashMap<>();
    return new Population(
        labels,
        namespace ->
            found.computeIfAbsent(
                namespace,
                _ ->
                    Stream.concat(
                            here.getOrDefault(namespace, List.of()).stream(),
                            known.pods().list(namespace).stream()
                                .filter(pod -> !pod.spec().nodeName().equals(context.name()))
                                .flatMap(pod -> PodLink.of(pod).stream()))
                        .toList()));
  }

  private static boolean isFarSighted(NetworkPolicy policy) {
    return Arrays.stream(Direction.values())
        .flatMap(direction -> direction.allowances(policy).stream())
        .anyMatch(
            allowance ->
                allowance.peers().stream().anyMatch(peer -> peer.namespaceSelector() != null)
                    || allowance.ports().stream()
                        .anyMatch(port -> port.port() instanceof IntOrString.Text));
  }
}
