package kemudi.server.kinds.service;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kemudi.model.api.core.ServiceSpec;
import kemudi.model.net.IpAddress;
import kemudi.server.validation.FieldErrors;

/// Checks that `clusterIP`, `clusterIPs`, `ipFamilies` and `ipFamilyPolicy` are well-formed and
/// agree.
final class ClusterIpChecks {
  private ClusterIpChecks() {}

  static void validate(ServiceSpec spec, FieldErrors errors) {
    List<String> addresses = spec.clusterIPs();
    FieldErrors at = errors.at("clusterIPs");
    if (spec.clusterIP().isEmpty()) {
      at.require(addresses.isEmpty(), addresses, "must be empty when `clusterIP` is not specified");
    } else {
      at.require(
          addresses.indexOf(spec.clusterIP()) == 0,
          addresses,
          "first value must match `clusterIP`");
    }
    Set<String> families = new HashSet<>();
    errors
        .at("ipFamilies")
        .each(
            spec.ipFamilies(),
            (family, place) -> {
              place.requireOneOf(family, "IPv4", "IPv6");
              if (!families.add(family)) {
                place.duplicate(family);
              }
            });
    errors
        .at("ipFamilyPolicy")
        .requireOneOf(
            spec.ipFamilyPolicyOr("SingleStack"),
            "PreferDualStack",
            "RequireDualStack",
            "SingleStack");
    at.require(addresses.size() <= 2, addresses, "may only hold up to 2 values");
    if (addresses.indexOf(ServiceTypes.HEADLESS) == 0) {
      at.require(addresses.size() == 1, addresses, "'None' must be the first and only value");
      return;
    }
    int before = errors.count();
    // Stricter than elsewhere, because one address must have one spelling to be claimed only once.
    at.each(
        addresses,
        (address, place) ->
            place.require(
                IpAddress.tryParse(address).isPresent(),
                address,
                "must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)"));
    if (errors.count() == before) {
      families(addresses, spec.ipFamilies(), at);
    }
  }

  private static void families(List<String> addresses, List<String> families, FieldErrors errors) {
    List<String> actual =
        addresses.stream().map(address -> address.contains(":") ? "IPv6" : "IPv4").toList();
    errors.require(
        actual.size() < 2 || Set.copyOf(actual).size() == 2,
        addresses,
        "may specify no more than one IP for each IP family");
    for (int i = 0; i < Math.min(addresses.size(), families.size()); i++) {
      String family = families.get(i);
      errors
          .index(i)
          .require(
              family.equals(actual.get(i)) || !Set.of("IPv4", "IPv6").contains(family),
              addresses.get(i),
              "expected an %s value as indicated by `ipFamilies[%d]`".formatted(family, i));
    }
  }
}
