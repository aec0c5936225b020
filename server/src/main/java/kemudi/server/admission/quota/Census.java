package kemudi.server.admission.quota;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.ResourceQuota;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.control.Informer;
import kemudi.model.control.Informers;
import kemudi.model.json.JsonObject;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.auth.Freshness;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.garbage.ServedKinds;

/// Finds a namespace's quotas, and the objects that they count, as of the latest write.
public final class Census {
  private final Client client;
  private final Informers informers;
  private final Informer<ResourceQuota> quotas;
  private final ServedKinds kinds;
  private final Freshness freshness;

  public Census(ServerContext context, ServedKinds kinds, Freshness freshness) {
    this.client = context.client();
    this.informers = context.informers();
    this.quotas = informers.of(ResourceQuota.TYPE);
    this.kinds = kinds;
    this.freshness = freshness;
  }

  /// In the order of their names.
  List<ResourceQuota> quotas(String namespace) {
    List<ResourceQuota> found = fresh(quotas).list(namespace);
    return found.size() < 2
        ? found
        : found.stream().sorted(Comparator.comparing(ResourceQuota::name)).toList();
  }

  /// The type under which a resource is counted, if it is served and lives in namespaces.
  Optional<ResourceType<?>> typeOf(String resource) {
    return kinds.types().stream()
        .filter(type -> type.namespaced() && type.groupResource().equals(resource))
        .findFirst();
  }

  void onKindsChange(Runnable listener) {
    kinds.onChange(listener);
  }

  /// Whole objects where their content is charged, and else their metadata alone.
  <T extends Resource<T>> List<JsonObject> objects(ResourceType<T> type, String namespace) {
    List<T> objects =
        Charges.isMeasured(type.groupResource())
            ? fresh(informers.of(type)).list(namespace)
            : client.list(type, Query.in(namespace).withMetadataOnly()).items();
    return objects.stream().map(Resource::json).toList();
  }

  private <T extends Resource<T>> Informer<T> fresh(Informer<T> informer) {
    if (!informer.isSynced()) {
      informer.awaitSynced();
    }
    freshness.await(informer);
    return informer;
  }
}
