package kemudi.node.network.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ContainerPort;
import kemudi.model.api.core.Pod;
import kemudi.model.api.networking.IPBlock;
import kemudi.model.api.networking.NetworkPolicy;
import kemudi.model.api.networking.NetworkPolicyPeer;
import kemudi.model.api.networking.NetworkPolicyPort;
import kemudi.model.net.Cidr;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.object.ObjectKey;
import kemudi.model.selector.Selector;
import kemudi.model.value.IntOrString;
import kemudi.node.network.nat.Protocol;
import kemudi.node.network.nft.Item.Lookup;
import kemudi.node.network.nft.Ruleset;
import kemudi.node.network.pods.PodLink;
import kemudi.node.network.policy.Direction.Allowance;

/// The rules for the policies of one namespace, as far as they select pods of this node.
///
/// An isolated pod has a chain that tries each policy that selects it and then drops. A policy has
/// a chain with its allowances, whose peers are sets: a pod that comes or goes is one element.
final class PolicyRules {
  /// To policies, each node's DNS is the pod that it would be on other clusters.
  private static final Pod DNS =
      Pod.TYPE
          .named(new ObjectKey("kube-system", "kube-dns"))
          .editMetadata(metadata -> metadata.putInLabels("k8s-app", "kube-dns"))
          .editSpec(
              spec ->
                  spec.addToContainers(
                      Container.EMPTY
                          .addToPorts(
                              ContainerPort.EMPTY
                                  .withName("dns")
                                  .withProtocol("UDP")
                                  .withContainerPort(53))
                          .addToPorts(
                              ContainerPort.EMPTY
                                  .withName("dns-tcp")
                                  .withProtocol("TCP")
                                  .withContainerPort(53))));

  private final ClusterNetwork network;
  private final Population population;
  private final Ruleset.Builder rules = new Ruleset.Builder();

  private PolicyRules(ClusterNetwork network, Population population) {
    this.network = network;
    this.population = population;
  }

  static Ruleset of(
      List<NetworkPolicy> policies,
      List<PodLink> local,
      Population population,
      ClusterNetwork network) {
    PolicyRules made = new PolicyRules(network, population);
    List<NetworkPolicy> sorted =
        policies.stream().sorted(Comparator.comparing(NetworkPolicy::name)).toList();
    for (Direction direction : Direction.values()) {
      made.enforce(direction, sorted.stream().filter(direction::isLimitedBy).toList(), local);
    }
    return made.rules.build();
  }

  private void enforce(Direction direction, List<NetworkPolicy> policies, List<PodLink> local) {
    Map<IpAddress, List<String>> jumps = new TreeMap<>();
    for (NetworkPolicy policy : policies) {
      Selector selector = Selector.of(policy.spec().podSelector());
      List<PodLink> selected =
          local.stream().filter(link -> selector.matches(link.pod().labels())).toList();
      if (!selected.isEmpty()) {
        String chain = addPolicy(direction, policy, selected);
        selected.forEach(
            link ->
                jumps.computeIfAbsent(link.address(), _ -> new ArrayList<>()).add("jump " + chain));
      }
    }
    jumps.forEach(
        (pod, steps) -> {
          steps.addFirst(direction.other + " " + pod + " accept"); // itself, by way of a Service
          steps.add("drop");
          rules.chain(direction + "-" + pod, steps);
          rules.put(direction.isolated(), pod.toString(), "goto " + direction + "-" + pod);
        });
    if (!jumps.isEmpty()) {
      // Each direction has hooks of its own, because a packet between two local pods must pass
      // both.
      for (String hook :
          direction == Direction.EGRESS ? List.of("forward", "input") : List.of("forward")) {
        rules.hook(
            direction + "-" + hook,
            "filter hook " + hook + " priority 0",
            "ct state established,related accept",
            direction.own + " vmap @" + direction.isolated().name());
      }
    }
  }

  private String addPolicy(Direction direction, NetworkPolicy policy, List<PodLink> selected) {
    String chain =
        direction
            + "-"
            + UUID.nameUUIDFromBytes((policy.key() + " " + policy.uid()).getBytes(UTF_8));
    List<String> steps = new ArrayList<>();
    int index = 0;
    for (Allowance allowance : direction.allowances(policy)) {
      String name = chain + "-" + index++;
      List<PodLink> peers =
          allowance.peers().stream()
              .flatMap(peer -> population.selectedBy(peer, policy.namespace()).stream())
              .toList();
      boolean onlyPods =
          !allowance.peers().isEmpty()
              && allowance.peers().stream().allMatch(peer -> peer.ipBlock() == null);
      Supplier<List<PodLink>> receivers =
          () ->
              direction == Direction.INGRESS ? selected : onlyPods ? peers : population.everyone();
      List<String> ports = portMatches(name, allowance.ports(), receivers);
      for (String peer : peerMatches(name, direction, allowance.peers(), peers)) {
        ports.forEach(port -> steps.add(peer + port + "accept"));
      }
      if (direction == Direction.EGRESS) {
        steps.addAll(dnsSteps(allowance, policy.namespace()));
      }
    }
    rules.chain(chain, steps);
    return chain;
  }

  /// Alternatives, each of which is empty or ends with a space.
  private List<String> peerMatches(
      String name, Direction direction, List<NetworkPolicyPeer> peers, List<PodLink> pods) {
    if (peers.isEmpty()) {
      return List.of("");
    }
    List<String> matches = new ArrayList<>();
    if (peers.stream().anyMatch(peer -> peer.ipBlock() == null)) {
      Lookup set = Lookup.set(name + "-peers", "type ipv4_addr");
      rules.declare(set);
      pods.forEach(link -> rules.add(set, link.address().toString()));
      matches.add(direction.other + " @" + set.name() + " ");
    }
    for (NetworkPolicyPeer peer : peers) {
      IPBlock block = peer.ipBlockOrEmpty();
      ranges(List.of(block.cidr()))
          .forEach(
              range ->
                  matches.add(
                      direction.other
                          + " "
                          + range
                          + " "
                          + Ruleset.outside(direction.other, ranges(block.except()).toList())));
    }
    return matches;
  }

  private List<String> portMatches(
      String name, List<NetworkPolicyPort> ports, Supplier<List<PodLink>> receivers) {
    Set<String> matches = new LinkedHashSet<>(ports.isEmpty() ? List.of("") : List.of());
    for (NetworkPolicyPort port : ports) {
      Protocol protocol = Protocol.named(port.protocolOr(""));
      switch (port.port()) {
        case null -> matches.add("meta l4proto " + protocol + " ");
        case IntOrString.Int(int first) ->
            matches.add(
                protocol
                    + " dport "
                    + first
                    + (port.endPortOr(first) > first ? "-" + port.endPortOr(first) : "")
                    + " ");
        case IntOrString.Text(String portName) -> {
          Lookup set = Lookup.set(name + "-ports", "type ipv4_addr . inet_proto . inet_service");
          rules.declare(set);
          receivers
              .get()
              .forEach(
                  link ->
                      numbers(link.pod(), portName, protocol)
                          .forEach(
                              number ->
                                  rules.add(
                                      set, link.address() + " . " + protocol + " . " + number)));
          matches.add("ip daddr . meta l4proto . th dport @" + set.name() + " ");
        }
      }
    }
    return List.copyOf(matches);
  }

  /// A query has been translated to some node's private port by now, so it is known by where it was
  /// sent.
  private List<String> dnsSteps(Allowance allowance, String home) {
    boolean reaches =
        allowance.peers().isEmpty()
            || allowance.peers().stream()
                .anyMatch(
                    peer ->
                        population.selects(peer, home, DNS) || coversDns(peer.ipBlockOrEmpty()));
    return Stream.of(Protocol.UDP, Protocol.TCP)
        .filter(
            protocol ->
                reaches
                    && (allowance.ports().isEmpty()
                        || allowance.ports().stream().anyMatch(port -> isDns(port, protocol))))
        .map(
            protocol ->
                protocol
                    + " dport "
                    + Ports.DNS
                    + " ct original ip daddr "
                    + network.dnsAddress()
                    + " accept")
        .toList();
  }

  /// A block that has the Service's address, or every address that a DNS pod could have.
  private boolean coversDns(IPBlock block) {
    return Stream.of(Cidr.of(network.dnsAddress()), network.pods())
        .anyMatch(
            wanted ->
                ranges(List.of(block.cidr()))
                        .anyMatch(
                            range -> range.overlaps(wanted) && range.prefix() <= wanted.prefix())
                    && ranges(block.except()).noneMatch(wanted::overlaps));
  }

  private static boolean isDns(NetworkPolicyPort port, Protocol protocol) {
    return Protocol.named(port.protocolOr("")) == protocol
        && switch (port.port()) {
          case null -> true;
          case IntOrString.Int(int first) -> first <= 53 && 53 <= port.endPortOr(first);
          case IntOrString.Text(String name) -> numbers(DNS, name, protocol).findAny().isPresent();
        };
  }

  private static Stream<Integer> numbers(Pod pod, String portName, Protocol protocol) {
    return Stream.concat(pod.spec().containers().stream(), pod.spec().initContainers().stream())
        .flatMap(container -> container.ports().stream())
        .filter(port -> port.name().equals(portName) && Protocol.named(port.protocol()) == protocol)
        .map(ContainerPort::containerPort);
  }

  private static Stream<Cidr> ranges(List<String> texts) {
    return texts.stream()
        .flatMap(text -> Cidr.tryParse(text).stream())
        .filter(range -> !range.network().isV6());
  }
}
