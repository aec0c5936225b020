package kemudi.app.doctor.workloads;

import static java.util.stream.Collectors.toMap;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kemudi.app.doctor.pods.Workload;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Shell;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ReplicationController;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.meta.Condition;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.value.Quantity;
import kemudi.model.workload.StatusConditions;

/// Whether a workload's pods can be created. When they cannot, there is no pod to describe, and the
/// reason is in an Event of an object that its owner may never have heard of.
record CreationCheck(Sight sight, Herd herd) implements Check {
  private static final Pattern QUOTA =
      Pattern.compile("exceeded quota: ([^,]+), requested: (\\S+), used: (\\S+), limited: (\\S+)");
  private static final Pattern ACCOUNT = Pattern.compile("serviceaccount \"([^\"]+)\" not found");

  @Override
  public String label() {
    return "pods";
  }

  @Override
  public Verdict examine() {
    long active = herd.active();
    if (active >= herd.wanted()) {
      return new Verdict.Sound(herd.wanted() == 0 ? "none is wanted" : active + " created");
    }
    return refusal()
        .flatMap(this::explain)
        .map(Verdict::broken)
        .orElse(new Verdict.Underway("%d of %d created".formatted(active, herd.wanted())));
  }

  /// The last refusal, unless a pod has been created since.
  private Optional<String> refusal() {
    if (herd.maker() instanceof ReplicaSet || herd.maker() instanceof ReplicationController) {
      return StatusConditions.find(herd.maker(), "ReplicaFailure").map(Condition::message);
    }
    Instant lastMade =
        herd.pods().stream()
            .map(pod -> pod.metadata().creationTimestampOr(Instant.EPOCH))
            .max(Comparator.naturalOrder())
            .orElse(Instant.EPOCH);
    return sight.eventsOf(herd.maker()).stream()
        .filter(
            event ->
                event.reason().equals("FailedCreate")
                    && !event.lastTimestampOr(lastMade).isBefore(lastMade))
        .map(event -> event.message().replaceFirst("^Error creating: ", ""))
        .findFirst();
  }

  private Optional<Finding> explain(String refusal) {
    Suspect suspect = herd.suspect();
    Workload workload = Workload.of(suspect);
    // Each try has another generated name, which would tell the reader nothing.
    String why = Words.sentence(refusal.replaceFirst("^pods \"[^\"]*\" is forbidden: ", ""));
    String cause = "The pods of " + suspect + " cannot be created: " + why;
    Matcher quota = QUOTA.matcher(refusal);
    Matcher account = ACCOUNT.matcher(refusal);
    if (quota.find()) {
      return herd.pods().stream().anyMatch(Pod::isDeleting)
          ? Optional.empty()
          : Optional.of(
              WorkloadCode.QUOTA_EXCEEDED.at(
                  suspect, cause + " Ask for less, or have the quota raised.", raise(quota)));
    } else if (account.find()) {
      String name = account.group(1);
      return Optional.of(
              WorkloadCode.SERVICE_ACCOUNT_MISSING.at(
                  suspect,
                  "The pods of %s run as the service account %s, which namespace %s does not have."
                      .formatted(suspect, name, suspect.namespace()),
                  workload.thenRetry(
                      Shell.command(
                          List.of(
                              "kubectl",
                              "-n",
                              suspect.namespace(),
                              "create",
                              "serviceaccount",
                              name)))))
          .filter(
              _ ->
                  sight
                      .find(ServiceAccount.TYPE, new ObjectKey(suspect.namespace(), name))
                      .isEmpty());
    }
    String fix;
    if (why.contains("must specify")) {
      fix =
          "Give each container of " + suspect + " those amounts, as with `kubectl set resources`.";
    } else if (why.contains("no PriorityClass")) {
      fix = workload.patch(JsonObject.of("priorityClassName", JsonNull.NULL));
    } else if (why.contains("RuntimeClass") && why.contains("not found")) {
      fix = workload.patch(JsonObject.of("runtimeClassName", JsonNull.NULL));
    } else if (why.contains("webhook")) {
      fix = "Mend that webhook's service, or change what it objects to in " + suspect + ".";
    } else {
      fix = "Change what is objected to in " + suspect + ".";
    }
    return Optional.of(WorkloadCode.POD_REFUSED.at(suspect, cause, fix));
  }

  /// Makes room for all the pods that are still to come.
  private String raise(MatchResult quota) {
    Map<String, Quantity> used = amounts(quota.group(3));
    BigDecimal missing = BigDecimal.valueOf(herd.wanted() - herd.active());
    JsonObject hard = JsonObject.EMPTY;
    for (var each : amounts(quota.group(2)).entrySet()) {
      Quantity more =
          Quantity.of(each.getValue().amount().multiply(missing), formatOf(each.getKey()));
      hard =
          hard.with(
              each.getKey(), more.plus(used.getOrDefault(each.getKey(), Quantity.ZERO)).toString());
    }
    return new Suspect("resourcequota", herd.owner().namespace(), quota.group(1))
        .kubectl("patch", "-p", JsonObject.of("spec", JsonObject.of("hard", hard)).toString());
  }

  private static Quantity.Format formatOf(String resource) {
    return resource.endsWith("memory") || resource.endsWith("storage")
        ? Quantity.Format.BINARY
        : Quantity.Format.DECIMAL;
  }

  /// A webhook may have written the message, so what is no amount is passed over.
  private static Map<String, Quantity> amounts(String list) {
    return Pattern.compile("([^,=]+)=(\\d{1,18}(?:[mkMGT]|[KMGT]i)?)(?=,|$)")
        .matcher(list)
        .results()
        .collect(
            toMap(
                pair -> pair.group(1),
                pair -> Quantity.parse(pair.group(2)),
                Quantity::max,
                TreeMap::new));
  }
}
