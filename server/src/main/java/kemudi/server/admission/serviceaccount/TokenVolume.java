package kemudi.server.admission.serviceaccount;

import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.ProjectedVolumeSource;
import kemudi.model.api.core.Volume;
import kemudi.model.api.core.VolumeMount;
import kemudi.model.json.JsonReader;

/// The volume through which a pod reaches the API: a token, the authority and its namespace.
final class TokenVolume {
  private static final String PREFIX = "kube-api-access-";
  private static final String PATH = "/var/run/secrets/kubernetes.io/serviceaccount";
  private static final String SUFFIX_LETTERS = "bcdfghjklmnpqrstvwxz2456789";
  private static final int SUFFIX_LENGTH = 5;

  private static final ProjectedVolumeSource SOURCE =
      new ProjectedVolumeSource(
          JsonReader.readObject(
              """
              {"defaultMode": 420, "sources": [
                {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
                {"configMap": {"name": "kube-root-ca.crt", "items": [{"key": "ca.crt", "path": "ca.crt"}]}},
                {"downwardAPI": {"items": [
                  {"path": "namespace", "fieldRef": {"apiVersion": "v1", "fieldPath": "metadata.namespace"}}]}}]}
              """));

  private TokenVolume() {}

  /// Mounts it in each container that has nothing at its path. A pod that was copied from another
  /// keeps the volume that it came with.
  static PodSpec mountedIn(PodSpec spec, RandomGenerator random) {
    Optional<String> present =
        spec.volumes().stream()
            .map(Volume::name)
            .filter(name -> name.startsWith(PREFIX))
            .findFirst();
    String name = present.orElseGet(() -> newName(random));
    VolumeMount mount = VolumeMount.EMPTY.withName(name).withMountPath(PATH).withReadOnly(true);
    UnaryOperator<Container> mounting =
        container ->
            container.volumeMounts().stream().anyMatch(each -> each.mountPath().equals(PATH))
                ? container
                : container.addToVolumeMounts(mount);
    PodSpec mounted = spec.editEachOfInitContainers(mounting).editEachOfContainers(mounting);
    return present.isPresent() || mounted.equals(spec)
        ? mounted
        : mounted.addToVolumes(Volume.EMPTY.withName(name).withProjected(SOURCE));
  }

  private static String newName(RandomGenerator random) {
    StringBuilder name = new StringBuilder(PREFIX);
    random
        .ints(SUFFIX_LENGTH, 0, SUFFIX_LETTERS.length())
        .forEach(letter -> name.append(SUFFIX_LETTERS.charAt(letter)));
    return name.toString();
  }
}
