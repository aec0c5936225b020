package kemudi.server.controllers.endpoints;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kemudi.model.api.discovery.Endpoint;
import kemudi.model.api.discovery.EndpointPort;
import kemudi.model.api.discovery.EndpointSlice;

/// Endpoints that can share a slice, because they have one address family and the same ports.
record Backends(String addressType, List<EndpointPort> ports, List<Endpoint> endpoints) {
  /// Joins those that can share a slice, keeping the order.
  static List<Backends> merge(List<Backends> parts) {
    Map<Backends, List<Endpoint>> groups = new LinkedHashMap<>();
    for (Backends part : parts) {
      groups
          .computeIfAbsent(
              new Backends(part.addressType, part.ports, List.of()), _ -> new ArrayList<>())
          .addAll(part.endpoints);
    }
    return groups.entrySet().stream()
        .map(
            group ->
                new Backends(group.getKey().addressType, group.getKey().ports, group.getValue()))
        .toList();
  }

  static String familyOf(String address) {
    return address.contains(":") ? "IPv6" : "IPv4";
  }

  boolean fit(EndpointSlice slice) {
    return addressType.equals(slice.addressType())
        && Set.copyOf(ports).equals(Set.copyOf(slice.ports()));
  }
}
