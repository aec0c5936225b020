package kemudi.server.structural;

import java.util.List;
import java.util.Locale;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonString;
import kemudi.model.value.NameRule;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.MetadataChecks;

/// Checks the type and metadata of an object that is embedded in another.
final class EmbeddedChecks {
  private EmbeddedChecks() {}

  static void check(JsonObject object, FieldErrors errors) {
    for (String key : List.of("apiVersion", "kind")) {
      switch (object.get(key)) {
        case null -> errors.at(key).required("");
        case JsonString(String text) ->
            errors.at(key).require(!text.isEmpty(), text, "must not be empty");
        case Json other -> errors.at(key).invalid(other, "must be a string");
      }
    }
    String apiVersion = object.string("apiVersion");
    errors
        .at("apiVersion")
        .require(
            apiVersion.indexOf('/') == apiVersion.lastIndexOf('/'),
            apiVersion,
            "unexpected GroupVersion string: " + apiVersion);
    String kind = object.string("kind");
    List<String> problems = NameRule.DNS_1035_LABEL.problems(kind.toLowerCase(Locale.ROOT));
    errors
        .at("kind")
        .require(
            kind.isEmpty() || problems.isEmpty(),
            kind,
            "may have mixed case, but should otherwise match: " + String.join(",", problems));
    ObjectMeta metadata = new ObjectMeta(object.object("metadata"));
    MetadataChecks.names(
        metadata.name().isEmpty() ? metadata.withName("unnamed") : metadata,
        NameRule.PATH_SEGMENT,
        !metadata.namespace().isEmpty(),
        errors.at("metadata"));
    MetadataChecks.content(metadata, errors.at("metadata"));
  }
}
