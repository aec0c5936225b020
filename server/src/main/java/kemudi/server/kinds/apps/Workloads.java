package kemudi.server.kinds.apps;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.model.api.autoscalingv1.Scale;
import kemudi.model.api.autoscalingv1.ScaleSpec;
import kemudi.model.api.autoscalingv1.ScaleStatus;
import kemudi.model.api.core.PodTemplateSpec;
import kemudi.model.api.meta.LabelSelector;
import kemudi.model.object.Resource;
import kemudi.model.selector.Selector;
import kemudi.server.kinds.pod.spec.PodTemplates;
import kemudi.server.rules.Column;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.LabelChecks;
import org.jspecify.annotations.Nullable;

/// What the kinds that keep pods running have in common.
final class Workloads {
  private Workloads() {}

  static Traits traits(String shortName) {
    return Traits.USUAL.shortNames(shortName).inCategories("all").with(Trait.GENERATION);
  }

  /// Checks a selector, and returns what it selects if it is well-formed.
  static Optional<Selector> selector(
      @Nullable LabelSelector selector, String kind, FieldErrors errors) {
    if (selector == null) {
      errors.required("");
    } else {
      errors.require(!selector.json().isEmpty(), selector, "empty selector is invalid for " + kind);
    }
    return LabelChecks.selector(selector, errors)
        ? Optional.of(Selector.of(selector))
        : Optional.empty();
  }

  /// Checks the selector and template of a Deployment or ReplicaSet, given the place of its spec.
  static void selectedTemplate(
      @Nullable LabelSelector selector,
      PodTemplateSpec template,
      String owner,
      FieldErrors errors) {
    selector(selector, "deployment", errors.at("selector"))
        .ifPresentOrElse(
            parsed -> {
              selects(parsed, template, errors.at("template"));
              PodTemplates.validate(template, errors.at("template"));
              runsForever(template, owner, errors.at("template"));
            },
            () -> errors.at("selector").invalid(selector, "invalid label selector"));
  }

  static void selects(Selector selector, PodTemplateSpec template, FieldErrors errors) {
    Map<String, String> labels = template.metadata().labels();
    errors
        .at("metadata", "labels")
        .require(
            selector.matches(labels),
            labels.isEmpty() ? null : labels,
            "`selector` does not match template `labels`");
  }

  static void runsForever(PodTemplateSpec template, String owner, FieldErrors errors) {
    errors.at("spec", "restartPolicy").requireOneOf(template.spec().restartPolicy(), "Always");
    if (template.spec().activeDeadlineSeconds() != null) {
      errors
          .at("spec", "activeDeadlineSeconds")
          .forbidden("activeDeadlineSeconds in " + owner + " is not Supported");
    }
  }

  static Scale scale(int wanted, int actual, Selector selector) {
    return Scale.EMPTY
        .withSpec(ScaleSpec.EMPTY.withReplicas(wanted))
        .withStatus(ScaleStatus.EMPTY.withReplicas(actual).withSelector(selector.toString()));
  }

  /// A kind's own columns between the name and the age, and then those of its template.
  static <T extends Resource<T>> List<Column<T>> columns(
      List<Column<T>> own, Function<T, PodTemplateSpec> template) {
    List<Column<T>> all = new ArrayList<>();
    all.add(Column.objectName());
    all.addAll(own);
    all.add(Column.age());
    all.addAll(PodTemplates.columns(template));
    return all;
  }

  static <T extends Resource<T>> List<Column<T>> columns(
      List<Column<T>> own, Function<T, PodTemplateSpec> template, Function<T, Selector> selector) {
    Column<T> last =
        Column.<T>text("Selector", object -> Column.orNone(selector.apply(object).toString()))
            .wide();
    return Stream.concat(columns(own, template).stream(), Stream.of(last)).toList();
  }
}
