package kemudi.server.controllers.images;

import kemudi.model.api.core.Namespace;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.client.Client;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.image.Repositories;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.Finalizers;
import kemudi.server.images.TagHistory;
import kemudi.server.kinds.images.ImageStreamRules;

/// Shows each repository `NAMESPACE/NAME` as an ImageStream, and deletes the repository with it.
public final class StreamFollower implements Component {
  private final ServerContext context;
  private final Client client;
  private final Repositories repositories;
  private final WorkQueue<ObjectKey> queue;

  public StreamFollower(ServerContext context, Repositories repositories) {
    this.context = context;
    this.client = context.client();
    this.repositories = repositories;
    this.queue = new WorkQueue<>("image streams", context.timers());
  }

  @Override
  public void start() {
    repositories.onChange(queue::add);
    context.informers().of(ImageStream.TYPE).onChange(stream -> queue.add(stream.key()));
    queue.serve(2, this::reconcile);
  }

  /// The stream is read before the repository, so that a write from an older repository conflicts.
  private Next reconcile(ObjectKey key) {
    ImageStream stream = client.find(ImageStream.TYPE, key).orElse(null);
    if (stream == null) {
      if (isOpen(key.namespace())
          && ImageStreamRules.NAME.accepts(key.name())
          && !repositories.tags(key).isEmpty()) {
        client.createIfAbsent(ImageStream.TYPE.named(key));
      }
    } else if (!stream.isDeleting()) {
      ImageStream current =
          TagHistory.following(
              stream,
              repositories.tags(key),
              digest -> repositories.holds(key, digest),
              context.timers().instant());
      if (!current.equals(stream)) {
        client.updateStatus(current);
      }
    } else if (Finalizers.has(stream, ImageStreamRules.FINALIZER)) {
      repositories.delete(key);
      client.update(Finalizers.without(stream, ImageStreamRules.FINALIZER));
    }
    return Next.DONE;
  }

  private boolean isOpen(String namespace) {
    return client
        .find(Namespace.TYPE, ObjectKey.cluster(namespace))
        .filter(found -> !found.isDeleting())
        .isPresent();
  }

  @Override
  public void close() {
    queue.close();
  }
}
