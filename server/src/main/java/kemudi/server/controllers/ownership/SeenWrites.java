package kemudi.server.controllers.ownership;

import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.Client;
import kemudi.model.control.Informers;
import kemudi.model.object.Resource;
import kemudi.server.context.ServerContext;

/// Writes that return once the shared informer shows them, so that no later pass acts on what was
/// true before. Only for kinds that the controller mirrors.
public final class SeenWrites {
  private final Client client;
  private final Informers informers;

  public SeenWrites(ServerContext context) {
    client = context.client();
    informers = context.informers();
  }

  public <T extends Resource<T>> T create(T object) {
    return seen(client.create(object));
  }

  /// Writes `after` unless it is the same as `before`, and returns what is stored.
  public <T extends Resource<T>> T update(T before, T after) {
    return after.equals(before) ? before : seen(client.update(after));
  }

  /// Like [#update], for the status.
  public <T extends Resource<T>> T updateStatus(T before, T after) {
    return after.equals(before) ? before : seen(client.updateStatus(after));
  }

  /// Deletes an object, and in the background its dependents. Returns whether it was still there.
  public <T extends Resource<T>> boolean delete(T object) {
    boolean found = client.delete(object, DeleteOptions.EMPTY.withPropagationPolicy("Background"));
    informers.of(object.resourceType()).awaitDeleting(object);
    return found;
  }

  private <T extends Resource<T>> T seen(T written) {
    informers.of(written.resourceType()).awaitSeen(written);
    return written;
  }
}
