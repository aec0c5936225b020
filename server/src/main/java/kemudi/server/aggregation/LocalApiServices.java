package kemudi.server.aggregation;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.apiregistration.APIService;
import kemudi.model.api.apiregistration.APIServiceSpec;
import kemudi.model.client.Client;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.server.api.Kinds;
import kemudi.server.context.ServerContext;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;

/// Keeps an APIService for each group and version that this server serves itself.
final class LocalApiServices implements Component {
  private static final String MANAGED = "kube-aggregator.kubernetes.io/automanaged";
  private static final int WRITERS = 32;
  private static final int CUSTOM_PRIORITY = 1000;
  private static final int OTHER_PRIORITY = 16_000;
  private static final Map<String, Integer> PRIORITIES =
      Map.ofEntries(
          Map.entry("", 18_000),
          Map.entry("apps", 17_800),
          Map.entry("events.k8s.io", 17_750),
          Map.entry("authentication.k8s.io", 17_700),
          Map.entry("authorization.k8s.io", 17_600),
          Map.entry("autoscaling", 17_500),
          Map.entry("batch", 17_400),
          Map.entry("certificates.k8s.io", 17_300),
          Map.entry("networking.k8s.io", 17_200),
          Map.entry("policy", 17_100),
          Map.entry("rbac.authorization.k8s.io", 17_000),
          Map.entry("storage.k8s.io", 16_800),
          Map.entry("admissionregistration.k8s.io", 16_700),
          Map.entry("apiextensions.k8s.io", 16_700),
          Map.entry("scheduling.k8s.io", 16_600),
          Map.entry("coordination.k8s.io", 16_500),
          Map.entry("node.k8s.io", 16_300),
          Map.entry("discovery.k8s.io", 16_200),
          Map.entry("resource.k8s.io", 16_200),
          Map.entry("flowcontrol.apiserver.k8s.io", 16_100));

  private final Client client;
  private final Kinds kinds;
  private final Informer<APIService> apis;
  private final WorkQueue<String> queue;

  LocalApiServices(ServerContext context, Kinds kinds) {
    this.client = context.client();
    this.kinds = kinds;
    this.apis = context.informers().of(APIService.TYPE);
    this.queue = new WorkQueue<>("local API services", context.timers());
  }

  /// The name of the APIService for a kind's group and version.
  static String nameOf(KindRules<?> kind) {
    return kind.type().version() + "." + kind.type().group();
  }

  @Override
  public void start() {
    kinds.onChange(this::queueAll);
    apis.onChange(api -> queue.add(api.name()));
    queueAll();
    queue.serve(WRITERS, this::reconcile);
  }

  private void queueAll() {
    Stream.concat(
            kinds.all().stream().map(LocalApiServices::nameOf),
            apis.list().stream().map(APIService::name))
        .distinct()
        .forEach(queue::add);
  }

  private Next reconcile(String name) {
    Optional<KindRules<?>> served =
        kinds.all().stream()
            .filter(
                kind ->
                    name.endsWith(kind.type().group())
                        && nameOf(kind).equals(name)
                        && isListed(kind))
            .findFirst();
    Optional<APIService> stored = client.find(APIService.TYPE, ObjectKey.cluster(name));
    if (stored.isEmpty()) {
      served.map(LocalApiServices::apiService).ifPresent(client::createIfAbsent);
    } else if (served.isEmpty()
        && stored.get().labels().containsKey(MANAGED)
        && stored.get().spec().service() == null) {
      client.delete(stored.get());
    }
    return Next.DONE;
  }

  private static boolean isListed(KindRules<?> kind) {
    return !kind.traits().has(Trait.HIDDEN)
        && !kind.traits().has(Trait.STAND_IN)
        && !kind.type().equals(APIService.TYPE);
  }

  private static APIService apiService(KindRules<?> kind) {
    ResourceType<?> type = kind.type();
    boolean custom = kind.traits().has(Trait.CUSTOM);
    int versionPriority =
        custom ? 100 : type.group().isEmpty() ? 1 : type.version().equals("v2") ? 30 : 15;
    return APIService.TYPE
        .named(ObjectKey.cluster(nameOf(kind)))
        .editMetadata(metadata -> metadata.putInLabels(MANAGED, custom ? "true" : "onstart"))
        .withSpec(
            APIServiceSpec.EMPTY
                .withGroup(type.group())
                .withVersion(type.version())
                .withGroupPriorityMinimum(
                    custom
                        ? CUSTOM_PRIORITY
                        : PRIORITIES.getOrDefault(type.group(), OTHER_PRIORITY))
                .withVersionPriority(versionPriority));
  }

  @Override
  public void close() {
    queue.close();
  }
}
