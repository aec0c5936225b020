package kemudi.server.controllers.daemons;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import kemudi.model.api.apps.DaemonSet;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeSelector;
import kemudi.model.api.core.NodeSelectorRequirement;
import kemudi.model.api.core.NodeSelectorTerm;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Toleration;
import kemudi.model.workload.NodeSelection;
import kemudi.model.workload.Taints;
import kemudi.server.controllers.ownership.Templates;

/// Makes a DaemonSet's pods, and says where they belong.
final class DaemonPods {
  static final String HASH = "controller-revision-hash";
  private static final String NODE_NAME = "metadata.name";

  private DaemonPods() {}

  /// A pod for no node yet. It tolerates a node's troubles, since it may be what mends them.
  static Pod of(DaemonSet set, String hash) {
    Pod pod = Templates.pod(set, set.spec().template());
    List<Toleration> tolerations = new ArrayList<>(pod.spec().tolerations());
    Stream.of(Taints.NOT_READY, Taints.UNREACHABLE)
        .forEach(key -> tolerate(tolerations, key, Taints.NO_EXECUTE));
    Stream.of("disk-pressure", "memory-pressure", "pid-pressure", "unschedulable")
        .forEach(name -> tolerate(tolerations, "node.kubernetes.io/" + name, Taints.NO_SCHEDULE));
    if (pod.spec().hostNetwork()) {
      tolerate(tolerations, "node.kubernetes.io/network-unavailable", Taints.NO_SCHEDULE);
    }
    String generation =
        set.annotations().getOrDefault("deprecated.daemonset.template.generation", "1");
    return pod.editMetadata(
            metadata ->
                metadata.putInLabels(HASH, hash).putInLabels("pod-template-generation", generation))
        .editSpec(spec -> spec.withTolerations(tolerations));
  }

  private static void tolerate(List<Toleration> tolerations, String key, String effect) {
    tolerations.removeIf(
        each ->
            each.key().equals(key)
                && each.effect().equals(effect)
                && each.operator().equals("Exists"));
    tolerations.add(Toleration.EMPTY.withKey(key).withOperator("Exists").withEffect(effect));
  }

  static Pod pinned(Pod pod, String node) {
    NodeSelector only =
        NodeSelector.EMPTY.addToNodeSelectorTerms(
            NodeSelectorTerm.EMPTY.addToMatchFields(
                NodeSelectorRequirement.EMPTY
                    .withKey(NODE_NAME)
                    .withOperator("In")
                    .addToValues(node)));
    return pod.editSpec(
        spec ->
            spec.editAffinity(
                affinity ->
                    affinity.editNodeAffinity(
                        nodes -> nodes.withRequiredDuringSchedulingIgnoredDuringExecution(only))));
  }

  /// The node that a pod is on or pinned to, or "".
  static String nodeOf(Pod pod) {
    return !pod.spec().nodeName().isEmpty()
        ? pod.spec().nodeName()
        : pod
            .spec()
            .affinityOrEmpty()
            .nodeAffinityOrEmpty()
            .requiredDuringSchedulingIgnoredDuringExecutionOrEmpty()
            .nodeSelectorTerms()
            .stream()
            .flatMap(term -> term.matchFields().stream())
            .filter(field -> field.key().equals(NODE_NAME) && field.operator().equals("In"))
            .flatMap(field -> field.values().stream())
            .findFirst()
            .orElse("");
  }

  static boolean mayStart(PodSpec pod, Node node) {
    return mayStay(pod, node) && Taints.firstBarring(pod, node.spec().taints()).isEmpty();
  }

  static boolean mayStay(PodSpec pod, Node node) {
    return (pod.nodeName().isEmpty() || pod.nodeName().equals(node.name()))
        && NodeSelection.accepts(pod, node)
        && node.spec().taints().stream()
            .filter(taint -> taint.effect().equals(Taints.NO_EXECUTE))
            .allMatch(taint -> Taints.toleration(pod, taint).isPresent());
  }
}
