package kemudi.app.doctor.pods;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Shell;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.ContainerStateTerminated;
import kemudi.model.api.core.Event;
import kemudi.model.api.core.Pod;
import kemudi.model.probe.ImageProbe;
import kemudi.model.workload.StatusConditions;

/// The pod under examination, and what all of its checks want to know of it.
record Patient(Sight sight, Pod pod) {
  private static final int LAST_LINES = 5;

  /// "" until it is scheduled.
  String node() {
    return pod.spec().nodeName();
  }

  List<Part> parts() {
    return Part.allOf(pod);
  }

  Duration age() {
    return since(pod.metadata().creationTimestampOr(sight.now()));
  }

  Duration since(Instant then) {
    return Duration.between(then, sight.now());
  }

  Workload workload() {
    return Workload.of(sight, pod);
  }

  Suspect suspect() {
    return Suspect.of(pod);
  }

  Finding finding(PodCode code, String cause, String fix) {
    return code.at(suspect(), cause, fix);
  }

  /// A kubectl command in the pod's namespace.
  String kubectl(String... words) {
    return Shell.command(
        Stream.concat(Stream.of("kubectl", "-n", pod.namespace()), Stream.of(words)).toList());
  }

  /// Why the scheduler last found no node, or "".
  String schedulerSays() {
    return StatusConditions.find(pod, "PodScheduled")
        .filter(condition -> node().isEmpty() && condition.status().equals("False"))
        .map(condition -> condition.message().replaceFirst(" preemption:.*", ""))
        .orElse("");
  }

  /// Whether its node has yet to start any container.
  boolean awaitsFirstStart() {
    return !node().isEmpty()
        && parts().stream().allMatch(part -> !part.hasRun() && !part.isRefused());
  }

  Optional<ContainerStateTerminated> failure(Part part) {
    return part.failure(pod, sight.now());
  }

  /// Its Events with one of these reasons, the latest first.
  List<Event> events(String... reasons) {
    return sight.eventsOf(pod).stream()
        .filter(event -> List.of(reasons).contains(event.reason()))
        .toList();
  }

  /// The messages of those about one container.
  Stream<String> said(Part part, String reason, Instant since) {
    return events(reason).stream()
        .filter(event -> event.involvedObject().fieldPath().endsWith("{" + part.name() + "}"))
        .filter(event -> !event.lastTimestampOr(since).isBefore(since))
        .map(Event::message);
  }

  /// The complaints of its node that have not been overtaken by progress.
  List<String> complaints(String... reasons) {
    if (!awaitsFirstStart() || StatusConditions.isTrue(pod, "PodReadyToStartContainers")) {
      return List.of();
    }
    List<Event> events = events(reasons);
    // A node repeats a complaint for as long as it holds.
    return events.stream()
        .filter(event -> since(event.lastTimestampOr(sight.now())).toSeconds() < 45)
        .map(Event::message)
        .toList();
  }

  /// What the container's registry tells the pod's node, if the caller may have it ask.
  Optional<ImageProbe.Answer> registrySays(Part part) {
    boolean runs = part.status().state().running() != null;
    return Sight.ifSeen(() -> sight.ask(pod, new ImageProbe(part.name(), runs)));
  }

  /// The end of what a run that has ended wrote, if the caller may read it.
  List<String> lastWords(Part part, ContainerStateTerminated exit) {
    if (!exit.message().isBlank()) {
      List<String> lines = exit.message().strip().lines().toList();
      return lines.subList(Math.max(0, lines.size() - LAST_LINES), lines.size());
    }
    boolean previous = part.status().state().terminated() == null;
    return Sight.ifSeen(() -> sight.log(pod, part.name(), previous, LAST_LINES)).orElse(List.of());
  }
}
