package kemudi.server.controllers.volumes;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.PersistentVolumeClaimStatus;
import kemudi.model.api.storage.StorageClass;
import kemudi.model.storage.Claims;
import kemudi.model.storage.VolumeMatch;

/// Decides the next write on a claim's way to its volume. The volume points at the claim first:
/// that write is the one that two claims can race for, and a crash after it loses nothing.
final class ClaimPlanner {
  private ClaimPlanner() {}

  static List<BindStep> plan(
      PersistentVolumeClaim claim, List<PersistentVolume> volumes, List<StorageClass> classes) {
    String name = claim.spec().volumeName();
    Optional<PersistentVolume> named =
        volumes.stream().filter(volume -> volume.name().equals(name)).findFirst();
    if (claim.annotations().containsKey(Claims.BIND_COMPLETED)) {
      return named
          .map(volume -> keep(claim, volume))
          .orElseGet(
              () ->
                  lose(
                      claim,
                      "ClaimLost",
                      "Bound claim has lost its PersistentVolume. Data on the volume is lost!"));
    } else if (claim.isDeleting()) {
      return List.of();
    }
    return name.isEmpty()
        ? search(claim, volumes, classes)
        : named.map(volume -> request(claim, volume)).orElse(List.of());
  }

  private static List<BindStep> keep(PersistentVolumeClaim claim, PersistentVolume volume) {
    return volume.spec().claimRef() == null || VolumeMatch.isReservedFor(volume, claim)
        ? bind(claim, volume)
        : lose(
            claim,
            "ClaimMisbound",
            "Two claims are bound to the same volume, this one is bound incorrectly");
  }

  private static List<BindStep> lose(PersistentVolumeClaim claim, String reason, String message) {
    return claim.status().phase().equals("Lost")
        ? List.of()
        : List.of(
            new BindStep.WriteClaim(
                claim, claim.withStatus(PersistentVolumeClaimStatus.EMPTY.withPhase("Lost"))),
            new BindStep.Warn(reason, message));
  }

  private static List<BindStep> request(PersistentVolumeClaim claim, PersistentVolume volume) {
    if (VolumeMatch.isReservedFor(volume, claim)) {
      return bind(claim, volume);
    } else if (volume.spec().claimRef() != null) {
      return List.of(
          new BindStep.Warn(
              "FailedBinding",
              "volume \"%s\" already bound to a different claim.".formatted(volume.name())));
    }
    return VolumeMatch.mismatch(volume, claim)
        .map(
            why ->
                List.<BindStep>of(
                    new BindStep.Warn(
                        "VolumeMismatch",
                        "Cannot bind to requested volume \"%s\": %s"
                            .formatted(volume.name(), why))))
        .orElseGet(() -> bind(claim, volume));
  }

  private static List<BindStep> search(
      PersistentVolumeClaim claim, List<PersistentVolume> volumes, List<StorageClass> classes) {
    String className = Claims.className(claim);
    Optional<StorageClass> own =
        classes.stream().filter(each -> each.name().equals(className)).findFirst();
    boolean waits = own.filter(Claims::waitsForConsumer).isPresent();
    Optional<PersistentVolume> match =
        VolumeMatch.reserved(claim, volumes)
            .or(() -> waits ? Optional.empty() : VolumeMatch.free(claim, volumes));
    if (match.isPresent()) {
      return bind(claim, match.get());
    } else if (className.isEmpty()) {
      return List.of(withoutClass(claim, classes));
    } else if (own.isEmpty()) {
      return List.of(
          new BindStep.Warn(
              "ProvisioningFailed",
              "storageclass.storage.k8s.io \"%s\" not found".formatted(className)));
    } else if (waits && Claims.selectedNode(claim).isEmpty()) {
      return List.of(
          new BindStep.Note(
              "WaitForFirstConsumer", "waiting for first consumer to be created before binding"));
    }
    return List.of(provision(claim, own.get().provisioner()));
  }

  /// A default class that came after the claim still counts.
  private static BindStep withoutClass(PersistentVolumeClaim claim, List<StorageClass> classes) {
    return Claims.defaultAmong(classes)
        .filter(_ -> Claims.wantsDefaultClass(claim))
        .<BindStep>map(
            newest ->
                new BindStep.WriteClaim(
                    claim, claim.editSpec(spec -> spec.withStorageClassName(newest.name()))))
        .orElse(
            new BindStep.Note(
                "FailedBinding",
                "no persistent volumes available for this claim and no storage class is set"));
  }

  private static BindStep provision(PersistentVolumeClaim claim, String provisioner) {
    if (provisioner.startsWith("kubernetes.io/")) {
      return new BindStep.Warn(
          "ProvisioningFailed", "no volume plugin matched name: " + provisioner);
    }
    PersistentVolumeClaim asking =
        claim.editMetadata(
            metadata ->
                metadata
                    .putInAnnotations(Claims.PROVISIONER, provisioner)
                    .putInAnnotations(
                        "volume.beta.kubernetes.io/storage-provisioner", provisioner));
    return asking.equals(claim)
        ? new BindStep.Note(
            "ExternalProvisioning",
            "Waiting for a volume to be created either by the external provisioner '%s' or manually by the system administrator."
                .formatted(provisioner))
        : new BindStep.WriteClaim(claim, asking);
  }

  private static List<BindStep> bind(PersistentVolumeClaim claim, PersistentVolume volume) {
    PersistentVolume reserved = VolumeMatch.reserve(volume, claim);
    if (!reserved.equals(volume)) {
      return List.of(new BindStep.WriteVolume(volume, reserved));
    } else if (!volume.status().phase().equals("Bound")) {
      return List.of(new BindStep.WriteVolume(volume, VolumePlanner.inPhase(volume, "Bound", "")));
    } else if (!Claims.isBound(claim)) {
      PersistentVolumeClaim pointing =
          claim.spec().volumeName().isEmpty()
              ? claim
                  .editSpec(spec -> spec.withVolumeName(volume.name()))
                  .editMetadata(
                      metadata -> metadata.putInAnnotations(Claims.BOUND_BY_CONTROLLER, "yes"))
              : claim;
      return List.of(
          new BindStep.WriteClaim(
              claim,
              pointing.editMetadata(
                  metadata -> metadata.putInAnnotations(Claims.BIND_COMPLETED, "yes"))));
    }
    // Once it is bound, its capacity belongs to whoever resizes the volume.
    PersistentVolumeClaim bound =
        claim.editStatus(
            status ->
                (status.phase().equals("Bound")
                        ? status
                        : status.withCapacity(volume.spec().capacity()))
                    .withPhase("Bound")
                    .withAccessModes(volume.spec().accessModes()));
    return bound.equals(claim) ? List.of() : List.of(new BindStep.WriteClaim(claim, bound));
  }
}
