package kemudi.server.openapi;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.client.Verb;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.server.rules.KindRules;

/// The named schemas of one document: those asked for, and all that they refer to.
final class Definitions {
  private static final String QUANTITY = "io.k8s.apimachinery.pkg.api.resource.Quantity";
  private static final String INT_OR_STRING = "io.k8s.apimachinery.pkg.util.intstr.IntOrString";
  private static final String RAW_EXTENSION = "io.k8s.apimachinery.pkg.runtime.RawExtension";
  private static final JsonObject OBJECT = JsonObject.of("type", "object");

  private final Dialect dialect;
  private final JsonObject builtIn;
  private final Map<String, JsonObject> included = new TreeMap<>();

  /// Takes the built-in types as [BuiltInSchemas#definitions] gives them.
  Definitions(Dialect dialect, JsonObject builtIn) {
    this.dialect = dialect;
    this.builtIn = builtIn;
  }

  JsonObject toJson() {
    return JsonObject.from(included);
  }

  /// Refers to a schema, which is included from then on.
  JsonObject reference(Typed type) {
    return reference(type.definition());
  }

  /// Includes the schemas of a kind and of its list.
  void addKind(KindRules<?> rules) {
    Typed type = Typed.of(rules.type());
    if (rules.type().definition().isEmpty()) {
      JsonObject schema =
          rules.openApiSchema().orElse(OBJECT.with(CustomSchemas.KEEPS_UNKNOWN, true));
      CustomSchemas custom = new CustomSchemas(dialect, commonFields("ObjectMeta"));
      // A custom group could be named so that it hides a built-in type.
      if (!builtIn.has(type.definition())) {
        included.put(type.definition(), custom.publish(schema));
      }
    }
    tag(type);
    if (rules.traits().verbs().contains(Verb.LIST)) {
      Typed list = Typed.listOf(rules);
      JsonObject items =
          JsonObject.of("type", "array")
              .with("description", "The " + rules.type().resource() + " in this list.")
              .with("items", reference(type));
      if (!builtIn.has(list.definition())) {
        included.put(
            list.definition(),
            OBJECT
                .with("description", list.kind() + " is a list of " + type.kind() + " objects.")
                .with("required", JsonArray.of(Json.of("items")))
                .with("properties", commonFields("ListMeta").with("items", items)));
      }
      tag(list);
    }
  }

  /// Includes a schema, marked with the kind by which clients look it up.
  void tag(Typed type) {
    reference(type);
    included.computeIfPresent(
        type.definition(),
        (_, schema) ->
            schema.has(Typed.EXTENSION)
                ? schema
                : schema.with(Typed.EXTENSION, JsonArray.of(type.groupVersionKind())));
  }

  /// The `apiVersion`, `kind` and `metadata` of an object or a list.
  private JsonObject commonFields(String metadata) {
    JsonObject model = builtIn.object(ConfigMap.TYPE.definition()).object("properties");
    JsonObject reference = Dialect.V2.reference(Typed.meta(metadata).definition());
    return JsonObject.of("apiVersion", model.object("apiVersion"))
        .with("kind", model.object("kind"))
        .with("metadata", translate(reference.with("description", "Standard metadata.")));
  }

  private JsonObject reference(String name) {
    if (included.putIfAbsent(name, JsonObject.EMPTY) == null) { // a type may refer to itself
      included.put(name, translate(source(name)));
    }
    return dialect.reference(name);
  }

  private JsonObject source(String name) {
    JsonObject schema = builtIn.object(name);
    if (name.equals(RAW_EXTENSION) || !builtIn.has(name)) {
      return OBJECT;
    }
    if (dialect == Dialect.V3 && (name.equals(QUANTITY) || name.equals(INT_OR_STRING))) {
      List<String> types =
          name.equals(QUANTITY) ? List.of("string", "number") : List.of("integer", "string");
      return schema
          .without("type")
          .with("oneOf", JsonArray.from(types, type -> JsonObject.of("type", type)));
    }
    return schema;
  }

  private JsonObject translate(JsonObject source) {
    JsonObject schema =
        Subschemas.map(dialect == Dialect.V2 ? source.without("default") : source, this::translate);
    if (!schema.has("$ref")) {
      return schema;
    }
    String target = schema.string("$ref");
    JsonObject reference = reference(target.substring(target.lastIndexOf('/') + 1));
    if (dialect == Dialect.V2) {
      return schema;
    }
    // In version 3, whatever stands beside a reference is ignored.
    return schema.size() == 1
        ? reference
        : schema.without("$ref").with("allOf", JsonArray.of(reference));
  }
}
