package kemudi.server.kinds.build;

import java.io.IOException;
import java.util.List;
import kemudi.model.api.core.Pod;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.build.BuildPods;
import kemudi.model.build.Builds;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.http.Exchange;
import kemudi.server.rules.Subresource;

/// A Build's `log` subresource: waits for the build to start, and then is the log of its pod.
record BuildLog(Client client, Subresource.Connector<Pod> podLogs)
    implements Subresource.Connector<Build> {
  @Override
  public void connect(Build asked, Exchange exchange) throws IOException, InterruptedException {
    if (!Builds.hasStartedOrEnded(asked)
        && exchange.parameters().getOrDefault("nowait", List.of()).contains("true")) {
      exchange.send(204);
      return;
    }
    exchange.onDisconnect(Thread.currentThread()::interrupt);
    Build build = Builds.await(client, asked.key(), Builds::hasStartedOrEnded);
    Pod pod =
        client
            .find(Pod.TYPE, Builds.podKey(build))
            .filter(
                found ->
                    found.isControlledBy(build) && found.annotations().containsKey(BuildPods.ORDER))
            .orElseThrow(
                () ->
                    ApiException.badRequest(
                        "build %s is %s and has no log: %s"
                            .formatted(
                                build.name(),
                                build.status().phase(),
                                build.status().message().isEmpty()
                                    ? "its pod is gone"
                                    : build.status().message())));
    podLogs.connect(pod, exchange);
  }
}
