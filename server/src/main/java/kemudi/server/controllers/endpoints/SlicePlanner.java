package kemudi.server.controllers.endpoints;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.discovery.Endpoint;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.api.meta.ObjectMeta;

/// Packs endpoints into slices. An endpoint stays in the slice that it is in, so that a change to
/// one pod rewrites one slice, and no reader ever misses an endpoint that is moving.
final class SlicePlanner {
  static final int CAPACITY = 100;

  /// Slices to create, which have no name, or to update; and, after those, slices to delete.
  record Plan(List<EndpointSlice> write, List<EndpointSlice> delete) {}

  /// Host-network pods of one node share an address, so the pod is part of an endpoint's identity.
  private record Identity(List<String> addresses, String target) {
    static Identity of(Endpoint endpoint) {
      return new Identity(List.copyOf(endpoint.addresses()), endpoint.targetRefOrEmpty().name());
    }
  }

  private SlicePlanner() {}

  /// Plans the slices of one owner, which all get `metadata`. Backends without endpoints get one
  /// empty slice, which tells readers that there are none.
  static Plan plan(ObjectMeta metadata, List<Backends> wanted, List<EndpointSlice> existing) {
    List<EndpointSlice> unused = new ArrayList<>(existing);
    unused.sort(Comparator.comparing(EndpointSlice::name));
    List<EndpointSlice> packed = new ArrayList<>();
    for (Backends backends : wanted) {
      packed.addAll(pack(backends, unused));
    }
    List<EndpointSlice> write = new ArrayList<>();
    for (EndpointSlice slice : packed) {
      EndpointSlice named =
          slice.name().isEmpty() ? recycle(slice.withMetadata(metadata), unused) : slice;
      EndpointSlice labelled = named.editMetadata(own -> own.withLabels(metadata.labels()));
      if (!existing.contains(labelled)) {
        write.add(labelled);
      }
    }
    return new Plan(write, unused);
  }

  private static List<EndpointSlice> pack(Backends backends, List<EndpointSlice> unused) {
    Map<Identity, Endpoint> homeless = new LinkedHashMap<>();
    backends.endpoints().forEach(endpoint -> homeless.putIfAbsent(Identity.of(endpoint), endpoint));
    List<EndpointSlice> slices = new ArrayList<>();
    for (EndpointSlice slice : unused.stream().filter(backends::fit).toList()) {
      List<Endpoint> staying = new ArrayList<>();
      for (Endpoint endpoint : slice.endpoints()) {
        Optional.ofNullable(homeless.remove(Identity.of(endpoint))).ifPresent(staying::add);
      }
      if (!staying.isEmpty() || (backends.endpoints().isEmpty() && slices.isEmpty())) {
        unused.remove(slice);
        slices.add(staying.equals(slice.endpoints()) ? slice : slice.withEndpoints(staying));
      }
    }
    Deque<Endpoint> rest = new ArrayDeque<>(homeless.values());
    slices.replaceAll(slice -> fill(slice, rest));
    while (!rest.isEmpty() || slices.isEmpty()) {
      slices.add(
          fill(
              EndpointSlice.EMPTY
                  .withAddressType(backends.addressType())
                  .withPorts(backends.ports()),
              rest));
    }
    return slices;
  }

  private static EndpointSlice fill(EndpointSlice slice, Deque<Endpoint> rest) {
    List<Endpoint> endpoints = new ArrayList<>(slice.endpoints());
    while (endpoints.size() < CAPACITY && !rest.isEmpty()) {
      endpoints.add(rest.remove());
    }
    return endpoints.size() == slice.endpoints().size() ? slice : slice.withEndpoints(endpoints);
  }

  /// One update does for a creation and a deletion, except that the address type cannot change.
  private static EndpointSlice recycle(EndpointSlice fresh, List<EndpointSlice> unused) {
    Optional<EndpointSlice> spare =
        unused.stream()
            .filter(slice -> slice.addressType().equals(fresh.addressType()))
            .findFirst();
    spare.ifPresent(unused::remove);
    return spare.map(slice -> fresh.withMetadata(slice.metadata())).orElse(fresh);
  }
}
