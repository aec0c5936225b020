package kemudi.server.kinds.devices;

import java.util.List;
import kemudi.model.api.resource.ResourceClaimTemplate;
import kemudi.model.object.ResourceType;
import kemudi.server.kinds.pod.volume.VolumeChecks;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The ResourceClaimTemplate kind.
record ClaimTemplateRules(AdminAccess admin) implements KindRules<ResourceClaimTemplate> {
  @Override
  public ResourceType<ResourceClaimTemplate> type() {
    return ResourceClaimTemplate.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.with(Trait.RETURNS_DELETED, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public ResourceClaimTemplate withDefaults(ResourceClaimTemplate template) {
    return template.editSpec(spec -> spec.editSpec(ClaimSpecs::withDefaults));
  }

  @Override
  public ResourceClaimTemplate prepareCreate(ResourceClaimTemplate template, WriteContext context) {
    return template.editSpec(spec -> spec.editSpec(ClaimSpecs::withoutAlphaFields));
  }

  @Override
  public ResourceClaimTemplate prepareUpdate(
      ResourceClaimTemplate template, ResourceClaimTemplate old, WriteContext context) {
    return prepareCreate(template, context);
  }

  @Override
  public void validate(ResourceClaimTemplate template, FieldErrors errors) {
    VolumeChecks.templateMetadata(template.spec().metadata(), errors.at("spec", "metadata"));
    ClaimSpecs.validate(template.spec().spec(), errors.at("spec", "spec"));
  }

  @Override
  public void validateCreate(ResourceClaimTemplate template, FieldErrors errors) {
    admin.validate(template.spec().spec(), template.namespace(), errors);
  }

  @Override
  public void validateUpdate(
      ResourceClaimTemplate template, ResourceClaimTemplate old, FieldErrors errors) {
    errors.at("spec").requireUnchanged(template.spec(), old.spec());
  }

  @Override
  public List<String> warnings(ResourceClaimTemplate template) {
    return DeviceChecks.warning(type());
  }

  @Override
  public List<Column<ResourceClaimTemplate>> columns() {
    return List.of(Column.objectName(), Column.age());
  }
}
