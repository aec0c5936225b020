package kemudi.server.metrics;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.client.Query;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.object.AnyResource;
import kemudi.model.object.ObjectKey;
import kemudi.model.workload.PodFacts;
import kemudi.server.auth.User;
import kemudi.server.context.ServerContext;

/// What `kubectl top pod` and the autoscaler read. Only the node that a pod is bound to is believed
/// about it.
public final class PodMetricsRules extends MetricsRules {
  private final ServerContext context;
  private final Summaries summaries;

  public PodMetricsRules(ServerContext context, Summaries summaries) {
    super("PodMetrics", "pods", true);
    this.context = context;
    this.summaries = summaries;
  }

  @Override
  public List<AnyResource> compute(String namespace) {
    return measure(context.client().list(Pod.TYPE, Query.in(namespace)).items());
  }

  @Override
  public Optional<AnyResource> compute(ObjectKey key, User user) {
    return measure(context.client().find(Pod.TYPE, key).stream().toList()).stream().findFirst();
  }

  /// A pod as one node knows it.
  private record Placed(String node, String uid) {}

  private List<AnyResource> measure(List<Pod> all) {
    List<Pod> pods =
        all.stream()
            .filter(pod -> !pod.spec().nodeName().isEmpty() && !PodFacts.isFinished(pod))
            .toList();
    Map<Placed, JsonObject> reported = new HashMap<>();
    summaries
        .of(nodesOf(pods))
        .forEach(
            (node, summary) -> {
              for (JsonObject stats : summary.array("pods").objects()) {
                reported.put(new Placed(node, stats.object("podRef").string("uid")), stats);
              }
            });
    List<AnyResource> measured = new ArrayList<>();
    for (Pod pod : pods) {
      // A mirror names the static pod that it stands for.
      String uid = pod.annotations().getOrDefault(PodFacts.MIRROR, pod.uid());
      List<JsonObject> containers =
          reported
              .getOrDefault(new Placed(pod.spec().nodeName(), uid), JsonObject.EMPTY)
              .array("containers")
              .objects();
      if (!containers.isEmpty()) {
        measured.add(metrics(pod, containers));
      }
    }
    return measured;
  }

  private List<Node> nodesOf(List<Pod> pods) {
    return pods.stream()
        .map(pod -> ObjectKey.cluster(pod.spec().nodeName()))
        .distinct()
        .flatMap(key -> context.client().find(Node.TYPE, key).stream())
        .toList();
  }

  private AnyResource metrics(Pod pod, List<JsonObject> containers) {
    JsonArray usages =
        JsonArray.from(
            containers,
            stats -> JsonObject.of("name", stats.string("name")).with("usage", usage(stats)));
    return type()
        .view(
            about(pod, containers.getFirst(), context.timers().instant())
                .with("containers", usages));
  }

  @Override
  List<JsonObject> users(AnyResource metrics) {
    return metrics.json().array("containers").objects();
  }
}
