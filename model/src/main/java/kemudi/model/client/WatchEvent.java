package kemudi.model.client;

import kemudi.model.json.JsonObject;

/// One change that a watch reports. A bookmark's object has only a `resourceVersion`.
public record WatchEvent(Type type, JsonObject object) {
  /// What happened to the object, as the watcher sees it.
  public enum Type {
    ADDED,
    MODIFIED,
    DELETED,
    BOOKMARK
  }
}
