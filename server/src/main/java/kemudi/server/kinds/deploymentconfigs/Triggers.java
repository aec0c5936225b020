package kemudi.server.kinds.deploymentconfigs;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.openshift.apps.DeploymentCause;
import kemudi.model.api.openshift.apps.DeploymentConfig;
import kemudi.model.api.openshift.apps.DeploymentDetails;
import kemudi.model.api.openshift.apps.DeploymentTriggerImageChangeParams;
import kemudi.model.api.openshift.apps.DeploymentTriggerPolicy;
import kemudi.model.image.PullSpecs;
import kemudi.model.workload.StatusConditions;

/// Decides when a DeploymentConfig gets a new version.
public final class Triggers {
  static final String CONFIG_CHANGE = "ConfigChange";
  static final String IMAGE_CHANGE = "ImageChange";

  private Triggers() {}

  public static List<DeploymentTriggerImageChangeParams> images(DeploymentConfig config) {
    return config.spec().triggers().stream()
        .filter(trigger -> trigger.type().equals(IMAGE_CHANGE))
        .map(DeploymentTriggerPolicy::imageChangeParamsOrEmpty)
        .toList();
  }

  /// Gives containers the present images of the triggers that are automatic, or of all.
  public static DeploymentConfig withImages(DeploymentConfig config, PullSpecs specs, boolean all) {
    DeploymentConfig result = config;
    for (DeploymentTriggerImageChangeParams trigger : images(config)) {
      // A manifest that is applied again blanks the image, whatever the trigger.
      String last = trigger.lastTriggeredImage();
      boolean follows = all || trigger.automatic();
      String image =
          follows ? specs.resolve(trigger.from(), config.namespace()).orElse(last) : last;
      if (!image.isEmpty()) {
        UnaryOperator<Container> set =
            container ->
                trigger.containerNames().contains(container.name())
                        && (follows || container.image().isBlank())
                    ? container.withImage(image)
                    : container;
        result =
            result.editSpec(
                spec ->
                    spec.editTemplate(
                            template ->
                                template.editSpec(
                                    pod ->
                                        pod.editEachOfContainers(set)
                                            .editEachOfInitContainers(set)))
                        .editEachOfTriggers(
                            each ->
                                trigger.equals(each.imageChangeParams())
                                    ? each.withImageChangeParams(
                                        trigger.withLastTriggeredImage(image))
                                    : each));
      }
    }
    return result;
  }

  /// The tags that have yet to give their first image.
  public static List<String> awaited(DeploymentConfig config) {
    return images(config).stream()
        .filter(trigger -> trigger.lastTriggeredImage().isEmpty())
        .map(trigger -> trigger.from().name())
        .toList();
  }

  /// Why a config is due for a new version, given what it was at its latest one.
  public static Optional<DeploymentDetails> cause(
      DeploymentConfig config, DeploymentConfig deployed) {
    if (config.spec().paused()
        || !awaited(config).isEmpty()
        || config.spec().templateOrEmpty().equals(deployed.spec().template())) {
      return Optional.empty();
    }
    List<String> before =
        images(deployed).stream()
            .map(DeploymentTriggerImageChangeParams::lastTriggeredImage)
            .toList();
    List<DeploymentCause> images =
        images(config).stream()
            .filter(
                trigger -> trigger.automatic() && !before.contains(trigger.lastTriggeredImage()))
            .map(
                trigger ->
                    DeploymentCause.EMPTY
                        .withType(IMAGE_CHANGE)
                        .editImageTrigger(
                            cause ->
                                cause.withFrom(
                                    ObjectReference.EMPTY
                                        .withKind(PullSpecs.DOCKER_IMAGE)
                                        .withName(trigger.lastTriggeredImage()))))
            .toList();
    if (!images.isEmpty()) {
      return Optional.of(DeploymentDetails.EMPTY.withMessage("image change").withCauses(images));
    }
    return config.spec().triggers().stream()
            .anyMatch(trigger -> trigger.type().equals(CONFIG_CHANGE))
        ? Optional.of(details(CONFIG_CHANGE, "config change"))
        : Optional.empty();
  }

  static DeploymentDetails manual() {
    return details("Manual", "manual change");
  }

  private static DeploymentDetails details(String type, String message) {
    return DeploymentDetails.EMPTY
        .withMessage(message)
        .addToCauses(DeploymentCause.EMPTY.withType(type));
  }

  /// Counts the next version. The last one's outcome goes in the same write, or `oc rollout status`
  /// would take it for this one's.
  public static DeploymentConfig nextVersion(DeploymentConfig config, DeploymentDetails why) {
    return StatusConditions.remove(config, "Progressing")
        .editStatus(
            status -> status.withLatestVersion(status.latestVersion() + 1).withDetails(why));
  }
}
