package kemudi.server.api;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import kemudi.server.rules.KindRules;

/// The kinds that are served now. Custom resources come and go while the server runs.
public final class Kinds {
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile Map<String, KindRules<?>> byAddress = Map.of();

  public Optional<KindRules<?>> find(String apiVersion, String resource) {
    return Optional.ofNullable(byAddress.get(apiVersion + "/" + resource));
  }

  /// Every kind, in the order added. Of one group's versions, the preferred one is added first.
  public List<KindRules<?>> all() {
    return List.copyOf(byAddress.values());
  }

  /// Runs after each change, on the thread that made it.
  public void onChange(Runnable listener) {
    listeners.add(listener);
  }

  public void add(List<? extends KindRules<?>> kinds) {
    replace(List.of(), kinds);
  }

  /// Swaps some kinds for others in one step, so that no request falls between them.
  public void replace(List<? extends KindRules<?>> old, List<? extends KindRules<?>> kinds) {
    synchronized (this) {
      Map<String, KindRules<?>> changed = new LinkedHashMap<>(byAddress);
      old.forEach(kind -> changed.remove(address(kind), kind));
      kinds.forEach(kind -> changed.put(address(kind), kind));
      byAddress = changed;
    }
    listeners.forEach(Runnable::run);
  }

  boolean isServed(KindRules<?> kind) {
    return kind.equals(byAddress.get(address(kind)));
  }

  private static String address(KindRules<?> kind) {
    return kind.type().apiVersion() + "/" + kind.type().resource();
  }
}
