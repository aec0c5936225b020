package kemudi.server.controllers.stateful;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import kemudi.model.api.apps.ControllerRevision;
import kemudi.model.api.apps.StatefulSet;
import kemudi.model.api.apps.StatefulSetPersistentVolumeClaimRetentionPolicy;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Volume;
import kemudi.model.api.meta.OwnerReference;
import kemudi.model.object.ObjectKey;
import kemudi.server.controllers.ownership.History;
import kemudi.server.controllers.ownership.Templates;

/// The pod and the claims of each ordinal.
final class Members {
  static final String REVISION = "controller-revision-hash";

  private Members() {}

  /// The ordinal in a pod's name, or -1 if that is not a name of this set.
  static int ordinal(StatefulSet set, Pod pod) {
    String rest =
        pod.name().startsWith(set.name() + "-")
            ? pod.name().substring(set.name().length() + 1)
            : "";
    return rest.matches("0|[1-9][0-9]{0,9}") && Long.parseLong(rest) <= Integer.MAX_VALUE
        ? Integer.parseInt(rest)
        : -1;
  }

  static int first(StatefulSet set) {
    return set.spec().ordinalsOrEmpty().start();
  }

  static boolean isWanted(StatefulSet set, int ordinal) {
    return ordinal >= first(set) && ordinal - first(set) < set.spec().replicasOr(1);
  }

  static String revision(Pod pod) {
    return pod.labels().getOrDefault(REVISION, "");
  }

  static Pod pod(StatefulSet set, int ordinal, ControllerRevision revision) {
    String name = set.name() + "-" + ordinal;
    Pod pod =
        Templates.pod(set, History.template(revision))
            .editMetadata(
                metadata -> metadata.withName(name).putInLabels(REVISION, revision.name()));
    Map<String, Volume> volumes = new LinkedHashMap<>();
    set.spec()
        .volumeClaimTemplates()
        .forEach(
            claim ->
                volumes.put(
                    claim.name(),
                    Volume.EMPTY
                        .withName(claim.name())
                        .editPersistentVolumeClaim(
                            source -> source.withClaimName(claim.name() + "-" + name))));
    pod.spec().volumes().forEach(volume -> volumes.putIfAbsent(volume.name(), volume));
    return labelled(set, pod)
        .editSpec(
            spec ->
                spec.withHostname(name)
                    .withSubdomain(set.spec().serviceName())
                    .withVolumes(List.copyOf(volumes.values())));
  }

  /// With the labels by which a Service picks out this one pod.
  static Pod labelled(StatefulSet set, Pod pod) {
    return pod.editMetadata(
        metadata ->
            metadata
                .putInLabels("statefulset.kubernetes.io/pod-name", pod.name())
                .putInLabels("apps.kubernetes.io/pod-index", Integer.toString(ordinal(set, pod))));
  }

  static List<PersistentVolumeClaim> claims(StatefulSet set, Pod pod) {
    return set.spec().volumeClaimTemplates().stream()
        .map(
            template -> {
              Map<String, String> labels = new HashMap<>(template.labels());
              labels.putAll(set.spec().selectorOrEmpty().matchLabels());
              return PersistentVolumeClaim.TYPE
                  .named(new ObjectKey(set.namespace(), template.name() + "-" + pod.name()))
                  .editMetadata(
                      metadata ->
                          metadata
                              .withLabels(labels)
                              .withAnnotations(template.annotations())
                              .withFinalizers(template.metadata().finalizers()))
                  .withSpec(template.spec());
            })
        .toList();
  }

  /// A claim with the owner whose deletion should take it along, if any should. One that something
  /// else controls is not ours to give away.
  static PersistentVolumeClaim retained(StatefulSet set, Pod pod, PersistentVolumeClaim claim) {
    List<OwnerReference> before = claim.metadata().ownerReferences();
    List<OwnerReference> owners = new ArrayList<>(before);
    owners.removeIf(owner -> owner.uid().equals(set.uid()) || owner.uid().equals(pod.uid()));
    StatefulSetPersistentVolumeClaimRetentionPolicy policy =
        set.spec().persistentVolumeClaimRetentionPolicyOrEmpty();
    if (owners.stream().noneMatch(owner -> owner.controllerOr(false))) {
      if (policy.whenScaled().equals("Delete") && !isWanted(set, ordinal(set, pod))) {
        owners.add(pod.asController());
      } else if (policy.whenDeleted().equals("Delete")) {
        owners.add(set.asController());
      }
    }
    return Set.copyOf(owners).equals(Set.copyOf(before))
        ? claim
        : claim.editMetadata(metadata -> metadata.withOwnerReferences(owners));
  }

  /// Whether a claim is on its way out with an earlier pod of this name.
  static boolean isLeaving(PersistentVolumeClaim claim, Pod newPod) {
    return claim.isDeleting() || claim.controllerKey(Pod.TYPE).equals(Optional.of(newPod.key()));
  }
}
