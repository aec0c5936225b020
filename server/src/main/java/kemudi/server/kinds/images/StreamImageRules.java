package kemudi.server.kinds.images;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.api.openshift.image.ImageStreamImage;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Verb;
import kemudi.model.image.PullSpecs;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.server.auth.User;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;

/// ImageStreamImage `STREAM@DIGEST`: any image of a stream's history.
record StreamImageRules(Client client, Described described)
    implements KindRules.Computed<ImageStreamImage> {
  @Override
  public ResourceType<ImageStreamImage> type() {
    return ImageStreamImage.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.shortNames("isimage").only(Verb.GET).with(Trait.HIDDEN);
  }

  @Override
  public List<ImageStreamImage> compute(String namespace) {
    throw ApiException.methodNotAllowed();
  }

  @Override
  public Optional<ImageStreamImage> compute(ObjectKey key, User user) {
    ObjectReference from =
        ObjectReference.EMPTY.withKind(PullSpecs.STREAM_IMAGE).withName(key.name());
    Optional<ImageStream> stream =
        PullSpecs.streamOf(from, key.namespace())
            .flatMap(name -> client.find(ImageStream.TYPE, name));
    return new PullSpecs(_ -> stream)
        .find(from, key.namespace())
        .map(
            event ->
                ImageStreamImage.TYPE
                    .empty()
                    .withMetadata(Described.metadata(stream.orElseThrow(), key.name(), event))
                    .withImage(described.fully(stream.orElseThrow(), event)));
  }
}
