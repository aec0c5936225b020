package kemudi.server.kinds.apps;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import kemudi.server.rules.KindRules;

/// The kinds of this package.
public final class AppsKinds {
  private AppsKinds() {}

  /// The retired versions come last, so that clients prefer `apps/v1`.
  public static List<KindRules<?>> all() {
    var deployments = new DeploymentRules();
    var replicaSets = new ReplicaSetRules();
    var statefulSets = new StatefulSetRules();
    var daemonSets = new DaemonSetRules();
    List<KindRules<?>> kinds =
        new ArrayList<>(
            List.of(
                new ReplicationControllerRules(),
                deployments,
                replicaSets,
                statefulSets,
                daemonSets,
                new ControllerRevisionRules()));
    kinds.addAll(retired("apps", "v1beta2", deployments, replicaSets, statefulSets, daemonSets));
    kinds.addAll(retired("apps", "v1beta1", deployments, statefulSets));
    kinds.addAll(retired("extensions", "v1beta1", deployments, replicaSets, daemonSets));
    return List.copyOf(kinds);
  }

  private static List<KindRules<?>> retired(String group, String version, KindRules<?>... kinds) {
    return Arrays.stream(kinds)
        .<KindRules<?>>map(kind -> RetiredVersion.of(group, version, kind))
        .toList();
  }
}
