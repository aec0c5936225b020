package kemudi.model.client;

import java.util.Map;
import java.util.TreeMap;
import kemudi.model.json.Json;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import org.jspecify.annotations.Nullable;

/// One request to the API, before any encoding.
///
/// @param key an empty name stands for the collection, and with it an empty namespace for all
/// @param subresource such as `status`; "" for the object itself
/// @param parameters those of the URL's query, such as `labelSelector` or `dryRun`
public record Call(
    Verb verb,
    ResourceType<?> type,
    ObjectKey key,
    String subresource,
    Map<String, String> parameters,
    @Nullable Json body,
    @Nullable PatchType patchType,
    boolean metadataOnly) {

  public static Call of(Verb verb, ResourceType<?> type, ObjectKey key) {
    return new Call(verb, type, key, "", Map.of(), null, null, false);
  }

  public static Call of(Verb verb, ResourceType<?> type, Query query) {
    return new Call(
            verb,
            type,
            new ObjectKey(query.namespace(), ""),
            "",
            Map.of(),
            null,
            null,
            query.metadataOnly())
        .withParameter("labelSelector", query.labels().toString())
        .withParameter("fieldSelector", query.fields().toString());
  }

  public Call withSubresource(String name) {
    return new Call(verb, type, key, name, parameters, body, patchType, metadataOnly);
  }

  /// Sets a parameter; an empty value sets nothing.
  public Call withParameter(String name, String value) {
    if (value.isEmpty()) {
      return this;
    }
    Map<String, String> more = new TreeMap<>(parameters);
    more.put(name, value);
    return new Call(verb, type, key, subresource, more, body, patchType, metadataOnly);
  }

  public Call withBody(Json json) {
    return new Call(verb, type, key, subresource, parameters, json, patchType, metadataOnly);
  }

  public Call withPatch(PatchType kind, Json patch) {
    return new Call(verb, type, key, subresource, parameters, patch, kind, metadataOnly);
  }
}
