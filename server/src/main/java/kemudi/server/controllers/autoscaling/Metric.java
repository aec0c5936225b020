package kemudi.server.controllers.autoscaling;

import java.util.Locale;
import kemudi.model.api.autoscaling.MetricSpec;
import kemudi.model.api.autoscaling.MetricStatus;
import kemudi.model.api.autoscaling.MetricTarget;
import kemudi.model.api.autoscaling.MetricValueStatus;
import kemudi.model.json.JsonObject;

/// One of an autoscaler's metrics, with the five types' shapes evened out.
record Metric(MetricSpec spec) {
  /// The field that has the source, in a spec and in a status alike.
  private String field() {
    return spec.type().substring(0, 1).toLowerCase(Locale.ROOT) + spec.type().substring(1);
  }

  private JsonObject source() {
    return spec.json().object(field());
  }

  MetricTarget target() {
    return new MetricTarget(source().object("target"));
  }

  /// Such as `cpu`, or "" if this is not a resource's metric.
  String resource() {
    return source().string("name");
  }

  /// "" for all of a pod's.
  String container() {
    return source().string("container");
  }

  boolean isUtilization() {
    return !resource().isEmpty() && target().averageValue() == null;
  }

  MetricStatus status(MetricValueStatus current) {
    return new MetricStatus(
        JsonObject.of("type", spec.type())
            .with(field(), source().without("target").with("current", current.json())));
  }

  String failureReason() {
    return "FailedGet" + spec.type() + "Metric";
  }

  /// As conditions and Events name it.
  String description() {
    String name = source().object("metric").string("name");
    String share = isUtilization() ? " utilization (percentage of request)" : "";
    return switch (spec.type()) {
      case "Resource" -> resource() + " resource" + share;
      case "ContainerResource" -> resource() + " container resource" + share;
      case "Pods" -> "pods metric " + name;
      case "Object" -> spec.objectOrEmpty().describedObject().kind() + " metric " + name;
      default -> "external metric " + name;
    };
  }
}
