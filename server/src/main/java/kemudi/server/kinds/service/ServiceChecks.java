package kemudi.server.kinds.service;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.core.LoadBalancerIngress;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.core.ServiceSpec;
import kemudi.model.value.NameRule;
import kemudi.server.validation.AddressChecks;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.LabelChecks;
import kemudi.server.validation.PortChecks;

/// Checks a Service once its address and node ports are filled in.
final class ServiceChecks {
  private static final String SOURCE_RANGES =
      "service.beta.kubernetes.io/load-balancer-source-ranges";
  private static final String ONLY_LOAD_BALANCER = "may only be used when `type` is 'LoadBalancer'";

  private ServiceChecks() {}

  static void validate(Service service, FieldErrors errors) {
    ServiceSpec spec = service.spec();
    FieldErrors at = errors.at("spec");
    if (spec.ports().isEmpty()
        && !ServiceTypes.isHeadless(spec)
        && ServiceTypes.needsClusterIp(spec)) {
      at.at("ports").required("");
    }
    type(spec, at);
    ports(spec, at.at("ports"));
    LabelChecks.labels(spec.selector(), at.at("selector"));
    at.at("sessionAffinity").requireOneOf(spec.sessionAffinity(), "ClientIP", "None");
    if (spec.sessionAffinity().equals("ClientIP")) {
      int seconds = spec.sessionAffinityConfigOrEmpty().clientIPOrEmpty().timeoutSecondsOr(0);
      at.at("sessionAffinityConfig", "clientIP", "timeoutSeconds")
          .require(
              seconds > 0 && seconds <= 86400,
              seconds,
              "must be greater than 0 and less than 86400");
    }
    at.at("externalIPs").each(spec.externalIPs(), AddressChecks::routable);
    loadBalancer(service, errors);
    traffic(spec, at);
  }

  private static void type(ServiceSpec spec, FieldErrors errors) {
    errors
        .at("type")
        .requireOneOf(spec.type(), "ClusterIP", "ExternalName", "LoadBalancer", "NodePort");
    errors
        .at("clusterIPs")
        .index(0)
        .require(
            !ServiceTypes.mayHaveNodePorts(spec) || !ServiceTypes.isHeadless(spec),
            ServiceTypes.HEADLESS,
            "may not be set to 'None' for " + spec.type() + " services");
    if (!ServiceTypes.needsClusterIp(spec)) {
      Stream.of("clusterIPs", "ipFamilies", "ipFamilyPolicy")
          .filter(spec.json()::has)
          .forEach(field -> errors.at(field).forbidden("may not be set for ExternalName services"));
      String name = spec.externalName().replaceFirst("\\.$", "");
      if (errors.at("externalName").requireSet(name)) {
        errors.at("externalName").requireName(name, NameRule.DNS_SUBDOMAIN);
      }
    }
  }

  private static void ports(ServiceSpec spec, FieldErrors errors) {
    Set<String> names = new HashSet<>();
    Set<String> sockets = new HashSet<>();
    Set<String> nodeSockets = new HashSet<>();
    errors.each(
        spec.ports(),
        (port, at) -> {
          if (!port.name().isEmpty() || spec.ports().size() > 1) {
            EndpointChecks.portName(port.name(), at.at("name"));
          }
          if (!port.name().isEmpty() && !names.add(port.name())) {
            at.at("name").duplicate(port.name());
          }
          PortChecks.number(port.port(), at.at("port"));
          PortChecks.protocol(port.protocol(), at.at("protocol"));
          PortChecks.numberOrName(port.targetPort(), at.at("targetPort"));
          EndpointChecks.appProtocol(port.appProtocol(), at.at("appProtocol"));
          if (port.nodePort() != 0 && spec.type().equals("ClusterIP")) {
            at.at("nodePort").forbidden("may not be used when `type` is 'ClusterIP'");
          }
          if (port.nodePort() != 0 && !nodeSockets.add(port.nodePort() + "/" + port.protocol())) {
            at.at("nodePort").duplicate(port.nodePort());
          }
          if (!sockets.add(port.port() + "/" + port.protocol())) {
            at.duplicate(ServicePort.EMPTY.withPort(port.port()).withProtocol(port.protocol()));
          }
        });
  }

  private static void loadBalancer(Service service, FieldErrors errors) {
    ServiceSpec spec = service.spec();
    boolean allowed = ServiceTypes.isLoadBalancer(spec);
    String annotated = service.annotations().get(SOURCE_RANGES);
    if (!spec.loadBalancerSourceRanges().isEmpty()) {
      FieldErrors at = errors.at("spec", "LoadBalancerSourceRanges");
      onlyIf(allowed, at);
      at.each(
          spec.loadBalancerSourceRanges(),
          (range, place) -> AddressChecks.range(range.strip(), place));
    } else if (annotated != null) {
      FieldErrors at = errors.at("metadata", "annotations").key(SOURCE_RANGES);
      onlyIf(allowed, at);
      if (!annotated.isBlank()) {
        Arrays.stream(annotated.split(",", -1))
            .forEach(range -> AddressChecks.range(range.strip(), at));
      }
    }
    if (spec.allocateLoadBalancerNodePorts() != null) {
      onlyIf(allowed, errors.at("spec", "allocateLoadBalancerNodePorts"));
    }
    if (spec.loadBalancerClass() != null
        && onlyIf(allowed, errors.at("spec", "loadBalancerClass"))) {
      errors
          .at("spec", "loadBalancerClass")
          .requireName(spec.loadBalancerClassOr(""), NameRule.QUALIFIED_NAME);
    }
  }

  private static boolean onlyIf(boolean isLoadBalancer, FieldErrors errors) {
    if (!isLoadBalancer) {
      errors.forbidden(ONLY_LOAD_BALANCER);
    }
    return isLoadBalancer;
  }

  private static void traffic(ServiceSpec spec, FieldErrors errors) {
    String external = spec.externalTrafficPolicy();
    if (ServiceTypes.isReachedFromOutside(spec)) {
      errors.at("externalTrafficPolicy").requireOneOf(external, "Cluster", "Local");
    } else {
      errors
          .at("externalTrafficPolicy")
          .require(
              external.isEmpty(), external, "may only be set for externally-accessible services");
    }
    int health = spec.healthCheckNodePort();
    if (ServiceTypes.needsHealthCheck(spec)) {
      PortChecks.number(health, errors.at("healthCheckNodePort"));
    } else {
      errors
          .at("healthCheckNodePort")
          .require(
              health == 0,
              health,
              "may only be set when `type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'");
    }
    errors
        .at("internalTrafficPolicy")
        .requireOneOf(spec.internalTrafficPolicyOr("Cluster"), "Cluster", "Local");
    errors
        .at("trafficDistribution")
        .requireOneOf(
            spec.trafficDistributionOr("PreferClose"),
            "PreferClose",
            "PreferSameZone",
            "PreferSameNode");
  }

  /// Reports at the place of the spec.
  static void update(ServiceSpec spec, ServiceSpec old, FieldErrors errors) {
    String fixed = "may not change once set";
    if (ServiceTypes.needsClusterIp(spec) && ServiceTypes.needsClusterIp(old)) {
      errors
          .at("clusterIPs")
          .index(0)
          .require(spec.clusterIP().equals(old.clusterIP()), spec.clusterIPs(), fixed);
    }
    if (ServiceTypes.isLoadBalancer(spec) && ServiceTypes.isLoadBalancer(old)) {
      errors
          .at("loadBalancerClass")
          .require(
              Objects.equals(spec.loadBalancerClass(), old.loadBalancerClass()),
              spec.loadBalancerClass(),
              fixed);
    }
    if (ServiceTypes.needsHealthCheck(spec)
        && ServiceTypes.needsHealthCheck(old)
        && spec.healthCheckNodePort() != old.healthCheckNodePort()) {
      errors.at("healthCheckNodePort").forbidden("field is immutable");
    }
  }

  static void status(Service service, FieldErrors errors) {
    List<LoadBalancerIngress> all = service.status().loadBalancer().ingress();
    FieldErrors list = errors.at("status", "loadBalancer", "ingress");
    if (!all.isEmpty() && !ServiceTypes.isLoadBalancer(service.spec())) {
      list.forbidden("may only be used when `spec.type` is 'LoadBalancer'");
      return;
    }
    list.each(
        all,
        (ingress, at) -> {
          if (!ingress.ip().isEmpty()) {
            AddressChecks.address(ingress.ip(), at.at("ip"));
            at.at("ipMode").requireOneOf(ingress.ipModeOr("VIP"), "Proxy", "VIP");
          } else if (ingress.ipMode() != null) {
            at.at("ipMode").forbidden("may not be specified when `ip` is not set");
          }
          if (!ingress.hostname().isEmpty()) {
            at.at("hostname").requireName(ingress.hostname(), NameRule.DNS_SUBDOMAIN);
            at.at("hostname")
                .require(
                    AddressChecks.parse(ingress.hostname()).isEmpty(),
                    ingress.hostname(),
                    "must be a DNS name, not an IP address");
          }
        });
  }

  static List<String> warnings(Service service) {
    ServiceSpec spec = service.spec();
    List<String> warnings = new ArrayList<>();
    if (service.annotations().containsKey("service.kubernetes.io/topology-aware-hints")) {
      warnings.add(
          "annotation service.kubernetes.io/topology-aware-hints is deprecated, please use service.kubernetes.io/topology-mode instead");
    }
    if (ServiceTypes.isHeadless(spec)) {
      Stream.of("loadBalancerIP", "externalIPs")
          .filter(spec.json()::has)
          .forEach(field -> warnings.add("spec." + field + " is ignored for headless services"));
      if (!spec.sessionAffinity().equals("None")) {
        warnings.add("spec.SessionAffinity is ignored for headless services");
      }
    }
    for (int i = 0; i < spec.externalIPs().size(); i++) {
      AddressChecks.addressWarning("spec.externalIPs[" + i + "]", spec.externalIPs().get(i))
          .ifPresent(warnings::add);
    }
    AddressChecks.addressWarning("spec.loadBalancerIP", spec.loadBalancerIP())
        .ifPresent(warnings::add);
    for (int i = 0; i < spec.loadBalancerSourceRanges().size(); i++) {
      AddressChecks.rangeWarning(
              "spec.loadBalancerSourceRanges[" + i + "]", spec.loadBalancerSourceRanges().get(i))
          .ifPresent(warnings::add);
    }
    if (ServiceTypes.needsClusterIp(spec) && !spec.externalName().isEmpty()) {
      warnings.add("spec.externalName is ignored when spec.type is not \"ExternalName\"");
    } else if (!ServiceTypes.needsClusterIp(spec) && !spec.externalIPs().isEmpty()) {
      warnings.add("spec.externalIPs is ignored when spec.type is \"ExternalName\"");
    }
    return warnings;
  }
}
