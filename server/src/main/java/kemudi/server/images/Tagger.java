package kemudi.server.images;

import java.time.InstantSource;
import java.util.Optional;
import java.util.function.UnaryOperator;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.openshift.image.Image;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.api.openshift.image.TagEvent;
import kemudi.model.api.openshift.image.TagReference;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.image.PullSpecs;
import kemudi.model.image.Repositories;
import kemudi.model.object.ObjectKey;

/// Gives the tags of a stream's spec the images that they ask for.
///
/// An image that our registry holds is given a tag in the stream's own repository, so the stream's
/// readers can pull it whatever becomes of its source. Of an outside image only the digest is kept.
public record Tagger(Client client, Repositories repositories, InstantSource clock) {
  private static final int MOST_CONFLICTS = 50;

  public static Optional<TagReference> specOf(ImageStream stream, String tag) {
    return stream.spec().tags().stream().filter(each -> each.name().equals(tag)).findFirst();
  }

  /// Adds a tag to the spec or replaces it there, to be fetched anew.
  public static ImageStream asking(ImageStream stream, TagReference tag) {
    TagReference due = tag.withGeneration(stream.metadata().generation() + 1);
    return stream.editSpec(
        spec ->
            specOf(stream, tag.name()).isEmpty()
                ? spec.addToTags(due)
                : spec.editEachOfTags(each -> each.name().equals(tag.name()) ? due : each));
  }

  /// A tag's source in full: a tag of the same stream may be named without the stream.
  public static ObjectReference source(ImageStream stream, TagReference tag) {
    ObjectReference from = tag.fromOrEmpty();
    return switch (from.kind()) {
      case PullSpecs.STREAM_TAG ->
          from.name().contains(":") ? from : from.withName(stream.name() + ":" + from.name());
      case PullSpecs.STREAM_IMAGE ->
          from.name().contains("@") ? from : from.withName(stream.name() + "@" + from.name());
      default -> from;
    };
  }

  /// Fetches a tag's image, and writes the outcome into the status.
  public void fetch(ImageStream stream, TagReference tag) {
    try {
      ObjectReference from = source(stream, tag);
      if (!from.kind().equals(PullSpecs.DOCKER_IMAGE)) {
        fromStream(stream, tag, from);
      } else if (tag.reference()) {
        settle(stream.key(), tag, TagEvent.EMPTY.withDockerImageReference(from.name()), false);
      } else {
        settle(
            stream.key(),
            tag,
            repositories.lookUp(stream.namespace(), from.name(), tag.importPolicy().insecure()));
      }
    } catch (ApiException e) {
      fail(stream.key(), tag, e);
    }
  }

  /// Whoever wrote the tag was allowed to pull from the other stream, and from nothing else: so
  /// only what is in that stream's own repository is taken over.
  private void fromStream(ImageStream stream, TagReference tag, ObjectReference from) {
    ObjectKey key = PullSpecs.streamOf(from, stream.namespace()).orElseThrow();
    Optional<ImageStream> source = client.find(ImageStream.TYPE, key);
    TagEvent event =
        new PullSpecs(_ -> source)
            .find(from, stream.namespace())
            .orElseThrow(
                () ->
                    ApiException.of(
                        404,
                        "NotFound",
                        "namespace " + key.namespace() + " has no image " + from.name() + " yet"));
    settle(stream.key(), tag, event, TagHistory.isHere(source.orElseThrow(), event));
  }

  /// Makes an image that [Repositories#lookUp] gave the tag's current one.
  public void settle(ObjectKey stream, TagReference tag, Image image) {
    String pullSpec = image.dockerImageReference();
    settle(
        stream,
        tag,
        TagEvent.EMPTY.withImage(image.metadata().name()).withDockerImageReference(pullSpec),
        pullSpec.startsWith(PullSpecs.REGISTRY + "/"));
  }

  private void settle(ObjectKey stream, TagReference tag, TagEvent found, boolean held) {
    if (!isWanted(client.get(ImageStream.TYPE, stream), tag)) {
      return; // an outside registry can take long
    }
    TagEvent event =
        (held ? TagHistory.here(stream, found.image()) : found)
            .withCreated(clock.instant())
            .withGeneration(tag.generation());
    if (held) {
      repositories.tag(found.dockerImageReference(), stream, tag.name());
    } else {
      repositories.untag(stream, tag.name());
    }
    edit(
        stream,
        "status",
        now -> isWanted(now, tag) ? TagHistory.moved(now, tag.name(), event) : now);
  }

  public void fail(ObjectKey stream, TagReference tag, ApiException why) {
    edit(
        stream,
        "status",
        now -> isWanted(now, tag) ? TagHistory.failed(now, tag, why, clock.instant()) : now);
  }

  private static boolean isWanted(ImageStream stream, TagReference tag) {
    return !stream.isDeleting()
        && specOf(stream, tag.name())
            .filter(now -> now.generation() == tag.generation())
            .isPresent();
  }

  /// Takes a tag out of the spec, the repository and the status.
  public void remove(ObjectKey stream, String tag) {
    edit(
        stream,
        "",
        now ->
            now.editSpec(
                spec ->
                    spec.withTags(
                        spec.tags().stream().filter(each -> !each.name().equals(tag)).toList())));
    repositories.untag(stream, tag);
    edit(stream, "status", now -> TagHistory.without(now, tag));
  }

  /// Changes a stream's spec or metadata, and first makes the stream if there is none.
  public ImageStream change(ObjectKey stream, UnaryOperator<ImageStream> change) {
    if (client.find(ImageStream.TYPE, stream).isEmpty()) {
      client.createIfAbsent(ImageStream.TYPE.named(stream));
    }
    return edit(stream, "", change);
  }

  private ImageStream edit(ObjectKey key, String subresource, UnaryOperator<ImageStream> change) {
    for (int conflicts = 0; ; conflicts++) {
      ImageStream stream = client.get(ImageStream.TYPE, key);
      ImageStream changed = change.apply(stream);
      try {
        return changed.equals(stream) ? stream : client.update(changed, subresource);
      } catch (ApiException e) {
        if (!e.isConflict() || conflicts == MOST_CONFLICTS) {
          throw e;
        }
      }
    }
  }
}
