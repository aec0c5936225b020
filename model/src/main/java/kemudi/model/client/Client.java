package kemudi.model.client;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.api.meta.Preconditions;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;

/// Reads and writes API objects as one user. Every method blocks, so call it on a virtual thread,
/// and fails with an [ApiException]; a server that cannot be reached is one with code 503.
public interface Client {
  /// Sends any request but a watch, and returns the reply's body.
  JsonObject send(Call call);

  /// Starts a watch.
  Watch watch(Call call);

  /// Watches for what changes after a revision, with bookmarks.
  default Watch watch(ResourceType<?> type, Query query, String resourceVersion) {
    return watch(
        Call.of(Verb.WATCH, type, query)
            .withParameter("resourceVersion", resourceVersion)
            .withParameter("allowWatchBookmarks", "true"));
  }

  default <T extends Resource<T>> T get(ResourceType<T> type, ObjectKey key) {
    return type.view(send(Call.of(Verb.GET, type, key)));
  }

  default <T extends Resource<T>> Optional<T> find(ResourceType<T> type, ObjectKey key) {
    try {
      return Optional.of(get(type, key));
    } catch (ApiException e) {
      if (e.isNotFound()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  default <T extends Resource<T>> Listing<T> list(ResourceType<T> type, Query query) {
    JsonObject list = send(Call.of(Verb.LIST, type, query));
    List<T> items =
        list.array("items").objects().stream()
            .map(
                item ->
                    item.has("kind")
                        ? item
                        : item.with("apiVersion", type.apiVersion()).with("kind", type.kind()))
            .map(type::view)
            .toList();
    return new Listing<>(items, list.object("metadata").string("resourceVersion"));
  }

  default <T extends Resource<T>> T create(T object) {
    return write(
        Call.of(Verb.CREATE, object.resourceType(), new ObjectKey(object.namespace(), "")), object);
  }

  /// Creates an object unless one has its name, and returns whether it did.
  default <T extends Resource<T>> boolean createIfAbsent(T object) {
    try {
      create(object);
      return true;
    } catch (ApiException e) {
      if (e.isAlreadyExists()) {
        return false;
      }
      throw e;
    }
  }

  /// Posts to a subresource, such as a pod's `binding`, and returns the reply's body.
  default JsonObject create(
      ResourceType<?> type, ObjectKey key, String subresource, Resource<?> body) {
    return send(Call.of(Verb.CREATE, type, key).withSubresource(subresource).withBody(body.json()));
  }

  /// Replaces an object, provided that its `resourceVersion` is still the stored one.
  default <T extends Resource<T>> T update(T object) {
    return update(object, "");
  }

  default <T extends Resource<T>> T update(T object, String subresource) {
    return write(
        Call.of(Verb.UPDATE, object.resourceType(), object.key()).withSubresource(subresource),
        object);
  }

  default <T extends Resource<T>> T updateStatus(T object) {
    return update(object, "status");
  }

  default <T extends Resource<T>> T patch(
      ResourceType<T> type, ObjectKey key, PatchType kind, Json patch) {
    return patch(type, key, "", kind, patch);
  }

  default <T extends Resource<T>> T patch(
      ResourceType<T> type, ObjectKey key, String subresource, PatchType kind, Json patch) {
    return type.view(
        send(Call.of(Verb.PATCH, type, key).withSubresource(subresource).withPatch(kind, patch)));
  }

  /// Deletes an object, or begins to. Returns false if there was none.
  default boolean delete(ResourceType<?> type, ObjectKey key, DeleteOptions options) {
    try {
      send(Call.of(Verb.DELETE, type, key).withBody(options.json()));
      return true;
    } catch (ApiException e) {
      if (e.isNotFound()) {
        return false;
      }
      throw e;
    }
  }

  /// Deletes this very object: a later one of the same name gives a conflict instead.
  default boolean delete(Resource<?> object, DeleteOptions options) {
    Preconditions same = options.preconditionsOrEmpty().withUid(object.uid());
    return delete(object.resourceType(), object.key(), options.withPreconditions(same));
  }

  default boolean delete(Resource<?> object) {
    return delete(object, DeleteOptions.EMPTY);
  }

  private <T extends Resource<T>> T write(Call call, T object) {
    return object.resourceType().view(send(call.withBody(object.json())));
  }
}
