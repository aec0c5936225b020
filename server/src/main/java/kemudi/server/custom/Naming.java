package kemudi.server.custom;

import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import kemudi.model.api.apiextensions.CustomResourceDefinition;
import kemudi.model.api.apiextensions.CustomResourceDefinitionNames;
import kemudi.model.api.meta.Condition;
import kemudi.model.json.JsonObject;
import kemudi.model.workload.StatusConditions;
import kemudi.server.kinds.apiextensions.Approval;
import kemudi.server.kinds.apiextensions.DefinitionRules;

/// Decides which of the names that a definition asks for it gets. Whoever has a name keeps it.
final class Naming {
  private static final String ACCEPTED = "NamesAccepted";

  private Naming() {}

  /// Returns the definition with the status that it should have.
  ///
  /// @param builtIn the resources of the group that no definition may take over
  static CustomResourceDefinition decide(
      CustomResourceDefinition definition,
      List<CustomResourceDefinition> group,
      Set<String> builtIn,
      Instant now) {
    Set<String> resources = new HashSet<>(builtIn);
    Set<String> kinds = new HashSet<>();
    for (CustomResourceDefinition other : group) {
      if (!other.name().equals(definition.name())) {
        CustomResourceDefinitionNames taken = other.status().acceptedNames();
        Collections.addAll(resources, taken.plural(), taken.singular());
        resources.addAll(taken.shortNames());
        Collections.addAll(kinds, taken.kind(), taken.listKind());
      }
    }
    JsonObject wanted = definition.spec().names().json();
    JsonObject accepted =
        definition.status().acceptedNames().json().with("categories", wanted.get("categories"));
    Condition outcome = StatusConditions.of(ACCEPTED, "True", "NoConflicts", "no conflicts found");
    for (String field : List.of("plural", "singular", "shortNames", "kind", "listKind")) {
      Set<String> taken = field.equals("kind") || field.equals("listKind") ? kinds : resources;
      List<String> names =
          field.equals("shortNames")
              ? wanted.array(field).strings()
              : List.of(wanted.string(field));
      Optional<String> conflict = names.stream().filter(taken::contains).findFirst();
      if (conflict.isEmpty() || Objects.equals(wanted.get(field), accepted.get(field))) {
        accepted = accepted.with(field, wanted.get(field));
      } else {
        String reason = Character.toUpperCase(field.charAt(0)) + field.substring(1) + "Conflict";
        outcome =
            StatusConditions.of(
                ACCEPTED, "False", reason, "\"" + conflict.get() + "\" is already in use");
      }
    }
    return withConditions(
        definition.withStatus(
            definition.status().withAcceptedNames(new CustomResourceDefinitionNames(accepted))),
        outcome,
        now);
  }

  /// A definition that was once established stays so, under the names that it has.
  private static CustomResourceDefinition withConditions(
      CustomResourceDefinition definition, Condition naming, Instant now) {
    boolean isEstablished =
        naming.status().equals("True")
            || StatusConditions.isTrue(definition, DefinitionRules.ESTABLISHED);
    Condition established =
        isEstablished
            ? StatusConditions.of(
                DefinitionRules.ESTABLISHED,
                "True",
                "InitialNamesAccepted",
                "the initial names have been accepted")
            : StatusConditions.of(
                DefinitionRules.ESTABLISHED, "False", "NotAccepted", "not all names are accepted");
    CustomResourceDefinition named =
        StatusConditions.set(StatusConditions.set(definition, naming, now), established, now);
    return Approval.conditionOf(named)
        .map(approval -> StatusConditions.set(named, approval, now))
        .orElse(named);
  }
}
