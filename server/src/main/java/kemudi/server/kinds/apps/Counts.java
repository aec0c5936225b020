package kemudi.server.kinds.apps;

import kemudi.model.json.JsonNumber;
import kemudi.model.json.JsonObject;
import kemudi.model.value.IntOrString;
import kemudi.model.view.View;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// Checks the numbers of pods in a workload's status and in the limits of its rollouts.
public final class Counts {
  private Counts() {}

  /// Every number in a workload's status is a count or a generation, so none may be negative.
  static void nonNegative(View status, FieldErrors errors) {
    status
        .json()
        .forEach(
            (field, value) -> {
              if (value instanceof JsonNumber(Number number)) {
                errors.at(field).requireNonNegative(number);
              }
            });
  }

  /// Checks a status in which some counts are parts of `replicas`.
  static void ofReplicas(View status, FieldErrors errors, String... parts) {
    JsonObject counts = status.json();
    nonNegative(status, errors);
    for (String part : parts) {
      errors
          .at(part)
          .require(
              counts.integer(part) <= counts.integer("replicas"),
              counts.integer(part),
              "cannot be greater than status.replicas");
    }
    long available = counts.integer("availableReplicas");
    errors
        .at("availableReplicas")
        .require(
            available <= counts.integer("replicas"),
            available,
            "cannot be greater than status.replicas");
    errors
        .at("availableReplicas")
        .require(
            available <= counts.integer("readyReplicas"),
            available,
            "cannot be greater than readyReplicas");
  }

  static void collisions(@Nullable Integer count, @Nullable Integer old, FieldErrors errors) {
    errors
        .at("collisionCount")
        .require(
            old == null || (count != null && count >= old),
            count == null ? 0 : count,
            "cannot be decremented");
  }

  static void numberOrPercent(IntOrString value, FieldErrors errors) {
    if (value instanceof IntOrString.Int(int number)) {
      errors.requireNonNegative(number);
    } else {
      errors.require(
          value.percent().isPresent(),
          value,
          "a valid percent string must be a numeric string followed by an ending '%' (e.g. '1%',  or '93%', regex used for validation is '[0-9]+%')");
    }
  }

  /// A number of pods, or a percentage of at most 100.
  public static void share(IntOrString value, FieldErrors errors) {
    numberOrPercent(value, errors);
    atMostAll(value, errors);
  }

  static void atMostAll(IntOrString value, FieldErrors errors) {
    errors.require(value.percent().orElse(0) <= 100, value, "must not be greater than 100%");
  }

  /// Whether a limit allows no pod at all. A text that is no number counts as none.
  static boolean isZero(IntOrString value) {
    return !value.toString().matches("[-+]?0*[1-9][0-9]*%?");
  }
}
