package kemudi.server.kinds.images;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.api.openshift.image.ImageStreamTag;
import kemudi.model.api.openshift.image.TagEvent;
import kemudi.model.api.openshift.image.TagReference;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.client.Verb;
import kemudi.model.image.PullSpecs;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.server.auth.User;
import kemudi.server.images.TagHistory;
import kemudi.server.images.Tagger;
import kemudi.server.rules.Ages;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// ImageStreamTag `STREAM:TAG`, through which `oc tag` reads, sets and deletes one tag.
record StreamTagRules(Client client, Tagger tagger, TagChecks checks, Described described)
    implements KindRules.Computed<ImageStreamTag>, KindRules.Forwarded<ImageStreamTag> {
  @Override
  public ResourceType<ImageStreamTag> type() {
    return ImageStreamTag.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL
        .named(StreamTagRules::nameProblems)
        .shortNames("istag")
        .only(Verb.CREATE, Verb.DELETE, Verb.GET, Verb.LIST, Verb.PATCH, Verb.UPDATE)
        .with(Trait.HIDDEN, Trait.CREATED_BY_UPDATE);
  }

  private static List<String> nameProblems(String name) {
    String[] parts = name.split(":", -1);
    return parts.length != 2
        ? List.of("must be of the form STREAM:TAG")
        : Stream.concat(
                ImageStreamRules.NAME.problems(parts[0]).stream(),
                TagChecks.TAG.problems(parts[1]).stream())
            .toList();
  }

  private static ObjectKey streamOf(ObjectKey tag) {
    return new ObjectKey(tag.namespace(), tag.name().replaceFirst(":.*", ""));
  }

  @Override
  public List<ImageStreamTag> compute(String namespace) {
    return client.list(ImageStream.TYPE, Query.in(namespace)).items().stream()
        .flatMap(
            stream ->
                stream.status().tags().stream()
                    .filter(tag -> !tag.items().isEmpty())
                    .map(tag -> view(stream, tag.tag())))
        .toList();
  }

  /// A tag that has no image yet can be changed and deleted, but not read.
  @Override
  public Optional<ImageStreamTag> compute(ObjectKey key, User user) {
    String tag = PullSpecs.tagOf(key.name());
    return client
        .find(ImageStream.TYPE, streamOf(key))
        .flatMap(
            stream ->
                PullSpecs.current(stream, tag)
                    .map(event -> view(stream, tag).withImage(described.fully(stream, event))));
  }

  @Override
  public Optional<ImageStreamTag> current(ObjectKey key) {
    String tag = PullSpecs.tagOf(key.name());
    return client
        .find(ImageStream.TYPE, streamOf(key))
        .filter(
            stream ->
                Tagger.specOf(stream, tag).isPresent()
                    || PullSpecs.current(stream, tag).isPresent())
        .map(stream -> view(stream, tag));
  }

  private static ImageStreamTag view(ImageStream stream, String tag) {
    TagEvent event = PullSpecs.current(stream, tag).orElse(TagEvent.EMPTY);
    Optional<TagReference> spec = Tagger.specOf(stream, tag);
    return ImageStreamTag.TYPE
        .empty()
        .withMetadata(
            Described.metadata(stream, stream.name() + ":" + tag, event)
                .withAnnotations(spec.map(TagReference::annotations).orElse(Map.of())))
        .withTag(spec.orElse(null))
        .withGeneration(event.generation())
        .withConditions(TagHistory.of(stream, tag).conditions())
        .withLookupPolicy(stream.spec().lookupPolicy())
        .withImage(Described.briefly(event));
  }

  @Override
  public ImageStreamTag prepareCreate(ImageStreamTag object, WriteContext context) {
    return prepareUpdate(object, ImageStreamTag.TYPE.empty(), context);
  }

  @Override
  public ImageStreamTag prepareUpdate(
      ImageStreamTag object, ImageStreamTag old, WriteContext context) {
    TagReference tag =
        TagChecks.withDefaults(object.tagOrEmpty().withName(PullSpecs.tagOf(object.name())));
    if (asksAnew(tag, old.tag())) {
      checks.authorize(ImageStream.TYPE.named(streamOf(object.key())), tag, context.user());
    }
    boolean annotated =
        !object.annotations().isEmpty() && !object.annotations().equals(old.annotations());
    return object.withTag(annotated ? tag.withAnnotations(object.annotations()) : tag);
  }

  /// `oc tag` asks for the same source again by setting the generation to 0.
  private static boolean asksAnew(TagReference tag, @Nullable TagReference old) {
    return old == null
        || tag.generation() != old.generation()
        || !Objects.equals(tag.from(), old.from())
        || tag.reference() != old.reference()
        || !tag.importPolicy().equals(old.importPolicy());
  }

  @Override
  public void validate(ImageStreamTag object, FieldErrors errors) {
    TagChecks.validate(object.tagOrEmpty(), errors.at("tag"));
  }

  /// An image of a stream is there when this returns; an import goes on afterwards.
  @Override
  public Optional<ImageStreamTag> store(ImageStreamTag object, @Nullable ImageStreamTag old) {
    if (old == null && current(object.key()).isPresent()) {
      return Optional.empty();
    }
    TagReference tag = object.tagOrEmpty();
    boolean anew = asksAnew(tag, old == null ? null : old.tag());
    ImageStream stream =
        tagger.change(
            streamOf(object.key()),
            now ->
                anew
                    ? Tagger.asking(now, tag)
                    : now.editSpec(
                        spec ->
                            spec.editEachOfTags(
                                each ->
                                    each.name().equals(tag.name())
                                        ? each.withAnnotations(tag.annotations())
                                            .withReferencePolicy(tag.referencePolicy())
                                        : each)));
    if (anew && PullSpecs.streamOf(tag.fromOrEmpty(), "").isPresent()) {
      tagger.fetch(stream, Tagger.specOf(stream, tag.name()).orElseThrow());
    }
    return current(object.key());
  }

  @Override
  public void remove(ImageStreamTag object) {
    tagger.remove(streamOf(object.key()), PullSpecs.tagOf(object.name()));
  }

  @Override
  public List<Column<ImageStreamTag>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("Image Reference", tag -> tag.image().dockerImageReference()),
        Column.timed(
            "Updated", (tag, now) -> Ages.since(tag.metadata().creationTimestamp(), now) + " ago"));
  }
}
