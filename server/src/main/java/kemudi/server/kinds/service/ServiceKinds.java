package kemudi.server.kinds.service;

import java.util.List;
import java.util.function.Supplier;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Service;
import kemudi.model.client.Query;
import kemudi.model.net.PortRange;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.server.context.ServerContext;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;

/// The kinds of this package.
public final class ServiceKinds {
  private ServiceKinds() {}

  public static List<KindRules<?>> all(ServerContext context, List<Subresource<Service>> streams) {
    Supplier<PortRange> nodePortRange =
        () ->
            Settings.of(context.client().find(ConfigMap.TYPE, Settings.KEY))
                .get(Setting.NODE_PORT_RANGE);
    Supplier<List<Node>> nodes = () -> context.client().list(Node.TYPE, Query.ALL).items();
    return List.of(
        new ServiceRules(
            context.config().network().services(), nodePortRange, nodes, context.random(), streams),
        new EndpointsRules(),
        new EndpointSliceRules());
  }
}
