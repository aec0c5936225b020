package kemudi.server.kinds.batch;

import java.util.Map;
import java.util.TreeMap;
import kemudi.model.api.batch.Job;
import kemudi.model.api.meta.LabelSelector;
import kemudi.model.selector.Selector;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.LabelChecks;

/// Gives a Job a selector that no other Job's pods can match, unless it asks to choose its own.
final class JobSelectors {
  private static final String PREFIX = "batch.kubernetes.io/";
  private static final String UID = "controller-uid";
  private static final String NAME = "job-name";

  private JobSelectors() {}

  static Job generate(Job job) {
    if (job.spec().manualSelectorOr(false)) {
      return job;
    }
    Map<String, String> labels = labelsOf(job);
    labels.putAll(job.spec().template().metadata().labels());
    return job.editSpec(
        spec ->
            spec.editTemplate(
                    template -> template.editMetadata(metadata -> metadata.withLabels(labels)))
                .editSelector(
                    selector ->
                        selector.putInMatchLabels(
                            PREFIX + UID,
                            selector.matchLabels().getOrDefault(PREFIX + UID, job.uid()))));
  }

  /// Reports at the place of the spec.
  static void validate(Job job, FieldErrors errors) {
    LabelSelector selector = job.spec().selector();
    Map<String, String> labels = job.spec().template().metadata().labels();
    FieldErrors at = errors.at("template", "metadata", "labels");
    if (selector == null) {
      errors.at("selector").required("");
    }
    boolean generated = selector != null && !job.spec().manualSelectorOr(false);
    if (generated) {
      labelsOf(job)
          .forEach(
              (key, value) -> {
                if (labels.containsKey(key)) {
                  at.key(key)
                      .require(value.equals(labels.get(key)), labels, "must be '" + value + "'");
                } else if (!key.startsWith(PREFIX)) {
                  at.key(key).required("must be '" + value + "'");
                }
              });
    }
    if (LabelChecks.selector(selector, errors.at("selector"))) {
      errors
          .at("selector")
          .require(
              !generated || Selector.of(selector).matches(labelsOf(job)),
              selector,
              "`selector` not auto-generated");
      at.require(
          Selector.of(selector).matches(labels),
          labels,
          "`selector` does not match template `labels`");
    }
  }

  private static Map<String, String> labelsOf(Job job) {
    return new TreeMap<>(
        Map.of(
            UID, job.uid(), PREFIX + UID, job.uid(), NAME, job.name(), PREFIX + NAME, job.name()));
  }
}
