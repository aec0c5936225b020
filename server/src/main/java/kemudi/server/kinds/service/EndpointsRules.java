package kemudi.server.kinds.service;

import java.util.ArrayList;
import java.util.List;
import kemudi.model.api.core.EndpointAddress;
import kemudi.model.api.core.EndpointPort;
import kemudi.model.api.core.EndpointSubset;
import kemudi.model.api.core.Endpoints;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.AddressChecks;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.PortChecks;

/// The Endpoints kind.
final class EndpointsRules implements KindRules<Endpoints> {
  private static final Traits TRAITS =
      Traits.USUAL
          .shortNames("ep")
          .called("endpoints", "EndpointsList")
          .with(Trait.CREATED_BY_UPDATE, Trait.QUALIFIED_FINALIZERS);

  @Override
  public ResourceType<Endpoints> type() {
    return Endpoints.TYPE;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public Endpoints withDefaults(Endpoints endpoints) {
    return endpoints.editEachOfSubsets(
        subset ->
            subset.editEachOfPorts(
                port -> port.protocol().isEmpty() ? port.withProtocol("TCP") : port));
  }

  @Override
  public void validate(Endpoints endpoints, FieldErrors errors) {
    errors
        .at("subsets")
        .each(
            endpoints.subsets(),
            (subset, at) -> {
              if (subset.addresses().isEmpty() && subset.notReadyAddresses().isEmpty()) {
                at.required("must specify `addresses` or `notReadyAddresses`");
              }
              at.at("addresses").each(subset.addresses(), EndpointsRules::address);
              at.at("notReadyAddresses").each(subset.notReadyAddresses(), EndpointsRules::address);
              at.at("ports")
                  .each(
                      subset.ports(),
                      (port, place) -> {
                        if (!port.name().isEmpty() || subset.ports().size() > 1) {
                          EndpointChecks.portName(port.name(), place.at("name"));
                        }
                        PortChecks.number(port.port(), place.at("port"));
                        PortChecks.protocol(port.protocol(), place.at("protocol"));
                        EndpointChecks.appProtocol(port.appProtocol(), place.at("appProtocol"));
                      });
            });
  }

  private static void address(EndpointAddress address, FieldErrors errors) {
    AddressChecks.routable(address.ip(), errors.at("ip"));
    EndpointChecks.names(
        address.hostname().isEmpty() ? null : address.hostname(), address.nodeName(), errors);
  }

  @Override
  public List<String> warnings(Endpoints endpoints) {
    return List.of("v1 Endpoints is deprecated in v1.33+; use discovery.k8s.io/v1 EndpointSlice");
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
