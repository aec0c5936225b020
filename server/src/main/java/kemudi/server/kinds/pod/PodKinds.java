package kemudi.server.kinds.pod;

import java.util.List;
import kemudi.model.api.core.Pod;
import kemudi.server.context.ServerContext;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;

/// The kinds of this package.
public final class PodKinds {
  private PodKinds() {}

  /// Takes the subresources of a pod that reach its node, such as `log`.
  public static List<KindRules<?>> all(ServerContext context, List<Subresource<Pod>> connections) {
    return List.of(
        new PodRules(context.client(), connections),
        new BindingRules(context.client()),
        new PodTemplateRules());
  }
}
