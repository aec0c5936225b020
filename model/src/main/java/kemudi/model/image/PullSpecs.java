package kemudi.model.image;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.api.openshift.image.TagEvent;
import kemudi.model.net.Ports;
import kemudi.model.object.ObjectKey;

/// Turns references to images into what a pod's `image` takes.
///
/// @param streams finds an ImageStream
public record PullSpecs(Function<ObjectKey, Optional<ImageStream>> streams) {
  /// The name of the cluster's registry that is right on every node.
  public static final String REGISTRY = "docker-registry.default.svc:" + Ports.REGISTRY;

  /// The kinds of reference. They are named `IMAGE`, `STREAM:TAG` and `STREAM@DIGEST`.
  public static final String DOCKER_IMAGE = "DockerImage";

  public static final String STREAM_TAG = "ImageStreamTag";
  public static final String STREAM_IMAGE = "ImageStreamImage";

  /// Where a stream's images are pushed.
  public static String repository(ObjectKey stream) {
    return REGISTRY + "/" + stream.namespace() + "/" + stream.name();
  }

  /// The stream that a reference made in this namespace is to; none for a `DockerImage`.
  public static Optional<ObjectKey> streamOf(ObjectReference from, String namespace) {
    return from.kind().equals(STREAM_TAG) || from.kind().equals(STREAM_IMAGE)
        ? Optional.of(
            new ObjectKey(
                from.namespace().isEmpty() ? namespace : from.namespace(),
                from.name().replaceFirst("[:@].*", "")))
        : Optional.empty();
  }

  /// The tag in `STREAM:TAG`; `latest` if there is none.
  public static String tagOf(String name) {
    int colon = name.indexOf(':');
    return colon < 0 ? "latest" : name.substring(colon + 1);
  }

  /// What a tag stands for now.
  public static Optional<TagEvent> current(ImageStream stream, String tag) {
    return stream.status().tags().stream()
        .filter(each -> each.tag().equals(tag))
        .flatMap(each -> each.items().stream())
        .findFirst();
  }

  /// The image that a reference made in this namespace means now: a stream's by digest, and a
  /// `DockerImage` as it is written. Empty while the stream has no such image.
  public Optional<String> resolve(ObjectReference from, String namespace) {
    return from.kind().equals(DOCKER_IMAGE)
        ? Optional.of(from.name()).filter(name -> !name.isBlank())
        : find(from, namespace).map(TagEvent::dockerImageReference);
  }

  /// The entry of a stream's history that a reference means. A digest may be cut short, if only one
  /// image begins so.
  public Optional<TagEvent> find(ObjectReference from, String namespace) {
    return streamOf(from, namespace)
        .flatMap(streams)
        .flatMap(
            stream ->
                from.kind().equals(STREAM_TAG)
                    ? current(stream, tagOf(from.name()))
                    : byDigest(stream, from.name().replaceFirst("^[^@]*@?", "")));
  }

  private static Optional<TagEvent> byDigest(ImageStream stream, String start) {
    List<TagEvent> found =
        stream.status().tags().stream()
            .flatMap(tag -> tag.items().stream())
            .filter(
                event ->
                    event.image().startsWith(start) || event.image().startsWith("sha256:" + start))
            .toList();
    return !start.isEmpty() && found.stream().map(TagEvent::image).distinct().count() == 1
        ? Optional.of(found.getFirst())
        : Optional.empty();
  }
}
