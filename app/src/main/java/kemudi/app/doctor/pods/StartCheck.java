package kemudi.app.doctor.pods;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.model.api.core.ContainerStateTerminated;
import kemudi.model.api.core.ContainerStateWaiting;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;

/// Whether the runtime could make the pod's sandbox and run its commands.
record StartCheck(Patient patient) implements Check {
  private static final Pattern NO_COMMAND =
      Pattern.compile(
          "exec: \"([^\"]*)\":.*?(not found in \\$PATH|no such file or directory|permission denied|is a directory)");

  /// What a sandbox is given to come right by itself, as on a node that has just joined.
  private static final Duration SETTLING = Duration.ofSeconds(10);

  private static final Duration LONG_START = Duration.ofMinutes(10);

  @Override
  public String label() {
    return "start";
  }

  @Override
  public Verdict examine() {
    List<Finding> findings = new ArrayList<>();
    patient.complaints("FailedCreatePodSandBox", "NetworkNotReady").stream()
        .filter(_ -> patient.age().compareTo(SETTLING) > 0)
        .findFirst()
        .map(this::sandbox)
        .ifPresent(findings::add);
    patient.parts().forEach(part -> container(part).ifPresent(findings::add));
    if (!findings.isEmpty()) {
      return new Verdict.Broken(findings);
    }
    return patient.parts().stream()
        .filter(
            part -> !part.hasRun() || (part.prepares() && part.status().state().running() != null))
        .findFirst()
        .map(this::pending)
        .orElse(new Verdict.Sound("each container has started"));
  }

  private Verdict pending(Part part) {
    if (part.isRefused()) {
      return new Verdict.Skipped("container " + part.name() + " waits: " + part.waiting().reason());
    }
    Optional<Duration> stuck =
        part.uptime(patient.sight().now()).filter(up -> up.compareTo(LONG_START) > 0);
    if (stuck.isPresent()) {
      return Verdict.broken(
          patient.finding(
              PodCode.START_STUCK,
              "Init container %s has run for %s, and the others wait for it to end."
                  .formatted(part.name(), Words.span(stuck.get())),
              "See what it waits for with `"
                  + patient.suspect().kubectl("logs", "-c", part.name())
                  + "`."));
    }
    return new Verdict.Underway(
        "container "
            + part.name()
            + (part.hasRun() ? " is preparing the pod" : " has not started yet"));
  }

  private Finding sandbox(String complaint) {
    boolean byClass = complaint.contains("no runtime for") || complaint.contains("runtimeclass");
    return patient.finding(
        PodCode.SANDBOX_FAILED,
        "Node %s cannot make the pod's sandbox: %s"
            .formatted(patient.node(), Words.sentence(complaint)),
        byClass
            ? patient.workload().patch(Patches.without("runtimeClassName"))
            : "Run `kemudi doctor` on " + patient.node() + ".");
  }

  private Optional<Finding> container(Part part) {
    Optional<ContainerStateTerminated> exit = patient.failure(part);
    Optional<String> refusal =
        Optional.of(part.waiting())
            .filter(
                waiting ->
                    Set.of("CreateContainerError", "RunContainerError").contains(waiting.reason()))
            .map(ContainerStateWaiting::message)
            .or(() -> exit.filter(Part::neverBegan).map(ContainerStateTerminated::message));
    if (refusal.isPresent()) {
      return new WrongCpu(patient, part).find().isPresent()
          ? Optional.empty()
          : Optional.of(refused(part, refusal.get()));
    }
    return exit.flatMap(run -> hookFailure(patient, part, run))
        .map(
            why ->
                patient.finding(
                    PodCode.HOOK_FAILED,
                    "Container %s is killed because its postStart hook fails: %s"
                        .formatted(part.name(), Words.sentence(why)),
                    patient.workload().patch(part, Patches.without("lifecycle.postStart"))));
  }

  static Optional<String> hookFailure(Patient patient, Part part, ContainerStateTerminated run) {
    return part.spec().lifecycleOrEmpty().postStart() == null
        ? Optional.empty()
        : patient.said(part, "FailedPostStartHook", run.startedAtOr(Instant.EPOCH)).findFirst();
  }

  private Finding refused(Part part, String why) {
    Matcher command = NO_COMMAND.matcher(why);
    if (command.find()) {
      boolean own = !part.spec().command().isEmpty();
      String name = command.group(1);
      Optional<JsonObject> split = split(part, name);
      return patient.finding(
          PodCode.COMMAND_NOT_FOUND,
          "Container %s cannot run \"%s\" in image %s: %s.%s%s"
              .formatted(
                  part.name(),
                  name,
                  part.spec().image(),
                  command.group(2),
                  name.contains(" ")
                      ? " Each word of a command is an item of its own in the list."
                      : "",
                  own && split.isEmpty() ? " The fix runs the image's own command instead." : ""),
          split.isPresent()
              ? patient.workload().patch(part, split.get())
              : own
                  ? patient
                      .workload()
                      .patch(part, Patches.without("command").with("args", Patches.REMOVE))
                  : "Mend the image's entry point, or give container "
                      + part.name()
                      + " a command in "
                      + patient.workload()
                      + ".");
    }
    if (why.contains("OOM-killed") || why.contains("memory limit too low")) {
      return new Crash(patient, part).outOfMemory();
    }
    return patient.finding(
        PodCode.START_FAILED,
        "The runtime cannot start container %s: %s".formatted(part.name(), Words.sentence(why)),
        "Change that in " + patient.workload() + ".");
  }

  /// The command that a whole line in one item stands for. Only a shell can read more than words.
  private static Optional<JsonObject> split(Part part, String line) {
    List<String> given =
        Stream.concat(part.spec().command().stream(), part.spec().args().stream()).toList();
    if (!line.strip().contains(" ") || given.indexOf(line) != 0) {
      return Optional.empty();
    }
    Stream<String> words =
        line.matches("[\\w ./:=,@%+-]+")
            ? Stream.of(line.strip().split(" +"))
            : Stream.of("sh", "-c", line);
    return Optional.of(
        JsonObject.of(
                "command",
                JsonArray.ofStrings(Stream.concat(words, given.stream().skip(1)).toList()))
            .with("args", Patches.REMOVE));
  }
}
