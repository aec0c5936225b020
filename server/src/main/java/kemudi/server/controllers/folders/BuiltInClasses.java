package kemudi.server.controllers.folders;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.storage.StorageClass;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.model.settings.Provider;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.model.storage.Claims;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.SeenWrites;

/// Keeps the two built-in StorageClasses there, or away if someone else provides storage.
public final class BuiltInClasses implements Component {
  private static final String DEFAULT = "standard";

  private final Informer<StorageClass> classes;
  private final Informer<ConfigMap> settings;
  private final SeenWrites writes;
  private final WorkQueue<String> queue;

  public BuiltInClasses(ServerContext context) {
    classes = context.informers().of(StorageClass.TYPE);
    settings = Settings.informer(context.informers());
    writes = new SeenWrites(context);
    queue = new WorkQueue<>("storage classes", context.timers());
  }

  @Override
  public void start() {
    Runnable check = () -> List.of(DEFAULT, "local-path").forEach(queue::add);
    classes.onChange(_ -> check.run());
    settings.onChange(_ -> check.run());
    List.of(classes, settings).forEach(Informer::awaitSynced);
    check.run();
    queue.serve(1, this::reconcile);
  }

  /// A class that exists is left as it is, so another can be made the default.
  private Next reconcile(String name) {
    Optional<StorageClass> present = classes.find(ObjectKey.cluster(name));
    if (Settings.current(settings).get(Setting.STORAGE) == Provider.OTHER) {
      present
          .filter(own -> own.provisioner().equals(FolderPlanner.PROVISIONER))
          .ifPresent(writes::delete);
    } else if (present.isEmpty()) {
      boolean isDefault =
          name.equals(DEFAULT) && classes.list().stream().noneMatch(Claims::isDefault);
      writes.create(
          StorageClass.TYPE
              .named(ObjectKey.cluster(name))
              .withProvisioner(FolderPlanner.PROVISIONER)
              .withVolumeBindingMode("WaitForFirstConsumer")
              .editMetadata(
                  metadata ->
                      isDefault
                          ? metadata.putInAnnotations(Claims.DEFAULT_MARK, "true")
                          : metadata));
    }
    return Next.DONE;
  }

  @Override
  public void close() {
    queue.close();
  }
}
