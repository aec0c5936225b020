package kemudi.server.webhook;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Objects;
import kemudi.model.api.admissionregistration.ServiceReference;
import kemudi.model.api.admissionregistration.WebhookClientConfig;
import kemudi.model.json.JsonObject;
import kemudi.model.value.NameRule;
import kemudi.server.validation.FieldErrors;

/// The defaults and checks of a `WebhookClientConfig`.
public final class ClientConfigs {
  static final int HTTPS_PORT = 443;
  private static final String FORM = "; desired format: https://host[/path]";

  private ClientConfigs() {}

  public static JsonObject withDefaults(JsonObject config) {
    return config.has("service") && !config.object("service").has("port")
        ? config.edit("service", service -> service.with("port", HTTPS_PORT))
        : config;
  }

  /// Reports at the place of the `clientConfig` itself.
  public static void validate(JsonObject json, FieldErrors errors) {
    WebhookClientConfig config = new WebhookClientConfig(json);
    if ((config.url() == null) == (config.service() == null)) {
      errors.required("exactly one of url or service is required");
    } else if (config.url() != null) {
      url(config.urlOr(""), errors.at("url"));
    } else {
      service(config.serviceOrEmpty(), errors.at("service"));
    }
  }

  private static void url(String text, FieldErrors errors) {
    URI url;
    try {
      url = new URI(text);
    } catch (URISyntaxException e) {
      errors.required("url must be a valid URL: " + e.getMessage() + FORM);
      return;
    }
    String scheme = Objects.toString(url.getScheme(), "");
    errors.require(
        scheme.equalsIgnoreCase("https"), scheme, "'https' is the only allowed URL scheme" + FORM);
    errors.require(url.getRawAuthority() != null, "", "host must be specified" + FORM);
    errors.require(
        url.getRawUserInfo() == null,
        url.getRawUserInfo(),
        "user information is not permitted in the URL");
    String fragment = Objects.toString(url.getFragment(), "");
    errors.require(fragment.isEmpty(), fragment, "fragments are not permitted in the URL");
    String query = Objects.toString(url.getRawQuery(), "");
    errors.require(query.isEmpty(), query, "query parameters are not permitted in the URL");
  }

  private static void service(ServiceReference service, FieldErrors errors) {
    errors.at("name").requireSet(service.name());
    errors.at("namespace").requireSet(service.namespace());
    int port = service.portOr(HTTPS_PORT);
    errors
        .at("port")
        .require(
            port > 0 && port <= 65_535,
            port,
            "port is not valid: must be between 1 and 65535, inclusive");
    String path = service.pathOr("");
    if (path.isEmpty() || path.equals("/")) {
      return;
    }
    FieldErrors at = errors.at("path");
    at.require(path.startsWith("/"), path, "must start with a '/'");
    String[] segments = path.substring(1).replaceFirst("/$", "").split("/", -1);
    for (int i = 0; i < segments.length; i++) {
      String segment = "segment[" + i + "]";
      if (at.require(!segments[i].isEmpty(), path, segment + " may not be empty")) {
        NameRule.DNS_SUBDOMAIN
            .problems(segments[i])
            .forEach(problem -> at.invalid(path, segment + ": " + problem));
      }
    }
  }
}
