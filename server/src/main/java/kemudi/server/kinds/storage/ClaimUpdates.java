package kemudi.server.kinds.storage;

import static java.util.Objects.requireNonNullElse;

import java.util.Objects;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.PersistentVolumeClaimSpec;
import kemudi.model.api.core.PersistentVolumeClaimStatus;
import kemudi.model.value.NameRule;
import kemudi.model.value.Quantity;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// Checks changes to a claim. It may be given a volume and a class once; when it is bound, it may
/// also be resized and given other attributes.
final class ClaimUpdates {
  private static final String STORAGE = "storage";

  private ClaimUpdates() {}

  static void validate(PersistentVolumeClaim claim, PersistentVolumeClaim old, FieldErrors errors) {
    PersistentVolumeClaimSpec spec = claim.spec();
    PersistentVolumeClaimSpec allowed = old.spec();
    if (allowed.volumeName().isEmpty()) {
      allowed = allowed.withVolumeName(spec.volumeName());
    }
    String annotated = old.metadata().annotations().get(ClassAnnotation.KEY);
    String annotatedNow = claim.metadata().annotations().get(ClassAnnotation.KEY);
    boolean namesClass =
        allowed.storageClassName() == null
            && spec.storageClassName() != null
            && (annotated == null || annotated.equals(spec.storageClassName()));
    if (namesClass) {
      allowed = allowed.withStorageClassName(spec.storageClassName());
    }
    if (!(namesClass && annotatedNow == null)) {
      errors
          .at("metadata", "annotations", ClassAnnotation.KEY)
          .requireUnchanged(
              requireNonNullElse(annotatedNow, ""), requireNonNullElse(annotated, ""));
    }
    if (old.status().phase().equals("Bound")) {
      allowed =
          allowed
              .editResources(resources -> resources.putInRequests(STORAGE, size(spec)))
              .withVolumeAttributesClassName(spec.volumeAttributesClassName());
    } else if (size(spec).compareTo(size(allowed)) == 0) {
      allowed = allowed.editResources(resources -> resources.putInRequests(STORAGE, size(spec)));
    }
    if (!allowed.equals(spec)) {
      errors
          .at("spec")
          .forbidden(
              "spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims");
    }
    // A request may shrink to take back an expansion that failed, but not to what it already has.
    if (size(spec).compareTo(size(old.spec())) < 0
        && size(spec).compareTo(old.status().capacity().getOrDefault(STORAGE, Quantity.ZERO))
            <= 0) {
      errors
          .at("spec", "resources", "requests", STORAGE)
          .forbidden("field can not be less than status.capacity");
    }
    errors.at("volumeMode").requireUnchanged(spec.volumeMode(), old.spec().volumeMode());
    attributesClass(
        spec.volumeAttributesClassName(), old, errors.at("spec", "volumeAttributesClassName"));
  }

  private static Quantity size(PersistentVolumeClaimSpec spec) {
    return spec.resources().requests().getOrDefault(STORAGE, Quantity.ZERO);
  }

  private static void attributesClass(
      @Nullable String name, PersistentVolumeClaim old, FieldErrors errors) {
    if (old.status().currentVolumeAttributesClassName() != null
        && !Objects.equals(name, old.spec().volumeAttributesClassName())
        && (name == null || name.isEmpty())) {
      errors.forbidden(
          "update to "
              + (name == null ? "nil" : "empty string")
              + " is forbidden when status.currentVolumeAttributesClassName is not nil");
    }
  }

  static void validateStatus(PersistentVolumeClaimStatus status, FieldErrors errors) {
    status.capacity().forEach((name, amount) -> size(amount, errors.at("capacity").key(name)));
    status
        .allocatedResources()
        .forEach(
            (name, amount) -> {
              if (resource(name, errors.at("allocatedResources"))) {
                size(amount, errors.at("allocatedResources").key(name));
              }
            });
    status
        .allocatedResourceStatuses()
        .forEach(
            (name, state) -> {
              FieldErrors at = errors.at("allocatedResourceStatuses");
              resource(name, at);
              at.requireOneOf(
                  state,
                  "ControllerResizeInProgress",
                  "ControllerResizeInfeasible",
                  "NodeResizeInProgress",
                  "NodeResizeInfeasible",
                  "NodeResizePending");
            });
  }

  private static void size(Quantity amount, FieldErrors errors) {
    errors.require(amount.signum() >= 0, amount.longValue(), "must be a valid resource quantity");
  }

  private static boolean resource(String name, FieldErrors errors) {
    boolean own = !name.contains("/") || name.contains("kubernetes.io/");
    return errors.requireName(name, NameRule.QUALIFIED_NAME)
        && (!own || errors.requireOneOf(name, STORAGE));
  }
}
