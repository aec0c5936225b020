package kemudi.app.doctor.pods;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Event;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Volume;
import kemudi.model.api.storage.StorageClass;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.storage.Claims;

/// Why one claim of a pod has no volume.
record ClaimFaults(Patient patient, Volume volume, ObjectKey key) {
  /// What a provisioner may take.
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  Optional<Finding> find() {
    Optional<PersistentVolumeClaim> found = patient.sight().find(PersistentVolumeClaim.TYPE, key);
    if (found.isEmpty()) {
      return volume.ephemeral() != null && patient.age().compareTo(PATIENCE) < 0
          ? Optional.empty()
          : Optional.of(missing());
    }
    PersistentVolumeClaim claim = found.get();
    if (claim.isDeleting()) {
      return Optional.of(
          PodCode.CLAIM_MISSING.at(
              suspect(),
              "Claim " + key.name() + " is being deleted, so no new pod may use it.",
              "Stop the pods that still use it, and create it again once it has gone."));
    } else if (claim.status().phase().equals("Lost")) {
      return Optional.of(
          PodCode.CLAIM_LOST.at(
              suspect(),
              "Claim %s was bound to PersistentVolume %s, which is gone."
                  .formatted(key.name(), claim.spec().volumeName()),
              "Create that PersistentVolume again, or make the claim anew to start without its data."));
    }
    return Claims.isBound(claim)
        ? Claims.foreign(patient.pod(), volume, claim)
            .map(
                why ->
                    PodCode.CLAIM_IN_USE.at(
                        suspect(),
                        Words.sentence(why),
                        "Rename the volume in " + patient.workload() + "."))
        : unbound(claim);
  }

  private Suspect suspect() {
    return Suspect.of(PersistentVolumeClaim.TYPE, key);
  }

  private Finding missing() {
    List<String> present =
        patient.sight().list(PersistentVolumeClaim.TYPE, key.namespace()).stream()
            .map(PersistentVolumeClaim::name)
            .toList();
    return patient.finding(
        PodCode.CLAIM_MISSING,
        "The pod mounts claim %s, which namespace %s does not have.%s"
            .formatted(
                key.name(),
                key.namespace(),
                present.isEmpty() ? "" : " It has " + Words.list(present) + "."),
        Words.misspelt(key.name(), present)
            .filter(_ -> volume.ephemeral() == null)
            .map(
                name ->
                    Patches.at("persistentVolumeClaim.claimName", Json.of(name))
                        .with("name", volume.name()))
            .map(
                renamed ->
                    patient.workload().patch(JsonObject.of("volumes", JsonArray.of(renamed))))
            .orElse(
                "Create the PersistentVolumeClaim "
                    + key.name()
                    + " in namespace "
                    + key.namespace()
                    + "."));
  }

  private Optional<Finding> unbound(PersistentVolumeClaim claim) {
    String name = Claims.className(claim);
    Optional<List<StorageClass>> classes =
        Sight.ifSeen(() -> patient.sight().list(StorageClass.TYPE, ""));
    Optional<StorageClass> own =
        classes.orElse(List.of()).stream().filter(each -> each.name().equals(name)).findFirst();
    Duration age = patient.since(claim.metadata().creationTimestampOr(patient.sight().now()));
    boolean blamed = patient.schedulerSays().contains("unbound immediate");
    if (blamed && classes.isPresent() && own.isEmpty() && claim.spec().volumeName().isEmpty()) {
      // A volume made by hand needs no class of the name that it bears, and is bound in a moment.
      boolean offered =
          Sight.ifSeen(() -> patient.sight().list(PersistentVolume.TYPE, ""))
              .orElse(List.of())
              .stream()
              .anyMatch(each -> Claims.className(each).equals(name));
      if (!offered) {
        return Optional.of(classMissing(claim, classes.get()));
      }
    }
    Optional<String> complaint =
        patient.sight().eventsOf(claim).stream()
            .filter(event -> event.type().equals("Warning"))
            .map(Event::message)
            .findFirst();
    boolean due = blamed || !Claims.selectedNode(claim).isEmpty();
    if (!due
        || (complaint.isEmpty()
            && Collections.min(List.of(age, patient.age())).compareTo(PATIENCE) < 0)) {
      return Optional.empty();
    }
    String why =
        complaint
            .or(
                () ->
                    own.map(StorageClass::provisioner)
                        .filter(provisioner -> !provisioner.equals(Claims.NO_PROVISIONER))
                        .map(
                            provisioner ->
                                "the provisioner %s of its class %s has made none; it may not be installed"
                                    .formatted(provisioner, name)))
            .orElse("no free PersistentVolume has its class, size and access mode");
    return Optional.of(
        PodCode.CLAIM_UNBOUND.at(
            suspect(),
            "Claim %s, which pod %s waits for, has no volume: %s"
                .formatted(key.name(), patient.pod().name(), Words.sentence(why)),
            "Provide a volume that fits it, or make the claim anew with the default class."));
  }

  private Finding classMissing(PersistentVolumeClaim claim, List<StorageClass> classes) {
    String name = Claims.className(claim);
    Optional<String> other =
        Claims.defaultAmong(classes).or(() -> classes.stream().findFirst()).map(StorageClass::name);
    return PodCode.STORAGE_CLASS_MISSING.at(
        suspect(),
        "Claim %s, which pod %s waits for, %s. %s"
            .formatted(
                key.name(),
                patient.pod().name(),
                name.isEmpty()
                    ? "has no storage class, and no volume is there for it"
                    : "names the storage class " + name + ", which does not exist",
                classes.isEmpty()
                    ? "There is no class."
                    : "There is "
                        + Words.list(classes.stream().map(StorageClass::name).toList())
                        + "."),
        // A claim's class cannot be edited, and one that was never bound holds no data.
        other
            .map(
                each ->
                    Patches.remake(suspect(), Patches.at("spec.storageClassName", Json.of(each))))
            .orElse(
                "Create a StorageClass with the provisioner " + Claims.BUILT_IN_PROVISIONER + "."));
  }
}
