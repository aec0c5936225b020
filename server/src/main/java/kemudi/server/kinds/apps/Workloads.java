package kemudi.server.kinds.apps;

import java.util.Map;
import kemudi.model.api.autoscalingv1.Scale;
import kemudi.model.api.autoscalingv1.ScaleSpec;
import kemudi.model.api.autoscalingv1.ScaleStatus;
import kemudi.model.api.core.PodTemplateSpec;
import kemudi.model.api.meta.LabelSelector;
import kemudi.model.selector.Selector;
import kemudi.server.kinds.pod.spec.PodTemplates;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.LabelChecks;
import org.jspecify.annotations.Nullable;

/// What the kinds that keep pods running have in common.
public final class Workloads {
  private Workloads() {}

  public static Traits traits(String shortName) {
    return Traits.USUAL.shortNames(shortName).inCategories("all").with(Trait.GENERATION);
  }

  /// Checks a selector and the template that it must select, given the place of their spec.
  static void selectedTemplate(
      @Nullable LabelSelector selector,
      PodTemplateSpec template,
      String owner,
      FieldErrors errors) {
    FieldErrors at = errors.at("selector");
    if (selector == null) {
      at.required("");
    } else {
      at.require(
          !selector.json().isEmpty(),
          selector,
          "empty selector is invalid for "
              + (owner.equals("StatefulSet") ? "statefulset" : "deployment"));
    }
    if (at.require(LabelChecks.selector(selector, at), selector, "invalid label selector")) {
      selects(Selector.of(selector), template, errors.at("template"));
      PodTemplates.validate(template, errors.at("template"));
      runsForever(template, owner, errors.at("template"));
    }
  }

  public static void selects(Selector selector, PodTemplateSpec template, FieldErrors errors) {
    Map<String, String> labels = template.metadata().labels();
    errors
        .at("metadata", "labels")
        .require(
            selector.matches(labels),
            labels.isEmpty() ? null : labels,
            "`selector` does not match template `labels`");
  }

  public static void runsForever(PodTemplateSpec template, String owner, FieldErrors errors) {
    errors.at("spec", "restartPolicy").requireOneOf(template.spec().restartPolicy(), "Always");
    if (template.spec().activeDeadlineSeconds() != null) {
      errors
          .at("spec", "activeDeadlineSeconds")
          .forbidden("activeDeadlineSeconds in " + owner + " is not Supported");
    }
  }

  public static Scale scale(int wanted, int actual, Selector selector) {
    return Scale.EMPTY
        .withSpec(ScaleSpec.EMPTY.withReplicas(wanted))
        .withStatus(ScaleStatus.EMPTY.withReplicas(actual).withSelector(selector.toString()));
  }
}
