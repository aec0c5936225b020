package kemudi.server.scheduler.decide;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.TopologySelectorTerm;
import kemudi.model.api.core.Volume;
import kemudi.model.api.storage.StorageClass;
import kemudi.model.object.ObjectKey;
import kemudi.model.storage.Claims;
import kemudi.model.storage.VolumeMatch;

/// One pod's claims, and what they mean for each node.
final class PodClaims {
  private final Pod pod;
  private final Storage storage;
  private final List<PersistentVolumeClaim> claims;
  private final List<PersistentVolume> volumes;

  PodClaims(Pod pod, Storage storage) {
    this.pod = pod;
    this.storage = storage;
    claims =
        Claims.usedBy(pod).stream().flatMap(key -> storage.claims().apply(key).stream()).toList();
    volumes = claims.isEmpty() ? List.of() : storage.volumes().get();
  }

  /// What keeps the pod off every node.
  Optional<String> obstacle() {
    return pod.spec().volumes().stream()
        .flatMap(
            volume -> Claims.behind(pod, volume).flatMap(key -> obstacle(volume, key)).stream())
        .findFirst();
  }

  private Optional<String> obstacle(Volume volume, ObjectKey key) {
    String subject = "persistentvolumeclaim \"" + key.name() + "\"";
    PersistentVolumeClaim claim =
        claims.stream().filter(each -> each.key().equals(key)).findFirst().orElse(null);
    if (claim == null) {
      return Optional.of(
          volume.ephemeral() == null
              ? subject + " not found"
              : "waiting for ephemeral volume controller to create the " + subject);
    } else if (claim.status().phase().equals("Lost")) {
      return Optional.of(
          subject
              + " bound to non-existent persistentvolume \""
              + claim.spec().volumeName()
              + "\"");
    } else if (claim.isDeleting()) {
      return Optional.of(subject + " is being deleted");
    } else if (!Claims.isBound(claim)
        && !(claim.spec().volumeName().isEmpty()
            && classOf(claim).filter(Claims::waitsForConsumer).isPresent())) {
      return Optional.of("pod has unbound immediate PersistentVolumeClaims");
    }
    return Claims.foreign(pod, volume, claim);
  }

  boolean areBound() {
    return claims.stream().allMatch(Claims::isBound);
  }

  /// The claims that only one pod may use at a time.
  List<ObjectKey> exclusive() {
    return claims.stream()
        .filter(claim -> claim.spec().accessModes().contains("ReadWriteOncePod"))
        .map(PersistentVolumeClaim::key)
        .toList();
  }

  boolean boundAreReachableFrom(Node node) {
    return claims.stream()
        .filter(Claims::isBound)
        .allMatch(
            claim ->
                volumes.stream()
                    .anyMatch(
                        volume ->
                            volume.name().equals(claim.spec().volumeName())
                                && VolumeMatch.isReachableFrom(volume, node)));
  }

  /// The writes that get every unbound claim a volume on this node, or nothing if one can have none
  /// there. What has been asked for already needs no write.
  Optional<Decision.Provide> provideOn(Node node) {
    List<PersistentVolume> reserve = new ArrayList<>();
    List<PersistentVolumeClaim> provision = new ArrayList<>();
    List<PersistentVolume> near = new ArrayList<>(volumes);
    near.removeIf(volume -> !VolumeMatch.isReachableFrom(volume, node));
    for (PersistentVolumeClaim claim :
        claims.stream().filter(each -> !Claims.isBound(each)).toList()) {
      Optional<PersistentVolume> reserved = VolumeMatch.reserved(claim, volumes);
      String selected = Claims.selectedNode(claim);
      if (reserved.isPresent() || !selected.isEmpty()) {
        if (!reserved.map(near::contains).orElse(selected.equals(node.name()))) {
          return Optional.empty();
        }
        continue;
      }
      Optional<PersistentVolume> free = VolumeMatch.free(claim, near);
      if (free.isPresent()) {
        near.remove(free.get());
        reserve.add(VolumeMatch.reserve(free.get(), claim));
      } else if (classOf(claim).filter(own -> provisionsOn(own, node)).isPresent()) {
        provision.add(
            claim.editMetadata(
                metadata -> metadata.putInAnnotations(Claims.SELECTED_NODE, node.name())));
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(new Decision.Provide(node.name(), reserve, provision));
  }

  private Optional<StorageClass> classOf(PersistentVolumeClaim claim) {
    return storage.classes().apply(Claims.className(claim));
  }

  private static boolean provisionsOn(StorageClass storageClass, Node node) {
    List<TopologySelectorTerm> terms = storageClass.allowedTopologies();
    return !storageClass.provisioner().equals(Claims.NO_PROVISIONER)
        && (terms.isEmpty()
            || terms.stream()
                .anyMatch(
                    term ->
                        term.matchLabelExpressions().stream()
                            .allMatch(
                                label ->
                                    node.labels().containsKey(label.key())
                                        && label
                                            .values()
                                            .contains(node.labels().get(label.key())))));
  }
}
