package kemudi.server.kinds.devices;

import java.util.List;
import kemudi.model.api.resource.DeviceClass;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The DeviceClass kind.
final class DeviceClassRules implements KindRules<DeviceClass> {
  @Override
  public ResourceType<DeviceClass> type() {
    return DeviceClass.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.with(Trait.GENERATION, Trait.RETURNS_DELETED, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public DeviceClass prepareCreate(DeviceClass devices, WriteContext context) {
    return devices.editSpec(spec -> spec.withExtendedResourceName(null));
  }

  @Override
  public DeviceClass prepareUpdate(DeviceClass devices, DeviceClass old, WriteContext context) {
    return prepareCreate(devices, context);
  }

  @Override
  public void validate(DeviceClass devices, FieldErrors errors) {
    DeviceChecks.selectors(devices.spec().selectors(), errors.at("spec", "selectors"));
    DeviceChecks.list(
        devices.spec().config(),
        DeviceChecks.MOST,
        errors.at("spec", "config"),
        (config, at) -> DeviceChecks.opaque(config.opaque(), at));
  }

  @Override
  public List<String> warnings(DeviceClass devices) {
    return DeviceChecks.warning(type());
  }

  @Override
  public List<Column<DeviceClass>> columns() {
    return List.of(Column.objectName(), Column.age());
  }
}
