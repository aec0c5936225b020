package kemudi.server.admission;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import org.jspecify.annotations.Nullable;

/// The objects that configure admission, as of the latest write to them. A kind is read again only
/// after it has changed, so asking costs one look at the store's revisions, and no watch runs.
public final class Configuration {
  private record Reading<R>(long revision, R value) {}

  private final Client client;
  private final Function<ResourceType<?>, Long> lastChange;

  /// @param lastChange the revision of the latest write to a kind
  public Configuration(Client client, Function<ResourceType<?>, Long> lastChange) {
    this.client = client;
    this.lastChange = lastChange;
  }

  /// All objects of a kind, in the order of their keys.
  public <T extends Resource<T>> Supplier<List<T>> all(ResourceType<T> type) {
    return digest(type, objects -> objects);
  }

  /// What a function makes of all objects of a kind. One that is not served has none.
  public <T extends Resource<T>, R> Supplier<R> digest(
      ResourceType<T> type, Function<List<T>, R> digest) {
    AtomicReference<@Nullable Reading<R>> latest = new AtomicReference<>();
    return () -> {
      long revision = lastChange.apply(type); // before the list, which is then no older
      Reading<R> reading = latest.get();
      if (reading == null || reading.revision() != revision) {
        reading = new Reading<>(revision, digest.apply(list(type)));
        latest.set(reading);
      }
      return reading.value();
    };
  }

  private <T extends Resource<T>> List<T> list(ResourceType<T> type) {
    try {
      return client.list(type, Query.ALL).items();
    } catch (ApiException e) {
      if (e.isNotFound()) {
        return List.of();
      }
      throw e;
    }
  }
}
