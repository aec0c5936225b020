package kemudi.server.custom;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.random.RandomGenerator;
import kemudi.model.api.apiextensions.CustomResourceConversion;
import kemudi.model.api.apiextensions.CustomResourceDefinition;
import kemudi.model.api.apiextensions.CustomResourceDefinitionSpec;
import kemudi.model.api.apiextensions.CustomResourceDefinitionVersion;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.server.discovery.Catalog;
import kemudi.server.kinds.apiextensions.DefinitionRules;
import kemudi.server.rules.Conversion;
import kemudi.server.structural.Defaulting;
import kemudi.server.structural.Pruning;
import kemudi.server.structural.SchemaNode;
import kemudi.server.webhook.WebhookCaller;

/// The versions of one definition: their schemas, and the way from each to the others.
final class Versions {
  private final CustomResourceDefinitionSpec spec;
  private final String storage;
  private final boolean isUniform;
  private final Optional<ConversionWebhook> webhook;
  private final Map<String, SchemaNode> schemas = new ConcurrentHashMap<>();

  Versions(CustomResourceDefinition definition, WebhookCaller caller, RandomGenerator random) {
    spec = definition.spec();
    storage = apiVersion(DefinitionRules.storageVersion(definition).orElseThrow());
    isUniform = definition.metadata().generation() == 1;
    CustomResourceConversion conversion = spec.conversionOrEmpty();
    webhook =
        conversion.strategy().equals("Webhook")
            ? Optional.of(new ConversionWebhook(conversion.webhookOrEmpty(), caller, random))
            : Optional.empty();
  }

  /// A version that is no longer listed may still be found in the store; it keeps all that it has.
  SchemaNode schemaOf(String apiVersion) {
    return schemas.computeIfAbsent(
        apiVersion,
        _ ->
            SchemaNode.root(
                spec.versions().stream()
                    .filter(version -> apiVersion(version).equals(apiVersion))
                    .findFirst()
                    .map(DefinitionRules::schemaOf)
                    .orElse(JsonObject.EMPTY.with(SchemaNode.KEEPS_UNKNOWN, true))));
  }

  /// The best version to use in place of a deprecated one, if one is newer.
  Optional<String> successorOf(String name) {
    return spec.versions().stream()
        .filter(
            version ->
                version.served()
                    && !version.deprecated()
                    && Catalog.PREFERRED_FIRST.compare(version.name(), name) < 0)
        .min(Comparator.comparing(CustomResourceDefinitionVersion::name, Catalog.PREFERRED_FIRST))
        .map(this::apiVersion);
  }

  /// Under a definition that never changed, every object is stored just as its storage version
  /// shows it.
  Optional<Conversion> conversionFor(ResourceType<?> type) {
    return isUniform && type.apiVersion().equals(storage)
        ? Optional.empty()
        : Optional.of(new Converting(type));
  }

  private String apiVersion(CustomResourceDefinitionVersion version) {
    return spec.group() + "/" + version.name();
  }

  /// Prunes and defaults by the schema of the object's own version.
  private JsonObject conformed(JsonObject object) {
    SchemaNode schema = schemaOf(object.string("apiVersion"));
    return (JsonObject) Defaulting.fill(Pruning.prune(object, schema, _ -> {}), schema);
  }

  private List<JsonObject> convert(List<JsonObject> objects, String apiVersion) {
    List<JsonObject> foreign =
        objects.stream().filter(object -> !object.string("apiVersion").equals(apiVersion)).toList();
    if (foreign.isEmpty()) {
      return objects;
    }
    Iterator<JsonObject> converted =
        webhook
            .map(hook -> hook.convert(foreign, apiVersion))
            .orElseGet(
                () ->
                    foreign.stream().map(object -> object.with("apiVersion", apiVersion)).toList())
            .iterator();
    List<JsonObject> all = new ArrayList<>();
    for (JsonObject object : objects) {
      all.add(
          object.string("apiVersion").equals(apiVersion)
              ? object
              : (JsonObject) Pruning.prune(converted.next(), schemaOf(apiVersion), _ -> {}));
    }
    return all;
  }

  private final class Converting implements Conversion {
    private final ResourceType<?> type;

    Converting(ResourceType<?> type) {
      this.type = type;
    }

    @Override
    public String groupResource() {
      return type.groupResource();
    }

    @Override
    public JsonObject toStored(JsonObject served) {
      return conformed(convert(List.of(served), storage).getFirst());
    }

    @Override
    public List<JsonObject> fromStored(List<JsonObject> stored) {
      return convert(stored.stream().map(Versions.this::conformed).toList(), type.apiVersion());
    }

    @Override
    public boolean isOutdated(JsonObject stored) {
      return !stored.string("apiVersion").equals(storage) || !conformed(stored).equals(stored);
    }
  }
}
