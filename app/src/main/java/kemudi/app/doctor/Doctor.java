package kemudi.app.doctor;

import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.doctor.nodes.NodeWalk;
import kemudi.app.doctor.report.Diagnosis;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.sight.Sight;
import kemudi.app.doctor.traffic.TrafficWalks;
import kemudi.app.doctor.workloads.WorkloadWalks;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.openshift.route.Route;
import kemudi.model.client.Client;

/// Examines a cluster as one user.
///
/// @param home the namespace to examine for a user who may not see them all
public record Doctor(Client client, InstantSource clock, String home) {
  public Doctor(Client client, InstantSource clock) {
    this(client, clock, "default");
  }

  public Diagnosis examine(Target target) {
    try (Sight sight = new Sight(client, clock)) {
      return new Diagnosis(Survey.asFarAsSeen(() -> trails(sight, target, Optional.empty())));
    }
  }

  /// Only the home namespace and the nodes, whatever else the user may see.
  public Diagnosis examineHome() {
    try (Sight sight = new Sight(client, clock)) {
      return new Diagnosis(new Survey(sight, home).trailsAtHome());
    }
  }

  private List<Trail> trails(Sight sight, Target target, Optional<Suspect> from) {
    return switch (target) {
      case Target.WholeCluster _ -> new Survey(sight, home).trails();
      case Target.Called(var called, var caller) -> trails(sight, called, Optional.of(caller));
      case Target.Address(var url, var namespace) ->
          TrafficWalks.ofUrl(sight, url, namespace, from);
      case Target.Named(var kind, var key) ->
          switch (kind) {
            case SERVICE -> TrafficWalks.ofService(sight, key, from);
            case INGRESS -> TrafficWalks.ofSite(sight, Ingress.TYPE, key, from);
            case ROUTE -> TrafficWalks.ofSite(sight, Route.TYPE, key, from);
            case POD -> WorkloadWalks.ofPod(sight, key);
            case DEPLOYMENT -> WorkloadWalks.ofDeployment(sight, key);
            case STATEFULSET -> WorkloadWalks.ofStatefulSet(sight, key);
            case DAEMONSET -> WorkloadWalks.ofDaemonSet(sight, key);
            case JOB -> WorkloadWalks.ofJob(sight, key);
            case CRONJOB -> WorkloadWalks.ofCronJob(sight, key);
            case BUILD -> WorkloadWalks.ofBuild(sight, key);
            case NODE ->
                Stream.concat(
                        Stream.of(NodeWalk.of(sight, key.name())),
                        TrafficWalks.ofNetwork(sight, key.name()).stream())
                    .toList();
          };
    };
  }
}
