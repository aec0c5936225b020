package kemudi.server.admission.classes;

import java.util.List;
import java.util.stream.Stream;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;
import kemudi.model.api.storage.VolumeAttributesClass;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.context.ServerContext;

/// Takes the finalizer of [StorageProtection] off deleted storage once nothing uses it.
public final class StorageRelease implements Component {
  private record Held(ResourceType<?> type, ObjectKey key) {}

  private final Client client;
  private final Informer<Pod> pods;
  private final Informer<PersistentVolumeClaim> claims;
  private final Informer<PersistentVolume> volumes;
  private final Informer<VolumeAttributesClass> classes;
  private final WorkQueue<Held> queue;

  public StorageRelease(ServerContext context) {
    this.client = context.client();
    this.pods = context.informers().of(Pod.TYPE);
    this.claims = context.informers().of(PersistentVolumeClaim.TYPE);
    this.volumes = context.informers().of(PersistentVolume.TYPE);
    this.classes = context.informers().of(VolumeAttributesClass.TYPE);
    this.queue = new WorkQueue<>("storage protection", context.timers());
  }

  @Override
  public void start() {
    pods.onChange(pod -> claimsOf(pod).forEach(key -> claims.find(key).ifPresent(this::consider)));
    claims.onChange(this::considerWithClasses);
    volumes.onChange(this::considerWithClasses);
    classes.onChange(this::consider);
    queue.serve(2, held -> reconcile(held.type(), held.key()));
  }

  private void considerWithClasses(Resource<?> storage) {
    consider(storage);
    classes.list().forEach(this::consider);
  }

  private void consider(Resource<?> storage) {
    if (storage.isDeleting()) {
      queue.add(new Held(storage.resourceType(), storage.key()));
    }
  }

  private <T extends Resource<T>> Next reconcile(ResourceType<T> type, ObjectKey key) {
    String finalizer = StorageProtection.FINALIZERS.get(type);
    client
        .find(type, key)
        .filter(
            storage ->
                storage.isDeleting()
                    && storage.metadata().finalizers().contains(finalizer)
                    && !isUsed(storage))
        .ifPresent(
            storage ->
                client.update(
                    storage.editMetadata(
                        metadata ->
                            metadata.withFinalizers(
                                metadata.finalizers().stream()
                                    .filter(each -> !each.equals(finalizer))
                                    .toList()))));
    return Next.DONE;
  }

  /// Asks the store, since a mirror may not show a user that has just come.
  private boolean isUsed(Resource<?> storage) {
    return switch (storage) {
      case PersistentVolumeClaim claim ->
          client.list(Pod.TYPE, Query.in(claim.namespace())).items().stream()
              .anyMatch(
                  pod -> !pod.spec().nodeName().isEmpty() && claimsOf(pod).contains(claim.key()));
      case PersistentVolume volume -> volume.status().phase().equals("Bound");
      default ->
          Stream.concat(
                  client.list(PersistentVolume.TYPE, Query.ALL).items().stream()
                      .map(volume -> volume.spec().volumeAttributesClassNameOr("")),
                  client.list(PersistentVolumeClaim.TYPE, Query.ALL).items().stream()
                      .flatMap(claim -> ClaimClasses.attributes(claim).stream()))
              .anyMatch(storage.name()::equals);
    };
  }

  private static List<ObjectKey> claimsOf(Pod pod) {
    return pod.spec().volumes().stream()
        .filter(volume -> volume.persistentVolumeClaim() != null || volume.ephemeral() != null)
        .map(
            volume ->
                volume.ephemeral() != null
                    ? pod.name() + "-" + volume.name()
                    : volume.persistentVolumeClaimOrEmpty().claimName())
        .map(name -> new ObjectKey(pod.namespace(), name))
        .toList();
  }

  @Override
  public void close() {
    queue.close();
  }
}
