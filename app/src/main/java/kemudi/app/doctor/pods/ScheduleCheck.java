package kemudi.app.doctor.pods;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodAffinityTerm;
import kemudi.model.api.core.PodSchedulingGate;
import kemudi.model.api.core.TopologySpreadConstraint;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.selector.Selector;
import kemudi.model.storage.Claims;

/// Whether a pod has a node. The scheduler's own message says which of its filters objected; this
/// adds who and how much, and the way out.
record ScheduleCheck(Patient patient) implements Check {
  private static final String SCHEDULER = "default-scheduler";
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  @Override
  public String label() {
    return "scheduling";
  }

  @Override
  public Verdict examine() {
    Pod pod = patient.pod();
    String says = patient.schedulerSays();
    if (!patient.node().isEmpty()) {
      return new Verdict.Sound("on node " + patient.node());
    } else if (!pod.spec().schedulingGates().isEmpty()) {
      return gated();
    } else if (says.isEmpty()) {
      return unanswered();
    } else if (!pod.status().nominatedNodeName().isEmpty()) {
      return new Verdict.Underway("room is being made on " + pod.status().nominatedNodeName());
    } else if (says.matches(".*(Insufficient|free ports|anti-affinity|ReadWriteOncePod|Too many).*")
        && aNeighbourIsLeaving()) {
      return new Verdict.Underway("a pod that is being deleted may make room");
    }
    Crowding crowding = new Crowding(patient);
    Barriers barriers = new Barriers(patient);
    // A node that a late filter refused came nearest to taking the pod.
    Optional<Finding> found =
        crowding.requests().or(crowding::hostPort).or(this::placementRule).or(barriers::find);
    if (found.isPresent()) {
      return Verdict.broken(found.get());
    }
    return says.toLowerCase(Locale.ROOT).matches(".*persistent ?volume.*")
        ? new Verdict.Skipped("it waits for its volumes")
        : Verdict.broken(
            patient.finding(
                PodCode.UNSCHEDULABLE,
                "No node takes the pod: " + says,
                "Add a machine with `kemudi token` and `kemudi join`, or remove other pods."));
  }

  private boolean aNeighbourIsLeaving() {
    return patient.sight().list(Pod.TYPE, patient.pod().namespace()).stream()
        .filter(
            other -> other.isDeleting() && !DeletionCheck.isOverdue(other, patient.sight().now()))
        .anyMatch(
            other ->
                Workload.of(patient.sight(), other).object().equals(patient.workload().object()));
  }

  private Verdict gated() {
    String gates =
        patient.pod().spec().schedulingGates().stream()
            .map(PodSchedulingGate::name)
            .collect(joining(", "));
    return patient.age().compareTo(PATIENCE) < 0
        ? new Verdict.Underway("it waits for the gates " + gates)
        : Verdict.broken(
            patient.finding(
                PodCode.SCHEDULING_GATED,
                "The pod is not scheduled until its scheduling gates are taken away, and nothing has done so: "
                    + gates
                    + ".",
                patient.workload().patch(Patches.without("schedulingGates"))));
  }

  private Verdict unanswered() {
    String name = patient.pod().spec().schedulerName();
    if (!name.equals(SCHEDULER) && patient.age().toSeconds() >= 5) {
      return Verdict.broken(
          patient.finding(
              PodCode.SCHEDULER_ABSENT,
              "The pod asks for the scheduler %s, and none of that name has looked at it."
                  .formatted(name),
              patient.workload().patch(JsonObject.of("schedulerName", SCHEDULER))));
    }
    return patient.age().compareTo(PATIENCE) < 0 || !Claims.usedBy(patient.pod()).isEmpty()
        ? new Verdict.Underway("it waits for the scheduler")
        : Verdict.broken(
            patient.finding(
                PodCode.SCHEDULER_ABSENT,
                "The scheduler has not looked at the pod in " + Words.span(patient.age()) + ".",
                "Run `kemudi status` on a server."));
  }

  private Optional<Finding> placementRule() {
    String says = patient.schedulerSays();
    if (says.contains("match pod anti-affinity")) {
      return soften(
          "podAntiAffinity", "Each node already has a pod that this one must not be near");
    } else if (says.contains("match pod affinity")) {
      return soften("podAffinity", "No node has a pod that this one must be near");
    } else if (says.contains("existing pods anti-affinity")) {
      return Optional.of(
          patient.finding(
              PodCode.PLACEMENT_RULE_UNMET,
              "The anti-affinity of pods that already run keeps this one off their nodes: " + says,
              "Add a node, or change the labels of "
                  + patient.workload()
                  + " so that those rules do not select its pods."));
    } else if (says.contains("topology spread")) {
      List<TopologySpreadConstraint> rules = patient.pod().spec().topologySpreadConstraints();
      JsonArray softened =
          JsonArray.from(
                  rules,
                  rule -> rule.withWhenUnsatisfiable("ScheduleAnyway").json().without("minDomains"))
              .plus(JsonObject.of("$patch", "replace"));
      return Optional.of(
          patient.finding(
              PodCode.PLACEMENT_RULE_UNMET,
              "The pod must be spread over the node label %s, which no node allows: %s"
                  .formatted(
                      Words.list(
                          rules.stream().map(TopologySpreadConstraint::topologyKey).toList()),
                      says),
              patient.workload().patch(JsonObject.of("topologySpreadConstraints", softened))));
    }
    return Optional.empty();
  }

  /// The fix turns what is required into what is preferred.
  private Optional<Finding> soften(String kind, String why) {
    JsonObject rules = patient.pod().spec().affinityOrEmpty().json().object(kind);
    String required = "requiredDuringSchedulingIgnoredDuringExecution";
    String preferred = "preferredDuringSchedulingIgnoredDuringExecution";
    JsonArray wishes = rules.array(preferred);
    List<String> terms = new ArrayList<>();
    for (JsonObject term : rules.array(required).objects()) {
      wishes = wishes.plus(JsonObject.of("podAffinityTerm", term).with("weight", 100));
      PodAffinityTerm view = new PodAffinityTerm(term);
      terms.add(Selector.of(view.labelSelector()) + " by " + view.topologyKey());
    }
    return Optional.of(
        patient.finding(
            PodCode.PLACEMENT_RULE_UNMET,
            "%s (%s). The fix makes that rule a preference.".formatted(why, Words.list(terms)),
            patient
                .workload()
                .patch(
                    Patches.at(
                        "affinity." + kind, Patches.without(required).with(preferred, wishes)))));
  }
}
