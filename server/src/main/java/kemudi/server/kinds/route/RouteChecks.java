package kemudi.server.kinds.route;

import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.openshift.route.RouteSpec;
import kemudi.model.api.openshift.route.RouteTargetReference;
import kemudi.model.api.openshift.route.TLSConfig;
import kemudi.model.value.NameRule;
import kemudi.server.validation.FieldErrors;

/// Checks the spec of a Route.
final class RouteChecks {
  private static final int MOST_ALTERNATES = 3;
  private static final int HEAVIEST = 256;
  private static final int LONGEST_LABEL = 63;

  private RouteChecks() {}

  static void validate(RouteSpec spec, FieldErrors errors) {
    name(spec.host(), errors.at("host"));
    name(spec.subdomain(), errors.at("subdomain"));
    errors
        .at("path")
        .require(
            spec.path().isEmpty() || spec.path().startsWith("/"),
            spec.path(),
            "path must begin with /");
    target(spec.to(), errors.at("to"));
    errors
        .at("alternateBackends")
        .requireAtMostItems(spec.alternateBackends().size(), MOST_ALTERNATES);
    errors.at("alternateBackends").each(spec.alternateBackends(), RouteChecks::target);
    if (spec.port() != null
        && Set.of("", "0").contains(Objects.toString(spec.portOrEmpty().targetPort(), ""))) {
      errors.at("port", "targetPort").required("");
    }
    errors.at("wildcardPolicy").requireOneOf(spec.wildcardPolicy(), "None", "Subdomain");
    if (spec.wildcardPolicy().equals("Subdomain")) {
      errors
          .at("wildcardPolicy")
          .require(
              spec.host().contains("."),
              spec.wildcardPolicy(),
              "needs a host in the domain to serve, such as wildcard.example.com");
    }
    if (spec.tls() != null) {
      tls(spec.tlsOrEmpty(), errors.at("tls"));
      errors
          .at("path")
          .require(
              spec.path().isEmpty() || !spec.tlsOrEmpty().termination().equals("passthrough"),
              spec.path(),
              "passthrough termination does not support paths");
    }
  }

  private static void name(String name, FieldErrors errors) {
    if (!name.isEmpty()
        && errors.require(
            NameRule.DNS_SUBDOMAIN.accepts(name),
            name,
            "host must conform to DNS 952 subdomain conventions")) {
      errors.require(
          Stream.of(name.split("\\.", -1)).allMatch(label -> label.length() <= LONGEST_LABEL),
          name,
          "each part must be no more than 63 characters; give the Route a shorter host");
    }
  }

  private static void target(RouteTargetReference target, FieldErrors errors) {
    errors.at("name").requireSetName(target.name(), NameRule.DNS_LABEL);
    errors
        .at("kind")
        .require(target.kind().equals("Service"), target.kind(), "must reference a Service");
    errors.at("weight").requireInRange(target.weight(), 0, HEAVIEST);
  }

  private static void tls(TLSConfig tls, FieldErrors errors) {
    errors.at("termination").requireOneOf(tls.termination(), "edge", "passthrough", "reencrypt");
    boolean passthrough = tls.termination().equals("passthrough");
    String policy = tls.insecureEdgeTerminationPolicy();
    if (!policy.isEmpty()) {
      errors
          .at("insecureEdgeTerminationPolicy")
          .requireOneOf(
              policy,
              passthrough
                  ? new String[] {"None", "Redirect"}
                  : new String[] {"None", "Allow", "Redirect"});
    }
    if (!tls.termination().equals("reencrypt") && !tls.destinationCACertificate().isEmpty()) {
      errors
          .at("destinationCACertificate")
          .forbidden("only reencrypt termination checks the destination");
    }
    boolean inline = !(tls.certificate() + tls.key() + tls.caCertificate()).isEmpty();
    if (passthrough && (inline || tls.externalCertificate() != null)) {
      errors.forbidden("passthrough termination does not support certificates");
    }
    if (tls.externalCertificate() != null) {
      FieldErrors at = errors.at("externalCertificate");
      at.at("name").requireSetName(tls.externalCertificateOrEmpty().name(), NameRule.DNS_SUBDOMAIN);
      if (!tls.certificate().isEmpty()) {
        at.forbidden("cannot specify both tls.certificate and tls.externalCertificate");
      }
    }
  }
}
