package kemudi.server.kinds.pod.spec;

import java.util.List;
import java.util.regex.Pattern;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.EnvVarSource;
import kemudi.model.value.NameRule;
import kemudi.server.kinds.pod.volume.DownwardChecks;
import kemudi.server.validation.FieldErrors;

/// Checks a container's environment variables and their sources.
final class EnvironmentChecks {
  private static final Pattern NAME = Pattern.compile("[ -<>-~]*");
  private static final Pattern KEY = Pattern.compile("[-._a-zA-Z0-9]+");
  private static final String ONLY_ONE = "may not have more than one field specified at a time";

  private EnvironmentChecks() {}

  static void validate(Container container, FieldErrors errors) {
    errors
        .at("env")
        .each(
            container.env(),
            (variable, at) -> {
              at.at("name").requireSet(variable.name());
              name(variable.name(), at.at("name"));
              if (variable.valueFrom() != null) {
                source(variable.valueFromOrEmpty(), variable.value(), at.at("valueFrom"));
              }
            });
    errors
        .at("envFrom")
        .each(
            container.envFrom(),
            (source, at) -> {
              name(source.prefix(), at.at("prefix"));
              List<String> references = source.json().without("prefix").keys();
              for (String reference : references) {
                String name = source.json().object(reference).string("name");
                if (at.at(reference, "name").requireSet(name)) {
                  // Upstream reads it as a prefix, which may end in a dash.
                  NameRule.DNS_SUBDOMAIN
                      .problems(name.replaceFirst("(?<=.)-$", "a"))
                      .forEach(problem -> at.at(reference, "name").invalid(name, problem));
                }
              }
              errors
                  .at("envFrom")
                  .require(
                      !references.isEmpty(),
                      "",
                      "must specify one of: `configMapRef` or `secretRef`");
              errors.at("envFrom").require(references.size() < 2, "", ONLY_ONE);
            });
  }

  private static void name(String name, FieldErrors errors) {
    errors.require(
        NAME.matcher(name).matches(),
        name,
        "a valid environment variable name must consist only of printable ASCII characters other than '='");
  }

  private static void source(EnvVarSource source, String value, FieldErrors errors) {
    if (source.fieldRef() != null) {
      DownwardChecks.variableField(source.fieldRefOrEmpty(), errors.at("fieldRef"));
    }
    if (source.resourceFieldRef() != null) {
      DownwardChecks.resource(source.resourceFieldRefOrEmpty(), errors.at("resourceFieldRef"));
    }
    if (source.configMapKeyRef() != null) {
      key(
          source.configMapKeyRefOrEmpty().name(),
          source.configMapKeyRefOrEmpty().key(),
          errors.at("configMapKeyRef"));
    }
    if (source.secretKeyRef() != null) {
      key(
          source.secretKeyRefOrEmpty().name(),
          source.secretKeyRefOrEmpty().key(),
          errors.at("secretKeyRef"));
    }
    if (source.json().isEmpty()) {
      errors.invalid(
          "",
          "must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`");
    } else if (!value.isEmpty()) {
      errors.invalid("", "may not be specified when `value` is not empty");
    } else if (source.json().size() > 1) {
      errors.invalid("", ONLY_ONE);
    }
  }

  private static void key(String name, String key, FieldErrors errors) {
    errors.at("name").requireName(name, NameRule.DNS_SUBDOMAIN);
    FieldErrors at = errors.at("key");
    if (at.requireSet(key)) {
      at.require(key.length() <= 253, key, "must be no more than 253 characters");
      at.require(
          KEY.matcher(key).matches(),
          key,
          "a valid config key must consist of alphanumeric characters, '-', '_' or '.' (e.g. 'key.name',  or 'KEY_NAME',  or 'key-name', regex used for validation is '[-._a-zA-Z0-9]+')");
      if (at.require(!key.equals(".") && !key.equals(".."), key, "must not be '" + key + "'")) {
        at.require(!key.startsWith(".."), key, "must not start with '..'");
      }
    }
  }
}
