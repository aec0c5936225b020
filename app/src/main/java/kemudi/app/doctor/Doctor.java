package kemudi.app.doctor;

import java.time.InstantSource;
import java.util.List;
import kemudi.app.doctor.nodes.NodeWalk;
import kemudi.app.doctor.report.Diagnosis;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Sight;
import kemudi.app.doctor.sight.Unseen;
import kemudi.model.api.core.Node;
import kemudi.model.client.Client;

/// Examines a cluster as one user.
public record Doctor(Client client, InstantSource clock) {
  public Diagnosis examine(Target target) {
    try (Sight sight = new Sight(client, clock)) {
      try {
        return new Diagnosis(trails(sight, target));
      } catch (Unseen e) {
        Trail.Step step = new Trail.Step("api", new Verdict.Unknown(e.getMessage()));
        return new Diagnosis(List.of(new Trail("the cluster", List.of(step))));
      }
    }
  }

  private static List<Trail> trails(Sight sight, Target target) {
    return switch (target) {
      case Target.WholeCluster _ ->
          sight.each(sight.list(Node.TYPE, ""), (Node node) -> NodeWalk.of(sight, node.name()));
      case Target.Named(var kind, var key) ->
          switch (kind) {
            case NODE -> List.of(NodeWalk.of(sight, key.name()));
          };
    };
  }
}
