package kemudi.model.storage;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Volume;
import kemudi.model.api.storage.StorageClass;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;

/// What follows from a claim, and from a pod's use of one.
public final class Claims {
  public static final String DEFAULT_MARK = "storageclass.kubernetes.io/is-default-class";
  public static final String OLD_DEFAULT_MARK = "storageclass.beta.kubernetes.io/is-default-class";

  /// Set once a claim has its volume. It outlives the status, which a restore may not bring back.
  public static final String BIND_COMPLETED = "pv.kubernetes.io/bind-completed";

  /// Marks a pointer between claim and volume that the cluster set, and so may take back.
  public static final String BOUND_BY_CONTROLLER = "pv.kubernetes.io/bound-by-controller";

  public static final String PROVISIONED_BY = "pv.kubernetes.io/provisioned-by";
  public static final String PROVISIONER = "volume.kubernetes.io/storage-provisioner";
  public static final String SELECTED_NODE = "volume.kubernetes.io/selected-node";
  public static final String NO_PROVISIONER = "kubernetes.io/no-provisioner";
  public static final String BUILT_IN_PROVISIONER = "kemudi/local-path";
  private static final String OLD_CLASS = "volume.beta.kubernetes.io/storage-class";

  private Claims() {}

  /// The claim behind one of a pod's volumes, if it has one.
  public static Optional<ObjectKey> behind(Pod pod, Volume volume) {
    String name =
        volume.ephemeral() != null
            ? pod.name() + "-" + volume.name()
            : volume.persistentVolumeClaimOrEmpty().claimName();
    return name.isEmpty() ? Optional.empty() : Optional.of(new ObjectKey(pod.namespace(), name));
  }

  public static List<ObjectKey> usedBy(Pod pod) {
    return pod.spec().volumes().stream()
        .flatMap(volume -> behind(pod, volume).stream())
        .distinct()
        .toList();
  }

  /// Finds pods by the claims that they use.
  public static Index<ObjectKey, Pod> users(Informer<Pod> pods) {
    return pods.index("claims", Claims::usedBy);
  }

  /// Why a pod may not have this claim: an ephemeral volume takes only the one made for its pod.
  public static Optional<String> foreign(Pod pod, Volume volume, PersistentVolumeClaim claim) {
    return volume.ephemeral() == null || claim.isControlledBy(pod)
        ? Optional.empty()
        : Optional.of(
            "PVC %s was not created for pod %s (pod is not owner)"
                .formatted(claim.key(), pod.key()));
  }

  public static boolean isBound(PersistentVolumeClaim claim) {
    return !claim.spec().volumeName().isEmpty() && claim.annotations().containsKey(BIND_COMPLETED);
  }

  /// Whether it leaves its class to the cluster, which asking for the class "" does not.
  public static boolean wantsDefaultClass(PersistentVolumeClaim claim) {
    return claim.spec().storageClassName() == null && !claim.annotations().containsKey(OLD_CLASS);
  }

  public static String className(PersistentVolumeClaim claim) {
    return claim.annotations().getOrDefault(OLD_CLASS, claim.spec().storageClassNameOr(""));
  }

  public static String className(PersistentVolume volume) {
    return volume.annotations().getOrDefault(OLD_CLASS, volume.spec().storageClassName());
  }

  /// The node that the scheduler chose for its volume, or "".
  public static String selectedNode(PersistentVolumeClaim claim) {
    return claim.annotations().getOrDefault(SELECTED_NODE, "");
  }

  public static boolean waitsForConsumer(StorageClass storageClass) {
    return storageClass.volumeBindingModeOr("").equals("WaitForFirstConsumer");
  }

  public static boolean isDefault(StorageClass storageClass) {
    return Stream.of(DEFAULT_MARK, OLD_DEFAULT_MARK)
        .anyMatch(key -> "true".equals(storageClass.annotations().get(key)));
  }

  /// The newest, if several are marked.
  public static Optional<StorageClass> defaultAmong(List<StorageClass> classes) {
    return classes.stream().filter(Claims::isDefault).min(Resource.newestFirst());
  }
}
