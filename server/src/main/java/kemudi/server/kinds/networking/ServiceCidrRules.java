package kemudi.server.kinds.networking;

import java.util.List;
import java.util.stream.IntStream;
import kemudi.model.api.networking.ServiceCIDR;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Column;
import kemudi.server.rules.Inert;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.AddressChecks;
import kemudi.server.validation.FieldErrors;

/// The ServiceCIDR kind. The one named `kubernetes` shows the range that Services are given
/// addresses from; others add nothing to it.
final class ServiceCidrRules implements KindRules<ServiceCIDR> {
  @Override
  public ResourceType<ServiceCIDR> type() {
    return ServiceCIDR.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.with(Trait.STATUS_ON_CREATE, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public void validateCreate(ServiceCIDR service, FieldErrors errors) {
    ranges(service.spec().cidrs(), errors.at("spec", "cidrs"));
  }

  private static void ranges(List<String> ranges, FieldErrors errors) {
    if (ranges.isEmpty()) {
      errors.required("at least one CIDR required");
    } else if (errors.require(ranges.size() <= 2, ranges, "may only hold up to 2 values")) {
      errors.each(ranges, ServiceCidrRules::range);
      List<IpAddress> networks =
          ranges.stream()
              .flatMap(text -> AddressChecks.parseRange(text).stream())
              .map(Cidr::network)
              .toList();
      errors.require(
          AddressChecks.isOnePerFamily(networks),
          ranges,
          "may specify no more than one IP for each IP family, i.e 192.168.0.0/24 and 2001:db8::/64");
    }
  }

  private static void range(String text, FieldErrors errors) {
    if (!AddressChecks.range(text, errors)) {
      return;
    }
    Cidr range = AddressChecks.parseRange(text).orElseThrow();
    IpAddress address = AddressChecks.parse(text.substring(0, text.indexOf('/'))).orElseThrow();
    if (errors.require(
        address.equals(range.network()), text, "must not have bits set beyond the prefix length")) {
      errors.require(
          range.toString().equals(text),
          text,
          address.isV6()
              ? "must be in canonical form (\"" + range + "\")"
              : "must not have leading 0s in IP or prefix length");
    }
  }

  /// A range of the other family may be added, and nothing else may change.
  @Override
  public void validateUpdate(ServiceCIDR service, ServiceCIDR old, FieldErrors errors) {
    List<String> ranges = service.spec().cidrs();
    List<String> before = old.spec().cidrs();
    FieldErrors at = errors.at("spec", "cidrs");
    if (ranges.size() != before.size() && !(before.size() == 1 && ranges.size() == 2)) {
      at.invalid(ranges.isEmpty() ? null : ranges, "field is immutable");
      return;
    }
    int mistakes = errors.count();
    at.each(
        IntStream.range(0, before.size()).boxed().toList(),
        (i, place) -> place.requireUnchanged(ranges.get(i), before.get(i)));
    if (ranges.size() > before.size() && errors.count() == mistakes) {
      ranges(ranges, at);
    }
  }

  @Override
  public List<String> warnings(ServiceCIDR service) {
    return service.name().equals("kubernetes")
        ? List.of()
        : List.of(
            Inert.warning(
                type(),
                "Services get their addresses from the range that the cluster started with"));
  }

  @Override
  public List<Subresource<ServiceCIDR>> subresources() {
    return List.of(Subresource.status());
  }

  @Override
  public List<Column<ServiceCIDR>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("CIDRs", each -> String.join(",", each.spec().cidrs())),
        Column.age());
  }
}
