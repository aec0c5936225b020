package kemudi.server.kinds.pod.spec;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.PodDNSConfig;
import kemudi.model.api.core.PodSpec;
import kemudi.model.value.NameRule;
import kemudi.server.validation.AddressChecks;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.PortChecks;

/// Checks a pod's ports and how it resolves names.
final class NetworkChecks {
  private NetworkChecks() {}

  static void ports(Container container, FieldErrors errors) {
    Set<String> names = new HashSet<>();
    errors.each(
        container.ports(),
        (port, at) -> {
          if (!port.name().isEmpty()
              && PortChecks.name(port.name(), at.at("name"))
              && !names.add(port.name())) {
            at.at("name").duplicate(port.name());
          }
          if (port.containerPort() == 0) {
            at.at("containerPort").required("");
          } else {
            PortChecks.number(port.containerPort(), at.at("containerPort"));
          }
          if (port.hostPort() != 0) {
            PortChecks.number(port.hostPort(), at.at("hostPort"));
          }
          PortChecks.protocol(port.protocol(), at.at("protocol"));
        });
  }

  /// Reports at the place of the spec.
  static void validate(PodSpec spec, FieldErrors errors) {
    Set<String> taken = new HashSet<>();
    errors
        .at("containers")
        .each(
            spec.containers(),
            (container, at) -> {
              hostPorts(container, taken, at);
              if (spec.hostNetwork()) {
                at.at("ports")
                    .each(
                        container.ports(),
                        (port, place) ->
                            place
                                .at("hostPort")
                                .require(
                                    port.hostPort() == 0 || port.hostPort() == port.containerPort(),
                                    port.hostPort(),
                                    "must match `containerPort` when `hostNetwork` is true"));
              }
            });
    // Init containers run one at a time, so each has the host's ports to itself.
    spec.initContainers()
        .forEach(
            container ->
                hostPorts(container, new HashSet<>(), errors.at("initContainers").index(0)));
    errors
        .at("dnsPolicy")
        .requireOneOf(
            spec.dnsPolicy(), "ClusterFirstWithHostNet", "ClusterFirst", "Default", "None");
    resolver(spec, errors.at("dnsConfig"));
    errors
        .at("hostAliases")
        .each(
            spec.hostAliases(),
            (alias, at) -> {
              AddressChecks.address(alias.ip(), at.at("ip"));
              at.at("hostnames")
                  .each(
                      alias.hostnames(),
                      (name, place) -> place.requireName(name, NameRule.DNS_SUBDOMAIN));
            });
  }

  private static void hostPorts(Container container, Set<String> taken, FieldErrors errors) {
    errors
        .at("ports")
        .each(
            container.ports(),
            (port, at) -> {
              String socket = port.protocol() + "/" + port.hostIP() + "/" + port.hostPort();
              if (port.hostPort() != 0 && !taken.add(socket)) {
                at.at("hostPort").duplicate(socket);
              }
            });
  }

  private static void resolver(PodSpec spec, FieldErrors errors) {
    PodDNSConfig config = spec.dnsConfigOrEmpty();
    if (spec.dnsPolicy().equals("None") && config.nameservers().isEmpty()) {
      if (spec.dnsConfig() == null) {
        errors.required("must provide `dnsConfig` when `dnsPolicy` is None");
      } else {
        errors
            .at("nameservers")
            .required("must provide at least one DNS nameserver when `dnsPolicy` is None");
      }
      return;
    }
    errors
        .at("nameservers")
        .require(
            config.nameservers().size() <= 3,
            config.nameservers(),
            "must not have more than 3 nameservers");
    errors.at("nameservers").each(config.nameservers(), AddressChecks::address);
    List<String> searches = config.searches();
    errors
        .at("searches")
        .require(searches.size() <= 32, searches, "must not have more than 32 search paths");
    errors
        .at("searches")
        .require(
            String.join(" ", searches).length() <= 2048,
            searches,
            "must not have more than 2048 characters (including spaces) in the search list");
    errors.at("searches").each(searches, NetworkChecks::searchDomain);
    errors
        .at("options")
        .each(
            config.options(),
            (option, at) -> {
              if (option.name().isEmpty()) {
                at.required("must not be empty");
              }
            });
  }

  /// A subdomain that may end in a dot, and whose labels may start with or hold underscores.
  private static void searchDomain(String domain, FieldErrors errors) {
    String plain = domain.replaceFirst("\\.$", "").replaceAll("(?<=^|\\.)_", "").replace('_', '-');
    errors.require(
        domain.equals(".") || NameRule.DNS_SUBDOMAIN.accepts(plain),
        domain,
        "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '_', '-' or '.', and must start and end with an alphanumeric character (e.g. 'example.com', regex used for validation is '_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?(\\._?[a-z0-9]([-_a-z0-9]*[a-z0-9])?)*')");
  }
}
