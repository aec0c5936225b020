package kemudi.server.kinds.pod;

import java.time.Instant;
import kemudi.model.api.core.AppArmorProfile;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodCondition;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.PodStatus;
import kemudi.server.kinds.pod.spec.Containers;
import kemudi.server.kinds.pod.spec.PodAnnotations;
import kemudi.server.validation.FieldErrors;

/// What the server adds to a Pod, and demands of it, only when it is created.
final class NewPods {
  private NewPods() {}

  static Pod prepare(Pod sent, Instant now) {
    PodSpec spec = new LabelKeys(sent.labels()).mergeInto(sent.spec());
    Pod pod =
        sent.withSpec(Containers.editAll(spec, container -> withAnnotatedProfile(container, sent)))
            .withStatus(PodStatus.EMPTY.withPhase("Pending").withQosClass(QosClass.of(spec)));
    if (spec.schedulingGates().isEmpty()) {
      return pod;
    }
    return PodConditions.set(
        pod,
        PodCondition.EMPTY
            .withType("PodScheduled")
            .withStatus("False")
            .withReason("SchedulingGated")
            .withMessage("Scheduling is blocked due to non-empty scheduling gates"),
        now);
  }

  /// Turns the old AppArmor annotation into the field, which is all that a node reads.
  private static Container withAnnotatedProfile(Container container, Pod pod) {
    if (container.securityContextOrEmpty().appArmorProfile() != null
        || pod.spec().osOrEmpty().name().equals("windows")) {
      return container;
    }
    return PodAnnotations.profile(
            pod.annotations().getOrDefault(PodAnnotations.APP_ARMOR + container.name(), ""))
        .map(AppArmorProfile::new)
        .filter(profile -> !profile.equals(pod.spec().securityContextOrEmpty().appArmorProfile()))
        .map(
            profile ->
                container.editSecurityContext(context -> context.withAppArmorProfile(profile)))
        .orElse(container);
  }

  static void validate(Pod pod, FieldErrors errors) {
    PodSpec spec = pod.spec();
    if (!spec.ephemeralContainers().isEmpty()) {
      errors.at("spec", "ephemeralContainers").forbidden("cannot be set on create");
    }
    if (!spec.nodeName().isEmpty() && !spec.schedulingGates().isEmpty()) {
      errors
          .at("spec", "nodeName")
          .forbidden("cannot be set until all schedulingGates have been cleared");
    }
    if (pod.annotations().containsKey(PodAnnotations.MIRROR) && !spec.resourceClaims().isEmpty()) {
      errors.at("spec", "resourceClaims").forbidden("static pods do not support resource claims");
    }
    PodAnnotations.agreeWithFields(pod.annotations(), spec, errors.at("spec"));
  }
}
