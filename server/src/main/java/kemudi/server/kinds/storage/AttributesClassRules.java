package kemudi.server.kinds.storage;

import java.util.List;
import java.util.Locale;
import kemudi.model.api.storage.VolumeAttributesClass;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;

/// The VolumeAttributesClass kind.
final class AttributesClassRules implements KindRules<VolumeAttributesClass> {
  @Override
  public ResourceType<VolumeAttributesClass> type() {
    return VolumeAttributesClass.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.shortNames("vac").with(Trait.RETURNS_DELETED, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public void validate(VolumeAttributesClass attributes, FieldErrors errors) {
    if (errors.at("driverName").requireSet(attributes.driverName())) {
      errors
          .at("driverName")
          .requireName(attributes.driverName().toLowerCase(Locale.ROOT), NameRule.QUALIFIED_NAME);
    }
    if (attributes.parameters().isEmpty()) {
      errors.at("parameters").required("must contain at least one key/value pair");
    }
    Parameters.validate(attributes.parameters(), errors.at("parameters"));
  }

  @Override
  public void validateUpdate(
      VolumeAttributesClass attributes, VolumeAttributesClass old, FieldErrors errors) {
    Parameters.requireKept(attributes, old, errors, "driverName", "parameters");
  }

  @Override
  public List<String> warnings(VolumeAttributesClass attributes) {
    return Csi.warning(type());
  }

  @Override
  public List<Column<VolumeAttributesClass>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("DriverName", VolumeAttributesClass::driverName),
        Column.age());
  }
}
