package kemudi.server.kinds.service;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import kemudi.model.api.discovery.EndpointPort;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.api.discovery.ForNode;
import kemudi.model.api.discovery.ForZone;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.AddressChecks;
import kemudi.server.validation.FieldErrors;

/// The EndpointSlice kind.
final class EndpointSliceRules implements KindRules<EndpointSlice> {
  private static final Traits TRAITS = Traits.USUAL.with(Trait.GENERATION);
  private static final int MOST_ENDPOINTS = 1000;
  private static final int MOST_ADDRESSES = 100;
  private static final int MOST_PORTS = 20_000;
  private static final int MOST_HINTS = 8;

  @Override
  public ResourceType<EndpointSlice> type() {
    return EndpointSlice.TYPE;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public EndpointSlice withDefaults(EndpointSlice slice) {
    return slice.editEachOfPorts(
        port -> port.withName(port.nameOr("")).withProtocol(port.protocolOr("TCP")));
  }

  /// `deprecatedTopology` cannot be written through this version.
  @Override
  public EndpointSlice prepareCreate(EndpointSlice slice, WriteContext context) {
    return slice.editEachOfEndpoints(endpoint -> endpoint.withDeprecatedTopology(Map.of()));
  }

  @Override
  public EndpointSlice prepareUpdate(EndpointSlice slice, EndpointSlice old, WriteContext context) {
    return prepareCreate(slice, context);
  }

  @Override
  public void validate(EndpointSlice slice, FieldErrors errors) {
    if (errors.at("addressType").requireSet(slice.addressType())) {
      errors.at("addressType").requireOneOf(slice.addressType(), "FQDN", "IPv4", "IPv6");
    }
    Set<String> names = new HashSet<>();
    eachOfAtMost(
        MOST_PORTS,
        slice.ports(),
        errors.at("ports"),
        (port, at) -> {
          String name = port.nameOr("");
          if (!name.isEmpty()) {
            EndpointChecks.portName(name, at.at("name"));
          }
          if (!names.add(name)) {
            at.at("name").duplicate(name);
          }
          at.at("protocol").requireOneOf(port.protocolOr(""), "SCTP", "TCP", "UDP");
          EndpointChecks.appProtocol(port.appProtocol(), at.at("appProtocol"));
        });
    eachOfAtMost(
        MOST_ENDPOINTS,
        slice.endpoints(),
        errors.at("endpoints"),
        (endpoint, at) -> {
          FieldErrors addresses = at.at("addresses");
          if (endpoint.addresses().isEmpty()) {
            addresses.required("must contain at least 1 address");
          }
          eachOfAtMost(
              MOST_ADDRESSES,
              endpoint.addresses(),
              addresses,
              (address, place) -> address(address, slice.addressType(), place, addresses));
          EndpointChecks.names(endpoint.hostname(), endpoint.nodeName(), at);
          hints(
              endpoint.hintsOrEmpty().forZones().stream().map(ForZone::name).toList(),
              NameRule.LABEL_VALUE,
              at.at("hints", "forZones"));
          hints(
              endpoint.hintsOrEmpty().forNodes().stream().map(ForNode::name).toList(),
              NameRule.DNS_SUBDOMAIN,
              at.at("hints", "forNodes"));
        });
  }

  private static void address(String address, String type, FieldErrors errors, FieldErrors list) {
    switch (type) {
      case "IPv4", "IPv6" -> {
        AddressChecks.parse(address)
            .ifPresent(
                parsed ->
                    list.require(
                        parsed.isV6() == type.equals("IPv6"),
                        address,
                        "must be an " + type + " address"));
        AddressChecks.routable(address, errors);
      }
      case "FQDN" -> {
        String name = address.replaceFirst("\\.$", "");
        if (errors.requireSet(address) && errors.requireName(name, NameRule.DNS_SUBDOMAIN)) {
          errors.require(
              name.contains("."),
              name,
              "should be a domain with at least two segments separated by dots");
        }
      }
      default -> {}
    }
  }

  private static void hints(List<String> names, NameRule rule, FieldErrors errors) {
    Set<String> seen = new HashSet<>();
    eachOfAtMost(
        MOST_HINTS,
        names,
        errors,
        (name, at) -> {
          if (!seen.add(name)) {
            at.at("name").duplicate(name);
          }
          at.at("name").requireName(name, rule);
        });
  }

  private static <T> void eachOfAtMost(
      int most, List<T> items, FieldErrors errors, BiConsumer<T, FieldErrors> check) {
    if (items.size() > most) {
      errors.tooMany(items.size(), most);
    } else {
      errors.each(items, check);
    }
  }

  @Override
  public List<String> warnings(EndpointSlice slice) {
    return slice.addressType().equals("FQDN")
        ? List.of("spec.addressType: FQDN endpoints are deprecated")
        : List.of();
  }

  @Override
  public void validateUpdate(EndpointSlice slice, EndpointSlice old, FieldErrors errors) {
    errors.at("addressType").requireUnchanged(slice.addressType(), old.addressType());
  }

  /// Labels count, because one of them says which Service the slice belongs to.
  @Override
  public boolean isNewGeneration(EndpointSlice slice, EndpointSlice old) {
    return KindRules.super.isNewGeneration(slice, old) || !slice.labels().equals(old.labels());
  }

  @Override
  public List<Column<EndpointSlice>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("AddressType", EndpointSlice::addressType),
        Column.text(
            "Ports",
            slice ->
                Abridged.of(
                    slice.ports().stream().map(EndpointSliceRules::shown).toList(), "<unset>")),
        Column.text(
            "Endpoints",
            slice ->
                Abridged.of(
                    slice.endpoints().stream().flatMap(each -> each.addresses().stream()).toList(),
                    "<unset>")),
        Column.age());
  }

  private static String shown(EndpointPort port) {
    return port.port() == null ? port.nameOr("*") : String.valueOf(port.port());
  }
}
