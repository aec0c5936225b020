package kemudi.node.pods;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.Watch;
import kemudi.model.client.WatchEvent;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.FieldSelector;

/// Objects in memory, with the versions, watches and graceful deletion that a node relies on.
public final class FakeApi implements Client {
  private record Key(String kind, ObjectKey object) {}

  private record Change(Key key, WatchEvent event) {}

  public volatile boolean away;
  private final Map<Key, JsonObject> objects = new LinkedHashMap<>();
  private final List<Change> history = new ArrayList<>();
  private final List<Consumer<Change>> watchers = new ArrayList<>();

  /// Stores an object, whatever was there.
  public synchronized <T extends Resource<T>> T put(T object) {
    return object
        .resourceType()
        .view(
            store(
                new Key(object.resourceType().kind(), object.key()),
                WatchEvent.Type.MODIFIED,
                object.json()));
  }

  public synchronized <T extends Resource<T>> List<T> all(ResourceType<T> type) {
    return objects.entrySet().stream()
        .filter(entry -> entry.getKey().kind().equals(type.kind()))
        .map(entry -> type.view(entry.getValue()))
        .toList();
  }

  private JsonObject store(Key key, WatchEvent.Type type, JsonObject object) {
    JsonObject stored =
        object.edit(
            "metadata",
            metadata -> metadata.with("resourceVersion", Integer.toString(history.size() + 1)));
    objects.compute(key, (_, _) -> type == WatchEvent.Type.DELETED ? null : stored);
    Change change = new Change(key, new WatchEvent(type, stored));
    history.add(change);
    watchers.forEach(watcher -> watcher.accept(change));
    return stored;
  }

  @Override
  public synchronized JsonObject send(Call call) {
    if (away) {
      throw ApiException.unavailable("connection refused", null);
    }
    JsonObject body = call.body() instanceof JsonObject given ? given : JsonObject.EMPTY;
    Key key = new Key(call.type().kind(), call.key());
    if (call.subresource().equals("token")) {
      return body.with("status", JsonObject.of("token", "token-" + history.size()));
    } else if (key.kind().endsWith("Review")) {
      return review(body);
    }
    return switch (call.verb()) {
      case LIST ->
          JsonObject.of(
                  "metadata", JsonObject.of("resourceVersion", Integer.toString(history.size())))
              .with(
                  "items",
                  new JsonArray(
                      objects.entrySet().stream()
                          .filter(entry -> selects(call, entry.getKey()))
                          .<Json>map(Map.Entry::getValue)
                          .toList()));
      case CREATE ->
          store(new Key(key.kind(), call.type().view(body).key()), WatchEvent.Type.ADDED, body);
      case UPDATE -> {
        if (!call.type()
            .view(stored(call, key))
            .resourceVersion()
            .equals(call.type().view(body).resourceVersion())) {
          throw ApiException.conflict(call.type(), call.key().name(), "it has changed");
        }
        yield store(key, WatchEvent.Type.MODIFIED, body);
      }
      case DELETE ->
          body.integer("gracePeriodSeconds") == 0
              ? store(key, WatchEvent.Type.DELETED, stored(call, key))
              : store(
                  key,
                  WatchEvent.Type.MODIFIED,
                  stored(call, key)
                      .edit(
                          "metadata",
                          metadata ->
                              metadata
                                  .with("deletionTimestamp", "2030-01-01T00:00:00Z")
                                  .with(
                                      "deletionGracePeriodSeconds",
                                      body.integer("gracePeriodSeconds"))));
      default -> stored(call, key);
    };
  }

  /// The tokens `reader` and `stranger` are their users', and only `reader` is allowed anything.
  private static JsonObject review(JsonObject review) {
    String token = review.object("spec").string("token");
    return review.with(
        "status",
        JsonObject.of("user", JsonObject.of("username", token))
            .with("authenticated", Set.of("reader", "stranger").contains(token))
            .with("allowed", review.object("spec").string("user").equals("reader")));
  }

  private JsonObject stored(Call call, Key key) {
    return Optional.ofNullable(objects.get(key))
        .orElseThrow(() -> ApiException.notFound(call.type(), call.key().name()));
  }

  private static boolean selects(Call call, Key key) {
    return key.kind().equals(call.type().kind())
        && FieldSelector.parse(call.parameters().getOrDefault("fieldSelector", ""))
            .required("metadata.name")
            .map(key.object().name()::equals)
            .orElse(true);
  }

  @Override
  public synchronized Watch watch(Call call) {
    BlockingQueue<WatchEvent> events = new LinkedBlockingQueue<>();
    Consumer<Change> watcher =
        change -> {
          if (selects(call, change.key())) {
            events.add(change.event());
          }
        };
    history.stream()
        .skip(Long.parseLong(call.parameters().get("resourceVersion")))
        .forEach(watcher);
    watchers.add(watcher);
    return new Watch() {
      @Override
      public WatchEvent next() throws InterruptedException {
        return events.take();
      }

      @Override
      public void close() {}
    };
  }
}
