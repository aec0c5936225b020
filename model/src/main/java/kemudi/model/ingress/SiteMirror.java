package kemudi.model.ingress;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.networking.IngressClass;
import kemudi.model.api.openshift.route.Route;
import kemudi.model.control.Informer;
import kemudi.model.control.Informers;
import kemudi.model.object.Resource;
import kemudi.model.settings.Settings;

/// The informers that [Sites] come from, and the latest answer, which is worked out on demand.
public final class SiteMirror {
  private final Informer<Ingress> ingresses;
  private final Informer<Route> routes;
  private final Informer<IngressClass> classes;
  private final Informer<ConfigMap> settings;
  private final AtomicLong changes = new AtomicLong();
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private long decidedAt = -1;
  private Sites decided = Sites.NONE;

  public SiteMirror(Informers informers) {
    ingresses = informers.of(Ingress.TYPE);
    routes = informers.of(Route.TYPE);
    classes = informers.of(IngressClass.TYPE);
    settings = Settings.informer(informers);
    informers().forEach(this::follow);
  }

  private <T extends Resource<T>> void follow(Informer<T> informer) {
    informer.onEvent(
        (before, after) -> {
          if (before == null || after == null || !essence(before).equals(essence(after))) {
            changes.incrementAndGet();
            listeners.forEach(Runnable::run);
          }
        });
  }

  private static List<Object> essence(Resource<?> object) {
    return List.of(
        object.uid(), object.annotations(), object.json().without("metadata").without("status"));
  }

  /// The informers that each mirror a whole kind.
  public List<Informer<?>> objects() {
    return List.of(ingresses, routes, classes);
  }

  public List<Informer<?>> informers() {
    return List.of(ingresses, routes, classes, settings);
  }

  /// Hears of whatever may change the answer. The listener must not block.
  public void onChange(Runnable listener) {
    listeners.add(listener);
  }

  /// The very same object for as long as nothing has changed.
  public synchronized Sites sites() {
    long now = changes.get();
    if (now != decidedAt) {
      decided = afresh();
      decidedAt = now;
    }
    return decided;
  }

  /// Also counts the changes that are in the mirrors, and that no listener has heard of yet.
  public Sites afresh() {
    return Sites.of(ingresses.list(), routes.list(), classes(), settings());
  }

  public Optional<? extends Resource<?>> find(Source source) {
    return source.isRoute() ? routes.find(source.key()) : ingresses.find(source.key());
  }

  public IngressClasses classes() {
    return new IngressClasses(classes.list());
  }

  public Settings settings() {
    return Settings.current(settings);
  }
}
