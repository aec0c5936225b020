package kemudi.server.http;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kemudi.model.client.ApiException;
import kemudi.model.client.PatchType;
import kemudi.model.client.Verb;
import kemudi.model.http.Exchange;
import kemudi.model.json.Json;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.json.YamlReader;
import kemudi.model.schema.BuiltInSchemas;
import kemudi.model.schema.ProtobufReader;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import org.jspecify.annotations.Nullable;

/// A request's body as a tree, whichever of JSON, YAML and protobuf it came in.
///
/// @param duplicates the paths of keys that were given twice
record RequestBody(@Nullable Json json, @Nullable PatchType patchType, List<String> duplicates) {
  static final int LIMIT = 3 << 20;
  private static final String YAML = "application/yaml";
  private static final RequestBody NONE = new RequestBody(null, null, List.of());

  static RequestBody read(Exchange exchange, Verb verb, KindRules<?> kind) throws IOException {
    if (verb == Verb.GET || verb == Verb.LIST || verb == Verb.WATCH) {
      return NONE;
    }
    String contentType = MediaType.parse(exchange.header("Content-Type")).name();
    PatchType patchType =
        verb == Verb.PATCH
            ? PatchType.ofContentType(contentType)
                .orElseThrow(
                    () ->
                        unsupported(
                            Arrays.stream(PatchType.values()).map(PatchType::contentType).toList()))
            : null;
    byte[] bytes =
        exchange.body(LIMIT).orElseThrow(() -> ApiException.tooLarge("limit is " + LIMIT));
    boolean deletes = verb == Verb.DELETE || verb == Verb.DELETECOLLECTION;
    if (bytes.length == 0) {
      return new RequestBody(null, patchType, List.of());
    }
    List<String> duplicates = new ArrayList<>();
    try {
      Json json;
      if (patchType == PatchType.APPLY || contentType.equals(YAML)) {
        json = onlyDocument(YamlReader.readAll(bytes, duplicates::add));
      } else if (patchType != null || contentType.isEmpty() || contentType.equals(Replies.JSON)) {
        json = JsonReader.read(bytes, duplicates::add);
      } else if (contentType.equals(ProtobufReader.CONTENT_TYPE)
          && (deletes || !kind.traits().has(Trait.CUSTOM))) {
        json =
            ProtobufReader.read(
                bytes,
                deletes ? BuiltInSchemas.named(BuiltInSchemas.DELETE_OPTIONS) : kind.schema());
      } else {
        throw unsupported(
            kind.traits().has(Trait.CUSTOM)
                ? List.of(Replies.JSON, YAML)
                : List.of(Replies.JSON, YAML, ProtobufReader.CONTENT_TYPE));
      }
      return new RequestBody(json, patchType, duplicates);
    } catch (MalformedException e) {
      throw ApiException.badRequest("the body cannot be read: " + e.getMessage());
    }
  }

  private static Json onlyDocument(List<Json> documents) {
    if (documents.size() != 1) {
      throw new MalformedException(
          "it holds "
              + documents.size()
              + " YAML documents; send each object in a request of its own");
    }
    return documents.getFirst();
  }

  private static ApiException unsupported(List<String> accepted) {
    return ApiException.of(
        415,
        "UnsupportedMediaType",
        "the body of the request was in an unknown format - accepted media types include: "
            + String.join(", ", accepted));
  }
}
