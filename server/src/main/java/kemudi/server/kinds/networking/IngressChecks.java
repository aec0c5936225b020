package kemudi.server.kinds.networking;

import java.util.List;
import kemudi.model.api.core.TypedLocalObjectReference;
import kemudi.model.api.networking.HTTPIngressPath;
import kemudi.model.api.networking.IngressBackend;
import kemudi.model.api.networking.IngressRule;
import kemudi.model.api.networking.IngressServiceBackend;
import kemudi.model.api.networking.IngressSpec;
import kemudi.model.api.networking.ServiceBackendPort;
import kemudi.model.value.NameRule;
import kemudi.server.validation.AddressChecks;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.PortChecks;

/// Checks the spec of an Ingress.
final class IngressChecks {
  private static final String WILDCARD_FORM =
      "a wildcard DNS-1123 subdomain must start with '*.', followed by a valid DNS subdomain, which must consist of lower case alphanumeric characters, '-' or '.' and end with an alphanumeric character (e.g. '*.example.com', regex used for validation is '\\*\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')";

  private IngressChecks() {}

  static void validate(IngressSpec spec, FieldErrors errors) {
    if (spec.defaultBackend() != null) {
      backend(spec.defaultBackendOrEmpty(), errors.at("defaultBackend"));
    } else {
      errors.require(
          !spec.rules().isEmpty(), null, "either `defaultBackend` or `rules` must be specified");
    }
    errors.at("rules").each(spec.rules(), IngressChecks::rule);
    errors
        .at("tls")
        .each(
            spec.tls(),
            (tls, at) -> {
              at.at("hosts").each(tls.hosts(), IngressChecks::host);
              if (!tls.secretName().isEmpty()) {
                at.at("secretName").requireName(tls.secretName(), NameRule.DNS_SUBDOMAIN);
              }
            });
    if (spec.ingressClassName() != null) {
      errors
          .at("ingressClassName")
          .requireName(spec.ingressClassNameOr(""), NameRule.DNS_SUBDOMAIN);
    }
  }

  static void notAnAddress(String host, FieldErrors errors) {
    errors.require(
        AddressChecks.parse(host).isEmpty(), host, "must be a DNS name, not an IP address");
  }

  private static void rule(IngressRule rule, FieldErrors errors) {
    if (!rule.host().isEmpty()) {
      notAnAddress(rule.host(), errors.at("host"));
      host(rule.host(), errors.at("host"));
    }
    if (rule.http() != null && rule.httpOrEmpty().paths().isEmpty()) {
      errors.at("http", "paths").required("");
    }
    errors.at("http", "paths").each(rule.httpOrEmpty().paths(), IngressChecks::path);
  }

  private static void host(String host, FieldErrors errors) {
    if (!host.contains("*")) {
      errors.requireName(host, NameRule.DNS_SUBDOMAIN);
    } else if (errors.require(host.length() <= 253, host, "must be no more than 253 characters")) {
      errors.require(
          host.startsWith("*.") && NameRule.DNS_SUBDOMAIN.accepts(host.substring(2)),
          host,
          WILDCARD_FORM);
    }
  }

  private static void path(HTTPIngressPath route, FieldErrors errors) {
    String type = route.pathType();
    if (type == null) {
      errors.at("pathType").required("pathType must be specified");
      return;
    }
    String path = route.path();
    FieldErrors at = errors.at("path");
    if (errors.at("pathType").requireOneOf(type, "Exact", "ImplementationSpecific", "Prefix")) {
      boolean free = type.equals("ImplementationSpecific");
      at.require(
          path.startsWith("/") || (free && path.isEmpty()), path, "must be an absolute path");
      if (!free) {
        for (String part : List.of("//", "/./", "/../", "%2f", "%2F")) {
          at.require(!path.contains(part), path, "must not contain '" + part + "'");
        }
        for (String end : List.of("/..", "/.")) {
          at.require(!path.endsWith(end), path, "cannot end with '" + end + "'");
        }
      }
    }
    backend(route.backend(), errors.at("backend"));
  }

  private static void backend(IngressBackend backend, FieldErrors errors) {
    if (backend.resource() != null && backend.service() != null) {
      errors.invalid("", "cannot set both resource and service backends");
    } else if (backend.resource() != null) {
      reference(backend.resourceOrEmpty(), errors.at("resource"));
    } else if (backend.service() != null) {
      service(backend.serviceOrEmpty(), errors);
    } else {
      errors.invalid("", "resource or service backend is required");
    }
  }

  private static void service(IngressServiceBackend service, FieldErrors errors) {
    errors.at("service", "name").requireSetName(service.name(), NameRule.DNS_1035_LABEL);
    ServiceBackendPort port = service.port();
    if (!port.name().isEmpty() && port.number() != 0) {
      errors.invalid("", "cannot set both port name & port number");
    } else if (!port.name().isEmpty()) {
      PortChecks.name(port.name(), errors.at("service", "port", "name"));
    } else if (port.number() != 0) {
      PortChecks.number(port.number(), errors.at("service", "port", "number"));
    } else {
      errors.required("port name or number is required");
    }
  }

  /// Checks a reference to an object of any kind.
  static void reference(TypedLocalObjectReference target, FieldErrors errors) {
    if (target.apiGroup() != null) {
      errors.at("apiGroup").requireName(target.apiGroupOr(""), NameRule.DNS_SUBDOMAIN);
    }
    errors.at("kind").requireSetName(target.kind(), NameRule.PATH_SEGMENT);
    errors.at("name").requireSetName(target.name(), NameRule.PATH_SEGMENT);
  }
}
