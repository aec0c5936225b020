package kemudi.server.controllers.volumes;

import java.util.List;
import java.util.function.Predicate;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.storage.Claims;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.Finalizers;
import kemudi.server.controllers.ownership.SeenWrites;

/// Holds back the deletion of a claim that a pod uses, and of a volume that is bound.
public final class VolumeProtection implements Component {
  private static final String CLAIM = "kubernetes.io/pvc-protection";
  private static final String VOLUME = "kubernetes.io/pv-protection";

  private final Client client;
  private final SeenWrites writes;
  private final Informer<PersistentVolumeClaim> claims;
  private final Informer<PersistentVolume> volumes;
  private final Informer<Pod> pods;
  private final Index<ObjectKey, Pod> users;

  /// A key without a namespace is a volume's.
  private final WorkQueue<ObjectKey> queue;

  public VolumeProtection(ServerContext context) {
    client = context.client();
    writes = new SeenWrites(context);
    claims = context.informers().of(PersistentVolumeClaim.TYPE);
    volumes = context.informers().of(PersistentVolume.TYPE);
    pods = context.informers().of(Pod.TYPE);
    users = Claims.users(pods);
    queue = new WorkQueue<>("volume protection", context.timers());
  }

  @Override
  public void start() {
    claims.onChange(claim -> queue.add(claim.key()));
    volumes.onChange(volume -> queue.add(volume.key()));
    pods.onChange(pod -> Claims.usedBy(pod).forEach(queue::add));
    List.of(claims, volumes, pods).forEach(Informer::awaitSynced);
    queue.serve(
        2,
        key -> {
          if (key.namespace().isEmpty()) {
            volumes
                .find(key)
                .ifPresent(
                    volume ->
                        protect(volume, VOLUME, each -> each.status().phase().equals("Bound")));
          } else {
            claims.find(key).ifPresent(claim -> protect(claim, CLAIM, this::isInUse));
          }
          return Next.DONE;
        });
  }

  private <T extends Resource<T>> void protect(T object, String finalizer, Predicate<T> inUse) {
    if (!object.isDeleting()) {
      writes.update(object, Finalizers.with(object, finalizer));
    } else if (Finalizers.has(object, finalizer) && !inUse.test(object)) {
      writes.update(object, Finalizers.without(object, finalizer));
    }
  }

  /// The store has the last word, since the mirror may not yet show a pod that was just bound.
  private boolean isInUse(PersistentVolumeClaim claim) {
    return users.get(claim.key()).stream().anyMatch(pod -> holds(pod, claim))
        || client.list(Pod.TYPE, Query.in(claim.namespace())).items().stream()
            .anyMatch(pod -> holds(pod, claim));
  }

  /// A pod that its node has let go of may be waiting, in the foreground, for its own claim to go.
  private static boolean holds(Pod pod, PersistentVolumeClaim claim) {
    boolean letGo = pod.isDeleting() && pod.metadata().deletionGracePeriodSecondsOr(1L) == 0;
    return !pod.spec().nodeName().isEmpty()
        && Claims.usedBy(pod).contains(claim.key())
        && !(letGo && claim.isControlledBy(pod));
  }

  @Override
  public void close() {
    queue.close();
  }
}
