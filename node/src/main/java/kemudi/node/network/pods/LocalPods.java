package kemudi.node.network.pods;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import kemudi.model.api.core.Pod;
import kemudi.model.control.Informer;
import kemudi.model.object.ObjectKey;

/// This node's pods with their addresses. The node knows an address before the pod's status does,
/// and rules must be in before a container starts, so what it tells here comes first.
public final class LocalPods {
  private final Informer<Pod> informer;
  private final Map<ObjectKey, PodLink> admitted = new ConcurrentHashMap<>();
  private final Map<ObjectKey, PodLink> remembered = new ConcurrentHashMap<>();
  private final List<Consumer<ObjectKey>> handlers = new CopyOnWriteArrayList<>();

  public LocalPods(Informer<Pod> informer) {
    this.informer = informer;
    informer.onEvent(
        (before, after) -> {
          Pod pod = requireNonNull(after == null ? before : after);
          boolean over = after == null || PodLink.hasFinished(after);
          admitted.computeIfPresent(
              pod.key(), (_, link) -> over && link.pod().uid().equals(pod.uid()) ? null : link);
          if (PodLink.differ(before, after)) {
            changed(pod.key());
          }
        });
  }

  /// Notes the address of a pod's sandbox, and returns whether that was news.
  public boolean admit(PodLink link) {
    ObjectKey key = link.pod().key();
    boolean news =
        find(key)
            .filter(
                known ->
                    known.address().equals(link.address())
                        && known.pod().uid().equals(link.pod().uid()))
            .isEmpty();
    admitted.put(key, link);
    changed(key); // even if the informer knows, its handlers may not have been told yet
    return news;
  }

  /// Notes that a pod has no sandbox any more.
  public void release(String uid) {
    drop(admitted, link -> link.pod().uid().equals(uid));
    drop(remembered, link -> link.pod().uid().equals(uid));
  }

  /// Takes these pods to be here until [#forgetRemembered], because the server cannot be asked.
  public void remember(List<Pod> pods) {
    pods.stream()
        .flatMap(pod -> PodLink.of(pod).stream())
        .forEach(
            link -> {
              remembered.put(link.pod().key(), link);
              changed(link.pod().key());
            });
  }

  public void forgetRemembered() {
    drop(remembered, _ -> true);
  }

  private void drop(Map<ObjectKey, PodLink> links, Predicate<PodLink> which) {
    links.forEach(
        (key, link) -> {
          if (which.test(link) && links.remove(key, link)) {
            changed(key);
          }
        });
  }

  public Optional<PodLink> find(ObjectKey key) {
    PodLink link = admitted.get(key);
    Optional<Pod> stored = informer.find(key);
    return link == null
        ? stored.flatMap(PodLink::of).or(() -> Optional.ofNullable(remembered.get(key)))
        : Optional.of(
            new PodLink(
                stored.filter(pod -> pod.uid().equals(link.pod().uid())).orElse(link.pod()),
                link.address()));
  }

  /// All of them, in the order of their names.
  public List<PodLink> list() {
    Set<ObjectKey> keys = new TreeSet<>(admitted.keySet());
    keys.addAll(remembered.keySet());
    informer.list().forEach(pod -> keys.add(pod.key()));
    return keys.stream().flatMap(key -> find(key).stream()).toList();
  }

  /// Calls a handler, which must not block, for each pod now and whenever its rules may change.
  public void onChange(Consumer<ObjectKey> handler) {
    handlers.add(handler);
    list().forEach(link -> handler.accept(link.pod().key()));
  }

  private void changed(ObjectKey key) {
    handlers.forEach(handler -> handler.accept(key));
  }
}
