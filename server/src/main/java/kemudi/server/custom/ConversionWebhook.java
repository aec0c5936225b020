package kemudi.server.custom;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.random.RandomGenerator;
import kemudi.model.api.apiextensions.WebhookConversion;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.client.ApiException;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.MalformedException;
import kemudi.model.schema.BuiltInSchemas;
import kemudi.model.schema.Normalizer;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.MetadataChecks;
import kemudi.server.webhook.WebhookCaller;

/// Asks a definition's webhook to convert objects, and holds it to what it may change.
record ConversionWebhook(WebhookConversion config, WebhookCaller caller, RandomGenerator random) {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  /// Throws a 500 that says what the webhook did wrong.
  List<JsonObject> convert(List<JsonObject> objects, String apiVersion) {
    String uid = new UUID(random.nextLong(), random.nextLong()).toString();
    String version =
        config.conversionReviewVersions().stream()
            .filter(Set.of("v1", "v1beta1")::contains)
            .findFirst()
            .orElse("v1");
    JsonObject review =
        JsonObject.of("apiVersion", "apiextensions.k8s.io/" + version)
            .with("kind", "ConversionReview")
            .with(
                "request",
                JsonObject.of("uid", uid)
                    .with("desiredAPIVersion", apiVersion)
                    .with("objects", JsonArray.from(objects, object -> object)));
    try {
      JsonObject response =
          caller.call(config.clientConfigOrEmpty().json(), review, TIMEOUT).object("response");
      expect(
          version.equals("v1beta1") || response.string("uid").equals(uid),
          "expected response.uid=\"" + uid + "\", got \"" + response.string("uid") + "\"");
      JsonObject result = response.object("result");
      expect(
          result.string("status").equals("Success"),
          result.has("message")
              ? result.string("message")
              : "response.result.status was '" + result.string("status") + "', not 'Success'");
      List<JsonObject> converted = response.array("convertedObjects").objects();
      expect(
          converted.size() == objects.size(),
          "returned " + converted.size() + " objects, expected " + objects.size());
      List<JsonObject> checked = new ArrayList<>();
      for (int i = 0; i < objects.size(); i++) {
        checked.add(checked(converted.get(i), objects.get(i), apiVersion));
      }
      return checked;
    } catch (IOException | MalformedException e) {
      JsonObject first = objects.getFirst();
      throw ApiException.of(
          500,
          "InternalError",
          "conversion webhook for "
              + first.string("apiVersion")
              + ", Kind="
              + first.string("kind")
              + " failed: "
              + e.getMessage());
    }
  }

  /// Of the metadata, only labels and annotations are the webhook's to change.
  private static JsonObject checked(JsonObject converted, JsonObject original, String apiVersion)
      throws IOException {
    expect(
        converted.string("apiVersion").equals(apiVersion),
        "invalid groupVersion (expected "
            + apiVersion
            + ", received "
            + converted.string("apiVersion")
            + ")");
    expect(
        converted.string("kind").equals(original.string("kind")),
        "invalid kind " + converted.string("kind"));
    JsonObject before = original.object("metadata");
    JsonObject after =
        Normalizer.normalize(
            converted.object("metadata"), BuiltInSchemas.named(BuiltInSchemas.OBJECT_META));
    for (String field : List.of("name", "namespace", "uid")) {
      expect(
          after.string(field).equals(before.string(field)),
          "must have the same "
              + field
              + ": "
              + before.string(field)
              + " != "
              + after.string(field));
    }
    JsonObject metadata =
        before.with("labels", after.get("labels")).with("annotations", after.get("annotations"));
    FieldErrors errors = new FieldErrors();
    MetadataChecks.content(new ObjectMeta(metadata), errors.at("metadata"));
    expect(errors.count() == 0, "returned invalid metadata: " + errors.all());
    return converted.with("metadata", metadata);
  }

  private static void expect(boolean holds, String otherwise) throws IOException {
    if (!holds) {
      throw new IOException(otherwise);
    }
  }
}
