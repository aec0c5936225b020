package kemudi.server.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kemudi.model.api.core.Pod;
import kemudi.model.client.Verb;
import kemudi.model.http.Exchange;
import kemudi.server.rules.Subresource;

/// A pod's `log` subresource.
public final class PodLogs implements Subresource.Connector<Pod> {
  private static final List<String> PASSED_ON =
      List.of(
          "follow",
          "previous",
          "timestamps",
          "sinceSeconds",
          "sinceTime",
          "tailLines",
          "limitBytes");

  private final NodeAgents agents;

  private PodLogs(NodeAgents agents) {
    this.agents = agents;
  }

  public static Subresource<Pod> subresource(NodeAgents agents) {
    return new Subresource.Connection<>("log", "Pod", Set.of(Verb.GET), new PodLogs(agents));
  }

  @Override
  public void connect(Pod pod, Exchange exchange) throws IOException {
    Map<String, List<String>> given = exchange.parameters();
    String container =
        PodContainers.choose(pod, given.getOrDefault("container", List.of("")).getFirst());
    if (pod.spec().nodeName().isEmpty()) {
      exchange.send(204); // not scheduled, so nothing has been logged
      return;
    }
    String query =
        PASSED_ON.stream()
            .filter(given::containsKey)
            .map(
                name ->
                    name
                        + "="
                        + URLEncoder.encode(requireNonNull(given.get(name)).getFirst(), UTF_8))
            .collect(joining("&"));
    agents.relay(
        pod.spec().nodeName(),
        "/containerLogs/" + pod.key() + "/" + container + "?" + query,
        exchange);
  }
}
