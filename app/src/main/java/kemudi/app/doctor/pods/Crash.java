package kemudi.app.doctor.pods;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Shell;
import kemudi.app.doctor.report.Words;
import kemudi.model.api.core.ContainerStateTerminated;
import kemudi.model.api.core.PodSecurityContext;
import kemudi.model.api.core.Volume;
import kemudi.model.api.core.VolumeMount;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.value.Quantity;

/// Why a container ended by itself, as far as its exit and its last words tell.
record Crash(Patient patient, Part part) {
  private static final long MIB = 1 << 20;
  private static final Pattern UNWRITABLE =
      Pattern.compile("(?i)permission denied|read-only file ?system|EACCES|EROFS");

  private static final Map<Integer, String> MEANINGS =
      Map.of(
          126, " (a command cannot be run)",
          127, " (a command was not found)",
          132, " (an instruction that this CPU lacks)",
          134, " (it aborted)",
          137, " (it was killed)",
          139, " (a segmentation fault)",
          143, " (it was told to stop)");

  Finding explain(ContainerStateTerminated exit) {
    if (Part.isOom(exit)) {
      return outOfMemory();
    }
    List<String> words = patient.lastWords(part, exit);
    String quoted = words.isEmpty() ? "" : " Its last words: " + Words.quote(words);
    if (exit.exitCode() == 0) {
      return patient.finding(
          PodCode.CONTAINER_ENDS,
          "The command of container %s ends without an error, and a pod like this one is always started again.%s"
              .formatted(part.name(), quoted),
          "Give "
              + patient.workload()
              + " a command that stays in the foreground, or run it as a Job.");
    }
    String cause =
        "Container %s exits with code %d%s.%s"
            .formatted(
                part.name(), exit.exitCode(), MEANINGS.getOrDefault(exit.exitCode(), ""), quoted);
    return words.stream()
        .filter(line -> UNWRITABLE.matcher(line).find())
        .flatMap(line -> mountIn(line).map(mount -> unwritable(mount, cause)).stream())
        .findFirst()
        .orElseGet(
            () ->
                patient.finding(
                    PodCode.CONTAINER_CRASHED,
                    cause,
                    "Mend what the app complains of; `"
                        + patient.workload().logs(part)
                        + "` shows all that it wrote."));
  }

  Finding outOfMemory() {
    Quantity limit = part.spec().resources().limits().get("memory");
    if (limit == null) {
      return patient.finding(
          PodCode.OUT_OF_MEMORY,
          "Container %s has no memory limit of its own, and was killed when its pod or node %s ran out of memory."
              .formatted(part.name(), patient.node()),
          "Give "
              + patient.workload()
              + " a memory request that matches its use, so that it goes where there is room.");
    }
    // How much it wanted is unknown: it was stopped at the limit.
    Quantity more = Quantity.ofBytes(Math.max(256 * MIB, 2 * limit.longValue()));
    return patient.finding(
        PodCode.OUT_OF_MEMORY,
        "Container %s was killed (OOMKilled, exit code 137) for needing more than its memory limit of %s."
            .formatted(part.name(), limit),
        patient
            .workload()
            .patch(part, Patches.at("resources.limits.memory", Json.of(more.toString()))));
  }

  /// The innermost mount whose path the line names.
  private Optional<VolumeMount> mountIn(String line) {
    return part.spec().volumeMounts().stream()
        .filter(
            mount ->
                Pattern.compile(
                        "(?<![\\w/])"
                            + Pattern.quote(mount.mountPath().replaceFirst("/$", ""))
                            + "(?![\\w.-])")
                    .matcher(line)
                    .find())
        .max(Comparator.comparingInt(mount -> mount.mountPath().length()));
  }

  private Finding unwritable(VolumeMount mount, String cause) {
    Volume volume =
        patient.pod().spec().volumes().stream()
            .filter(each -> each.name().equals(mount.name()))
            .findFirst()
            .orElse(Volume.EMPTY);
    PodSecurityContext context = patient.pod().spec().securityContextOrEmpty();
    long user = part.spec().securityContextOrEmpty().runAsUserOr(context.runAsUserOr(-1));
    String why;
    String fix;
    if (Stream.of("secret", "configMap", "projected", "downwardAPI").anyMatch(volume.json()::has)) {
      why = "holds files of the API, which are read-only and have the volume's defaultMode";
      fix =
          "Have the app write elsewhere, such as to an emptyDir, or widen the defaultMode if it cannot read.";
    } else if (mount.readOnly()) {
      why = "is mounted read-only";
      JsonObject writable = JsonObject.of("mountPath", mount.mountPath()).with("readOnly", false);
      fix = patient.workload().patch(part, JsonObject.of("volumeMounts", JsonArray.of(writable)));
    } else if (volume.hostPath() != null) {
      why = "is a folder of the machine, which keeps its owner whatever fsGroup says";
      fix =
          "Run `%s` on %s."
              .formatted(
                  Shell.command(
                      List.of(
                          "chown",
                          user < 0 ? "UID" : Long.toString(user),
                          volume.hostPathOrEmpty().path())),
                  patient.node());
    } else if (context.fsGroup() == null) {
      why = "has files of another user, and the pod sets no fsGroup";
      fix =
          patient
              .workload()
              .patch(Patches.at("securityContext.fsGroup", Json.of(user > 0 ? user : 1000)));
    } else {
      why = "has files that neither the container's user nor its fsGroup may write";
      fix = "Change their owner where the volume is kept.";
    }
    return patient.finding(
        PodCode.VOLUME_NOT_WRITABLE,
        "Volume %s at %s %s. %s".formatted(mount.name(), mount.mountPath(), why, cause),
        fix);
  }
}
