package kemudi.server.controllers.ownership;

import java.util.List;
import kemudi.model.api.core.Pod;
import kemudi.model.client.ApiException;
import kemudi.model.control.EventRecorder;
import kemudi.model.object.Resource;

/// Creates and deletes an owner's pods, and tells of it in the owner's Events.
public final class PodWrites {
  private final SeenWrites writes;
  private final EventRecorder events;

  public PodWrites(SeenWrites writes, EventRecorder events) {
    this.writes = writes;
    this.events = events;
  }

  /// Throws at the first refusal, unless that is because the namespace is being deleted.
  public void create(Resource<?> owner, List<Pod> pods) {
    try {
      Batches.slowStart(
          pods,
          pod ->
              events.normal(
                  owner.reference(),
                  "SuccessfulCreate",
                  "Created pod: " + writes.create(pod).name()));
    } catch (ApiException e) {
      if (!e.hasCause("NamespaceTerminating")) {
        events.warning(owner.reference(), "FailedCreate", "Error creating: " + e.getMessage());
        throw e;
      }
    }
  }

  public void delete(Resource<?> owner, List<Pod> pods) {
    try {
      Batches.atOnce(
          pods,
          pod -> {
            if (writes.delete(pod)) {
              events.normal(owner.reference(), "SuccessfulDelete", "Deleted pod: " + pod.name());
            }
          });
    } catch (ApiException e) {
      events.warning(owner.reference(), "FailedDelete", "Error deleting: " + e.getMessage());
      throw e;
    }
  }
}
