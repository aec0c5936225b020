package kemudi.server.auth.ledger;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.selector.Selector;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.store.Entry;
import kemudi.server.store.Store;
import org.jspecify.annotations.Nullable;

/// ConfigMaps in `kube-system`, which cannot be deleted, that only the server itself writes.
public final class Records {
  private static final String NAMESPACE = "kube-system";
  private static final String PREFIX = "kemudi-ledger-";
  private static final String SORT = "kemudi.io/ledger";

  /// Refuses every write of a record that comes by way of the API, an administrator's too.
  public static final Admission GUARD =
      new Admission() {
        @Override
        public void validate(@Nullable JsonObject object, AdmissionRequest request) {
          if (request.type().equals(ConfigMap.TYPE)
              && request.key().namespace().equals(NAMESPACE)
              && (object == null ? request.key().name() : new ConfigMap(object).name())
                  .startsWith(PREFIX)) {
            throw request.forbidden("only `kemudi credentials` and `kemudi keys` change this");
          }
        }
      };

  private final Store store;
  private final Client client;

  /// The client must pass no admission, so that no webhook or quota can hold up a revocation.
  public Records(Store store, Client client) {
    this.store = store;
    this.client = client;
  }

  public static ObjectKey key(String sort, String name) {
    return new ObjectKey(NAMESPACE, PREFIX + sort + "-" + name);
  }

  /// A record that is yet to be filled and stored.
  public static ConfigMap blank(String sort, String name) {
    return ConfigMap.TYPE
        .named(key(sort, name))
        .editMetadata(metadata -> metadata.putInLabels(SORT, sort));
  }

  /// Selects the records of some sorts.
  public static Query all(String... sorts) {
    return Query.in(NAMESPACE)
        .withLabels(Selector.parse(SORT + " in (" + String.join(",", sorts) + ")"));
  }

  /// Anyone may give a ConfigMap our label, but not our name.
  public static boolean isGuarded(ConfigMap map) {
    return map.name().startsWith(PREFIX);
  }

  public Client client() {
    return client;
  }

  /// One look-up in the store's memory. Unlike a mirror, it never lags behind a write.
  public boolean exists(ObjectKey key) {
    return store.get(storeKey(key)) != null;
  }

  /// What a ConfigMap says, as fresh and as cheap as [#exists]. It is read once for each change.
  public <T> Supplier<T> view(ObjectKey key, Function<Optional<ConfigMap>, T> reader) {
    record Seen<V>(long checkedAt, long revision, V value) {}
    String storeKey = storeKey(key);
    AtomicReference<@Nullable Seen<T>> last = new AtomicReference<>();
    return () -> {
      long now = store.revision(); // before the entry, which is then no older
      Seen<T> seen = last.get();
      if (seen != null && seen.checkedAt() == now) {
        return seen.value();
      }
      Optional<Entry> entry = Optional.ofNullable(store.get(storeKey));
      long revision = entry.map(Entry::revision).orElse(0L);
      T value =
          seen != null && seen.revision() == revision
              ? seen.value()
              : reader.apply(entry.map(found -> new ConfigMap(found.tree())));
      last.set(new Seen<>(now, revision, value));
      return value;
    };
  }

  private static String storeKey(ObjectKey key) {
    return ConfigMap.TYPE.groupResource() + "/" + key.namespace() + "/" + key.name();
  }
}
