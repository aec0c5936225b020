package kemudi.server.kinds.apiextensions;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import kemudi.model.api.apiextensions.CustomResourceConversion;
import kemudi.model.api.apiextensions.CustomResourceDefinition;
import kemudi.model.api.apiextensions.CustomResourceDefinitionNames;
import kemudi.model.api.apiextensions.CustomResourceDefinitionSpec;
import kemudi.model.api.apiextensions.CustomResourceDefinitionVersion;
import kemudi.model.api.apiextensions.WebhookConversion;
import kemudi.model.value.NameRule;
import kemudi.server.validation.FieldErrors;
import kemudi.server.webhook.ClientConfigs;

/// Checks a definition's names, scope, list of versions and conversion.
final class DefinitionChecks {
  private DefinitionChecks() {}

  static void check(CustomResourceDefinition definition, FieldErrors errors) {
    CustomResourceDefinitionSpec spec = definition.spec();
    errors
        .at("metadata", "name")
        .require(
            definition.name().isEmpty()
                || definition.name().equals(spec.names().plural() + "." + spec.group()),
            definition.name(),
            "must be spec.names.plural+\".\"+spec.group");
    FieldErrors at = errors.at("spec");
    if (at.at("group").requireSet(spec.group())
        && at.at("group").requireName(spec.group(), NameRule.DNS_SUBDOMAIN)) {
      at.at("group")
          .require(
              spec.group().contains("."), spec.group(), "should be a domain with at least one dot");
    }
    if (at.at("scope").requireSet(spec.scope())) {
      at.at("scope").requireOneOf(spec.scope(), "Cluster", "Namespaced");
    }
    at.at("preserveUnknownFields")
        .require(
            !spec.preserveUnknownFields(),
            true,
            "cannot set to true, set x-kubernetes-preserve-unknown-fields to true in spec.versions[*].schema instead");
    versions(spec.versions(), at);
    for (String name : List.of("plural", "singular", "kind", "listKind")) {
      at.at("names", name).requireSet(spec.names().json().string(name));
    }
    names(spec.names(), at.at("names"));
    conversion(spec.conversionOrEmpty(), at.at("conversion"));
  }

  static void names(CustomResourceDefinitionNames names, FieldErrors errors) {
    for (String field : List.of("plural", "singular")) {
      if (!names.json().string(field).isEmpty()) {
        label(names.json().string(field), errors.at(field));
      }
    }
    for (String field : List.of("kind", "listKind")) {
      String kind = names.json().string(field);
      List<String> problems = NameRule.DNS_1035_LABEL.problems(kind.toLowerCase(Locale.ROOT));
      errors
          .at(field)
          .require(
              kind.isEmpty() || problems.isEmpty(),
              kind,
              "may have mixed case, but should otherwise match: " + String.join(",", problems));
    }
    errors
        .at("listKind")
        .require(
            names.kind().isEmpty() || !names.kind().equals(names.listKind()),
            names.listKind(),
            "kind and listKind may not be the same");
    errors.at("shortNames").each(names.shortNames(), DefinitionChecks::label);
    errors.at("categories").each(names.categories(), DefinitionChecks::label);
  }

  private static void label(String text, FieldErrors errors) {
    errors.requireName(text, NameRule.DNS_1035_LABEL);
  }

  private static void versions(List<CustomResourceDefinitionVersion> versions, FieldErrors spec) {
    FieldErrors errors = spec.at("versions");
    errors.each(versions, DefinitionChecks::version);
    List<String> names = versions.stream().map(CustomResourceDefinitionVersion::name).toList();
    errors.require(
        Set.copyOf(names).size() == names.size(), names, "must contain unique version names");
    errors.require(
        versions.stream().filter(CustomResourceDefinitionVersion::storage).count() == 1,
        names,
        "must have exactly one version marked as storage version");
    if (!names.isEmpty() && !names.getFirst().isEmpty()) {
      label(
          names.getFirst(), spec.at("version")); // upstream repeats the first under this older name
    }
  }

  private static void version(CustomResourceDefinitionVersion version, FieldErrors errors) {
    label(version.name(), errors.at("name"));
    if (version.json().at("schema", "openAPIV3Schema") == null) {
      errors.at("schema", "openAPIV3Schema").required("");
    }
    String warning = version.deprecationWarning();
    FieldErrors at = errors.at("deprecationWarning");
    if (warning != null
        && at.require(version.deprecated(), warning, "can only be set for deprecated versions")) {
      at.require(warning.length() <= 256, warning, "must be <= 256 characters long");
      at.require(!warning.isEmpty(), warning, "must not be an empty string");
      at.require(
          warning.chars().noneMatch(Character::isISOControl),
          warning,
          "must only contain printable UTF-8 characters");
    }
  }

  private static void conversion(CustomResourceConversion conversion, FieldErrors errors) {
    if (errors.at("strategy").requireSet(conversion.strategy())) {
      errors.at("strategy").requireOneOf(conversion.strategy(), "None", "Webhook");
    }
    WebhookConversion webhook = conversion.webhookOrEmpty();
    List<String> versions = webhook.conversionReviewVersions();
    FieldErrors config = errors.at("webhookClientConfig");
    FieldErrors reviews = errors.at("conversionReviewVersions");
    if (!conversion.strategy().equals("Webhook")) {
      if (webhook.clientConfig() != null) {
        config.forbidden("should not be set when strategy is not set to Webhook");
      }
      if (!versions.isEmpty()) {
        reviews.forbidden("should not be set when strategy is not set to Webhook");
      }
      return;
    }
    if (webhook.clientConfig() == null) {
      config.required("required when strategy is set to Webhook");
    } else {
      ClientConfigs.validate(webhook.clientConfigOrEmpty().json(), config);
    }
    Set<String> seen = new HashSet<>();
    reviews.each(
        versions,
        (name, at) -> {
          if (at.require(seen.add(name), name, "duplicate version")) {
            label(name, at);
          }
        });
    if (versions.isEmpty()) {
      reviews.required("");
    } else {
      reviews.require(
          seen.contains("v1") || seen.contains("v1beta1"),
          versions,
          "must include at least one of v1, v1beta1");
    }
  }
}
