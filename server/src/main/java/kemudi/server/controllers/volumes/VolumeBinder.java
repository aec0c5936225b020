package kemudi.server.controllers.volumes;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.storage.StorageClass;
import kemudi.model.client.Client;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.storage.VolumeMatch;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.SeenWrites;

/// Binds claims and releases volumes. A pass makes one write, whose echo brings the next pass.
public final class VolumeBinder implements Component {
  private final Client client;
  private final SeenWrites writes;
  private final Informer<PersistentVolumeClaim> claims;
  private final Informer<PersistentVolume> volumes;
  private final Informer<StorageClass> classes;

  /// Holds both kinds, for one worker: a key without a namespace is a volume's.
  private final WorkQueue<ObjectKey> queue;

  private final EventRecorder events;

  public VolumeBinder(ServerContext context) {
    client = context.client();
    writes = new SeenWrites(context);
    claims = context.informers().of(PersistentVolumeClaim.TYPE);
    volumes = context.informers().of(PersistentVolume.TYPE);
    classes = context.informers().of(StorageClass.TYPE);
    queue = new WorkQueue<>("persistentvolume-controller", context.timers());
    events = new EventRecorder(client, context.timers(), "persistentvolume-controller", "");
  }

  @Override
  public void start() {
    Index<ObjectKey, PersistentVolume> byClaim =
        volumes.index("claim", volume -> VolumeMatch.claimOf(volume).stream().toList());
    Index<String, PersistentVolumeClaim> byVolume =
        claims.index("volume", claim -> List.of(claim.spec().volumeName()));
    claims.onChange(
        claim -> {
          queue.add(claim.key());
          byClaim.get(claim.key()).forEach(volume -> queue.add(volume.key()));
        });
    volumes.onChange(
        volume -> {
          queue.add(volume.key());
          VolumeMatch.claimOf(volume).ifPresentOrElse(queue::add, () -> queueAll(byVolume.get("")));
          queueAll(byVolume.get(volume.name()));
        });
    classes.onChange(_ -> queueAll(byVolume.get("")));
    List.of(claims, volumes, classes).forEach(Informer::awaitSynced);
    queue.serve(
        1,
        key -> {
          if (key.namespace().isEmpty()) {
            volumes.find(key).ifPresent(this::reconcile);
          } else {
            claims
                .find(key)
                .ifPresent(
                    claim ->
                        apply(claim, ClaimPlanner.plan(claim, volumes.list(), classes.list())));
          }
          return Next.DONE;
        });
  }

  private void queueAll(List<PersistentVolumeClaim> some) {
    some.forEach(claim -> queue.add(claim.key()));
  }

  /// The claim is read from the store: a mirror that lags must not get a volume deleted.
  private void reconcile(PersistentVolume volume) {
    Optional<PersistentVolumeClaim> claim =
        VolumeMatch.claimOf(volume)
            .filter(key -> !key.name().isEmpty() && !key.namespace().isEmpty())
            .flatMap(key -> client.find(PersistentVolumeClaim.TYPE, key));
    apply(volume, VolumePlanner.plan(volume, claim));
  }

  private void apply(Resource<?> subject, List<BindStep> steps) {
    for (BindStep step : steps) {
      switch (step) {
        case BindStep.WriteClaim(var before, var after) -> write(before, after);
        case BindStep.WriteVolume(var before, var after) -> write(before, after);
        case BindStep.Note(String reason, String message) ->
            events.normal(subject.reference(), reason, message);
        case BindStep.Warn(String reason, String message) ->
            events.warning(subject.reference(), reason, message);
      }
    }
  }

  private <T extends Resource<T>> void write(T before, T after) {
    if (before.json().object("status").equals(after.json().object("status"))) {
      writes.update(before, after);
    } else {
      writes.updateStatus(before, after);
    }
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
