package kemudi.app.doctor.pods;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.model.api.core.ContainerStateTerminated;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodReadinessGate;
import kemudi.model.api.core.Probe;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.StatusConditions;

/// Whether the containers pass their probes. The node's Events hold what a probe was answered.
record ProbeCheck(Patient patient) implements Check {
  @Override
  public String label() {
    return "probes";
  }

  @Override
  public Verdict examine() {
    List<Finding> findings = new ArrayList<>();
    for (Part part : patient.parts()) {
      patient
          .failure(part)
          .flatMap(exit -> killed(part, exit))
          .or(() -> unready(part))
          .ifPresent(findings::add);
    }
    gate().ifPresent(findings::add);
    if (!findings.isEmpty()) {
      return new Verdict.Broken(findings);
    } else if (PodFacts.isReady(patient.pod())) {
      return new Verdict.Sound("ready");
    }
    return patient.parts().stream()
            .allMatch(part -> part.prepares() || part.status().state().running() != null)
        ? new Verdict.Underway("not ready yet")
        : new Verdict.Skipped("not all containers run");
  }

  /// The finding, if this run was ended for failing a probe.
  Optional<Finding> killed(Part part, ContainerStateTerminated exit) {
    Instant began = exit.startedAtOr(Instant.EPOCH);
    for (ProbeKind kind : List.of(ProbeKind.STARTUP, ProbeKind.LIVENESS)) {
      if (!kind.of(part).json().isEmpty()
          && !Part.isOom(exit)
          && patient.said(part, "Killing", began).anyMatch(why -> why.contains(kind + " probe"))) {
        String answer = answer(part, kind, began).orElse("no answer was recorded");
        return Optional.of(
            new FailingProbe(patient, part, kind, answer)
                .finding(PodCode.KILLED_BY_PROBE, "is killed again and again"));
      }
    }
    return Optional.empty();
  }

  private Optional<Finding> unready(Part part) {
    Instant now = patient.sight().now();
    Optional<Duration> uptime = part.uptime(now);
    if (uptime.isEmpty() || part.status().ready() || part.prepares()) {
      return Optional.empty();
    }
    ProbeKind kind = part.status().startedOr(true) ? ProbeKind.READINESS : ProbeKind.STARTUP;
    Probe probe = kind.of(part);
    long allowed =
        probe.initialDelaySeconds() + (long) probe.periodSeconds() * probe.failureThreshold();
    boolean overdue =
        kind == ProbeKind.READINESS && uptime.get().toSeconds() > Math.max(allowed, 30);
    return answer(part, kind, now.minus(uptime.get()))
        .or(
            () ->
                Optional.of("no answer was recorded")
                    .filter(_ -> overdue && !probe.json().isEmpty()))
        .map(answer -> new FailingProbe(patient, part, kind, answer))
        .filter(failing -> overdue || wasReady(part) || failing.isSettled())
        .map(failing -> failing.finding(PodCode.READINESS_PROBE_FAILING, "runs but is not ready"));
  }

  /// Whether the pod turned unready in the course of this run.
  private boolean wasReady(Part part) {
    Instant began = part.status().state().runningOrEmpty().startedAtOr(Instant.MAX);
    return StatusConditions.find(patient.pod(), "ContainersReady")
        .map(condition -> condition.lastTransitionTimeOr(Instant.MIN))
        .filter(turned -> Duration.between(began, turned).toSeconds() > 5)
        .isPresent();
  }

  private Optional<String> answer(Part part, ProbeKind kind, Instant since) {
    return patient
        .said(part, "Unhealthy", since)
        .filter(message -> message.toLowerCase(Locale.ROOT).startsWith(kind.toString()))
        .map(message -> message.replaceFirst("^\\w+ probe \\w+: ?", "").strip())
        .map(answer -> answer.isEmpty() ? "it failed without a word" : answer)
        .findFirst();
  }

  private Optional<Finding> gate() {
    Pod pod = patient.pod();
    return pod.spec().readinessGates().stream()
        .map(PodReadinessGate::conditionType)
        .filter(type -> !StatusConditions.isTrue(pod, type))
        .filter(
            _ -> StatusConditions.isTrue(pod, "ContainersReady") && patient.age().toSeconds() > 30)
        .findFirst()
        .map(
            type ->
                patient.finding(
                    PodCode.READINESS_GATE_UNMET,
                    "The containers are ready, but nothing has set the condition %s, which is a readiness gate of the pod."
                        .formatted(type),
                    patient.workload().patch(Patches.without("readinessGates"))));
  }
}
