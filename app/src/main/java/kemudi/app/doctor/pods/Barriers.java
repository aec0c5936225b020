package kemudi.app.doctor.pods;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.app.doctor.nodes.ReadyCheck;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Taint;
import kemudi.model.api.core.Toleration;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.selector.Selector;
import kemudi.model.workload.NodeSelection;
import kemudi.model.workload.Taints;

/// What keeps a pod off nodes however empty they are: selectors, cordons and taints.
record Barriers(Patient patient) {
  private static final Pattern TAINT = Pattern.compile("untolerated taint \\{([^:]*): ([^}]*)}");

  Optional<Finding> find() {
    String says = patient.schedulerSays();
    PodSpec spec = patient.pod().spec();
    List<Node> nodes = Sight.ifSeen(() -> patient.sight().list(Node.TYPE, "")).orElse(List.of());
    List<Node> accepted = nodes.stream().filter(node -> NodeSelection.accepts(spec, node)).toList();
    if (!nodes.isEmpty() && accepted.isEmpty()) {
      return Optional.of(noMatch(nodes));
    }
    List<Taint> named =
        TAINT
            .matcher(says)
            .results()
            .map(match -> Taint.EMPTY.withKey(match.group(1)).withValue(match.group(2)))
            .toList();
    if (nodes.isEmpty()) {
      return says.contains("were unschedulable")
          ? Optional.of(
              patient.finding(
                  PodCode.NODE_CORDONED,
                  "The nodes that could take the pod are cordoned: " + says,
                  "Ask an administrator to run `kubectl uncordon`."))
          : named.stream()
              .findFirst()
              .map(
                  taint ->
                      isOfHealth(taint)
                          ? unfit(patient.suspect(), "A node", taint)
                          : tainted("A node", List.of(taint)))
              .or(
                  () ->
                      Optional.of(noMatch(nodes))
                          .filter(
                              _ ->
                                  says.contains("Pod's node affinity") && !says.contains("olume")));
    }
    // A node that is out of service was meant to run pods; one with a taint may be set aside.
    return accepted.stream()
        .flatMap(node -> outOfService(node).stream())
        .findFirst()
        .or(
            () ->
                accepted.stream()
                    .filter(node -> !barring(node).isEmpty())
                    .min(Comparator.comparingInt(node -> barring(node).size()))
                    .map(node -> tainted("Node " + node.name(), barring(node))))
        .filter(_ -> !named.isEmpty() || says.contains("were unschedulable"))
        .filter(_ -> !says.contains("persistent volumes to bind"));
  }

  private List<Taint> barring(Node node) {
    return node.spec().taints().stream()
        .filter(taint -> Taints.firstBarring(patient.pod().spec(), List.of(taint)).isPresent())
        .toList();
  }

  private static boolean isOfHealth(Taint taint) {
    return taint.key().startsWith("node.kubernetes.io/");
  }

  private Optional<Finding> outOfService(Node node) {
    Suspect suspect = Suspect.of(node);
    Finding waits =
        patient.finding(
            PodCode.UNSCHEDULABLE,
            "It has no node: " + patient.schedulerSays(),
            "Mend " + suspect + ".");
    if (new ReadyCheck(patient.sight(), node.name()).examine()
        instanceof Verdict.Broken(var found)) {
      return Optional.of(found.getFirst().causing(waits));
    } else if (node.spec().unschedulable()) {
      return Optional.of(
          PodCode.NODE_CORDONED
              .at(
                  suspect,
                  "Node " + node.name() + " is cordoned, so it takes no new pods.",
                  suspect.kubectl("uncordon"))
              .causing(waits));
    }
    return barring(node).stream()
        .filter(Barriers::isOfHealth)
        .findFirst()
        .map(taint -> unfit(suspect, "Node " + node.name(), taint).causing(waits));
  }

  private static Finding unfit(Suspect suspect, String who, Taint taint) {
    return PodCode.NODE_UNFIT.at(
        suspect,
        "%s takes no new pods while it has the taint %s.".formatted(who, taint.key()),
        taint.key().endsWith("disk-pressure")
            ? "Free space on the disk that holds the node's data folder."
            : "Run `kemudi doctor` on that node.");
  }

  private Finding tainted(String who, List<Taint> taints) {
    // The list is replaced as a whole. What admission added to this pod is no part of the template.
    Stream<Toleration> own =
        patient.pod().spec().tolerations().stream()
            .filter(
                each ->
                    !(each.key().startsWith("node.kubernetes.io/")
                        && each.tolerationSecondsOr(0) == 300));
    Stream<Toleration> more =
        taints.stream().map(taint -> Toleration.EMPTY.withKey(taint.key()).withOperator("Exists"));
    return patient.finding(
        PodCode.TAINT_NOT_TOLERATED,
        "%s has the taint %s, which the pod does not tolerate, and no other node takes it. If the taint is a mistake, take it away with `kubectl taint` instead."
            .formatted(who, Words.list(taints.stream().map(Barriers::text).toList())),
        patient
            .workload()
            .patch(
                JsonObject.of(
                    "tolerations",
                    JsonArray.from(Stream.concat(own, more).toList(), Toleration::json))));
  }

  private static String text(Taint taint) {
    return taint.key()
        + (taint.value().isEmpty() ? "" : "=" + taint.value())
        + (taint.effect().isEmpty() ? "" : ":" + taint.effect());
  }

  private Finding noMatch(List<Node> nodes) {
    Map<String, String> selector = patient.pod().spec().nodeSelector();
    if (selector.isEmpty()
        || nodes.stream().anyMatch(node -> Selector.of(selector).matches(node.labels()))) {
      String required = "requiredDuringSchedulingIgnoredDuringExecution";
      return patient.finding(
          PodCode.NO_NODE_MATCHES,
          "No node meets the pod's required node affinity: "
              + patient
                  .pod()
                  .spec()
                  .affinityOrEmpty()
                  .nodeAffinityOrEmpty()
                  .json()
                  .object(required)
                  .array("nodeSelectorTerms"),
          patient.workload().patch(Patches.without("affinity.nodeAffinity." + required)));
    }
    Map<String, String> unmet = new TreeMap<>(selector);
    unmet
        .entrySet()
        .removeIf(
            label ->
                nodes.stream()
                    .anyMatch(node -> label.getValue().equals(node.labels().get(label.getKey()))));
    if (unmet.isEmpty()) { // each label is somewhere, but no node has them all
      unmet.putAll(selector);
    }
    List<String> present =
        unmet.keySet().stream()
            .flatMap(
                key ->
                    nodes.stream()
                        .filter(node -> node.labels().containsKey(key))
                        .map(node -> key + "=" + node.labels().get(key)))
            .distinct()
            .toList();
    JsonObject change = JsonObject.EMPTY;
    for (var label : unmet.entrySet()) {
      change =
          change.with(
              label.getKey(), meant(label, nodes).<Json>map(Json::of).orElse(Patches.REMOVE));
    }
    return patient.finding(
        PodCode.NO_NODE_MATCHES,
        "The pod's nodeSelector asks for %s, which no node has.%s Label a node so, or change the selector."
            .formatted(
                Selector.of(unmet),
                present.isEmpty() ? "" : " Nodes have " + Words.list(present) + "."),
        patient.workload().patch(JsonObject.of("nodeSelector", change)));
  }

  /// The value that a label's is a slip for.
  private static Optional<String> meant(Map.Entry<String, String> label, List<Node> nodes) {
    return Words.misspelt(
        label.getValue(),
        nodes.stream()
            .map(node -> node.labels().getOrDefault(label.getKey(), ""))
            .filter(value -> !value.isEmpty())
            .toList());
  }
}
