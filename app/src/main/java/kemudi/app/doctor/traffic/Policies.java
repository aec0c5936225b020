package kemudi.app.doctor.traffic;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ContainerPort;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Pod;
import kemudi.model.api.networking.IPBlock;
import kemudi.model.api.networking.NetworkPolicy;
import kemudi.model.api.networking.NetworkPolicyPeer;
import kemudi.model.api.networking.NetworkPolicyPort;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.model.probe.Dock;
import kemudi.model.selector.Selector;
import kemudi.model.value.IntOrString;
import kemudi.model.workload.PodFacts;

/// Reads NetworkPolicies as the nodes enforce them.
record Policies(Sight sight) {
  /// Which way a connection goes, seen from the pod that a policy selects.
  enum Direction {
    INGRESS("Ingress", "ingress", "from"),
    EGRESS("Egress", "egress", "to");

    private final String type;
    private final String rules;
    private final String peers;

    Direction(String type, String rules, String peers) {
      this.type = type;
      this.rules = rules;
      this.peers = peers;
    }
  }

  /// The other end. With no address it is some client outside, whom any `ipBlock` may be meant for.
  record Party(Optional<Pod> pod, Optional<IpAddress> address) {
    static final Party OUTSIDER = new Party(Optional.empty(), Optional.empty());

    /// To policies, the cluster's DNS is the pod that it would be on other clusters.
    static Party dns(IpAddress address) {
      Pod pod =
          Pod.TYPE
              .named(new ObjectKey("kube-system", "kube-dns"))
              .editMetadata(metadata -> metadata.putInLabels("k8s-app", "kube-dns"))
              .editSpec(
                  spec ->
                      spec.addToContainers(
                          Container.EMPTY.addToPorts(
                              ContainerPort.EMPTY
                                  .withName("dns")
                                  .withProtocol("UDP")
                                  .withContainerPort(53))));
      return new Party(Optional.of(pod), Optional.of(address));
    }
  }

  private record Allowance(List<NetworkPolicyPeer> peers, List<NetworkPolicyPort> ports) {
    boolean opens(Dock dock, Optional<Pod> receiver) {
      return ports.isEmpty() || ports.stream().anyMatch(port -> covers(port, dock, receiver));
    }
  }

  /// The policies that select a pod, the one that is most its own first.
  List<NetworkPolicy> isolating(Direction direction, Pod pod) {
    return sight.list(NetworkPolicy.TYPE, pod.namespace()).stream()
        .filter(
            policy ->
                policy.spec().policyTypes().contains(direction.type)
                    && Selector.of(policy.spec().podSelector()).matches(pod.labels()))
        .sorted(
            Comparator.comparing(
                policy -> Selector.of(policy.spec().podSelector()).selectsEverything()))
        .toList();
  }

  /// The policies that select a pod, if none of them allows this connection; else none.
  List<NetworkPolicy> denying(Direction direction, Pod own, Party other, Dock dock) {
    List<NetworkPolicy> isolating = isolating(direction, own);
    Optional<Pod> receiver = direction == Direction.INGRESS ? Optional.of(own) : other.pod();
    boolean allowed =
        isolating.stream()
            .flatMap(policy -> allowances(direction, policy))
            .filter(rule -> rule.opens(dock, receiver))
            .anyMatch(
                rule ->
                    rule.peers().isEmpty()
                        || rule.peers().stream()
                            .anyMatch(peer -> selects(peer, own.namespace(), other)));
    return allowed ? List.of() : isolating;
  }

  /// The policies that select a pod, if none of them opens this port to anyone; else none.
  List<NetworkPolicy> closing(Pod pod, Dock dock) {
    List<NetworkPolicy> isolating = isolating(Direction.INGRESS, pod);
    return isolating.stream()
            .flatMap(policy -> allowances(Direction.INGRESS, policy))
            .anyMatch(rule -> rule.opens(dock, Optional.of(pod)))
        ? List.of()
        : isolating;
  }

  private static Stream<Allowance> allowances(Direction direction, NetworkPolicy policy) {
    return switch (direction) {
      case INGRESS ->
          policy.spec().ingress().stream().map(rule -> new Allowance(rule.from(), rule.ports()));
      case EGRESS ->
          policy.spec().egress().stream().map(rule -> new Allowance(rule.to(), rule.ports()));
    };
  }

  private static boolean covers(NetworkPolicyPort port, Dock dock, Optional<Pod> receiver) {
    return port.protocolOr("TCP").equals(dock.protocol())
        && switch (port.port()) {
          case null -> true;
          case IntOrString.Int(int first) ->
              first <= dock.port() && dock.port() <= port.endPortOr(first);
          case IntOrString.Text(String name) ->
              receiver.stream()
                  .flatMap(pod -> PodFacts.ports(pod).stream())
                  .anyMatch(
                      named ->
                          named.name().equals(name)
                              && named.protocol().equals(dock.protocol())
                              && named.containerPort() == dock.port());
        };
  }

  private boolean selects(NetworkPolicyPeer peer, String home, Party party) {
    if (peer.ipBlock() != null) {
      IPBlock block = peer.ipBlockOrEmpty();
      return party
          .address()
          .map(
              address ->
                  holds(block.cidr(), address)
                      && block.except().stream().noneMatch(range -> holds(range, address)))
          .orElse(true);
    }
    return party
        .pod()
        .filter(pod -> Selector.of(peer.podSelectorOrEmpty()).matches(pod.labels()))
        .filter(
            pod ->
                peer.namespaceSelector() == null
                    ? pod.namespace().equals(home)
                    : Selector.of(peer.namespaceSelector())
                        .matches(
                            sight
                                .find(Namespace.TYPE, ObjectKey.cluster(pod.namespace()))
                                .map(Namespace::labels)
                                .orElse(Map.of())))
        .isPresent();
  }

  private static boolean holds(String range, IpAddress address) {
    return Cidr.tryParse(range).filter(cidr -> cidr.contains(address)).isPresent();
  }

  /// Blames the first of the denying policies, with the command that adds a rule to it.
  ///
  /// @param what such as `calls from pod/client`
  /// @param parties those to allow
  /// @param docks their protocols and ports
  static Finding finding(
      Direction direction,
      List<NetworkPolicy> denying,
      Pod own,
      String what,
      List<Party> parties,
      List<Dock> docks) {
    List<JsonObject> peers =
        parties.stream().map(party -> peer(party, own.namespace())).distinct().toList();
    return allowing(direction, denying, own, what, peers, docks);
  }

  /// The same for a port that is closed to all. The rule lets in the pod's own namespace.
  static Finding closedToAll(List<NetworkPolicy> closing, Pod own, Dock dock) {
    return allowing(
        Direction.INGRESS,
        closing,
        own,
        "calls from anyone",
        List.of(JsonObject.of("podSelector", JsonObject.EMPTY)),
        List.of(dock));
  }

  private static Finding allowing(
      Direction direction,
      List<NetworkPolicy> denying,
      Pod own,
      String what,
      List<JsonObject> peers,
      List<Dock> docks) {
    NetworkPolicy policy = denying.getFirst();
    JsonObject rule =
        JsonObject.of(
                "ports",
                JsonArray.from(
                    docks,
                    dock -> JsonObject.of("protocol", dock.protocol()).with("port", dock.port())))
            .with(direction.peers, JsonArray.from(peers, peer -> peer));
    String pointer = "/spec/" + direction.rules;
    Suspect suspect = Suspect.of(policy);
    return (direction == Direction.INGRESS
            ? TrafficCode.POLICY_DENIES_INGRESS
            : TrafficCode.POLICY_DENIES_EGRESS)
        .at(
            suspect,
            "NetworkPolicy %s limits the %s of pod/%s, and no rule allows %s on port %d/%s."
                .formatted(
                    Words.list(denying.stream().map(NetworkPolicy::name)),
                    direction.rules,
                    own.name(),
                    what,
                    docks.getFirst().port(),
                    docks.getFirst().protocol()),
            allowances(direction, policy).findAny().isEmpty()
                ? Patches.setting(suspect, pointer, JsonArray.of(rule))
                : Patches.setting(suspect, pointer + "/-", rule));
  }

  /// A pod with no label of its own is named by its address, rather than let in all its neighbours.
  private static JsonObject peer(Party party, String home) {
    return party
        .pod()
        .filter(pod -> !Likeness.lasting(pod.labels()).isEmpty())
        .map(
            pod -> {
              JsonObject pods =
                  JsonObject.of("podSelector", matching(Likeness.lasting(pod.labels())));
              return pod.namespace().equals(home)
                  ? pods
                  : pods.with(
                      "namespaceSelector",
                      matching(Map.of("kubernetes.io/metadata.name", pod.namespace())));
            })
        .orElseGet(
            () ->
                JsonObject.of(
                    "ipBlock",
                    JsonObject.of(
                        "cidr",
                        party
                            .address()
                            .map(address -> Cidr.of(address).toString())
                            .orElse("0.0.0.0/0"))));
  }

  private static JsonObject matching(Map<String, String> labels) {
    return JsonObject.of("matchLabels", Patches.labels(labels));
  }
}
