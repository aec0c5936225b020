package kemudi.server.kinds.policy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.scheduling.PriorityClass;
import kemudi.model.client.ApiException;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The PriorityClass kind.
final class PriorityClassRules implements KindRules<PriorityClass> {
  private static final int HIGHEST_FOR_USERS = 1_000_000_000;
  private static final Map<String, Integer> SYSTEM_CLASSES =
      Map.of("system-cluster-critical", 2_000_000_000, "system-node-critical", 2_000_001_000);
  private static final String PREEMPTS = "PreemptLowerPriority";

  @Override
  public ResourceType<PriorityClass> type() {
    return PriorityClass.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.shortNames("pc").with(Trait.GENERATION, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public boolean isNewGeneration(PriorityClass priority, PriorityClass old) {
    return false;
  }

  @Override
  public PriorityClass withDefaults(PriorityClass priority) {
    return priority.withPreemptionPolicy(priority.preemptionPolicyOr(PREEMPTS));
  }

  @Override
  public void validateCreate(PriorityClass priority, FieldErrors errors) {
    if (priority.name().startsWith("system-")) {
      departureFromSystemClass(priority)
          .ifPresent(
              why ->
                  errors
                      .at("metadata", "name")
                      .forbidden(
                          "priority class names with 'system-' prefix are reserved for system use only. error: "
                              + why));
    } else if (priority.value() > HIGHEST_FOR_USERS) {
      errors
          .at("value")
          .forbidden("maximum allowed value of a user defined priority is " + HIGHEST_FOR_USERS);
    }
    String policy = priority.preemptionPolicyOr(PREEMPTS);
    if (errors.at("preemptionPolicy").requireSet(policy)) {
      errors.at("preemptionPolicy").requireOneOf(policy, PREEMPTS, "Never");
    }
  }

  private static Optional<String> departureFromSystemClass(PriorityClass priority) {
    Integer value = SYSTEM_CLASSES.get(priority.name());
    if (value == null) {
      return Optional.of(priority.name() + " is not a known system priority class");
    } else if (value != priority.value()) {
      return Optional.of("value of " + priority.name() + " PriorityClass must be " + value);
    }
    return priority.globalDefault()
        ? Optional.of("globalDefault of " + priority.name() + " PriorityClass must be false")
        : Optional.empty();
  }

  @Override
  public void validateUpdate(PriorityClass priority, PriorityClass old, FieldErrors errors) {
    if (priority.value() != old.value()) {
      errors.at("value").forbidden("may not be changed in an update.");
    }
    errors
        .at("preemptionPolicy")
        .requireUnchanged(priority.preemptionPolicy(), old.preemptionPolicy());
  }

  @Override
  public PriorityClass beginDeletion(PriorityClass priority, WriteContext context) {
    if (SYSTEM_CLASSES.containsKey(priority.name())) {
      throw ApiException.forbidden(
          type(), priority.name(), "this is a system priority class and cannot be deleted");
    }
    return priority;
  }

  @Override
  public List<Column<PriorityClass>> columns() {
    return List.of(
        Column.objectName(),
        Column.number("Value", PriorityClass::value),
        Column.flag("Global-Default", PriorityClass::globalDefault),
        Column.age(),
        Column.text("PreemptionPolicy", priority -> priority.preemptionPolicyOr("")));
  }
}
