package kemudi.server.services;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.core.ServiceSpec;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.object.ObjectKey;
import kemudi.server.context.ServerContext;

/// Picks a ready endpoint of a Service. It goes past the cluster IP, which works only where a
/// node's rules are in place.
public final class ServiceResolver {
  private static final String SERVICE_LABEL = "kubernetes.io/service-name";

  private final Informer<Service> services;
  private final Informer<EndpointSlice> slices;
  private final Index<ObjectKey, EndpointSlice> slicesByService;
  private final RandomGenerator random;
  private final boolean podsAreSimulated;

  /// Where to connect. The host is an IP address, or the name that an ExternalName Service gives.
  public record Address(String host, int port) {}

  /// Says why a Service cannot be reached.
  public static final class Unresolved extends IOException {
    private final String reason;

    Unresolved(String reason, String message) {
      super(message);
      this.reason = reason;
    }

    /// `ServiceNotFound`, `ServicePortError` or `MissingEndpoints`, as conditions have it.
    public String reason() {
      return reason;
    }
  }

  public ServiceResolver(ServerContext context) {
    this.services = context.informers().of(Service.TYPE);
    this.slices = context.informers().of(EndpointSlice.TYPE);
    this.slicesByService = slices.index("resolved service", slice -> List.of(serviceOf(slice)));
    this.random = context.random();
    this.podsAreSimulated = context.config().embedded();
  }

  /// The name that a Service's certificate must have, whichever address is used.
  public static String hostName(ObjectKey service) {
    return service.name() + "." + service.namespace() + ".svc";
  }

  /// Hears of each Service whose answer may have changed. The listener must not block.
  public void onChange(Consumer<ObjectKey> listener) {
    services.onChange(service -> listener.accept(service.key()));
    slices.onChange(slice -> listener.accept(serviceOf(slice)));
  }

  /// Takes one of the Service's own ports.
  public Address resolve(ObjectKey key, int port) throws Unresolved {
    String subject = "service/" + key.name() + " in \"" + key.namespace() + "\"";
    ServiceSpec spec =
        services
            .find(key)
            .orElseThrow(() -> new Unresolved("ServiceNotFound", subject + " is not present"))
            .spec();
    if (spec.type().equals("ExternalName")) {
      return new Address(spec.externalName(), port);
    }
    String portName =
        spec.ports().stream()
            .filter(each -> each.port() == port && each.protocol().equals("TCP"))
            .map(ServicePort::name)
            .findFirst()
            .orElseThrow(
                () ->
                    new Unresolved(
                        "ServicePortError", subject + " is not listening on port " + port));
    List<Address> ready =
        slicesByService.get(key).stream().flatMap(slice -> ready(slice, portName)).toList();
    if (ready.isEmpty()) {
      throw new Unresolved(
          "MissingEndpoints",
          "no endpoints available for " + subject + " with port name \"" + portName + "\"");
    }
    return ready.get(random.nextInt(ready.size()));
  }

  private Stream<Address> ready(EndpointSlice slice, String portName) {
    return slice.ports().stream()
        .filter(
            port ->
                port.nameOr("").equals(portName)
                    && port.portOr(0) > 0
                    && !slice.addressType().equals("FQDN"))
        .flatMap(
            port ->
                slice.endpoints().stream()
                    .filter(endpoint -> endpoint.conditions().readyOr(true))
                    .filter(
                        endpoint ->
                            !(podsAreSimulated && endpoint.targetRefOrEmpty().kind().equals("Pod")))
                    .map(endpoint -> new Address(endpoint.addresses().getFirst(), port.portOr(0))));
  }

  private static ObjectKey serviceOf(EndpointSlice slice) {
    return new ObjectKey(slice.namespace(), slice.labels().getOrDefault(SERVICE_LABEL, ""));
  }
}
