package kemudi.server.kinds.storage;

import java.util.List;
import kemudi.model.api.storage.CSIStorageCapacity;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.model.value.Quantity;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.LabelChecks;

/// The CSIStorageCapacity kind.
final class CsiCapacityRules implements KindRules<CSIStorageCapacity> {
  @Override
  public ResourceType<CSIStorageCapacity> type() {
    return CSIStorageCapacity.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.with(Trait.VERSION_REQUIRED, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public void validate(CSIStorageCapacity capacity, FieldErrors errors) {
    LabelChecks.selector(capacity.nodeTopology(), errors.at("nodeTopology"));
    errors.at("storageClassName").requireName(capacity.storageClassName(), NameRule.DNS_SUBDOMAIN);
    errors
        .at("capacity")
        .require(
            capacity.capacityOr(Quantity.ZERO).signum() >= 0,
            capacity.capacity(),
            "must be greater than or equal to 0");
  }

  @Override
  public void validateUpdate(
      CSIStorageCapacity capacity, CSIStorageCapacity old, FieldErrors errors) {
    errors.at("nodeTopology").requireUnchanged(capacity.nodeTopology(), old.nodeTopology());
    errors
        .at("storageClassName")
        .requireUnchanged(capacity.storageClassName(), old.storageClassName());
  }

  @Override
  public List<String> warnings(CSIStorageCapacity capacity) {
    return Csi.warning(type());
  }
}
