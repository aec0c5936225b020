package kemudi.app.doctor.pods;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.model.json.JsonObject;
import kemudi.model.value.Quantity;
import kemudi.model.workload.NodeSelection;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.PodRequests;
import kemudi.model.workload.Taints;

/// What other pods have taken of the nodes that a pod would accept: room and host ports.
record Crowding(Patient patient) {
  private static final Pattern LACK = Pattern.compile("Insufficient ([^ ,]*[^ ,.])");

  /// One node's amount of one resource.
  private record Room(String node, Quantity allocatable, Quantity requested) {
    Quantity free() {
      return allocatable.minus(requested);
    }

    @Override
    public String toString() {
      return "%s has %s, of which other pods request %s".formatted(node, allocatable, requested);
    }
  }

  Optional<Finding> requests() {
    return LACK.matcher(patient.schedulerSays())
        .results()
        .findFirst()
        .map(match -> lack(match.group(1)));
  }

  private Finding lack(String resource) {
    Quantity wanted = request(patient.pod(), resource);
    List<Room> rooms = Sight.ifSeen(() -> rooms(resource)).orElse(List.of());
    String cause =
        "The pod requests %s of %s, and no node has that much unrequested%s. Requests count, not use."
            .formatted(
                wanted,
                resource,
                rooms.isEmpty()
                    ? ""
                    : ": " + rooms.stream().limit(3).map(Room::toString).collect(joining("; ")));
    Optional<Quantity> free =
        rooms.stream()
            .findFirst()
            .map(Room::free)
            .filter(
                amount ->
                    amount.compareTo(Quantity.parse(resource.equals("cpu") ? "20m" : "32Mi")) >= 0)
            .filter(_ -> Set.of("cpu", "memory", "ephemeral-storage").contains(resource));
    return patient.finding(
        PodCode.REQUESTS_DO_NOT_FIT,
        cause,
        free.map(amount -> shrink(resource, wanted, amount))
            .orElseGet(
                () ->
                    "Lower the request of %s in %s, or add a node that has it."
                        .formatted(resource, patient.workload())));
  }

  /// Scales each container's request, so that the pod takes half of what is free.
  private String shrink(String resource, Quantity wanted, Quantity free) {
    double share = free.amount().doubleValue() / 2 / wanted.amount().doubleValue();
    Map<Part, JsonObject> fields = new LinkedHashMap<>();
    for (Part part : patient.parts()) {
      Quantity asked = part.spec().resources().requests().get(resource);
      if (asked != null) {
        double amount = asked.amount().doubleValue() * Math.min(share, 1);
        String less =
            resource.equals("cpu")
                ? Math.max(1, (long) (amount * 1000)) + "m"
                : Math.max(1, (long) amount >> 20) + "Mi";
        fields.put(part, Patches.at("resources.requests", JsonObject.of(resource, less)));
      }
    }
    return fields.isEmpty()
        ? "Lower spec.resources.requests of " + patient.workload() + "."
        : patient.workload().patch(fields);
  }

  /// The roomiest first.
  private List<Room> rooms(String resource) {
    Map<String, Quantity> requested =
        tenants()
            .collect(
                toMap(pod -> pod.spec().nodeName(), pod -> request(pod, resource), Quantity::plus));
    PodSpec spec = patient.pod().spec();
    return patient.sight().list(Node.TYPE, "").stream()
        .filter(
            node ->
                NodeSelection.accepts(spec, node)
                    && Taints.firstBarring(spec, node.spec().taints()).isEmpty())
        .map(
            node ->
                new Room(
                    node.name(),
                    node.status().allocatable().getOrDefault(resource, Quantity.ZERO),
                    requested.getOrDefault(node.name(), Quantity.ZERO)))
        .sorted(Comparator.comparing(Room::free).reversed())
        .toList();
  }

  private Stream<Pod> tenants() {
    return patient.sight().list(Pod.TYPE, "").stream()
        .filter(pod -> !pod.spec().nodeName().isEmpty() && !PodFacts.isFinished(pod));
  }

  private static Quantity request(Pod pod, String resource) {
    return PodRequests.of(pod).getOrDefault(resource, Quantity.ZERO);
  }

  Optional<Finding> hostPort() {
    if (!patient.schedulerSays().contains("free ports")) {
      return Optional.empty();
    }
    Pod pod = patient.pod();
    List<Pod> holders =
        Sight.ifSeen(this::tenants)
            .orElseGet(() -> patient.sight().list(Pod.TYPE, pod.namespace()).stream())
            .filter(other -> !other.spec().nodeName().isEmpty() && !PodFacts.isFinished(other))
            .filter(other -> !Collections.disjoint(hostPorts(other), hostPorts(pod)))
            .toList();
    List<String> ports =
        hostPorts(pod).stream()
            .filter(
                port ->
                    holders.isEmpty()
                        || holders.stream().anyMatch(other -> hostPorts(other).contains(port)))
            .toList();
    String cause =
        "The pod needs host port %s, which is taken on each node that it could go to%s."
            .formatted(
                Words.list(ports),
                holders.isEmpty()
                    ? ""
                    : ": by "
                        + Words.list(
                            holders.stream()
                                .map(
                                    other ->
                                        "pod " + other.key() + " on " + other.spec().nodeName())
                                .toList()));
    Suspect workload = patient.workload().object();
    List<Pod> siblings =
        holders.stream()
            .filter(other -> Workload.of(patient.sight(), other).object().equals(workload))
            .toList();
    String fix =
        "Give " + workload + " another hostPort, or publish it by a Service of type LoadBalancer.";
    if (workload.kind().equals("deployment") && !siblings.isEmpty()) {
      boolean rolling =
          siblings.stream().anyMatch(other -> !other.controller().equals(pod.controller()));
      cause +=
          rolling
              ? " A rolling update waits for ever for the old pod's port."
              : " Each node can run one replica.";
      fix =
          rolling
              ? workload.kubectl(
                  "patch",
                  "-p",
                  "{\"spec\":{\"strategy\":{\"type\":\"Recreate\",\"rollingUpdate\":null}}}")
              : workload.kubectl("scale", "--replicas=" + siblings.size());
    }
    return Optional.of(patient.finding(PodCode.HOST_PORT_TAKEN, cause, fix));
  }

  private static List<String> hostPorts(Pod pod) {
    return PodFacts.ports(pod).stream()
        .filter(port -> port.hostPort() > 0)
        .map(port -> port.hostPort() + "/" + port.protocol())
        .toList();
  }
}
