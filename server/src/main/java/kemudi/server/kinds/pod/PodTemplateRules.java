package kemudi.server.kinds.pod;

import java.util.List;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.PodTemplate;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.server.kinds.pod.spec.PodTemplates;
import kemudi.server.kinds.pod.spec.WorkloadColumns;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The PodTemplate kind.
final class PodTemplateRules implements KindRules<PodTemplate> {
  @Override
  public ResourceType<PodTemplate> type() {
    return PodTemplate.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.with(Trait.GENERATION, Trait.RETURNS_DELETED, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public PodTemplate withDefaults(PodTemplate object) {
    return object.editTemplate(PodTemplates::withDefaults);
  }

  @Override
  public PodTemplate prepareCreate(PodTemplate object, WriteContext context) {
    return object.editTemplate(PodTemplates.prepare(context));
  }

  @Override
  public PodTemplate prepareUpdate(PodTemplate object, PodTemplate old, WriteContext context) {
    return prepareCreate(object, context);
  }

  @Override
  public void validate(PodTemplate object, FieldErrors errors) {
    PodTemplates.validate(object.template(), errors.at("template"));
  }

  @Override
  public List<String> warnings(PodTemplate object) {
    return PodTemplates.warnings(object.template(), "template");
  }

  @Override
  public List<Column<PodTemplate>> columns() {
    return List.of(
        Column.objectName(),
        Column.text(
            "Containers", object -> WorkloadColumns.joined(object.template(), Container::name)),
        Column.text(
            "Images", object -> WorkloadColumns.joined(object.template(), Container::image)),
        Column.text(
            "Pod Labels",
            object ->
                Column.orNone(Selector.of(object.template().metadata().labels()).toString())));
  }
}
