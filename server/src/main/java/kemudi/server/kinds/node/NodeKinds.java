package kemudi.server.kinds.node;

import java.util.List;
import kemudi.model.api.core.Node;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;

/// The kinds of this package.
public final class NodeKinds {
  private NodeKinds() {}

  public static List<KindRules<?>> all(List<Subresource<Node>> streams) {
    return List.of(new NodeRules(streams));
  }
}
