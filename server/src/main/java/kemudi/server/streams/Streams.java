package kemudi.server.streams;

import io.vertx.core.http.HttpClientOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.client.Verb;
import kemudi.model.http.Tls;
import kemudi.server.context.ServerContext;
import kemudi.server.rules.Subresource;

/// The subresources that this package serves, for the kinds to list.
public final class Streams implements AutoCloseable {
  private final NodeAgents agents;
  private final Dialer anonymous;
  private final ProxyTargets targets;

  public Streams(ServerContext context, NodeAgents agents) {
    this.agents = agents;
    // As upstream, a proxy does not check certificates: a pod's own names no address of its.
    this.anonymous =
        new Dialer(
            context.vertx(),
            () ->
                new HttpClientOptions()
                    .setConnectTimeout(5000)
                    .setSslEngineOptions(Tls.engine())
                    .setTrustAll(true)
                    .setVerifyHost(false));
    this.targets = new ProxyTargets(context.client(), context.random(), agents, anonymous);
  }

  public List<Subresource<Pod>> ofPods() {
    List<Subresource<Pod>> all = new ArrayList<>(new PodSessions(agents).subresources());
    all.add(new Subresource.Connection<>("log", "Pod", Set.of(Verb.GET), new PodLogs(agents)));
    all.add(new Proxy<>(Pod.TYPE, targets::ofPod).subresource());
    return all;
  }

  /// Serves a pod's log, for a kind whose log is that of a pod.
  public Subresource.Connector<Pod> podLogs() {
    return new PodLogs(agents);
  }

  public NodeAgents agents() {
    return agents;
  }

  public List<Subresource<Service>> ofServices() {
    return List.of(new Proxy<>(Service.TYPE, targets::ofService).subresource());
  }

  public List<Subresource<Node>> ofNodes() {
    return List.of(new Proxy<>(Node.TYPE, targets::ofNode).subresource());
  }

  @Override
  public void close() {
    anonymous.close();
  }
}
