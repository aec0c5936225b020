package kemudi.app.doctor.pods;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Volume;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.storage.Claims;
import kemudi.model.workload.PodFacts;

/// Whether the pod's claims have volumes, and its node could mount them all.
record VolumeCheck(Patient patient) implements Check {
  private static final Pattern HOST_PATH =
      Pattern.compile("hostPath type check failed: (.*) is not a (.*)");

  @Override
  public String label() {
    return "volumes";
  }

  @Override
  public Verdict examine() {
    Pod pod = patient.pod();
    if (patient.parts().stream().anyMatch(Part::hasRun)) {
      return new Verdict.Sound("mounted");
    }
    List<Finding> findings = new ArrayList<>();
    for (Volume volume : pod.spec().volumes()) {
      Claims.behind(pod, volume)
          .flatMap(key -> new ClaimFaults(patient, volume, key).find())
          .ifPresent(findings::add);
    }
    if (findings.isEmpty()) {
      placement().ifPresent(findings::add);
    }
    patient.complaints("FailedMount").stream()
        .filter(
            complaint ->
                !ConfigCheck.isAboutSources(complaint) && !complaint.contains("not answered yet"))
        .map(this::mount)
        .forEach(findings::add);
    if (!findings.isEmpty()) {
      return new Verdict.Broken(findings);
    }
    return patient.node().isEmpty()
        ? new Verdict.Skipped("it has no node yet")
        : new Verdict.Sound("no complaint");
  }

  private Optional<Finding> placement() {
    String says = patient.schedulerSays();
    if (!(new ScheduleCheck(patient).examine() instanceof Verdict.Skipped)) {
      return Optional.empty();
    }
    List<ObjectKey> claims = Claims.usedBy(patient.pod());
    String names = Words.list(claims.stream().map(ObjectKey::name).toList());
    if (says.contains("ReadWriteOncePod")) {
      List<String> users =
          patient.sight().list(Pod.TYPE, patient.pod().namespace()).stream()
              .filter(other -> !other.spec().nodeName().isEmpty() && !PodFacts.isFinished(other))
              .filter(other -> !Collections.disjoint(Claims.usedBy(other), claims))
              .map(Pod::name)
              .toList();
      return Optional.of(
          patient.finding(
              PodCode.CLAIM_IN_USE,
              "Claim %s is ReadWriteOncePod, and pod %s has it."
                  .formatted(names, Words.list(users)),
              "Run one replica of "
                  + patient.workload()
                  + " with the strategy Recreate, or give each pod its own claim."));
    } else if (says.contains("PersistentVolume's node affinity")) {
      return Optional.of(
          patient.finding(
              PodCode.VOLUME_ELSEWHERE,
              "The data of claim %s is on a node that the pod cannot go to, or that has left: %s"
                  .formatted(names, says),
              "Bring that node back and let "
                  + patient.workload()
                  + " select it, or delete the claim to start without its data."));
    } else if (says.contains("persistent volumes to bind")) {
      return Optional.of(
          patient.finding(
              PodCode.CLAIM_UNBOUND,
              "No free PersistentVolume fits claim %s on a node that the pod can go to, and its class makes none there."
                  .formatted(names),
              "Create a PersistentVolume of that class, size and access mode, or make the claim anew with the default class."));
    }
    return Optional.empty();
  }

  private Finding mount(String complaint) {
    Matcher path = HOST_PATH.matcher(complaint);
    if (!path.find()) {
      return patient.finding(
          PodCode.MOUNT_FAILED,
          "Node %s cannot set up a volume: %s".formatted(patient.node(), Words.sentence(complaint)),
          "Mend that on "
              + patient.node()
              + ", or change the volume in "
              + patient.workload()
              + ". The node keeps trying.");
    }
    Optional<Volume> folder =
        patient.pod().spec().volumes().stream()
            .filter(volume -> complaint.contains("\"" + volume.name() + "\""))
            .filter(volume -> volume.hostPathOrEmpty().typeOr("").equals("Directory"))
            .findFirst();
    return patient.finding(
        PodCode.HOST_PATH_MISSING,
        "The pod mounts %s of its machine, and node %s has no such %s.%s"
            .formatted(
                path.group(1),
                patient.node(),
                path.group(2),
                folder.isEmpty()
                    ? ""
                    : " If the data is on another node, select that one; the fix starts with an empty folder."),
        folder
            .map(
                volume ->
                    Patches.at("hostPath.type", Json.of("DirectoryOrCreate"))
                        .with("name", volume.name()))
            .map(volume -> patient.workload().patch(JsonObject.of("volumes", JsonArray.of(volume))))
            .orElse("Create " + path.group(1) + " on " + patient.node() + "."));
  }
}
