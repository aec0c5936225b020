package kemudi.app.doctor.pods;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Shell;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.model.api.core.ContainerPort;
import kemudi.model.api.core.ContainerStateTerminated;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodReadinessGate;
import kemudi.model.api.core.Probe;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.StatusConditions;

/// Whether the containers pass their probes. The node's Events hold what a probe was answered.
record ProbeCheck(Patient patient) implements Check {
  /// Answers that no amount of starting up will change.
  private static final Pattern SETTLED =
      Pattern.compile("statuscode: 40[0-5]|no port named|executable file not found");

  enum Kind {
    STARTUP,
    READINESS,
    LIVENESS;

    Probe of(Part part) {
      return new Probe(part.spec().json().object(this + "Probe"));
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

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
    for (Kind kind : List.of(Kind.STARTUP, Kind.LIVENESS)) {
      if (!kind.of(part).json().isEmpty()
          && !Part.isOom(exit)
          && patient.said(part, "Killing", began).anyMatch(why -> why.contains(kind + " probe"))) {
        String answer = answer(part, kind, began).orElse("no answer was recorded");
        return Optional.of(
            patient.finding(
                PodCode.KILLED_BY_PROBE,
                "Container %s is killed again and again because its %s probe (%s) fails: %s"
                    .formatted(part.name(), kind, describe(kind.of(part)), Words.sentence(answer)),
                fix(part, kind, answer)));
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
    Kind kind = part.status().startedOr(true) ? Kind.READINESS : Kind.STARTUP;
    Probe probe = kind.of(part);
    long allowed =
        probe.initialDelaySeconds() + (long) probe.periodSeconds() * probe.failureThreshold();
    boolean overdue = kind == Kind.READINESS && uptime.get().toSeconds() > Math.max(allowed, 30);
    return answer(part, kind, now.minus(uptime.get()))
        .filter(answer -> overdue || wasReady(part) || SETTLED.matcher(answer).find())
        .or(
            () ->
                Optional.of("no answer was recorded")
                    .filter(_ -> overdue && !probe.json().isEmpty()))
        .map(
            answer ->
                patient.finding(
                    PodCode.READINESS_PROBE_FAILING,
                    "Container %s runs but is not ready, because its %s probe (%s) fails: %s"
                        .formatted(part.name(), kind, describe(probe), Words.sentence(answer)),
                    fix(part, kind, answer)));
  }

  /// Whether the pod turned unready in the course of this run.
  private boolean wasReady(Part part) {
    Instant began = part.status().state().runningOrEmpty().startedAtOr(Instant.MAX);
    return StatusConditions.find(patient.pod(), "ContainersReady")
        .map(condition -> condition.lastTransitionTimeOr(Instant.MIN))
        .filter(turned -> Duration.between(began, turned).toSeconds() > 5)
        .isPresent();
  }

  private Optional<String> answer(Part part, Kind kind, Instant since) {
    return patient
        .said(part, "Unhealthy", since)
        .filter(message -> message.toLowerCase(Locale.ROOT).startsWith(kind.toString()))
        .map(message -> message.replaceFirst("^\\w+ probe \\w+: ?", "").strip())
        .map(answer -> answer.isEmpty() ? "it failed without a word" : answer)
        .findFirst();
  }

  private static String describe(Probe probe) {
    if (probe.httpGet() != null) {
      return "GET " + probe.httpGetOrEmpty().path() + " on port " + probe.httpGetOrEmpty().port();
    } else if (probe.tcpSocket() != null) {
      return "TCP port " + probe.tcpSocketOrEmpty().port();
    }
    return probe.grpc() != null
        ? "gRPC on port " + probe.grpcOrEmpty().port()
        : Shell.command(probe.execOrEmpty().command());
  }

  private String fix(Part part, Kind kind, String answer) {
    Probe probe = kind.of(part);
    String handler =
        probe.httpGet() != null ? "httpGet" : probe.grpc() != null ? "grpc" : "tcpSocket";
    Json port = probe.json().object(handler).get("port");
    String lower = answer.toLowerCase(Locale.ROOT);
    JsonObject change = JsonObject.EMPTY;
    if (port != null && answer.matches(".*statuscode: 40[0-5].*")) {
      // The port answers, and which path would please it only the app's author knows.
      change = Patches.without("httpGet").with("tcpSocket", JsonObject.of("port", port));
    } else if (lower.contains("timed out") || lower.contains("timeout")) {
      change = JsonObject.of("timeoutSeconds", Json.of(Math.max(5, 3L * probe.timeoutSeconds())));
    } else if (port != null && (lower.contains("refused") || lower.contains("no port named"))) {
      List<ContainerPort> declared = part.spec().ports();
      boolean named =
          declared.stream()
              .anyMatch(
                  each ->
                      port.equals(Json.of(each.containerPort()))
                          || port.equals(Json.of(each.name())));
      if (!named && !declared.isEmpty()) {
        change = Patches.at(handler + ".port", Json.of(declared.getFirst().containerPort()));
      } else if (kind != Kind.READINESS) {
        // It may be a slow starter that is never given the time.
        change =
            JsonObject.of("failureThreshold", Json.of(Math.max(30, 3L * probe.failureThreshold())));
      }
    }
    return change.isEmpty()
        ? "See why with `%s`, or correct the %s probe in %s."
            .formatted(patient.workload().logs(part), kind, patient.workload())
        : patient.workload().patch(part, JsonObject.of(kind + "Probe", change));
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
