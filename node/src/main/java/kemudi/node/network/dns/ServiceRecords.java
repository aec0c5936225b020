package kemudi.node.network.dns;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServiceSpec;
import kemudi.model.api.discovery.Endpoint;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.node.network.nat.Protocol;

/// The records of one Service, as the Kubernetes DNS specification 1.1 has them.
final class ServiceRecords {
  private final Set<DnsRecord> records = new LinkedHashSet<>();
  private final String name;

  private ServiceRecords(String name) {
    this.name = name;
  }

  static String nameOf(ObjectKey service, String domain) {
    return service.name() + "." + service.namespace() + ".svc." + domain;
  }

  static List<DnsRecord> of(Service service, List<EndpointSlice> slices, String domain) {
    ServiceRecords made = new ServiceRecords(nameOf(service.key(), domain));
    ServiceSpec spec = service.spec();
    if (spec.type().equals("ExternalName")) {
      String target = spec.externalName().toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
      return Wire.fits(target)
          ? List.of(DnsRecord.pointer(made.name, DnsRecord.CNAME, target))
          : List.of();
    }
    IpAddress.tryParseV4(spec.clusterIP())
        .ifPresent(
            address -> {
              made.records.add(DnsRecord.address(made.name, address));
              made.records.add(DnsRecord.pointer(reverse(address), DnsRecord.PTR, made.name));
              spec.ports()
                  .forEach(
                      port -> made.addPort(port.name(), port.protocol(), port.port(), made.name));
            });
    for (EndpointSlice slice : slices) {
      for (Endpoint endpoint : slice.endpoints()) {
        if (endpoint.conditions().readyOr(true)) {
          endpoint.addresses().stream()
              .flatMap(text -> IpAddress.tryParseV4(text).stream())
              .forEach(
                  address ->
                      made.addEndpoint(endpoint, address, slice, spec.clusterIP().equals("None")));
        }
      }
    }
    return List.copyOf(made.records);
  }

  private void addEndpoint(
      Endpoint endpoint, IpAddress address, EndpointSlice slice, boolean headless) {
    boolean named = !endpoint.hostnameOr("").isEmpty();
    String host =
        (named ? endpoint.hostnameOr("") : address.toString().replace('.', '-')) + "." + name;
    if (!Wire.fits(host)) {
      return;
    }
    records.add(DnsRecord.address(host, address));
    if (named || headless) {
      records.add(DnsRecord.pointer(reverse(address), DnsRecord.PTR, host));
    }
    if (headless) {
      records.add(DnsRecord.address(name, address));
      slice
          .ports()
          .forEach(port -> addPort(port.nameOr(""), port.protocolOr("TCP"), port.portOr(0), host));
    }
  }

  private void addPort(String portName, String protocol, int port, String target) {
    if (port == 0) {
      return;
    }
    records.add(DnsRecord.service(name, port, target));
    if (!portName.isEmpty()) {
      records.add(
          DnsRecord.service(
              "_" + portName + "._" + Protocol.named(protocol) + "." + name, port, target));
    }
  }

  static String reverse(IpAddress address) {
    return String.join(".", List.of(address.toString().split("\\.", -1)).reversed())
        + ".in-addr.arpa";
  }
}
