package kemudi.app.daemon;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.net.NodeAddresses;
import kemudi.server.Fellowship;

/// The cluster's nodes and pods in brief, for `status`.
final class ClusterStatus {
  private ClusterStatus() {}

  static JsonObject of(Client client) {
    List<Pod> pods = client.list(Pod.TYPE, Query.ALL).items();
    Map<String, Json> phases = new TreeMap<>();
    pods.stream()
        .collect(Collectors.groupingBy(pod -> pod.status().phase(), Collectors.counting()))
        .forEach((phase, count) -> phases.put(phase, Json.of(count)));
    return JsonObject.of("pods", JsonObject.from(phases))
        .with(
            "nodes",
            JsonArray.from(client.list(Node.TYPE, Query.ALL).items(), ClusterStatus::summary));
  }

  static JsonObject summary(Fellowship.Server server) {
    return JsonObject.of("name", server.name())
        .with("address", server.address().toString())
        .with("alive", server.alive())
        .with("leads", server.leads());
  }

  private static JsonObject summary(Node node) {
    Optional<String> why = whyNotReady(node);
    return JsonObject.of("name", node.name())
        .with("address", NodeAddresses.shown(node))
        .with("ready", why.isEmpty())
        .with("reason", why.orElse(""));
  }

  static Optional<String> whyNotReady(Node node) {
    return node.status().conditions().stream()
        .filter(condition -> condition.type().equals("Ready"))
        .findFirst()
        .map(
            ready ->
                ready.status().equals("True")
                    ? Optional.<String>empty()
                    : Optional.of(ready.message()))
        .orElse(Optional.of("it has not reported yet"));
  }
}
