package kemudi.server.kinds.service;

import java.util.ArrayList;
import java.util.List;
import kemudi.model.api.core.EndpointPort;
import kemudi.model.api.core.EndpointSubset;
import kemudi.model.api.core.Endpoints;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;

/// The Endpoints kind.
final class EndpointsRules implements KindRules<Endpoints> {
  @Override
  public ResourceType<Endpoints> type() {
    return Endpoints.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL
        .shortNames("ep")
        .called("endpoints", "EndpointsList")
        .with(Trait.CREATED_BY_UPDATE, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public Endpoints withDefaults(Endpoints endpoints) {
    return endpoints.editEachOfSubsets(
        subset ->
            subset.editEachOfPorts(
                port -> port.protocol().isEmpty() ? port.withProtocol("TCP") : port));
  }

  @Override
  public List<Column<Endpoints>> columns() {
    return List.of(
        Column.objectName(), Column.text("Endpoints", EndpointsRules::shown), Column.age());
  }

  private static String shown(Endpoints endpoints) {
    List<String> all = new ArrayList<>();
    for (EndpointSubset subset : endpoints.subsets()) {
      if (subset.ports().isEmpty()) {
        subset.addresses().forEach(address -> all.add(address.ip()));
      }
      for (EndpointPort port : subset.ports()) {
        subset
            .addresses()
            .forEach(
                address ->
                    all.add(
                        (address.ip().contains(":") ? "[" + address.ip() + "]" : address.ip())
                            + ":"
                            + port.port()));
      }
    }
    return Abridged.of(all, endpoints.subsets().isEmpty() ? "<none>" : "");
  }
}
