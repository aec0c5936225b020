package kemudi.server.kinds.autoscaling;

import java.util.List;
import kemudi.model.api.autoscaling.CrossVersionObjectReference;
import kemudi.model.api.autoscaling.HPAScalingRules;
import kemudi.model.api.autoscaling.HorizontalPodAutoscalerSpec;
import kemudi.model.api.autoscaling.MetricSpec;
import kemudi.model.api.autoscaling.MetricTarget;
import kemudi.model.json.JsonObject;
import kemudi.model.value.NameRule;
import kemudi.model.value.Quantity;
import kemudi.server.kinds.pod.spec.ResourceNames;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// Checks the spec of a HorizontalPodAutoscaler.
final class AutoscalerChecks {
  private static final int LONGEST_WINDOW = 3600;
  private static final int LONGEST_PERIOD = 1800;

  private AutoscalerChecks() {}

  static void validate(HorizontalPodAutoscalerSpec spec, FieldErrors errors) {
    int least = spec.minReplicasOr(1);
    int most = spec.maxReplicas();
    errors.at("minReplicas").require(least >= 1, least, "must be greater than or equal to 1");
    errors.at("maxReplicas").require(most >= 1, most, "must be greater than 0");
    errors
        .at("maxReplicas")
        .require(most >= least, most, "must be greater than or equal to `minReplicas`");
    CrossVersionObjectReference target = spec.scaleTargetRef();
    reference(target, !target.kind().equals("ReplicationController"), errors.at("scaleTargetRef"));
    errors.at("metrics").each(spec.metrics(), AutoscalerChecks::metric);
    if (least == 0
        && spec.metrics().stream()
            .noneMatch(each -> List.of("Object", "External").contains(each.type()))) {
      errors
          .at("metrics")
          .forbidden(
              "must specify at least one Object or External metric to support scaling to zero replicas");
    }
    pace(spec.behaviorOrEmpty().scaleUp(), errors.at("behavior", "scaleUp"));
    pace(spec.behaviorOrEmpty().scaleDown(), errors.at("behavior", "scaleDown"));
  }

  private static void reference(
      CrossVersionObjectReference target, boolean needsGroup, FieldErrors errors) {
    errors.at("kind").requireSetName(target.kind(), NameRule.PATH_SEGMENT);
    errors.at("name").requireSetName(target.name(), NameRule.PATH_SEGMENT);
    String version = target.apiVersion();
    FieldErrors at = errors.at("apiVersion");
    if (at.require(
        version.indexOf('/') == version.lastIndexOf('/'),
        version,
        "unexpected GroupVersion string: " + version)) {
      at.require(
          !needsGroup || version.indexOf('/') > 0, version, "apiVersion must specify API group");
    }
  }

  private static void metric(MetricSpec metric, FieldErrors errors) {
    if (metric.type().isEmpty()) {
      errors.at("type").required("must specify a metric source type");
    }
    errors
        .at("type")
        .requireOneOf(metric.type(), "ContainerResource", "External", "Object", "Pods", "Resource");
    List<Source> present = Source.in(metric.json());
    Source named = Source.ofType(metric.type()).orElse(null);
    if (!present.isEmpty()) {
      Source first = present.getFirst();
      source(first, metric.json().object(first.field), errors.at(first.field));
    }
    if (named != null && !present.contains(named)) {
      errors.at(named.field).required("must populate information for the given metric source");
    }
    if (present.size() > 1) {
      present.stream()
          .filter(source -> source != named)
          .forEach(
              source ->
                  errors.at(source.field).forbidden("must populate the given metric source only"));
    }
  }

  private static void source(Source source, JsonObject spec, FieldErrors errors) {
    if (source == Source.OBJECT) {
      reference(
          new CrossVersionObjectReference(spec.object("describedObject")),
          false,
          errors.at("describedObject"));
    }
    if (source.isResource()) {
      resource(source, spec, errors);
    } else if (spec.object("metric").string("name").isEmpty()) {
      errors.at("metric", "name").required("must specify a metric name");
    } else {
      errors
          .at("metric", "name")
          .requireName(spec.object("metric").string("name"), NameRule.PATH_SEGMENT);
    }
    MetricTarget target = new MetricTarget(spec.object("target"));
    target(target, errors.at("target"));
    targetFits(source, target, errors.at("target"));
  }

  private static void resource(Source source, JsonObject spec, FieldErrors errors) {
    if (spec.string("name").isEmpty()) {
      errors.at("name").required("must specify a resource name");
    } else if (source == Source.CONTAINER_RESOURCE) {
      ResourceNames.checkForContainer(spec.string("name"), errors.at("name"));
    }
    if (source == Source.CONTAINER_RESOURCE) {
      if (spec.string("container").isEmpty()) {
        errors.at("container").required("must specify a container");
      } else {
        errors.at("container").requireName(spec.string("container"), NameRule.DNS_LABEL);
      }
    }
  }

  private static void target(MetricTarget target, FieldErrors errors) {
    if (target.type().isEmpty()) {
      errors.at("type").required("must specify a metric target type");
    }
    errors
        .at("type")
        .require(
            List.of("Utilization", "Value", "AverageValue").contains(target.type()),
            target.type(),
            "must be either Utilization, Value, or AverageValue");
    positive(target.value(), errors.at("value"));
    positive(target.averageValue(), errors.at("averageValue"));
    errors
        .at("averageUtilization")
        .require(
            target.averageUtilizationOr(1) >= 1,
            target.averageUtilization(),
            "must be greater than 0");
  }

  private static void positive(@Nullable Quantity amount, FieldErrors errors) {
    errors.require(amount == null || amount.signum() > 0, amount, "must be positive");
  }

  /// Each source can be measured against some of a target's three fields.
  private static void targetFits(Source source, MetricTarget target, FieldErrors errors) {
    boolean average = target.averageValue() != null;
    boolean total = target.value() != null;
    boolean utilization = target.averageUtilization() != null;
    switch (source) {
      case OBJECT -> {
        if (!total && !average) {
          errors.at("averageValue").required("must set either a target value or averageValue");
        }
      }
      case EXTERNAL -> {
        if (!total && !average) {
          errors
              .at("averageValue")
              .required("must set either a target value for metric or a per-pod target");
        } else if (total && average) {
          errors
              .at("value")
              .forbidden("may not set both a target value for metric and a per-pod target");
        }
      }
      case PODS -> {
        if (!average) {
          errors.at("averageValue").required("must specify a positive target averageValue");
        }
      }
      case RESOURCE, CONTAINER_RESOURCE -> {
        if (!utilization && !average) {
          errors
              .at("averageUtilization")
              .required("must set either a target raw value or a target utilization");
        } else if (utilization && average) {
          errors
              .at("averageValue")
              .forbidden("may not set both a target raw value and a target utilization");
        }
      }
    }
  }

  private static void pace(@Nullable HPAScalingRules rules, FieldErrors errors) {
    if (rules == null) {
      return;
    }
    int window = rules.stabilizationWindowSecondsOr(0);
    errors
        .at("stabilizationWindowSeconds")
        .require(window >= 0, window, "must be greater than or equal to zero");
    errors
        .at("stabilizationWindowSeconds")
        .require(
            window <= LONGEST_WINDOW, window, "must be less than or equal to " + LONGEST_WINDOW);
    errors.at("selectPolicy").requireOneOf(rules.selectPolicyOr("Max"), "Disabled", "Max", "Min");
    errors
        .at("policies")
        .each(
            rules.policies(),
            (policy, at) -> {
              int period = policy.periodSeconds();
              at.at("type").requireOneOf(policy.type(), "Percent", "Pods");
              at.at("value")
                  .require(policy.value() > 0, policy.value(), "must be greater than zero");
              at.at("periodSeconds").require(period > 0, period, "must be greater than zero");
              at.at("periodSeconds")
                  .require(
                      period <= LONGEST_PERIOD,
                      period,
                      "must be less than or equal to " + LONGEST_PERIOD);
            });
  }
}
