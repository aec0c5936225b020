package kemudi.node.agent;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.core.DaemonEndpoint;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeAddress;
import kemudi.model.api.core.NodeCondition;
import kemudi.model.api.core.NodeDaemonEndpoints;
import kemudi.model.api.core.NodeStatus;
import kemudi.model.api.core.NodeSystemInfo;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.value.Quantity;
import kemudi.node.runtime.RuntimeState;

/// What a node says of itself. Applying it to the stored Node keeps all that others have set.
///
/// @param pressures the conditions such as `DiskPressure` that hold, each with its cause
record NodeReport(
    IpAddress address,
    Map<String, String> labels,
    Map<String, Quantity> capacity,
    Map<String, Quantity> allocatable,
    NodeSystemInfo info,
    RuntimeState runtime,
    boolean networkReady,
    Map<String, String> pressures,
    boolean shuttingDown) {

  /// An unchanged status is still written this often. The Lease is the real heartbeat.
  private static final Duration HEARTBEAT = Duration.ofMinutes(5);

  Node labelled(Node node) {
    Map<String, String> all = new TreeMap<>(node.labels());
    all.put(
        "kubernetes.io/hostname",
        node.name().substring(0, Math.min(63, node.name().length())).replaceFirst("[-.]+$", ""));
    for (String prefix : List.of("kubernetes.io/", "beta.kubernetes.io/")) {
      all.put(prefix + "os", info.operatingSystem());
      all.put(prefix + "arch", info.architecture());
    }
    all.putAll(labels);
    return node.editMetadata(metadata -> metadata.withLabels(all));
  }

  NodeStatus status(Node node, Instant now) {
    NodeStatus stored = node.status();
    Map<String, Quantity> allCapacity = new TreeMap<>(stored.capacity());
    allCapacity.putAll(capacity);
    Map<String, Quantity> allAllocatable = new TreeMap<>(allCapacity); // with extended resources
    allAllocatable.putAll(allocatable);
    List<NodeAddress> addresses =
        new ArrayList<>(
            List.of(
                NodeAddress.EMPTY.withType("InternalIP").withAddress(address.toString()),
                NodeAddress.EMPTY.withType("Hostname").withAddress(node.name())));
    stored.addresses().stream()
        .filter(other -> other.type().startsWith("External"))
        .forEach(addresses::add);
    List<NodeCondition> conditions =
        new ArrayList<>(
            Stream.of(
                    pressure(
                        "Memory",
                        "KubeletHasSufficientMemory",
                        "KubeletHasInsufficientMemory",
                        "memory"),
                    pressure(
                        "Disk", "KubeletHasNoDiskPressure", "KubeletHasDiskPressure", "disk space"),
                    pressure(
                        "PID",
                        "KubeletHasSufficientPID",
                        "KubeletHasInsufficientPID",
                        "process ids"),
                    ready())
                .map(condition -> dated(condition, stored, now))
                .toList());
    Set<String> ours = conditions.stream().map(NodeCondition::type).collect(Collectors.toSet());
    conditions.addAll(
        0, stored.conditions().stream().filter(other -> !ours.contains(other.type())).toList());
    return stored
        .withAddresses(addresses)
        .withCapacity(allCapacity)
        .withAllocatable(allAllocatable)
        .withDaemonEndpoints(
            NodeDaemonEndpoints.EMPTY.withKubeletEndpoint(
                DaemonEndpoint.EMPTY.withPort(Ports.NODE_AGENT)))
        .withNodeInfo(
            info.withContainerRuntimeVersion(
                runtime instanceof RuntimeState.Up up
                    ? up.version()
                    : stored.nodeInfo().containerRuntimeVersion()))
        .withConditions(conditions);
  }

  /// Why the node cannot run pods, if it cannot.
  Optional<String> complaint() {
    if (shuttingDown) {
      return Optional.of("node is shutting down");
    }
    return switch (runtime) {
      case RuntimeState.Down(String why) -> Optional.of(why);
      case RuntimeState.Up _ when !networkReady -> Optional.of("the pod network is not set up yet");
      case RuntimeState.Up up ->
          up.networkComplaint().map(why -> "container runtime network not ready: " + why);
    };
  }

  private NodeCondition ready() {
    return NodeCondition.EMPTY
        .withType("Ready")
        .withStatus(complaint().isEmpty() ? "True" : "False")
        .withReason(complaint().isEmpty() ? "KubeletReady" : "KubeletNotReady")
        .withMessage(complaint().orElse("kubelet is posting ready status"));
  }

  private NodeCondition pressure(String kind, String plenty, String scarce, String what) {
    boolean pressed = pressures.containsKey(kind + "Pressure");
    return NodeCondition.EMPTY
        .withType(kind + "Pressure")
        .withStatus(pressed ? "True" : "False")
        .withReason(pressed ? scarce : plenty)
        .withMessage(pressures.getOrDefault(kind + "Pressure", "the node has enough " + what));
  }

  private static NodeCondition dated(NodeCondition condition, NodeStatus stored, Instant now) {
    Optional<NodeCondition> same =
        stored.conditions().stream()
            .filter(
                old ->
                    old.type().equals(condition.type()) && old.status().equals(condition.status()))
            .findFirst();
    Instant heartbeat =
        same.map(old -> old.lastHeartbeatTimeOr(now))
            .filter(time -> Duration.between(time, now).abs().compareTo(HEARTBEAT) < 0)
            .orElse(now);
    return condition
        .withLastHeartbeatTime(heartbeat)
        .withLastTransitionTime(same.map(old -> old.lastTransitionTimeOr(now)).orElse(now));
  }
}
