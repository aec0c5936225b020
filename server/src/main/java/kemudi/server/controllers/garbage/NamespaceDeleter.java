package kemudi.server.controllers.garbage;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;
import kemudi.model.object.AnyResource;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.Batches;

/// Empties a namespace that is being deleted, and then lets it go.
public final class NamespaceDeleter implements Component {
  private static final String FINALIZER = "kubernetes";
  private static final DeleteOptions BACKGROUND =
      DeleteOptions.EMPTY.withPropagationPolicy("Background");

  /// A create that was admitted just before the deletion began may be stored after the last list.
  /// One more sweep, later than any webhook may take, finds it.
  private static final Duration LAST_SWEEP = Duration.ofMinutes(1);

  private final Client client;
  private final Timers timers;
  private final ObjectGraph graph;
  private final Informer<Namespace> namespaces;
  private final WorkQueue<String> queue;
  private final WorkQueue<String> lastSweeps;

  public NamespaceDeleter(ServerContext context, ObjectGraph graph) {
    this.client = context.client();
    this.timers = context.timers();
    this.graph = graph;
    namespaces = context.informers().of(Namespace.TYPE);
    queue = new WorkQueue<>("namespace-deleter", timers);
    lastSweeps = new WorkQueue<>("namespace-sweeper", timers);
  }

  @Override
  public void start() {
    namespaces.onChange(namespace -> wake(namespace.name()));
    graph.onEvent((before, after) -> wake(requireNonNullElse(after, before).namespace()));
    graph.onKindsChange(() -> namespaces.list().forEach(namespace -> wake(namespace.name())));
    queue.serve(4, name -> terminating(name).map(this::reconcile).orElse(Next.DONE));
    lastSweeps.serve(1, this::sweepAfter);
  }

  private void wake(String name) {
    terminating(name).ifPresent(_ -> queue.add(name));
  }

  private Optional<Namespace> terminating(String name) {
    return namespaces
        .find(ObjectKey.cluster(name))
        .filter(
            namespace ->
                namespace.isDeleting() && namespace.spec().finalizers().contains(FINALIZER));
  }

  private Next reconcile(Namespace known) {
    // The mirror may still show a namespace whose name a new one has taken.
    Namespace namespace =
        client
            .find(Namespace.TYPE, known.key())
            .filter(live -> live.uid().equals(known.uid()))
            .orElse(null);
    if (namespace == null) {
      return Next.DONE;
    }
    // Pods go first, so that none runs on without the policies and secrets that it had.
    Remains remains =
        sweep(
            namespace.name(),
            contentTypes().stream().filter(type -> type.groupResource().equals("pods")).toList());
    if (remains.isEmpty()) {
      remains = sweep(namespace.name(), contentTypes());
    }
    Namespace reported = remains.reportOn(namespace, timers.instant());
    if (!reported.equals(namespace)) {
      reported = client.updateStatus(reported);
    }
    if (!remains.failures().isEmpty()) {
      throw ApiException.unavailable(String.join(", ", remains.failures()), null);
    }
    if (remains.isEmpty()) {
      client.update(
          reported.editSpec(
              spec ->
                  spec.withFinalizers(
                      spec.finalizers().stream().filter(each -> !each.equals(FINALIZER)).toList())),
          "finalize");
      lastSweeps.addAfter(namespace.name(), LAST_SWEEP);
    }
    // The graph tells when anything but an Event goes.
    return remains.objects().stream()
            .allMatch(object -> ObjectGraph.isTracked(object.resourceType()))
        ? Next.DONE
        : Next.after(LAST_SWEEP);
  }

  private Remains sweep(String namespace, List<ResourceType<AnyResource>> types) {
    List<AnyResource> left = new ArrayList<>();
    List<String> failures = new ArrayList<>();
    for (ResourceType<AnyResource> type : types) {
      try {
        List<AnyResource> content = list(namespace, type);
        left.addAll(delete(content) ? list(namespace, type) : content);
      } catch (ApiException e) {
        failures.add(e.getMessage());
      }
    }
    return new Remains(left, failures);
  }

  private Next sweepAfter(String name) {
    for (ResourceType<AnyResource> type : contentTypes()) {
      List<AnyResource> strays = list(name, type);
      // Asked after the list, so that what was listed cannot belong to a new namespace.
      if (client.find(Namespace.TYPE, ObjectKey.cluster(name)).isPresent()) {
        break;
      }
      delete(strays);
    }
    return Next.DONE;
  }

  /// Deletes those whose deletion has not begun, and returns whether there were any.
  private boolean delete(List<AnyResource> objects) {
    List<AnyResource> untouched = objects.stream().filter(object -> !object.isDeleting()).toList();
    Batches.atOnce(untouched, object -> client.delete(object, BACKGROUND));
    return !untouched.isEmpty();
  }

  private List<AnyResource> list(String namespace, ResourceType<AnyResource> type) {
    return client.list(type, Query.in(namespace).withMetadataOnly()).items();
  }

  private List<ResourceType<AnyResource>> contentTypes() {
    return graph.types().stream().filter(ResourceType::namespaced).toList();
  }

  @Override
  public void close() {
    queue.close();
    lastSweeps.close();
  }
}
