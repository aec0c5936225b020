package kemudi.server.kinds.node;

import java.util.List;
import kemudi.server.rules.KindRules;

/// The kinds of this package.
public final class NodeKinds {
  private NodeKinds() {}

  public static List<KindRules<?>> all() {
    return List.of(new NodeRules());
  }
}
