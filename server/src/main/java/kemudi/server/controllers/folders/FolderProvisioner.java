package kemudi.server.controllers.folders;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.storage.StorageClass;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.model.storage.Claims;
import kemudi.model.storage.FolderOrder;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.SeenWrites;

/// Gives claims of the built-in classes a folder on their first pod's node, and takes it back.
public final class FolderProvisioner implements Component {
  private final Informer<PersistentVolumeClaim> claims;
  private final Informer<PersistentVolume> volumes;
  private final Informer<StorageClass> classes;
  private final Informer<Node> nodes;
  private final Informer<ConfigMap> settings;
  private final Index<String, PersistentVolumeClaim> waiting;
  private final Index<String, Node> ordered;
  private final SeenWrites writes;

  /// By the name that a volume has or will have.
  private final WorkQueue<String> queue;

  private final EventRecorder events;

  public FolderProvisioner(ServerContext context) {
    claims = context.informers().of(PersistentVolumeClaim.TYPE);
    volumes = context.informers().of(PersistentVolume.TYPE);
    classes = context.informers().of(StorageClass.TYPE);
    nodes = context.informers().of(Node.TYPE);
    settings = Settings.informer(context.informers());
    waiting = claims.index("awaited folder", FolderProvisioner::awaited);
    ordered =
        nodes.index(
            "folder orders",
            node -> FolderOrder.on(node).stream().map(FolderOrder::volume).toList());
    writes = new SeenWrites(context);
    queue = new WorkQueue<>("folder provisioner", context.timers());
    events = new EventRecorder(context.client(), context.timers(), FolderPlanner.PROVISIONER, "");
  }

  private static List<String> awaited(PersistentVolumeClaim claim) {
    return FolderPlanner.PROVISIONER.equals(claim.annotations().get(Claims.PROVISIONER))
            && claim.spec().volumeName().isEmpty()
            && !claim.isDeleting()
        ? List.of("pvc-" + claim.uid())
        : List.of();
  }

  @Override
  public void start() {
    claims.onChange(claim -> awaited(claim).forEach(queue::add));
    volumes.onChange(volume -> queue.add(volume.name()));
    nodes.onChange(node -> FolderOrder.on(node).forEach(order -> queue.add(order.volume())));
    nodes.onEvent(
        (before, after) -> {
          if (before == null || after == null) {
            queueAll();
          }
        });
    classes.onChange(_ -> queueAll());
    settings.onChange(_ -> queueAll());
    List.of(claims, volumes, classes, nodes, settings).forEach(Informer::awaitSynced);
    queue.serve(
        1,
        name -> {
          plan(name).ifPresent(this::apply);
          return Next.DONE;
        });
  }

  private void queueAll() {
    claims.list().forEach(claim -> awaited(claim).forEach(queue::add));
    volumes.list().forEach(volume -> queue.add(volume.name()));
  }

  private Optional<FolderPlanner.Action> plan(String name) {
    Optional<PersistentVolume> volume = volumes.find(ObjectKey.cluster(name));
    if (volume.isPresent()) {
      return volume
          .filter(
              made ->
                  FolderPlanner.PROVISIONER.equals(made.annotations().get(Claims.PROVISIONED_BY)))
          .flatMap(
              made ->
                  planner(name, made.annotations().getOrDefault(FolderPlanner.NODE, ""))
                      .keep(made));
    }
    for (PersistentVolumeClaim claim : waiting.get(name)) {
      Optional<StorageClass> own =
          classes
              .find(ObjectKey.cluster(Claims.className(claim)))
              .filter(each -> each.provisioner().equals(FolderPlanner.PROVISIONER));
      if (own.isPresent()) {
        return planner(name, Claims.selectedNode(claim))
            .provide(claim, own.get(), Settings.current(settings).get(Setting.STORAGE_FOLDER));
      }
    }
    return new FolderPlanner(name, ordered.get(name).stream().findFirst()).abandon();
  }

  private FolderPlanner planner(String volume, String node) {
    return new FolderPlanner(volume, nodes.find(ObjectKey.cluster(node)));
  }

  private void apply(FolderPlanner.Action action) {
    switch (action) {
      case FolderPlanner.Update<?> update -> write(update);
      case FolderPlanner.Create(var volume, var claim) ->
          events.normal(
              claim.reference(),
              "ProvisioningSucceeded",
              "Successfully provisioned volume " + writes.create(volume).name());
      case FolderPlanner.Delete(var volume) -> writes.delete(volume);
      case FolderPlanner.Warn(var about, var reason, var message) ->
          events.warning(about, reason, message);
    }
  }

  private <T extends Resource<T>> void write(FolderPlanner.Update<T> update) {
    writes.update(update.before(), update.after());
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
