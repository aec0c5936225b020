package kemudi.server.kinds.images;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Gatherers;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.meta.Status;
import kemudi.model.api.openshift.image.Image;
import kemudi.model.api.openshift.image.ImageImportSpec;
import kemudi.model.api.openshift.image.ImageImportStatus;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.api.openshift.image.ImageStreamImport;
import kemudi.model.api.openshift.image.ImageStreamImportStatus;
import kemudi.model.api.openshift.image.RepositoryImportSpec;
import kemudi.model.api.openshift.image.RepositoryImportStatus;
import kemudi.model.api.openshift.image.TagReference;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Verb;
import kemudi.model.image.PullSpecs;
import kemudi.model.image.Repositories;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.server.images.Tagger;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// ImageStreamImport: looks images up, as `oc new-app` does, and with `spec.import` also makes them
/// tags of the stream that it is named after, as `oc import-image` does.
record ImportRules(Client client, Repositories repositories, Tagger tagger)
    implements KindRules.Answered<ImageStreamImport> {
  private static final int MOST_IMAGES = 50;
  private static final int AT_ONCE = 4;
  private static final Status SUCCESS = Status.EMPTY.withStatus("Success");

  private record Found(ImageImportSpec spec, ImageImportStatus status) {}

  @Override
  public ResourceType<ImageStreamImport> type() {
    return ImageStreamImport.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.only(Verb.CREATE).with(Trait.HIDDEN);
  }

  @Override
  public void validate(ImageStreamImport request, FieldErrors errors) {
    errors.at("metadata", "name").requireSetName(request.name(), ImageStreamRules.NAME);
    FieldErrors images = errors.at("spec", "images");
    images.requireAtMostItems(request.spec().images().size(), MOST_IMAGES);
    images.each(
        request.spec().images(),
        (image, at) -> {
          validate(image.from(), at.at("from"));
          at.at("to", "name").requireName(tagOf(image), TagChecks.TAG);
        });
    RepositoryImportSpec repository = request.spec().repository();
    if (repository != null) {
      validate(repository.from(), errors.at("spec", "repository", "from"));
    } else if (request.spec().images().isEmpty()) {
      images.required("you must specify at least one image or a repository import");
    }
  }

  private static void validate(ObjectReference from, FieldErrors errors) {
    errors.at("kind").requireOneOf(from.kind(), PullSpecs.DOCKER_IMAGE);
    errors.at("name").requireSet(from.name());
  }

  private static String tagOf(ImageImportSpec image) {
    String given = image.toOrEmpty().name();
    return given.isEmpty()
        ? PullSpecs.tagOf(image.from().name().replaceFirst("@.*", "").replaceFirst(".*/", ""))
        : given;
  }

  @Override
  public JsonObject answer(ImageStreamImport request, WriteContext context) {
    List<Found> found = new ArrayList<>(lookUp(request.namespace(), request.spec().images()));
    ImageStreamImportStatus status =
        ImageStreamImportStatus.EMPTY.withImages(found.stream().map(Found::status).toList());
    RepositoryImportSpec repository = request.spec().repository();
    if (repository != null) {
      status = status.withRepository(lookUp(request.namespace(), repository, found));
    }
    if (request.spec().importValue() && !context.dryRun()) {
      status = status.withImport(store(request, found));
    }
    return request.withStatus(status).json();
  }

  private List<Found> lookUp(String namespace, List<ImageImportSpec> images) {
    return images.stream()
        .gather(
            Gatherers.mapConcurrent(
                AT_ONCE,
                image -> {
                  ImageImportStatus status = ImageImportStatus.EMPTY.withTag(tagOf(image));
                  try {
                    return new Found(
                        image,
                        status
                            .withStatus(SUCCESS)
                            .withImage(
                                repositories.lookUp(
                                    namespace,
                                    image.from().name(),
                                    image.importPolicy().insecure())));
                  } catch (ApiException e) {
                    return new Found(image, status.withStatus(e.status()));
                  }
                }))
        .toList();
  }

  /// Adds the repository's images to `found`: `latest`, then the others from the last by name.
  private RepositoryImportStatus lookUp(
      String namespace, RepositoryImportSpec repository, List<Found> found) {
    String name = repository.from().name().replaceFirst("@.*", "").replaceFirst(":[^/]*$", "");
    List<String> tags;
    try {
      tags =
          repositories.listTags(namespace, name, repository.importPolicy().insecure()).stream()
              .sorted(
                  Comparator.comparing((String tag) -> tag.equals("latest"))
                      .thenComparing(Comparator.naturalOrder())
                      .reversed())
              .toList();
    } catch (ApiException e) {
      return RepositoryImportStatus.EMPTY.withStatus(e.status());
    }
    List<Found> images =
        lookUp(
            namespace,
            tags.stream()
                .limit(MOST_IMAGES)
                .map(
                    tag ->
                        ImageImportSpec.EMPTY
                            .withFrom(repository.from().withName(name + ":" + tag))
                            .withImportPolicy(repository.importPolicy())
                            .withReferencePolicy(repository.referencePolicy()))
                .toList());
    found.addAll(images);
    return RepositoryImportStatus.EMPTY
        .withStatus(SUCCESS)
        .withImages(images.stream().map(Found::status).toList())
        .withAdditionalTags(tags.stream().skip(MOST_IMAGES).toList());
  }

  private ImageStream store(ImageStreamImport request, List<Found> found) {
    ImageStream stream =
        tagger.change(
            request.key(),
            now -> {
              ImageStream asking = now;
              for (Found image : found) {
                String name = image.status().tag();
                asking =
                    Tagger.asking(
                        asking,
                        Tagger.specOf(now, name)
                            .orElse(TagReference.EMPTY)
                            .withName(name)
                            .withFrom(image.spec().from())
                            .withReference(false)
                            .withImportPolicy(image.spec().importPolicy())
                            .withReferencePolicy(image.spec().referencePolicy()));
              }
              return asking;
            });
    for (Found each : found) {
      TagReference tag = Tagger.specOf(stream, each.status().tag()).orElseThrow();
      Image image = each.status().image();
      if (image == null) {
        tagger.fail(stream.key(), tag, new ApiException(each.status().status()));
      } else {
        tagger.settle(stream.key(), tag, image);
      }
    }
    return client.get(ImageStream.TYPE, stream.key());
  }
}
