package kemudi.server.kinds.apps;

import java.util.List;
import kemudi.server.rules.KindRules;

/// The kinds of this package.
public final class AppsKinds {
  private AppsKinds() {}

  public static List<KindRules<?>> all() {
    return List.of(new DeploymentRules(), new ReplicaSetRules());
  }
}
