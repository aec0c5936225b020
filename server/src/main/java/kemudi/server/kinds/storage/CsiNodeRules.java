package kemudi.server.kinds.storage;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kemudi.model.api.storage.CSINode;
import kemudi.model.api.storage.CSINodeDriver;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;

/// The CSINode kind.
final class CsiNodeRules implements KindRules<CSINode> {
  private static final int LONGEST_ID = 256;

  @Override
  public ResourceType<CSINode> type() {
    return CSINode.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.with(
        Trait.RETURNS_DELETED, Trait.VERSION_REQUIRED, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public void validate(CSINode node, FieldErrors errors) {
    Set<String> names = new HashSet<>();
    errors
        .at("spec", "drivers")
        .each(
            node.spec().drivers(),
            (driver, at) -> {
              Csi.driverName(driver.name(), at.at("name"));
              at.at("nodeID").requireSet(driver.nodeID());
              at.at("nodeID")
                  .require(
                      driver.nodeID().length() <= LONGEST_ID,
                      driver.nodeID(),
                      "must be " + LONGEST_ID + " characters or less");
              at.at("allocatable", "count").requireNonNegative(driver.allocatableOrEmpty().count());
              if (!names.add(driver.name())) {
                at.at("name").duplicate(driver.name());
              }
              Set<String> keys = new HashSet<>();
              for (String key : driver.topologyKeys()) {
                at.requireSet(key);
                if (!keys.add(key)) {
                  at.duplicate(key);
                }
                at.requireName(key, NameRule.QUALIFIED_NAME);
              }
            });
  }

  /// Drivers may come and go, but not change.
  @Override
  public void validateUpdate(CSINode node, CSINode old, FieldErrors errors) {
    Map<String, CSINodeDriver> before = new HashMap<>();
    old.spec().drivers().forEach(driver -> before.put(driver.name(), driver));
    for (CSINodeDriver driver : node.spec().drivers()) {
      errors
          .at("spec", "drivers")
          .requireUnchanged(driver, before.getOrDefault(driver.name(), driver));
    }
  }

  @Override
  public List<String> warnings(CSINode node) {
    return Csi.warning(type());
  }

  @Override
  public List<Column<CSINode>> columns() {
    return List.of(
        Column.objectName(),
        Column.number("Drivers", node -> node.spec().drivers().size()),
        Column.age());
  }
}
