package kemudi.server.images;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.api.openshift.image.NamedTagEventList;
import kemudi.model.api.openshift.image.TagEvent;
import kemudi.model.api.openshift.image.TagEventCondition;
import kemudi.model.api.openshift.image.TagReference;
import kemudi.model.client.ApiException;
import kemudi.model.image.PullSpecs;
import kemudi.model.object.ObjectKey;

/// Computes an ImageStream's `status.tags`.
public final class TagHistory {
  /// How many images a tag remembers.
  static final int LONGEST = 10;

  private TagHistory() {}

  /// Brings a stream in line with its repository.
  ///
  /// @param tags the digest of each of the repository's tags
  /// @param held whether the repository has a digest
  public static ImageStream following(
      ImageStream stream, Map<String, String> tags, Predicate<String> held, Instant now) {
    ImageStream result = stream;
    for (NamedTagEventList tag : stream.status().tags()) {
      boolean untagged =
          !tags.containsKey(tag.tag())
              && !tag.items().isEmpty()
              && isHere(stream, tag.items().getFirst());
      result =
          edit(
              result,
              tag.tag(),
              history ->
                  history.withItems(
                      untagged
                          ? List.of()
                          : history.items().stream()
                              .filter(event -> !isHere(stream, event) || held.test(event.image()))
                              .toList()));
    }
    for (Map.Entry<String, String> tag : tags.entrySet()) {
      if (PullSpecs.current(result, tag.getKey())
          .filter(event -> isHere(stream, event) && event.image().equals(tag.getValue()))
          .isEmpty()) {
        // The tag's own generation stays, so that a push does not pass for an import that is due.
        result =
            moved(
                result,
                tag.getKey(),
                here(stream.key(), tag.getValue())
                    .withCreated(now)
                    .withGeneration(answered(stream, tag.getKey())));
      }
    }
    return result;
  }

  /// The entry for an image of the stream's own repository.
  public static TagEvent here(ObjectKey stream, String digest) {
    return TagEvent.EMPTY
        .withImage(digest)
        .withDockerImageReference(PullSpecs.repository(stream) + "@" + digest);
  }

  public static boolean isHere(ImageStream stream, TagEvent event) {
    return event
        .dockerImageReference()
        .equals(PullSpecs.repository(stream.key()) + "@" + event.image());
  }

  /// Makes an image a tag's current one.
  public static ImageStream moved(ImageStream stream, String tag, TagEvent event) {
    return edit(
        stream,
        tag,
        history -> {
          List<TagEvent> items = new ArrayList<>(history.items());
          if (!items.isEmpty()
              && items.getFirst().dockerImageReference().equals(event.dockerImageReference())) {
            items.set(0, items.getFirst().withGeneration(event.generation()));
          } else {
            items.addFirst(event);
          }
          return history
              .withConditions(List.of())
              .withItems(items.stream().limit(LONGEST).toList());
        });
  }

  /// Says why a tag did not get its image. It keeps the one that it has.
  public static ImageStream failed(
      ImageStream stream, TagReference tag, ApiException why, Instant now) {
    TagEventCondition condition =
        TagEventCondition.EMPTY
            .withType("ImportSuccess")
            .withStatus("False")
            .withReason(why.reason())
            .withMessage(why.getMessage())
            .withGeneration(tag.generation());
    return edit(
        stream,
        tag.name(),
        history ->
            history.conditions().stream()
                    .anyMatch(
                        old ->
                            old.equals(condition.withLastTransitionTime(old.lastTransitionTime())))
                ? history
                : history.withConditions(List.of(condition.withLastTransitionTime(now))));
  }

  public static ImageStream without(ImageStream stream, String tag) {
    return edit(stream, tag, _ -> NamedTagEventList.EMPTY);
  }

  public static NamedTagEventList of(ImageStream stream, String tag) {
    return stream.status().tags().stream()
        .filter(each -> each.tag().equals(tag))
        .findFirst()
        .orElse(NamedTagEventList.EMPTY.withTag(tag));
  }

  /// The newest generation of a tag's spec that has had an image or a failure; 0 if none has.
  public static long answered(ImageStream stream, String tag) {
    NamedTagEventList history = of(stream, tag);
    return LongStream.concat(
            history.items().stream().limit(1).mapToLong(TagEvent::generation),
            history.conditions().stream().mapToLong(TagEventCondition::generation))
        .max()
        .orElse(0);
  }

  private static ImageStream edit(
      ImageStream stream, String tag, UnaryOperator<NamedTagEventList> change) {
    NamedTagEventList before = of(stream, tag);
    NamedTagEventList after = change.apply(before);
    if (after.items().equals(before.items()) && after.conditions().equals(before.conditions())) {
      return stream;
    }
    List<NamedTagEventList> tags = new ArrayList<>(stream.status().tags());
    tags.removeIf(each -> each.tag().equals(tag));
    if (!after.items().isEmpty() || !after.conditions().isEmpty()) {
      tags.add(after);
    }
    tags.sort(Comparator.comparing(NamedTagEventList::tag));
    return stream.editStatus(status -> status.withTags(tags));
  }
}
