package kemudi.server.kinds.storage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import kemudi.model.api.core.TopologySelectorTerm;
import kemudi.model.api.storage.StorageClass;
import kemudi.model.object.ResourceType;
import kemudi.model.storage.Claims;
import kemudi.model.value.NameRule;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;

/// The StorageClass kind.
final class StorageClassRules implements KindRules<StorageClass> {
  @Override
  public ResourceType<StorageClass> type() {
    return StorageClass.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.shortNames("sc").with(Trait.RETURNS_DELETED, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public StorageClass withDefaults(StorageClass storage) {
    return storage
        .withReclaimPolicy(storage.reclaimPolicyOr("Delete"))
        .withVolumeBindingMode(storage.volumeBindingModeOr("Immediate"));
  }

  @Override
  public void validate(StorageClass storage, FieldErrors errors) {
    if (errors.at("provisioner").requireSet(storage.provisioner())) {
      errors
          .at("provisioner")
          .requireName(storage.provisioner().toLowerCase(Locale.ROOT), NameRule.QUALIFIED_NAME);
    }
    Parameters.validate(storage.parameters(), errors.at("parameters"));
    if (!storage.reclaimPolicyOr("").isEmpty()) {
      errors.at("reclaimPolicy").requireOneOf(storage.reclaimPolicyOr(""), "Delete", "Retain");
    }
    errors
        .at("volumeBindingMode")
        .requireOneOf(storage.volumeBindingModeOr(""), "Immediate", "WaitForFirstConsumer");
    // Upstream counts an empty term as a repeat.
    Set<Map<String, Set<String>>> terms = new HashSet<>(Set.of(Map.of()));
    errors
        .at("allowedTopologies")
        .each(
            storage.allowedTopologies(),
            (term, at) -> {
              if (!terms.add(topology(term, at.at("matchLabelExpressions")))) {
                at.at("matchLabelExpressions").duplicate("");
              }
            });
  }

  /// Checks a term, and returns it in a form in which order does not count.
  private static Map<String, Set<String>> topology(TopologySelectorTerm term, FieldErrors errors) {
    Map<String, Set<String>> labels = new HashMap<>();
    errors.each(
        term.matchLabelExpressions(),
        (requirement, at) -> {
          if (requirement.values().isEmpty()) {
            at.at("values").required("");
          }
          at.at("values").requireDistinct(requirement.values());
          at.at("key").requireName(requirement.key(), NameRule.QUALIFIED_NAME);
          if (labels.put(requirement.key(), Set.copyOf(requirement.values())) != null) {
            at.at("key").duplicate(requirement.key());
          }
        });
    return labels;
  }

  @Override
  public void validateUpdate(StorageClass storage, StorageClass old, FieldErrors errors) {
    Parameters.requireKept(storage, old, errors, "parameters", "provisioner", "reclaimPolicy");
    errors
        .at("volumeBindingMode")
        .requireUnchanged(storage.volumeBindingMode(), old.volumeBindingMode());
  }

  @Override
  public List<String> warnings(StorageClass storage) {
    List<String> warnings = new ArrayList<>();
    List<TopologySelectorTerm> terms = storage.allowedTopologies();
    for (int term = 0; term < terms.size(); term++) {
      warnings.addAll(
          TopologyLabels.warnings(
              terms.get(term).json().array("matchLabelExpressions"),
              "allowedTopologies[" + term + "].matchLabelExpressions",
              (_, why) -> why));
    }
    return warnings;
  }

  @Override
  public List<Column<StorageClass>> columns() {
    return List.of(
        Column.nameMarkingDefault(Claims.DEFAULT_MARK, Claims.OLD_DEFAULT_MARK),
        Column.text("Provisioner", StorageClass::provisioner),
        Column.text("ReclaimPolicy", storage -> storage.reclaimPolicyOr("")),
        Column.text("VolumeBindingMode", storage -> storage.volumeBindingModeOr("")),
        Column.<StorageClass>flag(
                "AllowVolumeExpansion", storage -> storage.allowVolumeExpansionOr(false))
            .declaredAs("string"),
        Column.age());
  }
}
