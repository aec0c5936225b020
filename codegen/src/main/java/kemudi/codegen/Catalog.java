package kemudi.codegen;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Every type that the served kinds and the API's own messages reach.
///
/// @param published all definitions by name, scalars such as `Time` included
/// @param definitions the reachable object types, by name
/// @param kinds the served kinds, by the short name of their definition
record Catalog(
    Map<String, ObjectNode> published,
    Map<String, Definition> definitions,
    Map<String, Kind> kinds,
    Presences presences) {

  static final String REFERENCE_PREFIX = "#/definitions/";

  /// Types that travel through the API without being a resource's kind.
  private static final List<String> MESSAGES =
      List.of(
          "admission.v1.AdmissionReview",
          "apidiscovery.v2.APIGroupDiscoveryList",
          "meta.v1.APIGroupList",
          "meta.v1.APIResourceList",
          "meta.v1.APIVersions",
          "meta.v1.DeleteOptions",
          "meta.v1.Status",
          "meta.v1.Table");

  static Catalog load() {
    Map<String, Kind> kinds = new TreeMap<>();
    for (List<String> line : Resources.table("kinds.txt")) {
      Kind kind = Kind.parse(line);
      kinds.put(kind.shortName(), kind);
    }
    Catalog catalog = new Catalog(readDefinitions(), new TreeMap<>(), kinds, Presences.load());
    Stream.concat(kinds.keySet().stream(), MESSAGES.stream())
        .forEach(shortName -> catalog.reach(catalog.fullName(shortName)));
    return catalog;
  }

  /// The name of the definition that a property refers to, or "" if it states its own type.
  static String reference(JsonNode property) {
    return property.path("$ref").asString("").replace(REFERENCE_PREFIX, "");
  }

  Definition definition(String name) {
    return requireNonNull(definitions.get(name), name);
  }

  private static Map<String, ObjectNode> readDefinitions() {
    Map<String, ObjectNode> all = new TreeMap<>();
    for (var entry : Resources.json("openshift-generated.json").get("definitions").properties()) {
      ObjectNode schema = entry.getValue().asObject();
      all.put(entry.getKey(), schema.without("x-fabric8-info"));
    }
    // No artifact has these groups' markers. In our own file a name without dots is a neighbour's.
    for (var entry : Resources.json("unpublished-definitions.json").properties()) {
      String neighbours = entry.getKey().replaceFirst("\\w+$", "");
      for (JsonNode holder : entry.getValue().findParents("$ref")) {
        qualify(holder, neighbours);
      }
      all.put(entry.getKey(), entry.getValue().asObject().put("type", "object"));
    }
    Descriptions.addTo(all);
    return all;
  }

  private static void qualify(JsonNode holder, String neighbours) {
    if (holder.get("$ref").isString()) {
      String name = reference(holder); // one that is reached twice keeps a single prefix
      holder
          .asObject()
          .put("$ref", REFERENCE_PREFIX + (name.contains(".") ? "" : neighbours) + name);
    } else { // the properties of JSONSchemaProps, one of which is called $ref
      holder.forEach(each -> each.findParents("$ref").forEach(inner -> qualify(inner, neighbours)));
    }
  }

  private String fullName(String shortName) {
    return published.keySet().stream()
        .filter(
            name ->
                name.equals("io." + shortName)
                    || (name.startsWith("io.k8s.") && name.endsWith("." + shortName)))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("no definition of " + shortName));
  }

  private void reach(String name) {
    if (definitions.containsKey(name)) {
      return;
    }
    ObjectNode schema = requireNonNull(published.get(name), name);
    definitions.put(name, new Definition(name, schema));
    for (JsonNode property : schema.path("properties")) {
      if (Shape.of(property).innermost() instanceof Shape.Struct(String target)) {
        reach(target);
      }
    }
  }
}
