package kemudi.server.controllers.bootstrap;

import java.util.List;
import kemudi.model.client.ApiException;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ResourceType;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.Batches;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Keeps the [ClusterFixtures] in place.
public final class Bootstrap implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(Bootstrap.class);

  private final ServerContext context;
  private final List<ResourceType<?>> served;
  private final WorkQueue<Fixture<?>> queue;
  private final List<Fixture<?>> apiBackends;
  private volatile List<IpAddress> servers;
  private boolean keepsApiBackends;

  public Bootstrap(ServerContext context, List<ResourceType<?>> served, List<IpAddress> live) {
    this.served = served;
    this.context = context;
    servers = live;
    apiBackends = ClusterFixtures.apiBackends(() -> servers, context.config().port());
    queue = new WorkQueue<>("bootstrap", context.timers());
  }

  @Override
  public void start() {
    for (List<Fixture<?>> stage :
        List.of(
            ClusterFixtures.foundations(context.config().network(), context.timers().instant()),
            ClusterFixtures.services(context.config()))) {
      Batches.atOnce(
          stage.stream()
              .filter(fixture -> served.contains(fixture.wanted().resourceType()))
              .toList(),
          this::establish);
    }
    moveApi(servers);
    queue.serve(
        1,
        fixture -> {
          fixture.ensure(context.client());
          return Next.DONE;
        });
  }

  /// Points the API's Service at the servers that are alive.
  public synchronized void moveApi(List<IpAddress> now) {
    // No pod could reach a server on loopback, and the API refuses such an endpoint.
    if (now.isEmpty() || now.stream().anyMatch(IpAddress::isLoopback)) {
      return;
    }
    servers = now;
    if (keepsApiBackends) {
      apiBackends.forEach(queue::add);
    } else {
      keepsApiBackends = true;
      Batches.atOnce(apiBackends, this::establish);
    }
  }

  /// A refusal, such as that of a webhook whose pod is not up yet, must not keep the server from
  /// starting: nobody could then remove its cause.
  private void establish(Fixture<?> fixture) {
    fixture.watch(context.informers(), () -> queue.add(fixture));
    try {
      fixture.ensure(context.client());
    } catch (ApiException e) {
      LOG.warn(
          "cannot write {} {} yet: {}",
          fixture.wanted().resourceType().kind(),
          fixture.wanted().key(),
          e.getMessage());
      queue.add(fixture);
    }
  }

  @Override
  public void close() {
    queue.close();
  }
}
