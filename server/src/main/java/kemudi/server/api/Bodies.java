package kemudi.server.api;

import java.util.ArrayList;
import java.util.List;
import kemudi.model.client.ApiException;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.validation.FieldErrors;

/// Turns what a client sent into a normalized, defaulted object, and says what is wrong with it.
final class Bodies {
  private Bodies() {}

  /// The rules of a kind that is only ever a subresource's body, such as Scale.
  record Plain<B extends Resource<B>>(ResourceType<B> type) implements KindRules<B> {}

  /// Reads the body of a POST or PUT.
  static <T extends Resource<T>> T decode(KindRules<T> kind, Write write) {
    ResourceType<T> type = kind.type();
    try {
      return read(kind, JsonReader.expectObject(write.request().body()), write);
    } catch (MalformedException e) {
      throw ApiException.badRequest(
          "%s in version \"%s\" cannot be handled as a %s: %s"
              .formatted(type.kind(), type.version(), type.kind(), e.getMessage()));
    }
  }

  /// Reads what a patch made of an object. A refusal does not quote that, as upstream's does: it
  /// may be a Secret, and errors end up in logs.
  static <T extends Resource<T>> T decodePatched(
      KindRules<T> kind, JsonObject patched, Write write) {
    try {
      return read(kind, patched, write);
    } catch (MalformedException e) {
      FieldErrors errors = new FieldErrors();
      errors.at("patch").invalid("<the patched object>", String.valueOf(e.getMessage()));
      throw errors.refusal("", "", "");
    }
  }

  /// Normalizes and defaults an object that the server itself, or a webhook, has changed.
  static <T extends Resource<T>> JsonObject conform(KindRules<T> kind, JsonObject object) {
    return defaulted(kind, kind.normalize(object, _ -> {})).json();
  }

  static <T extends Resource<T>> T normalized(KindRules<T> kind, T object) {
    return kind.type().view(kind.normalize(object.json(), _ -> {}));
  }

  /// Puts an object in the URL's namespace, and refuses one that names another, or another name.
  static <T extends Resource<T>> T located(T object, ObjectKey url) {
    if (!url.name().isEmpty() && !object.name().equals(url.name())) {
      throw ApiException.badRequest(
          "the name of the object ("
              + object.name()
              + ") does not match the name on the URL ("
              + url.name()
              + ")");
    }
    if (!url.namespace().isEmpty()
        && !object.namespace().isEmpty()
        && !object.namespace().equals(url.namespace())) {
      throw ApiException.badRequest(
          "the namespace of the provided object does not match the namespace sent on the request");
    }
    return object.namespace().equals(url.namespace())
        ? object
        : object.editMetadata(metadata -> metadata.withNamespace(url.namespace()));
  }

  private static <T extends Resource<T>> T read(KindRules<T> kind, JsonObject body, Write write) {
    List<String> complaints = new ArrayList<>();
    write
        .request()
        .duplicates()
        .forEach(path -> complaints.add("duplicate field \"" + path + "\""));
    JsonObject object =
        kind.normalize(typed(kind, body), path -> complaints.add("unknown field \"" + path + "\""));
    String validation = write.options().fieldValidation();
    if (validation.equals("Strict") && !complaints.isEmpty()) {
      throw new MalformedException("strict decoding error: " + String.join(", ", complaints));
    }
    if (validation.equals("Warn")) {
      complaints.forEach(write::warn);
    }
    return defaulted(kind, object);
  }

  private static <T extends Resource<T>> T defaulted(KindRules<T> kind, JsonObject object) {
    T given = kind.type().view(object);
    T filled = kind.withDefaults(given);
    return filled.equals(given) ? given : normalized(kind, filled);
  }

  /// A built-in kind's body may leave its type to the URL, but no body may contradict it.
  private static JsonObject typed(KindRules<?> kind, JsonObject body) {
    ResourceType<?> type = kind.type();
    String apiVersion = body.string("apiVersion");
    String kindName = body.string("kind");
    if (kindName.isEmpty() && kind.traits().has(Trait.CUSTOM)) {
      throw ApiException.badRequest("Object 'Kind' is missing in the body");
    }
    if (!apiVersion.isEmpty() && !apiVersion.equals(type.apiVersion())) {
      throw ApiException.badRequest(
          "the API version in the data ("
              + apiVersion
              + ") does not match the expected API version ("
              + type.apiVersion()
              + ")");
    }
    if (!kindName.equals(type.kind()) && kind.traits().has(Trait.CUSTOM)) {
      FieldErrors errors = new FieldErrors();
      errors.at("kind").invalid(kindName, "must be " + type.kind());
      throw errors.refusal(type.group(), kindName, body.object("metadata").string("name"));
    }
    if (!kindName.isEmpty() && !kindName.equals(type.kind())) {
      throw ApiException.badRequest(
          "%s in version \"%s\" cannot be handled as a %s"
              .formatted(kindName, type.version(), type.kind()));
    }
    return body.with("apiVersion", type.apiVersion()).with("kind", type.kind());
  }
}
