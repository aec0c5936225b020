package kemudi.server.kinds.images;

import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.api.openshift.image.Image;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.api.openshift.image.TagEvent;
import kemudi.model.client.ApiException;
import kemudi.model.image.Repositories;
import kemudi.model.json.JsonObject;

/// The images of a stream's history, as its other views show them.
record Described(Repositories repositories) {
  /// What the history itself says, which is all that a list shows.
  static Image briefly(TagEvent event) {
    return Image.EMPTY
        .withMetadata(
            ObjectMeta.EMPTY.withName(event.image()).withCreationTimestamp(event.created()))
        .withDockerImageReference(event.dockerImageReference())
        .withDockerImageMetadataVersion("1.0")
        .withDockerImageMetadata(
            JsonObject.of("kind", "DockerImage").with("apiVersion", "image.openshift.io/1.0"));
  }

  /// With its configuration and layers, if its registry answers.
  Image fully(ImageStream stream, TagEvent event) {
    String host = event.dockerImageReference().replaceFirst("/.*", "/");
    boolean insecure =
        stream.spec().tags().stream()
            .anyMatch(
                tag -> tag.importPolicy().insecure() && tag.fromOrEmpty().name().startsWith(host));
    try {
      return repositories
          .lookUp(stream.namespace(), event.dockerImageReference(), insecure)
          .editMetadata(metadata -> metadata.withCreationTimestamp(event.created()));
    } catch (ApiException _) {
      return briefly(event);
    }
  }

  /// The metadata of a view: the stream's, under another name.
  static ObjectMeta metadata(ImageStream stream, String name, TagEvent event) {
    return ObjectMeta.EMPTY
        .withNamespace(stream.namespace())
        .withName(name)
        .withUid(stream.uid())
        .withLabels(stream.labels())
        .withResourceVersion(stream.resourceVersion())
        .withCreationTimestamp(event.created());
  }
}
