package kemudi.server.metrics;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.core.Node;
import kemudi.model.client.Query;
import kemudi.model.json.JsonObject;
import kemudi.model.object.AnyResource;
import kemudi.model.object.ObjectKey;
import kemudi.server.auth.User;
import kemudi.server.context.ServerContext;

/// What `kubectl top node` reads.
public final class NodeMetricsRules extends MetricsRules {
  private final ServerContext context;
  private final Summaries summaries;

  public NodeMetricsRules(ServerContext context, Summaries summaries) {
    super("NodeMetrics", "nodes", false);
    this.context = context;
    this.summaries = summaries;
  }

  @Override
  public List<AnyResource> compute(String namespace) {
    return measure(context.client().list(Node.TYPE, Query.ALL).items());
  }

  @Override
  public Optional<AnyResource> compute(ObjectKey key, User user) {
    return measure(context.client().find(Node.TYPE, key).stream().toList()).stream().findFirst();
  }

  private List<AnyResource> measure(List<Node> nodes) {
    Map<String, JsonObject> answers = summaries.of(nodes);
    List<AnyResource> measured = new ArrayList<>();
    for (Node node : nodes) {
      JsonObject stats = answers.getOrDefault(node.name(), JsonObject.EMPTY).object("node");
      if (!stats.isEmpty()) {
        JsonObject metrics = about(node, stats, context.timers().instant());
        measured.add(type().view(metrics.with("usage", usage(stats))));
      }
    }
    return measured;
  }

  @Override
  List<JsonObject> users(AnyResource metrics) {
    return List.of(metrics.json());
  }
}
