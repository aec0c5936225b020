package kemudi.server.kinds.service;

import kemudi.model.value.NameRule;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// The checks that Services, Endpoints and EndpointSlices share.
final class EndpointChecks {
  private EndpointChecks() {}

  static void portName(String name, FieldErrors errors) {
    if (errors.requireSet(name)) {
      errors.requireName(name, NameRule.DNS_LABEL);
    }
  }

  static void appProtocol(@Nullable String protocol, FieldErrors errors) {
    if (protocol != null) {
      errors.requireName(protocol, NameRule.QUALIFIED_NAME);
    }
  }

  /// Checks the names of an endpoint and of its node, given the endpoint's place.
  static void names(@Nullable String hostname, @Nullable String nodeName, FieldErrors errors) {
    if (hostname != null) {
      errors.at("hostname").requireName(hostname, NameRule.DNS_LABEL);
    }
    if (nodeName != null) {
      errors.at("nodeName").requireName(nodeName, NameRule.DNS_SUBDOMAIN);
    }
  }
}
