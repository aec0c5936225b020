package kemudi.server.controllers.images;

import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.client.Client;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.image.PullSpecs;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.context.ServerContext;
import kemudi.server.images.TriggerAnnotation;

/// Moves the workloads of one kind that have a [TriggerAnnotation] to the new images of their tags.
public final class AnnotationTriggers<T extends Resource<T>> implements Component {
  private final Client client;
  private final Informer<T> workloads;
  private final Informer<ImageStream> streams;
  private final WorkQueue<ObjectKey> queue;

  public AnnotationTriggers(ServerContext context, ResourceType<T> type) {
    this.client = context.client();
    this.workloads = context.informers().of(type);
    this.streams = context.informers().of(ImageStream.TYPE);
    this.queue = new WorkQueue<>("image triggers of " + type.resource(), context.timers());
  }

  @Override
  public void start() {
    Index<ObjectKey, T> byStream =
        workloads.index(
            "image trigger", workload -> TriggerAnnotation.of(workload.json()).streams());
    workloads.onChange(
        workload -> {
          if (workload.annotations().containsKey(TriggerAnnotation.KEY)) {
            queue.add(workload.key());
          }
        });
    streams.onChange(
        stream -> byStream.get(stream.key()).forEach(workload -> queue.add(workload.key())));
    queue.serve(
        1,
        key ->
            workloads
                .find(key)
                .filter(workload -> !workload.isDeleting())
                .map(this::reconcile)
                .orElse(Next.DONE));
  }

  private Next reconcile(T workload) {
    JsonObject current =
        TriggerAnnotation.of(workload.json())
            .applyTo(workload.json(), new PullSpecs(streams::find));
    if (!current.equals(workload.json())) {
      client.update(workloads.type().view(current));
    }
    return Next.DONE;
  }

  @Override
  public void close() {
    queue.close();
  }
}
