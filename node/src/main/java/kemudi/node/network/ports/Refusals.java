package kemudi.node.network.ports;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import kemudi.model.control.EventRecorder;
import kemudi.model.lifecycle.Timers;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.node.context.NodeContext;
import kemudi.node.network.nat.Frontend;

/// The owners that wait for a frontend, and what each has been told. Used by the rule loop alone.
public final class Refusals {
  /// A program gives no sign when it closes a port, so the only way to know is to try.
  private static final Duration RETRY = Duration.ofSeconds(1);

  private final EventRecorder events;
  private final Timers timers;
  private final String node;
  private final Consumer<ObjectKey> retry;
  private final Map<ObjectKey, Map<Frontend, String>> told = new HashMap<>();
  private final Set<ObjectKey> due = ConcurrentHashMap.newKeySet();

  public Refusals(NodeContext context, Consumer<ObjectKey> retry) {
    this.events = context.events();
    this.timers = context.timers();
    this.node = context.name();
    this.retry = retry;
  }

  /// Tells an object's user of each new refusal, and has the object tried again while any lasts.
  public void report(Resource<?> owner, Map<Frontend, String> refused) {
    ObjectKey key = owner.key();
    // The first refusal passes in silence: the holder may be about to leave, as the registry is.
    Map<Frontend, String> before =
        refused.isEmpty()
            ? told.remove(key)
            : told.put(key, told.containsKey(key) ? refused : Map.of());
    refused.forEach(
        (frontend, holder) -> {
          if (before != null && !holder.equals(before.get(frontend))) {
            events.warning(
                owner.reference(),
                "PortInUse",
                "Node "
                    + node
                    + " does not serve "
                    + frontend
                    + ", because "
                    + holder
                    + " holds it. Free the port or choose another.");
          }
        });
    if (!refused.isEmpty() && due.add(key)) {
      timers.after(
          RETRY,
          () -> {
            due.remove(key);
            retry.accept(key);
          });
    }
  }

  public void forget(ObjectKey key) {
    told.remove(key);
  }
}
