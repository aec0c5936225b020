package kemudi.server.aggregation;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import kemudi.model.api.apiregistration.APIService;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.server.api.Kinds;
import kemudi.server.context.ServerContext;
import kemudi.server.kinds.apiregistration.Availability;
import kemudi.server.services.ServiceResolver;

/// Follows the APIServices that name a Service: connects to each, checks it, and reports in its
/// status how that went. A group and version that is built in cannot be taken over.
final class Backends implements Component {
  private static final Duration RECHECK = Duration.ofSeconds(30);
  private static final Duration RECHECK_FAILED = Duration.ofSeconds(5);
  private static final int CHECKERS = 8;

  record Checked(Backend backend, Survey survey) {}

  private final ServerContext context;
  private final Kinds kinds;
  private final FrontProxy frontProxy;
  private final ServiceResolver resolver;
  private final Informer<APIService> apis;
  private final WorkQueue<String> queue;
  private final Map<String, Checked> byName = new ConcurrentHashMap<>();

  Backends(ServerContext context, Kinds kinds, FrontProxy frontProxy) {
    this.context = context;
    this.kinds = kinds;
    this.frontProxy = frontProxy;
    this.resolver = new ServiceResolver(context);
    this.apis = context.informers().of(APIService.TYPE);
    this.queue = new WorkQueue<>("API service checks", context.timers());
  }

  Optional<Checked> find(String group, String version) {
    return byName.isEmpty()
        ? Optional.empty()
        : Optional.ofNullable(byName.get(version + "." + group));
  }

  List<Checked> all() {
    return List.copyOf(byName.values());
  }

  @Override
  public void start() {
    Index<ObjectKey, APIService> byService =
        apis.index("service", api -> List.of(Backend.serviceOf(api.spec())));
    resolver.onChange(service -> byService.get(service).forEach(api -> queue.add(api.name())));
    apis.onEvent(
        (before, after) -> {
          // Not for a status: a backend that fails in a new way each time would be asked without
          // pause.
          if (before == null || after == null || !before.spec().equals(after.spec())) {
            queue.add(requireNonNull(before == null ? after : before).name());
          }
        });
    // Known before the first request, which must hear that a group is unavailable, not that it is
    // gone.
    apis.list().stream().filter(this::isRemote).forEach(this::connect);
    queue.serve(CHECKERS, this::reconcile);
  }

  private Next reconcile(String name) {
    Optional<APIService> api = apis.find(ObjectKey.cluster(name));
    if (api.isEmpty() || !isRemote(api.get())) {
      Optional.ofNullable(byName.remove(name)).ifPresent(gone -> gone.backend().close());
      api.ifPresent(local -> report(local, Availability.LOCAL));
      return Next.DONE;
    }
    Backend backend = connect(api.get());
    Survey survey = Survey.of(backend);
    byName.put(name, new Checked(backend, survey));
    report(api.get(), survey.availability());
    return Next.after(survey.availability().available() ? RECHECK : RECHECK_FAILED);
  }

  private boolean isRemote(APIService api) {
    return api.spec().service() != null
        && kinds.all().stream()
            .noneMatch(
                kind ->
                    !kind.type().definition().isEmpty()
                        && LocalApiServices.nameOf(kind).equals(api.name()));
  }

  private Backend connect(APIService api) {
    Checked known = byName.get(api.name());
    if (known != null && known.backend().suits(api.spec(), frontProxy.authority())) {
      return known.backend();
    }
    Backend backend = new Backend(api.spec(), frontProxy.newIdentity(), resolver, context.vertx());
    byName.put(
        api.name(),
        new Checked(
            backend,
            known != null
                ? known.survey()
                : Survey.failed(api.spec(), "Unchecked", "it has not been checked yet")));
    if (known != null) {
      known.backend().close();
    }
    return backend;
  }

  private void report(APIService api, Availability availability) {
    APIService shown = availability.shownOn(api, context.timers().instant());
    if (!shown.equals(api)) {
      apis.awaitSeen(context.client().updateStatus(shown));
    }
  }

  @Override
  public void close() {
    queue.close();
    byName.values().forEach(each -> each.backend().close());
  }
}
