package kemudi.server.structural;

import com.google.common.base.Suppliers;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import org.jspecify.annotations.Nullable;

/// One place in a structural schema, with the places below it.
public final class SchemaNode {
  public static final String KEEPS_UNKNOWN = "x-kubernetes-preserve-unknown-fields";
  public static final String EMBEDDED = "x-kubernetes-embedded-resource";
  public static final String INT_OR_STRING = "x-kubernetes-int-or-string";
  public static final String LIST_TYPE = "x-kubernetes-list-type";
  public static final String LIST_KEYS = "x-kubernetes-list-map-keys";
  public static final String MAP_TYPE = "x-kubernetes-map-type";
  public static final String RULES = "x-kubernetes-validations";

  private final JsonObject json;
  private final boolean isResource;
  private final Map<String, SchemaNode> properties = new LinkedHashMap<>();
  private final @Nullable SchemaNode items;
  private final @Nullable SchemaNode others;
  private final boolean hasRules;
  private final boolean hasDefaults;
  private final Supplier<List<Rule>> rules = Suppliers.memoize(() -> Rule.allOf(this));

  private SchemaNode(JsonObject json, boolean isRoot) {
    this.json = json;
    this.isResource = isRoot || json.isTrue(EMBEDDED);
    JsonObject declared = json.object("properties");
    declared
        .keys()
        .forEach(name -> properties.put(name, new SchemaNode(declared.object(name), false)));
    this.items =
        json.get("items") instanceof JsonObject schema ? new SchemaNode(schema, false) : null;
    this.others =
        json.get("additionalProperties") instanceof JsonObject schema
            ? new SchemaNode(schema, false)
            : null;
    List<SchemaNode> below =
        Stream.concat(
                properties.values().stream(), Stream.of(items, others).filter(Objects::nonNull))
            .toList();
    this.hasRules = json.has(RULES) || below.stream().anyMatch(node -> node.hasRules);
    this.hasDefaults = json.has("default") || below.stream().anyMatch(node -> node.hasDefaults);
  }

  public static SchemaNode root(JsonObject schema) {
    return new SchemaNode(schema, true);
  }

  public JsonObject json() {
    return json;
  }

  public String type() {
    return json.string("type");
  }

  /// Whether it is a whole object, which has `apiVersion`, `kind` and `metadata` without saying so.
  public boolean isResource() {
    return isResource;
  }

  public Map<String, SchemaNode> properties() {
    return Collections.unmodifiableMap(properties);
  }

  public @Nullable SchemaNode items() {
    return items;
  }

  /// The schema of the values of a map.
  public @Nullable SchemaNode others() {
    return others;
  }

  /// The schema of the value under a key, declared or not.
  public @Nullable SchemaNode member(String key) {
    return properties.getOrDefault(key, others);
  }

  /// Whether there are CEL rules here or below.
  public boolean hasRules() {
    return hasRules;
  }

  boolean hasDefaults() {
    return hasDefaults;
  }

  /// The rules of this very place, which the first call compiles.
  public List<Rule> rules() {
    return rules.get();
  }

  /// Whether its items are told apart by keys, so that an item can be found again in an older list.
  public boolean isKeyed() {
    return json.string(LIST_TYPE).equals("map");
  }

  /// What tells an item of this list from the others.
  Json identity(Json item) {
    List<String> keys = json.array(LIST_KEYS).strings();
    return isKeyed() && item instanceof JsonObject object
        ? object.map((key, value) -> keys.contains(key) ? value : null)
        : item;
  }

  /// The items of an older version of this list, by identity, if they can be matched with new ones.
  Map<Json, Json> correlated(@Nullable Json old) {
    Map<Json, Json> found = new HashMap<>();
    if (isKeyed() && old instanceof JsonArray list) {
      list.forEach(item -> found.putIfAbsent(identity(item), item));
    }
    return found;
  }
}
