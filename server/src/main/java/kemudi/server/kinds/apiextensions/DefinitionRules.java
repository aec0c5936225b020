package kemudi.server.kinds.apiextensions;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import kemudi.model.api.apiextensions.CustomResourceConversion;
import kemudi.model.api.apiextensions.CustomResourceDefinition;
import kemudi.model.api.apiextensions.CustomResourceDefinitionNames;
import kemudi.model.api.apiextensions.CustomResourceDefinitionSpec;
import kemudi.model.api.apiextensions.CustomResourceDefinitionVersion;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.model.workload.StatusConditions;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;
import kemudi.server.webhook.ClientConfigs;
import org.jspecify.annotations.Nullable;

/// CustomResourceDefinitions.
public final class DefinitionRules implements KindRules<CustomResourceDefinition> {
  /// Holds a deleted definition until its objects are gone.
  public static final String CLEAN_UP = "customresourcecleanup.apiextensions.k8s.io";

  public static final String ESTABLISHED = "Established";
  public static final String TERMINATING = "Terminating";

  @Override
  public ResourceType<CustomResourceDefinition> type() {
    return CustomResourceDefinition.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL
        .shortNames("crd", "crds")
        .inCategories("api-extensions")
        .with(Trait.GENERATION, Trait.VERSION_REQUIRED);
  }

  public static Optional<CustomResourceDefinitionVersion> storageVersion(
      CustomResourceDefinition definition) {
    return definition.spec().versions().stream()
        .filter(CustomResourceDefinitionVersion::storage)
        .findFirst();
  }

  public static JsonObject schemaOf(CustomResourceDefinitionVersion version) {
    return version.json().object("schema").object("openAPIV3Schema");
  }

  @Override
  public CustomResourceDefinition withDefaults(CustomResourceDefinition definition) {
    return definition.editSpec(
        spec ->
            spec.withNames(withDefaults(spec.names()))
                .withConversion(withDefaults(spec.conversion())));
  }

  private static CustomResourceDefinitionNames withDefaults(CustomResourceDefinitionNames names) {
    return names
        .withSingular(
            names.singular().isEmpty() ? names.kind().toLowerCase(Locale.ROOT) : names.singular())
        .withListKind(
            names.listKind().isEmpty() && !names.kind().isEmpty()
                ? names.kind() + "List"
                : names.listKind());
  }

  private static CustomResourceConversion withDefaults(
      @Nullable CustomResourceConversion conversion) {
    if (conversion == null) {
      return CustomResourceConversion.EMPTY.withStrategy("None");
    }
    return conversion.webhookOrEmpty().clientConfig() == null
        ? conversion
        : new CustomResourceConversion(
            conversion
                .json()
                .edit(
                    "webhook",
                    webhook -> webhook.edit("clientConfig", ClientConfigs::withDefaults)));
  }

  @Override
  public CustomResourceDefinition prepareCreate(
      CustomResourceDefinition definition, WriteContext context) {
    return withStoredVersion(definition);
  }

  @Override
  public CustomResourceDefinition prepareUpdate(
      CustomResourceDefinition definition, CustomResourceDefinition old, WriteContext context) {
    return withStoredVersion(definition);
  }

  private static CustomResourceDefinition withStoredVersion(CustomResourceDefinition definition) {
    return storageVersion(definition)
        .filter(version -> !definition.status().storedVersions().contains(version.name()))
        .map(version -> definition.editStatus(status -> status.addToStoredVersions(version.name())))
        .orElse(definition);
  }

  @Override
  public void validate(CustomResourceDefinition definition, FieldErrors errors) {
    DefinitionChecks.check(definition, errors);
    storedVersions(definition, errors.at("status", "storedVersions"));
  }

  @Override
  public void validateCreate(CustomResourceDefinition definition, FieldErrors errors) {
    VersionChecks.check(definition.spec().versions(), errors.at("spec"));
    Approval.check(definition, null, errors);
  }

  /// Versions that stay as they are need not be compiled again, which a chart's upgrade would wait
  /// for.
  @Override
  public void validateUpdate(
      CustomResourceDefinition definition, CustomResourceDefinition old, FieldErrors errors) {
    CustomResourceDefinitionSpec spec = definition.spec();
    FieldErrors at = errors.at("spec");
    if (!spec.versions().equals(old.spec().versions())) {
      VersionChecks.check(spec.versions(), at);
    }
    if (StatusConditions.isTrue(old, ESTABLISHED)) {
      at.at("scope").requireUnchanged(spec.scope(), old.spec().scope());
      at.at("names", "kind").requireUnchanged(spec.names().kind(), old.spec().names().kind());
    }
    at.at("group").requireUnchanged(spec.group(), old.spec().group());
    at.at("names", "plural").requireUnchanged(spec.names().plural(), old.spec().names().plural());
    Approval.check(definition, old, errors);
  }

  private static void storedVersions(CustomResourceDefinition definition, FieldErrors errors) {
    List<String> stored = definition.status().storedVersions();
    if (!errors.require(!stored.isEmpty(), null, "must have at least one stored version")) {
      return;
    }
    List<CustomResourceDefinitionVersion> versions = definition.spec().versions();
    for (CustomResourceDefinitionVersion version : versions) {
      errors.require(
          !version.storage() || stored.contains(version.name()),
          stored,
          "must have the storage version " + version.name());
    }
    errors.each(
        stored,
        (name, at) ->
            at.require(
                versions.stream().anyMatch(version -> version.name().equals(name)),
                name,
                "missing from spec.versions; "
                    + name
                    + " was previously a storage version, and must remain in spec.versions until a storage migration ensures no data remains persisted in "
                    + name
                    + " and removes "
                    + name
                    + " from status.storedVersions"));
  }

  @Override
  public CustomResourceDefinition beginDeletion(
      CustomResourceDefinition definition, WriteContext context) {
    CustomResourceDefinition held =
        definition.metadata().finalizers().contains(CLEAN_UP)
            ? definition
            : definition.editMetadata(metadata -> metadata.addToFinalizers(CLEAN_UP));
    return StatusConditions.set(
        held,
        StatusConditions.of(
            TERMINATING,
            "True",
            "InstanceDeletionPending",
            "CustomResourceDefinition marked for deletion; CustomResource deletion will begin soon"),
        context.now());
  }

  @Override
  public List<Subresource<CustomResourceDefinition>> subresources() {
    return List.of(
        Subresource.status(
            (definition, _, errors) ->
                DefinitionChecks.names(
                    definition.status().acceptedNames(), errors.at("status", "acceptedNames"))));
  }
}
