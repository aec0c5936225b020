package kemudi.server.api;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import kemudi.model.client.ApiException;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Conversion;
import kemudi.server.rules.KindRules;
import kemudi.server.store.Commit;
import kemudi.server.store.Entry;
import kemudi.server.store.Store;
import org.jspecify.annotations.Nullable;

/// One kind's part of the store: its keys, and its objects in the form that its version serves.
record Shelf<T extends Resource<T>>(KindRules<T> kind, Store store) {
  /// The largest stored object. A body is limited too, but patches could grow an object for ever.
  private static final int LARGEST_OBJECT = 3 << 20;

  /// An object as it is stored now.
  record Live<T>(T object, Item item, long revision) {}

  ResourceType<T> type() {
    return kind.type();
  }

  String collection() {
    return kind.conversion().map(Conversion::groupResource).orElseGet(type()::groupResource);
  }

  /// The start of every key in a namespace, or for "" of every key.
  String prefix(String namespace) {
    return collection() + "/" + (namespace.isEmpty() ? "" : namespace + "/");
  }

  String key(ObjectKey key) {
    return prefix(key.namespace()) + key.name();
  }

  Optional<Item> findItem(ObjectKey key) {
    if (kind instanceof KindRules.Forwarded<T>) {
      return find(key).map(Live::item);
    }
    return Optional.ofNullable(store.get(key(key))).map(this::item);
  }

  Optional<Live<T>> find(ObjectKey key) {
    if (kind instanceof KindRules.Forwarded<T> forwarded) {
      return forwarded.current(key).map(this::unstored);
    }
    return Optional.ofNullable(store.get(key(key))).map(this::live);
  }

  Live<T> get(ObjectKey key) {
    return find(key).orElseThrow(() -> ApiException.notFound(type(), key.name()));
  }

  Item item(Entry entry) {
    return kind.conversion().isEmpty() ? new Item.Stored(entry) : items(List.of(entry)).getFirst();
  }

  List<Item> items(List<Entry> entries) {
    Optional<Conversion> conversion = kind.conversion();
    if (conversion.isEmpty() || entries.isEmpty()) {
      return entries.stream().<Item>map(Item.Stored::new).toList();
    }
    List<JsonObject> stored = entries.stream().map(Entry::tree).toList();
    List<JsonObject> served = conversion.get().fromStored(stored);
    return IntStream.range(0, entries.size())
        .<Item>mapToObj(
            i ->
                served.get(i).equals(stored.get(i))
                    ? new Item.Stored(entries.get(i))
                    : new Item.Built(served.get(i)))
        .toList();
  }

  boolean isOutdated(ObjectKey key) {
    return kind.conversion()
        .flatMap(
            conversion ->
                Optional.ofNullable(store.get(key(key)))
                    .map(Entry::tree)
                    .map(conversion::isOutdated))
        .orElse(false);
  }

  /// Stores an object in place of `old`. Returns nothing if another write came first.
  Optional<Live<T>> put(T object, @Nullable Live<T> old) {
    if (kind instanceof KindRules.Forwarded<T> forwarded) {
      return forwarded.store(object, old == null ? null : old.object()).map(this::unstored);
    }
    JsonObject stored =
        kind.conversion()
            .map(conversion -> conversion.toStored(object.json()))
            .orElseGet(object::json);
    Footprint.requireWithin(stored, LARGEST_OBJECT);
    Commit commit =
        Commit.put(key(object.key()), old == null ? 0 : old.revision(), stored)
            .claiming(old == null ? Set.of() : kind.claims(old.object()), kind.claims(object));
    return commit(commit).map(change -> live(requireNonNull(change.after())));
  }

  /// Removes an object, and returns it as of its removal, or nothing if another write came first.
  Optional<Item> remove(Live<T> live) {
    if (kind instanceof KindRules.Forwarded<T> forwarded) {
      forwarded.remove(live.object());
      return Optional.of(live.item());
    }
    Commit commit =
        Commit.delete(key(live.object().key()), live.revision())
            .claiming(kind.claims(live.object()), Set.of());
    return commit(commit)
        .map(change -> item(requireNonNull(change.before()).at(change.revision())));
  }

  private Optional<Store.Change> commit(Commit commit) {
    try {
      return store.commit(commit);
    } catch (Problem e) {
      throw ApiException.unavailable(e.getMessage(), e);
    }
  }

  private Live<T> unstored(T object) {
    return new Live<>(object, new Item.Built(object.json()), 0);
  }

  private Live<T> live(Entry entry) {
    Item item = item(entry);
    return new Live<>(type().view(item.tree()), item, entry.revision());
  }
}
