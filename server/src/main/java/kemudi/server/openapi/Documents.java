package kemudi.server.openapi;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import kemudi.model.client.PatchType;
import kemudi.model.client.Verb;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonBoolean;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;

/// Writes the document for some kinds.
final class Documents {
  private static final List<String> REPLY_TYPES = List.of("application/json", "application/yaml");
  private static final JsonObject STRING = JsonObject.of("type", "string");
  private static final JsonObject BEARER_TOKEN =
      JsonObject.of(
          "BearerToken",
          JsonObject.of("type", "apiKey").with("name", "authorization").with("in", "header"));

  private final Dialect dialect;
  private final Definitions definitions;
  private final Map<String, JsonObject> paths = new TreeMap<>();

  private Documents(Dialect dialect, JsonObject builtIn) {
    this.dialect = dialect;
    this.definitions = new Definitions(dialect, builtIn);
  }

  /// Takes the built-in types as [BuiltInSchemas#definitions] gives them.
  static JsonObject write(Dialect dialect, List<KindRules<?>> kinds, JsonObject builtIn) {
    Documents document = new Documents(dialect, builtIn);
    kinds.forEach(document::add);
    return document.toJson();
  }

  /// Where a kind's group version is served, such as `apis/apps/v1`.
  static String pathOf(ResourceType<?> type) {
    return (type.group().isEmpty() ? "api/" : "apis/") + type.apiVersion();
  }

  private JsonObject toJson() {
    definitions.tag(Typed.meta("Status"));
    definitions.tag(Typed.meta("DeleteOptions"));
    JsonObject document =
        JsonObject.of("info", JsonObject.of("title", "Kubernetes").with("version", "1.34"))
            .with("paths", JsonObject.from(paths));
    return switch (dialect) {
      case V2 ->
          document
              .with("swagger", "2.0")
              .with("definitions", definitions.toJson())
              .with("securityDefinitions", BEARER_TOKEN);
      case V3 ->
          document
              .with("openapi", "3.0.0")
              .with(
                  "components",
                  JsonObject.of("schemas", definitions.toJson())
                      .with("securitySchemes", BEARER_TOKEN));
    };
  }

  private void add(KindRules<?> rules) {
    definitions.addKind(rules);
    for (Operation operation : Operation.of(rules)) {
      JsonObject item = paths.computeIfAbsent(operation.path(), this::pathItem);
      paths.put(operation.path(), item.with(operation.method(), describe(operation, rules)));
    }
  }

  private JsonObject pathItem(String path) {
    List<Json> parameters =
        Stream.of("name", "namespace")
            .filter(name -> path.contains("{" + name + "}"))
            .<Json>map(
                name -> new Parameter(name, "string", "The object's " + name + ".").inPath(dialect))
            .toList();
    return parameters.isEmpty()
        ? JsonObject.EMPTY
        : JsonObject.of("parameters", new JsonArray(parameters));
  }

  private JsonObject describe(Operation operation, KindRules<?> rules) {
    JsonObject described =
        JsonObject.of("operationId", operation.id(rules.type()))
            .with("tags", JsonArray.of(Json.of(Operation.tag(rules.type()))))
            .with("x-kubernetes-action", operation.action())
            .with(Typed.EXTENSION, operation.body().groupVersionKind());
    Typed reply = operation.reply();
    if (reply == null) {
      return withReplies(described, operation.verb(), List.of("*/*"), STRING);
    }
    definitions.tag(operation.body());
    described =
        withReplies(described, operation.verb(), REPLY_TYPES, definitions.reference(reply))
            .with(
                "parameters",
                JsonArray.from(Parameter.of(operation.verb()), each -> each.inQuery(dialect)));
    return switch (operation.verb()) {
      case GET, LIST, WATCH -> described;
      case CREATE, UPDATE -> withBody(described, List.of("*/*"), operation.body(), true);
      case DELETE, DELETECOLLECTION ->
          withBody(described, List.of("*/*"), Typed.meta("DeleteOptions"), false);
      case PATCH -> withBody(described, patchTypes(rules), Typed.meta("Patch"), true);
    };
  }

  /// kubectl picks its kind of patch from these.
  private static List<String> patchTypes(KindRules<?> rules) {
    return Arrays.stream(PatchType.values())
        .filter(type -> type != PatchType.STRATEGIC || !rules.traits().has(Trait.CUSTOM))
        .map(PatchType::contentType)
        .toList();
  }

  private JsonObject withBody(
      JsonObject operation, List<String> mediaTypes, Typed body, boolean required) {
    JsonObject described =
        content(mediaTypes, definitions.reference(body))
            .with("required", required ? JsonBoolean.TRUE : null);
    return switch (dialect) {
      case V2 ->
          operation
              .with("consumes", JsonArray.ofStrings(mediaTypes))
              .with(
                  "parameters",
                  operation
                      .array("parameters")
                      .plus(described.with("name", "body").with("in", "body")));
      case V3 -> operation.with("requestBody", described);
    };
  }

  private JsonObject withReplies(
      JsonObject operation, Verb verb, List<String> mediaTypes, JsonObject schema) {
    JsonObject content = content(mediaTypes, schema);
    boolean creates = verb == Verb.CREATE || verb == Verb.UPDATE || verb == Verb.PATCH;
    JsonObject replies =
        JsonObject.of("200", content.with("description", "OK"))
            .with("201", creates ? content.with("description", "Created") : null)
            .with("401", JsonObject.of("description", "Unauthorized"));
    return operation
        .with("responses", replies)
        .with("produces", dialect == Dialect.V2 ? JsonArray.ofStrings(mediaTypes) : null);
  }

  private JsonObject content(List<String> mediaTypes, JsonObject schema) {
    JsonObject holder = JsonObject.of("schema", schema);
    if (dialect == Dialect.V2) {
      return holder;
    }
    JsonObject.Builder content = new JsonObject.Builder();
    mediaTypes.forEach(mediaType -> content.put(mediaType, holder));
    return JsonObject.of("content", content.build());
  }
}
