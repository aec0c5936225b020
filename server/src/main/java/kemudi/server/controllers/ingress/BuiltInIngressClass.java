package kemudi.server.controllers.ingress;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.networking.IngressClass;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.ingress.IngressClasses;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.model.settings.Provider;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.SeenWrites;

/// Keeps the built-in IngressClass there, or away if someone else serves Ingresses.
public final class BuiltInIngressClass implements Component {
  private static final ObjectKey KEY = ObjectKey.cluster(IngressClasses.BUILT_IN);

  private final Informer<IngressClass> classes;
  private final Informer<ConfigMap> settings;
  private final SeenWrites writes;
  private final WorkQueue<ObjectKey> queue;

  public BuiltInIngressClass(ServerContext context) {
    classes = context.informers().of(IngressClass.TYPE);
    settings = Settings.informer(context.informers());
    writes = new SeenWrites(context);
    queue = new WorkQueue<>("ingress class", context.timers());
  }

  @Override
  public void start() {
    classes.onChange(_ -> queue.add(KEY));
    settings.onChange(_ -> queue.add(KEY));
    List.of(classes, settings).forEach(Informer::awaitSynced);
    queue.add(KEY);
    queue.serve(1, _ -> reconcile());
  }

  /// A class that exists is left as it is, so another can be made the default.
  private Next reconcile() {
    Optional<IngressClass> present = classes.find(KEY);
    if (Settings.current(settings).get(Setting.INGRESS) == Provider.OTHER) {
      present.filter(IngressClasses::isOurs).ifPresent(writes::delete);
    } else if (present.isEmpty()) {
      IngressClass ours =
          IngressClass.TYPE
              .named(KEY)
              .editSpec(spec -> spec.withController(IngressClasses.CONTROLLER));
      writes.create(
          classes.list().stream().anyMatch(IngressClasses::isDefault)
              ? ours
              : ours.editMetadata(
                  metadata -> metadata.putInAnnotations(IngressClasses.DEFAULT_MARK, "true")));
    }
    return Next.DONE;
  }

  @Override
  public void close() {
    queue.close();
  }
}
