package kemudi.server.kinds.service;

import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import kemudi.model.api.core.ServiceSpec;
import kemudi.model.client.ApiException;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// Gives a Service its address and IP families. The cluster has one family, IPv4.
final class ClusterIps {
  private static final String FAMILY = "IPv4";

  private final Cidr range;
  private final RandomGenerator random;

  ClusterIps(Cidr range, RandomGenerator random) {
    this.range = range;
    this.random = random;
  }

  static String claim(IpAddress address) {
    return "cluster-ip/" + address;
  }

  /// Reports at the place of the spec. `old` is empty for a new Service.
  ServiceSpec assign(ServiceSpec sent, ServiceSpec old, WriteContext context, FieldErrors errors) {
    ServiceSpec spec =
        sent.clusterIPs().isEmpty() && !sent.clusterIP().isEmpty()
            ? sent.withClusterIPs(List.of(sent.clusterIP()))
            : sent;
    if (!ServiceTypes.needsClusterIp(spec)) {
      return spec;
    }
    // Nothing is allocated for such a Service, and its endpoints may be of either family.
    boolean manual = ServiceTypes.isHeadless(spec) && spec.selector().isEmpty();
    spec =
        spec.withIpFamilyPolicy(
            spec.ipFamilyPolicyOr(
                old.ipFamilyPolicyOr(manual ? "RequireDualStack" : "SingleStack")));
    ClusterIpChecks.validate(spec, errors);
    if (errors.count() > 0) {
      return spec;
    }
    spec = withFamilies(spec, old, manual, errors);
    if (errors.count() > 0 || ServiceTypes.isHeadless(spec) || !old.clusterIPs().isEmpty()) {
      return spec;
    }
    if (spec.clusterIPs().isEmpty()) {
      String address = pick(context).toString();
      return spec.withClusterIP(address).withClusterIPs(List.of(address));
    }
    checkAvailable(spec, context, errors.at("clusterIPs"));
    return spec;
  }

  private static ServiceSpec withFamilies(
      ServiceSpec spec, ServiceSpec old, boolean manual, FieldErrors errors) {
    String policy = spec.ipFamilyPolicyOr("");
    boolean single = policy.equals("SingleStack");
    List<String> families = new ArrayList<>(spec.ipFamilies());
    if (single && families.size() > 1 && families.equals(old.ipFamilies())) {
      families.removeLast();
    }
    String dual = "must be 'RequireDualStack' or 'PreferDualStack' when multiple %s are specified";
    errors
        .at("ipFamilyPolicy")
        .require(!single || spec.clusterIPs().size() < 2, policy, dual.formatted("cluster IPs"));
    errors
        .at("ipFamilyPolicy")
        .require(!single || families.size() < 2, policy, dual.formatted("IP families"));
    for (int i = families.size();
        i < spec.clusterIPs().size() && !ServiceTypes.isHeadless(spec);
        i++) {
      boolean isV6 = spec.clusterIPs().get(i).contains(":");
      errors
          .at("clusterIPs")
          .index(i)
          .require(!isV6, spec.clusterIPs(), "IPv6 is not configured on this cluster");
      families.add(isV6 ? "IPv6" : FAMILY);
    }
    if (families.isEmpty()) {
      families.add(FAMILY);
    }
    if (manual && !single && families.size() == 1) {
      families.add(families.contains(FAMILY) ? "IPv6" : FAMILY);
    } else if (!manual && errors.count() == 0) {
      errors
          .at("ipFamilyPolicy")
          .require(
              !policy.equals("RequireDualStack"),
              policy,
              "this cluster is not configured for dual-stack services");
      errors
          .at("ipFamilies")
          .each(
              families,
              (family, at) ->
                  at.require(family.equals(FAMILY), family, "not configured on this cluster"));
    }
    return spec.withIpFamilies(families);
  }

  /// The first and last address of the range are never used.
  private IpAddress pick(WriteContext context) {
    long index =
        Pool.of(range.size() - 2, 16, 256)
            .pick(random, each -> !context.isClaimed(claim(range.address(each + 1))))
            .orElseThrow(
                () ->
                    ApiException.internal(
                        "failed to allocate a serviceIP: range is full. Delete a Service to free an address in "
                            + range));
    return range.address(index + 1);
  }

  private void checkAvailable(ServiceSpec spec, WriteContext context, FieldErrors errors) {
    IpAddress address = IpAddress.parse(spec.clusterIP());
    String failure = "failed to allocate IP " + address + ": ";
    boolean usable =
        range.contains(address)
            && !address.equals(range.network())
            && !address.equals(range.address(range.size() - 1));
    if (errors.require(
        usable,
        spec.clusterIPs(),
        failure
            + "the provided IP (%s) is not in the valid range. The range of valid IPs is %s"
                .formatted(address, range))) {
      errors.require(
          !context.isClaimed(claim(address)),
          spec.clusterIPs(),
          failure + "provided IP is already allocated");
    }
  }
}
