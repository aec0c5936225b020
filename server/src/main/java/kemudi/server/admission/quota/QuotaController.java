package kemudi.server.admission.quota;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ResourceQuota;
import kemudi.model.api.core.ResourceQuotaStatus;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.value.Quantity;
import kemudi.server.context.ServerContext;

/// Keeps each quota's status true. It watches a kind only while some quota counts it.
public final class QuotaController implements Component {
  private final Client client;
  private final Timers timers;
  private final Census census;
  private final Informer<ResourceQuota> quotas;
  private final WorkQueue<ObjectKey> queue;
  private final Map<ResourceType<?>, Informer<?>> watched = new HashMap<>();
  private final Index<String, ResourceQuota> byResource;

  public QuotaController(ServerContext context, Census census) {
    this.client = context.client();
    this.timers = context.timers();
    this.census = census;
    this.quotas = context.informers().of(ResourceQuota.TYPE);
    this.queue = new WorkQueue<>("resource quotas", timers);
    this.byResource =
        quotas.index(
            "counted resource",
            quota -> Allowance.of(quota).stream().map(Allowance::resource).toList());
  }

  @Override
  public void start() {
    quotas.onChange(quota -> queue.add(quota.key()));
    census.onKindsChange(() -> quotas.list().forEach(quota -> queue.add(quota.key())));
    queue.serve(2, this::reconcile);
  }

  private Next reconcile(ObjectKey key) {
    unwatchNeedless();
    return quotas.find(key).map(this::reconcile).orElse(Next.DONE);
  }

  private Next reconcile(ResourceQuota quota) {
    Instant now = timers.instant();
    Map<String, Quantity> used = new TreeMap<>();
    Next next = Next.DONE;
    for (Allowance allowance : Allowance.of(quota)) {
      ResourceType<?> type = census.typeOf(allowance.resource()).orElse(null);
      if (type != null) {
        watch(type).awaitSynced(); // first, so that no change falls between the count and the watch
        List<JsonObject> objects = census.objects(type, quota.namespace());
        used.putAll(allowance.used(objects, now));
        next = type.equals(Pod.TYPE) ? nextWriteOff(objects, now) : next;
      }
    }
    ResourceQuotaStatus status = quota.status();
    if (!used.equals(new TreeMap<>(status.used()))
        || !new TreeMap<>(status.hard()).equals(new TreeMap<>(quota.spec().hard()))) {
      quotas.awaitSeen(
          client.updateStatus(
              quota.withStatus(status.withHard(quota.spec().hard()).withUsed(used))));
    }
    return next;
  }

  private static Next nextWriteOff(List<JsonObject> pods, Instant now) {
    return pods.stream()
        .flatMap(pod -> Charges.writtenOff(Pod.TYPE.view(pod)).stream())
        .filter(now::isBefore)
        .min(Comparator.naturalOrder())
        .map(time -> Next.after(Duration.between(now, time)))
        .orElse(Next.DONE);
  }

  private synchronized Informer<?> watch(ResourceType<?> type) {
    return watched.computeIfAbsent(type, _ -> started(type));
  }

  private <T extends Resource<T>> Informer<T> started(ResourceType<T> type) {
    Informer<T> informer = new Informer<>(client, type, Query.ALL.withMetadataOnly());
    boolean measured = Charges.isMeasured(type.groupResource());
    informer.onEvent(
        (before, after) -> {
          if (measured || before == null || after == null) {
            quotas
                .list(requireNonNull(before == null ? after : before).namespace())
                .forEach(quota -> queue.add(quota.key()));
          }
        });
    informer.start();
    return informer;
  }

  private synchronized void unwatchNeedless() {
    for (ResourceType<?> type : List.copyOf(watched.keySet())) {
      if (byResource.count(type.groupResource()) == 0
          || !census.typeOf(type.groupResource()).equals(Optional.of(type))) {
        requireNonNull(watched.remove(type)).close();
      }
    }
  }

  @Override
  public void close() {
    queue.close();
    synchronized (this) {
      watched.values().forEach(Informer::close);
    }
  }
}
