package kemudi.server.controllers.images;

import java.time.Duration;
import java.util.Optional;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.api.openshift.image.TagEvent;
import kemudi.model.api.openshift.image.TagReference;
import kemudi.model.client.Client;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.image.PullSpecs;
import kemudi.model.image.Repositories;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.server.context.ServerContext;
import kemudi.server.images.TagHistory;
import kemudi.server.images.Tagger;

/// Fetches the images that the specs of streams ask for. It works apart from [StreamFollower], so
/// that a slow outside registry does not hold up a push.
public final class TagImporter implements Component {
  private static final Duration SCHEDULE = Duration.ofMinutes(15);

  /// @param periodic whether this is the round in which scheduled tags are fetched again
  private record Round(ObjectKey stream, boolean periodic) {}

  private final Client client;
  private final Informer<ImageStream> streams;
  private final Tagger tagger;
  private final WorkQueue<Round> queue;

  public TagImporter(ServerContext context, Repositories repositories) {
    this.client = context.client();
    this.streams = context.informers().of(ImageStream.TYPE);
    this.tagger = new Tagger(client, repositories, context.timers());
    this.queue = new WorkQueue<>("image imports", context.timers());
  }

  @Override
  public void start() {
    Index<ObjectKey, ImageStream> bySource =
        streams.index(
            "source",
            stream ->
                stream.spec().tags().stream()
                    .flatMap(
                        tag ->
                            PullSpecs.streamOf(Tagger.source(stream, tag), stream.namespace())
                                .stream())
                    .distinct()
                    .toList());
    streams.onChange(
        stream -> {
          queue.add(new Round(stream.key(), false));
          bySource.get(stream.key()).forEach(taker -> queue.add(new Round(taker.key(), false)));
        });
    queue.serve(4, this::reconcile);
  }

  private Next reconcile(Round round) {
    client
        .find(ImageStream.TYPE, round.stream())
        .filter(stream -> !stream.isDeleting())
        .ifPresent(
            stream -> {
              for (TagReference tag : stream.spec().tags()) {
                if (round.periodic() ? isScheduled(tag) : isDue(stream, tag)) {
                  tagger.fetch(stream, tag);
                }
              }
              if (stream.spec().tags().stream().anyMatch(TagImporter::isScheduled)) {
                queue.addAfter(new Round(stream.key(), true), SCHEDULE);
              }
            });
    return Next.DONE;
  }

  private static boolean isScheduled(TagReference tag) {
    return tag.importPolicy().scheduled()
        && tag.fromOrEmpty().kind().equals(PullSpecs.DOCKER_IMAGE);
  }

  /// A tag is fetched once for each generation. One that names a stream also waits for its image,
  /// and one that names a tag of its own stream follows that for good.
  private static boolean isDue(ImageStream stream, TagReference tag) {
    if (tag.from() == null) {
      return false;
    }
    ObjectReference from = Tagger.source(stream, tag);
    Optional<ObjectKey> source = PullSpecs.streamOf(from, stream.namespace());
    if (tag.generation() > TagHistory.answered(stream, tag.name())
        || (source.isPresent() && !TagHistory.of(stream, tag.name()).conditions().isEmpty())) {
      return true;
    }
    if (!from.kind().equals(PullSpecs.STREAM_TAG) || !source.equals(Optional.of(stream.key()))) {
      return false;
    }
    Optional<String> followed =
        PullSpecs.current(stream, PullSpecs.tagOf(from.name())).map(TagEvent::dockerImageReference);
    return followed.isPresent()
        && !followed.equals(
            PullSpecs.current(stream, tag.name()).map(TagEvent::dockerImageReference));
  }

  @Override
  public void close() {
    queue.close();
  }
}
