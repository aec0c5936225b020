package kemudi.server.controllers.deployments;

import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.api.core.PodTemplateSpec;
import kemudi.model.object.ObjectKey;
import kemudi.server.controllers.ownership.Templates;

/// How a ReplicaSet records which revision of a Deployment it is, and what it was last sized for.
final class Revisions {
  static final String REVISION = "deployment.kubernetes.io/revision";
  static final String HISTORY = "deployment.kubernetes.io/revision-history";
  static final String DESIRED = "deployment.kubernetes.io/desired-replicas";
  static final String MOST = "deployment.kubernetes.io/max-replicas";
  static final String HASH = "pod-template-hash";

  private static final Set<String> NOT_INHERITED =
      Set.of(
          REVISION,
          HISTORY,
          DESIRED,
          MOST,
          "kubectl.kubernetes.io/last-applied-configuration",
          "deprecated.deployment.rollback.to");
  private static final int LONGEST_HISTORY = 2000;
  private static final int LONGEST_NAME = 253;

  private Revisions() {}

  static long of(ReplicaSet set) {
    return number(set, REVISION).orElse(0);
  }

  static OptionalLong number(ReplicaSet set, String annotation) {
    try {
      return OptionalLong.of(Long.parseLong(set.annotations().getOrDefault(annotation, "")));
    } catch (NumberFormatException _) {
      return OptionalLong.empty();
    }
  }

  static boolean hasTemplate(ReplicaSet set, Deployment deployment) {
    return withoutHash(set.spec().template()).equals(withoutHash(deployment.spec().template()));
  }

  /// The ReplicaSet for the Deployment's present template.
  static ReplicaSet next(Rollout rollout, int size) {
    Deployment deployment = rollout.deployment();
    String hash = hash(deployment);
    String stem =
        deployment
            .name()
            .substring(0, Math.min(deployment.name().length(), LONGEST_NAME - hash.length() - 1));
    PodTemplateSpec template =
        deployment.spec().template().editMetadata(metadata -> metadata.putInLabels(HASH, hash));
    ReplicaSet set =
        ReplicaSet.TYPE
            .named(new ObjectKey(deployment.namespace(), stem + "-" + hash))
            .editMetadata(
                metadata ->
                    metadata
                        .withLabels(template.metadata().labels())
                        .addToOwnerReferences(deployment.asController()))
            .editSpec(
                spec ->
                    spec.withSelector(
                            deployment.spec().selectorOrEmpty().putInMatchLabels(HASH, hash))
                        .withTemplate(template));
    return resized(rollout, asLatest(rollout, set), size);
  }

  /// Makes a ReplicaSet the latest revision, which an old one becomes again by an undo.
  static ReplicaSet asLatest(Rollout rollout, ReplicaSet set) {
    Map<String, String> annotations = new TreeMap<>(set.annotations());
    rollout
        .deployment()
        .annotations()
        .forEach(
            (name, value) -> {
              if (!NOT_INHERITED.contains(name)) {
                annotations.put(name, value);
              }
            });
    long latest = rollout.old().stream().mapToLong(Revisions::of).max().orElse(0) + 1;
    if (of(set) < latest) {
      annotations.put(REVISION, Long.toString(latest));
      if (of(set) > 0) {
        annotations.merge(HISTORY, Long.toString(of(set)), Revisions::extendHistory);
      }
    }
    return set.editMetadata(metadata -> metadata.withAnnotations(annotations))
        .editSpec(spec -> spec.withMinReadySeconds(rollout.deployment().spec().minReadySeconds()));
  }

  static ReplicaSet resized(Rollout rollout, ReplicaSet set, int size) {
    return set.editSpec(spec -> spec.withReplicas(size))
        .editMetadata(
            metadata ->
                metadata
                    .putInAnnotations(DESIRED, Integer.toString(rollout.wanted()))
                    .putInAnnotations(MOST, Integer.toString(rollout.mostPods())));
  }

  private static String extendHistory(String history, String revision) {
    String longer = history + "," + revision;
    return longer.length() <= LONGEST_HISTORY
        ? longer
        : longer.substring(longer.indexOf(',', longer.length() - LONGEST_HISTORY - 1) + 1);
  }

  private static PodTemplateSpec withoutHash(PodTemplateSpec template) {
    return template.editMetadata(metadata -> metadata.removeFromLabels(HASH));
  }

  private static String hash(Deployment deployment) {
    return Templates.hash(deployment.spec().template(), deployment.status().collisionCountOr(0));
  }
}
