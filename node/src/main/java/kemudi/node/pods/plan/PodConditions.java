package kemudi.node.pods.plan;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.PodCondition;
import kemudi.model.api.core.PodReadinessGate;
import kemudi.model.api.core.PodStatus;

/// The conditions that a node sets, worked out from the rest of a status, with upstream's words.
record PodConditions(Situation situation, PodStatus status) {
  private static final String RESIZE_PENDING = "PodResizePending";
  private static final String RESIZE_IN_PROGRESS = "PodResizeInProgress";

  /// Ours, and after them those that others have set.
  List<PodCondition> all() {
    Optional<Waiting> unready = unready();
    List<PodCondition> conditions =
        new ArrayList<>(
            List.of(
                condition(
                    "PodReadyToStartContainers",
                    situation.observed().readySandbox().isPresent() && !situation.isOver()
                        ? Optional.empty()
                        : Optional.of(new Waiting("", ""))),
                initialized(),
                condition("Ready", unready.or(this::closedGates)),
                condition("ContainersReady", unready),
                condition("PodScheduled", Optional.empty())));
    Sizes sizes = situation.sizes();
    sizes
        .pending()
        .filter(_ -> !situation.isEnding())
        .ifPresent(why -> conditions.add(notice(RESIZE_PENDING, why)));
    if (situation.isResizing()) {
      conditions.add(
          notice(
              RESIZE_IN_PROGRESS,
              sizes.trouble().map(why -> new Waiting("Error", why)).orElse(new Waiting("", ""))));
    }
    situation
        .reclaim()
        .eviction()
        .filter(Reclaim.Eviction::disruption)
        .map(Reclaim.Eviction::message)
        .or(() -> situation.interruption().map(Waiting::message))
        .ifPresent(
            why ->
                conditions.add(
                    notice("DisruptionTarget", new Waiting("TerminationByKubelet", why))));
    Set<String> ours = new HashSet<>(Set.of(RESIZE_PENDING, RESIZE_IN_PROGRESS));
    conditions.forEach(condition -> ours.add(condition.type()));
    status.conditions().stream()
        .filter(other -> !ours.contains(other.type()))
        .forEach(conditions::add);
    return conditions;
  }

  private PodCondition initialized() {
    boolean before = stored("Initialized").filter(was -> was.status().equals("True")).isPresent();
    Optional<Member> awaited = situation.awaitedInit().filter(_ -> !before);
    PodCondition condition =
        condition(
            "Initialized",
            awaited.map(
                first ->
                    new Waiting(
                        "ContainersNotInitialized",
                        "containers with incomplete status: "
                            + names(
                                situation.members().stream()
                                    .dropWhile(each -> !each.equals(first))
                                    .filter(Member::initializes)))));
    return status.phase().equals("Succeeded") ? condition.withReason("PodCompleted") : condition;
  }

  private Optional<Waiting> unready() {
    if (Situation.isTerminal(status.phase())) {
      return Optional.of(
          new Waiting(status.phase().equals("Succeeded") ? "PodCompleted" : "PodFailed", ""));
    }
    if (situation.reclaim().shutdown()) { // so that traffic leaves while its hooks run
      return Optional.of(new Waiting("NodeShutdown", "the node is shutting down"));
    }
    List<Member> unready =
        situation.members().stream()
            .filter(
                member ->
                    member.serves()
                        && member.reported(status).filter(ContainerStatus::ready).isEmpty())
            .toList();
    return unready.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Waiting(
                "ContainersNotReady",
                "containers with unready status: " + names(unready.stream())));
  }

  private Optional<Waiting> closedGates() {
    List<String> complaints = new ArrayList<>();
    for (PodReadinessGate gate : situation.pod().spec().readinessGates()) {
      Optional<PodCondition> found = stored(gate.conditionType());
      if (found.isEmpty()) {
        complaints.add(
            "corresponding condition of pod readiness gate \"%s\" does not exist."
                .formatted(gate.conditionType()));
      } else if (!found.get().status().equals("True")) {
        complaints.add(
            "the status of pod readiness gate \"%s\" is not \"True\", but %s"
                .formatted(gate.conditionType(), found.get().status()));
      }
    }
    return complaints.isEmpty()
        ? Optional.empty()
        : Optional.of(new Waiting("ReadinessGatesNotReady", String.join(", ", complaints)));
  }

  /// A condition that is there only while it is true.
  private PodCondition notice(String type, Waiting why) {
    return condition(type, Optional.empty()).withReason(why.reason()).withMessage(why.message());
  }

  private PodCondition condition(String type, Optional<Waiting> whyNot) {
    String value = whyNot.isEmpty() ? "True" : "False";
    Instant since =
        stored(type)
            .filter(was -> was.status().equals(value))
            .map(was -> was.lastTransitionTimeOr(situation.now()))
            .orElse(situation.now());
    return PodCondition.EMPTY
        .withType(type)
        .withStatus(value)
        .withLastTransitionTime(since)
        .withObservedGeneration(situation.pod().metadata().generation())
        .withReason(whyNot.map(Waiting::reason).orElse(""))
        .withMessage(whyNot.map(Waiting::message).orElse(""));
  }

  private Optional<PodCondition> stored(String type) {
    return status.conditions().stream().filter(each -> each.type().equals(type)).findFirst();
  }

  private static String names(Stream<Member> members) {
    return members.map(Member::name).collect(joining(" ", "[", "]"));
  }
}
