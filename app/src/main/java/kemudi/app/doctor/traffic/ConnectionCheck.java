package kemudi.app.doctor.traffic;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.model.probe.Outcome;

/// Makes the calls for real: to each frontend, and since a frontend picks one endpoint by lot, to
/// each endpoint too.
record ConnectionCheck(Request request) implements Check {
  @Override
  public String label() {
    return "connection";
  }

  @Override
  public Verdict examine() {
    List<Supplier<Optional<String>>> tries = new ArrayList<>();
    request.calls().stream()
        .filter(call -> call.frontend().dock().isTcp())
        .forEach(
            call ->
                tries.add(
                    () ->
                        failure(
                            call.caller().suspect() + " to " + call.frontend().dock(),
                            request.outcome(call),
                            request.sample())));
    request.expectedLegs().stream()
        .filter(leg -> leg.backend().dock().isTcp())
        .forEach(
            leg -> tries.add(() -> failure(leg.toString(), leg.outcome(), List.of(leg.backend()))));
    if (tries.isEmpty()) {
      return new Verdict.Skipped(
          request.sample().isEmpty()
              ? "it has no ready endpoint"
              : request.portsMatter() ? "only TCP can be tried" : "try one with --from");
    }
    Verdict verdict =
        Verdicts.onEach(
            request.sight(),
            tries,
            (Supplier<Optional<String>> attempt) ->
                Verdict.of(
                    attempt.get().map(text -> failed(request.suspect(), text)).stream().toList(),
                    "answered from "
                        + Words.list(request.callers().stream().map(Caller::suspect))));
    List<Finding> failures = Verdicts.findings(verdict);
    return failures.isEmpty()
        ? verdict
        : Verdict.broken(
            failed(
                request.suspect(),
                failures.getFirst().cause()
                    + " "
                    + failures.size()
                    + " of "
                    + tries.size()
                    + " calls failed."));
  }

  private Optional<String> failure(String call, Optional<Outcome> outcome, List<Backend> reached) {
    return outcome
        .filter(
            it ->
                it != Outcome.ANSWERED
                    && reached.stream().noneMatch(backend -> backend.hasLeft(request.sight())))
        .map(it -> sentence(call, it));
  }

  static String sentence(String call, Outcome outcome) {
    return "A call from " + call + " failed: " + outcome.words() + ".";
  }

  static Finding failed(Suspect object, String cause) {
    return TrafficCode.CONNECTION_FAILED.at(
        object,
        cause,
        "No hop on the way to "
            + object
            + " explains it. See that the program there takes calls; then look for rules that doctor cannot read (`nft list ruleset`, `tc filter`, eBPF) on the nodes, and for a firewall between them.");
  }

  /// Makes each failed call the effect of the first fault on its way, if there is one. A call that
  /// fails while a pod is starting is no fault.
  static Trail explained(Trail trail) {
    Predicate<Finding> isSymptom = finding -> finding.code() == TrafficCode.CONNECTION_FAILED;
    List<Finding> symptoms = trail.findings().stream().filter(isSymptom).toList();
    Optional<Finding> root = trail.findings().stream().filter(isSymptom.negate()).findFirst();
    boolean starting =
        root.isEmpty()
            && trail.steps().stream()
                .anyMatch(
                    step ->
                        step.label().equals("socket")
                            && step.verdict() instanceof Verdict.Underway);
    return new Trail(
        trail.title(),
        trail.steps().stream()
            .map(
                step -> {
                  List<Finding> findings = Verdicts.findings(step.verdict());
                  if (findings.isEmpty()) {
                    return step;
                  }
                  return new Trail.Step(
                      step.label(),
                      starting
                          ? new Verdict.Underway("it does not answer yet")
                          : new Verdict.Broken(
                              findings.stream()
                                  .map(
                                      finding ->
                                          root.equals(Optional.of(finding))
                                              ? symptoms.stream().reduce(finding, Finding::causing)
                                              : finding)
                                  .toList()));
                })
            .toList());
  }
}
