package kemudi.app.doctor;

import java.util.List;
import java.util.function.Supplier;
import kemudi.app.doctor.cluster.ApiWalk;
import kemudi.app.doctor.nodes.NodeWalk;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Sight;
import kemudi.app.doctor.sight.Unseen;
import kemudi.app.doctor.traffic.TrafficWalks;
import kemudi.app.doctor.workloads.WorkloadWalks;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;

/// The whole cluster, or as much of it as the caller may see. What others rest on comes first.
///
/// @param home the namespace to examine for a user who may not see them all
record Survey(Sight sight, String home) {
  List<Trail> trails() {
    List<Supplier<List<Trail>>> parts =
        seesAllNamespaces()
            ? List.of(
                this::nodes,
                this::api,
                () -> WorkloadWalks.ofCluster(sight),
                () -> TrafficWalks.ofCluster(sight))
            : List.of(
                this::nodes,
                () -> WorkloadWalks.ofNamespace(sight, home),
                () -> TrafficWalks.ofNamespace(sight, home),
                () ->
                    unseen(
                        "you may not list all pods, so only namespace " + home + " was examined"));
    return walk(parts);
  }

  /// The home namespace alone, with the nodes that it rests on.
  List<Trail> trailsAtHome() {
    return walk(
        List.of(
            this::nodes,
            () -> WorkloadWalks.ofNamespace(sight, home),
            this::networks,
            () -> TrafficWalks.ofNamespace(sight, home)));
  }

  private List<Trail> walk(List<Supplier<List<Trail>>> parts) {
    return sight.each(parts, Survey::asFarAsSeen).stream()
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  private boolean seesAllNamespaces() {
    try {
      sight.list(Pod.TYPE, "");
      return true;
    } catch (Unseen e) {
      return !e.isForbidden();
    }
  }

  private List<Trail> nodes() {
    return sight.each(sight.list(Node.TYPE, ""), (Node node) -> NodeWalk.of(sight, node.name()));
  }

  private List<Trail> networks() {
    return sight
        .each(sight.list(Node.TYPE, ""), (Node node) -> TrafficWalks.ofNetwork(sight, node.name()))
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  private List<Trail> api() {
    return List.of(ApiWalk.of(sight));
  }

  static List<Trail> asFarAsSeen(Supplier<List<Trail>> part) {
    try {
      return part.get();
    } catch (Unseen e) {
      return unseen(e.getMessage());
    }
  }

  private static List<Trail> unseen(String why) {
    return List.of(
        new Trail("the cluster", List.of(new Trail.Step("api", new Verdict.Unknown(why)))));
  }
}
