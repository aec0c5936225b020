package kemudi.server.kinds.images;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.api.openshift.image.NamedTagEventList;
import kemudi.model.api.openshift.image.TagReference;
import kemudi.model.image.PullSpecs;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.images.Tagger;
import kemudi.server.rules.Ages;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// A tag's `generation` is the stream's at the time that the tag last asked for an image.
public final class ImageStreamRules implements KindRules<ImageStream> {
  /// Holds a deleted stream until its repository is gone, which would else bring it back.
  public static final String FINALIZER = "kemudi.io/repository";

  private static final Pattern SEGMENT =
      Pattern.compile("[a-z0-9]++(?:(?:\\.|__?|-++)[a-z0-9]++)*+");
  public static final NameRule NAME =
      text ->
          text.length() <= 190 && SEGMENT.matcher(text).matches()
              ? List.of()
              : List.of(
                  "a stream is named as a repository is: up to 190 lower-case letters and digits, separated by '.', '_' or '-'");
  private static final int TAGS_SHOWN = 3;

  private final TagChecks checks;

  ImageStreamRules(TagChecks checks) {
    this.checks = checks;
  }

  @Override
  public ResourceType<ImageStream> type() {
    return ImageStream.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL
        .named(NAME)
        .shortNames("is")
        .inCategories("all")
        .with(Trait.GENERATION, Trait.HIDDEN);
  }

  @Override
  public ImageStream withDefaults(ImageStream stream) {
    return stream.editSpec(spec -> spec.editEachOfTags(TagChecks::withDefaults));
  }

  @Override
  public ImageStream prepareCreate(ImageStream stream, WriteContext context) {
    return prepareUpdate(stream, ImageStream.TYPE.empty(), context)
        .editStatus(status -> status.withDockerImageRepository(PullSpecs.repository(stream.key())));
  }

  @Override
  public ImageStream prepareUpdate(ImageStream stream, ImageStream old, WriteContext context) {
    long next = old.metadata().generation() + 1;
    return stream.editSpec(
        spec ->
            spec.editEachOfTags(
                tag -> {
                  Optional<TagReference> same =
                      Tagger.specOf(old, tag.name())
                          .filter(before -> tag.generation() != next && asksTheSame(tag, before));
                  if (same.isEmpty()) {
                    checks.authorize(stream, tag, context.user());
                  }
                  return tag.withGeneration(same.map(TagReference::generation).orElse(next));
                }));
  }

  private static boolean asksTheSame(TagReference tag, TagReference before) {
    return Objects.equals(tag.from(), before.from())
        && tag.reference() == before.reference()
        && tag.importPolicy().insecure() == before.importPolicy().insecure();
  }

  @Override
  public void validate(ImageStream stream, FieldErrors errors) {
    FieldErrors at = errors.at("spec", "tags");
    at.each(stream.spec().tags(), TagChecks::validate);
    at.requireDistinct(stream.spec().tags().stream().map(TagReference::name).toList());
  }

  @Override
  public List<String> warnings(ImageStream stream) {
    return stream.spec().dockerImageRepository().isEmpty()
        ? List.of()
        : List.of(
            "spec.dockerImageRepository imports nothing: run `oc import-image "
                + stream.name()
                + " --all`");
  }

  @Override
  public ImageStream beginDeletion(ImageStream stream, WriteContext context) {
    return stream.metadata().finalizers().contains(FINALIZER)
        ? stream
        : stream.editMetadata(metadata -> metadata.addToFinalizers(FINALIZER));
  }

  @Override
  public List<Subresource<ImageStream>> subresources() {
    return List.of(Subresource.status());
  }

  @Override
  public List<Column<ImageStream>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("Image Repository", stream -> stream.status().dockerImageRepository()),
        Column.text("Tags", ImageStreamRules::tags),
        Column.timed(
            "Updated",
            (stream, now) ->
                stream.status().tags().stream()
                    .flatMap(tag -> tag.items().stream())
                    .map(event -> event.createdOr(now))
                    .max(Comparator.naturalOrder())
                    .map(then -> Ages.since(then, now) + " ago")
                    .orElse("")));
  }

  private static String tags(ImageStream stream) {
    List<String> tags = stream.status().tags().stream().map(NamedTagEventList::tag).toList();
    return tags.size() <= TAGS_SHOWN
        ? String.join(",", tags)
        : String.join(",", tags.subList(0, TAGS_SHOWN))
            + " + "
            + (tags.size() - TAGS_SHOWN)
            + " more...";
  }
}
