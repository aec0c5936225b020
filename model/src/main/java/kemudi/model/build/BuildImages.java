package kemudi.model.build;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.openshift.build.BuildConfig;
import kemudi.model.api.openshift.build.ImageStreamTagReference;
import kemudi.model.client.Client;
import kemudi.model.net.Ports;

/// Turns the references of a build into the names of images.
public final class BuildImages {
  public static final String REGISTRY = "docker-registry.default.svc:" + Ports.REGISTRY;

  private BuildImages() {}

  /// The image that a reference stands for now, if there is one.
  public static Optional<String> input(Client client, String namespace, ObjectReference from) {
    if (from.kind().equals("DockerImage")) {
      return Optional.of(from.name());
    }
    return Optional.empty();
  }

  /// Where an image is pushed to. Its stream need not exist, since the push makes one.
  public static String output(String namespace, ObjectReference to) {
    return to.kind().equals("DockerImage")
        ? to.name()
        : REGISTRY + "/" + namespaceOf(to, namespace) + "/" + to.name();
  }

  /// The image streams' tags whose change starts a build, each with its namespace.
  public static List<ImageStreamTagReference> watchedBy(BuildConfig config) {
    return config.spec().triggers().stream()
        .filter(
            trigger ->
                trigger.type().equals("ImageChange") && !trigger.imageChangeOrEmpty().paused())
        .flatMap(
            trigger ->
                Optional.ofNullable(trigger.imageChangeOrEmpty().from())
                    .or(() -> Builds.from(config.spec().strategy()))
                    .stream())
        .filter(from -> from.kind().equals("ImageStreamTag"))
        .map(
            from ->
                ImageStreamTagReference.EMPTY
                    .withNamespace(namespaceOf(from, config.namespace()))
                    .withName(from.name()))
        .distinct()
        .toList();
  }

  public static ObjectReference reference(ImageStreamTagReference tag) {
    return ObjectReference.EMPTY
        .withKind("ImageStreamTag")
        .withNamespace(tag.namespace())
        .withName(tag.name());
  }

  public static String namespaceOf(ObjectReference reference, String usual) {
    return reference.namespace().isEmpty() ? usual : reference.namespace();
  }
}
