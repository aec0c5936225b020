package kemudi.server.controllers.volumes;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.PersistentVolumeClaimTemplate;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Volume;
import kemudi.model.client.ApiException;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.model.storage.Claims;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.SeenWrites;

/// Makes the claim of each generic ephemeral volume. Its pod owns it, so the two go together.
public final class EphemeralClaims implements Component {
  private final SeenWrites writes;
  private final Informer<Pod> pods;
  private final Informer<PersistentVolumeClaim> claims;
  private final WorkQueue<ObjectKey> queue;
  private final EventRecorder events;

  public EphemeralClaims(ServerContext context) {
    writes = new SeenWrites(context);
    pods = context.informers().of(Pod.TYPE);
    claims = context.informers().of(PersistentVolumeClaim.TYPE);
    queue = new WorkQueue<>("ephemeral volumes", context.timers());
    events = new EventRecorder(context.client(), context.timers(), "ephemeral_volume", "");
  }

  @Override
  public void start() {
    Index<ObjectKey, Pod> users = Claims.users(pods);
    pods.onChange(
        pod -> {
          if (pod.spec().volumes().stream().anyMatch(volume -> volume.ephemeral() != null)) {
            queue.add(pod.key());
          }
        });
    claims.onChange(claim -> users.get(claim.key()).forEach(pod -> queue.add(pod.key())));
    List.of(pods, claims).forEach(Informer::awaitSynced);
    queue.serve(
        2,
        key -> {
          pods.find(key)
              .filter(pod -> !pod.isDeleting())
              .ifPresent(
                  pod ->
                      pod.spec().volumes().stream()
                          .filter(volume -> volume.ephemeral() != null)
                          .forEach(volume -> provide(pod, volume)));
          return Next.DONE;
        });
  }

  private void provide(Pod pod, Volume volume) {
    ObjectKey key = Claims.behind(pod, volume).orElseThrow();
    Optional<PersistentVolumeClaim> present = claims.find(key);
    if (present.isPresent()) {
      Claims.foreign(pod, volume, present.get()).ifPresent(why -> complain(pod, volume, why));
      return;
    }
    PersistentVolumeClaimTemplate template = volume.ephemeralOrEmpty().volumeClaimTemplateOrEmpty();
    try {
      writes.create(
          PersistentVolumeClaim.TYPE
              .named(key)
              .editMetadata(
                  metadata ->
                      metadata
                          .withLabels(template.metadata().labels())
                          .withAnnotations(template.metadata().annotations())
                          .addToOwnerReferences(pod.asController()))
              .withSpec(template.spec()));
    } catch (ApiException e) {
      complain(pod, volume, e.getMessage());
      throw e;
    }
  }

  private void complain(Pod pod, Volume volume, String why) {
    events.warning(
        pod.reference(), "FailedBinding", "ephemeral volume " + volume.name() + ": " + why);
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
