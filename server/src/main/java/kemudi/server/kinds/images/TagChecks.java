package kemudi.server.kinds.images;

import java.util.List;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.api.openshift.image.TagReference;
import kemudi.model.image.PullSpecs;
import kemudi.model.value.NameRule;
import kemudi.server.auth.Access;
import kemudi.server.auth.Authorizer;
import kemudi.server.auth.User;
import kemudi.server.images.Tagger;
import kemudi.server.validation.FieldErrors;

/// Checks a tag of a stream's spec, by whichever kind it is written.
record TagChecks(Authorizer authorizer) {
  static final NameRule TAG =
      text ->
          text.matches("\\w[\\w.-]{0,127}")
              ? List.of()
              : List.of(
                  "a tag has up to 128 letters, digits, '_', '.' and '-', and starts with neither of the last two");

  static TagReference withDefaults(TagReference tag) {
    return tag.editReferencePolicy(
            policy -> policy.type().isEmpty() ? policy.withType("Source") : policy)
        .editImportPolicy(
            policy -> policy.importMode().isEmpty() ? policy.withImportMode("Legacy") : policy);
  }

  static void validate(TagReference tag, FieldErrors errors) {
    errors.at("name").requireSetName(tag.name(), TAG);
    errors
        .at("referencePolicy", "type")
        .requireOneOf(tag.referencePolicy().type(), "Source", "Local");
    ObjectReference from = tag.from();
    if (from != null) {
      errors
          .at("from", "kind")
          .requireOneOf(
              from.kind(), PullSpecs.DOCKER_IMAGE, PullSpecs.STREAM_IMAGE, PullSpecs.STREAM_TAG);
      errors.at("from", "name").requireSet(from.name());
      if (!from.namespace().isEmpty()) {
        errors.at("from", "namespace").requireName(from.namespace(), NameRule.DNS_LABEL);
      }
    }
  }

  /// Tagging an image of another namespace hands it to this one, so it takes the right to pull it.
  void authorize(ImageStream stream, TagReference tag, User user) {
    PullSpecs.streamOf(Tagger.source(stream, tag), stream.namespace())
        .filter(source -> !source.namespace().equals(stream.namespace()))
        .ifPresent(
            source ->
                authorizer.require(
                    user,
                    Access.ToResource.of("get", ImageStream.TYPE, source)
                        .withSubresource("layers")));
  }
}
