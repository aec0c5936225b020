package kemudi.server.kinds.pod.spec;

import java.util.List;
import java.util.function.UnaryOperator;
import kemudi.model.api.core.PodTemplateSpec;
import kemudi.model.workload.defaults.PodSpecDefaults;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.LabelChecks;

/// What a kind does with the pod template that it embeds.
public final class PodTemplates {
  private PodTemplates() {}

  public static PodTemplateSpec withDefaults(PodTemplateSpec template) {
    return template.editSpec(PodSpecDefaults::of);
  }

  public static UnaryOperator<PodTemplateSpec> prepare(WriteContext context) {
    return template -> template.editSpec(spec -> AlphaFields.dropFrom(spec, context));
  }

  public static void validate(PodTemplateSpec template, FieldErrors errors) {
    LabelChecks.labels(template.metadata().labels(), errors.at("labels"));
    LabelChecks.annotations(template.metadata().annotations(), errors.at("annotations"));
    PodAnnotations.validate(
        template.metadata().annotations(), template.spec(), errors.at("annotations"));
    PodSpecChecks.validate(template.spec(), "", errors.at("spec"));
    PodAnnotations.agreeWithFields(
        template.metadata().annotations(), template.spec(), errors.at("spec"));
    if (!template.spec().ephemeralContainers().isEmpty()) {
      errors
          .at("spec", "ephemeralContainers")
          .forbidden("ephemeral containers not allowed in pod template");
    }
  }

  public static List<String> warnings(PodTemplateSpec template, String path) {
    return PodSpecWarnings.of(template.metadata(), template.spec(), path + ".");
  }
}
