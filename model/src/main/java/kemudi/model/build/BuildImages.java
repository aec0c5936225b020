package kemudi.model.build;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.api.openshift.build.BuildConfig;
import kemudi.model.api.openshift.build.ImageStreamTagReference;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.client.Client;
import kemudi.model.image.PullSpecs;

/// Turns the references of a build into the names of images.
public final class BuildImages {
  private BuildImages() {}

  /// The image that a reference stands for now, if there is one.
  public static Optional<String> input(Client client, String namespace, ObjectReference from) {
    return new PullSpecs(key -> client.find(ImageStream.TYPE, key)).resolve(from, namespace);
  }

  /// Where a Build's image is pushed to, or "". Its stream need not exist, since the push makes
  /// one.
  public static String output(Build build) {
    return output(build.namespace(), build.spec().output().toOrEmpty());
  }

  private static String output(String namespace, ObjectReference to) {
    return !to.kind().equals(PullSpecs.STREAM_TAG)
        ? to.name()
        : PullSpecs.REGISTRY + "/" + namespaceOf(to, namespace) + "/" + to.name();
  }

  /// The image streams' tags whose change starts a build, each with its namespace. Its own output
  /// is none of them, or it would build for ever.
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
        .filter(from -> from.kind().equals(PullSpecs.STREAM_TAG))
        .map(
            from ->
                ImageStreamTagReference.EMPTY
                    .withNamespace(namespaceOf(from, config.namespace()))
                    .withName(from.name()))
        .filter(
            tag ->
                !output(config.namespace(), config.spec().output().toOrEmpty())
                    .equals(output(config.namespace(), reference(tag))))
        .distinct()
        .toList();
  }

  public static ObjectReference reference(ImageStreamTagReference tag) {
    return ObjectReference.EMPTY
        .withKind(PullSpecs.STREAM_TAG)
        .withNamespace(tag.namespace())
        .withName(tag.name());
  }

  public static String namespaceOf(ObjectReference reference, String usual) {
    return reference.namespace().isEmpty() ? usual : reference.namespace();
  }
}
