package kemudi.server.custom;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import kemudi.model.api.apiextensions.CustomResourceDefinition;
import kemudi.model.api.apiextensions.CustomResourceDefinitionNames;
import kemudi.model.api.apiextensions.CustomResourceDefinitionSpec;
import kemudi.model.api.apiextensions.CustomResourceDefinitionVersion;
import kemudi.model.api.apiextensions.SelectableField;
import kemudi.model.client.ApiException;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.object.AnyResource;
import kemudi.model.object.ResourceType;
import kemudi.model.schema.Schema;
import kemudi.server.kinds.apiextensions.DefinitionRules;
import kemudi.server.rules.Column;
import kemudi.server.rules.Conversion;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.structural.Defaulting;
import kemudi.server.structural.JsonPath;
import kemudi.server.structural.MergeSchemas;
import kemudi.server.structural.Pruning;
import kemudi.server.structural.SchemaNode;
import kemudi.server.structural.Validation;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// The rules of one version of a custom resource. Its schema is read when it is first needed.
final class CustomKind implements KindRules<AnyResource> {
  private final ResourceType<AnyResource> type;
  private final Traits traits;
  private final CustomResourceDefinitionVersion version;
  private final Versions versions;
  private final BooleanSupplier isGoing;
  private final Optional<Replicas> replicas;
  private final Supplier<Schema.Struct> merging;

  CustomKind(
      CustomResourceDefinition definition,
      CustomResourceDefinitionVersion version,
      Versions versions,
      BooleanSupplier isGoing) {
    CustomResourceDefinitionNames names = definition.status().acceptedNames();
    Traits usual =
        Traits.USUAL
            .called(names.singular(), names.listKind())
            .shortNames(names.shortNames().toArray(String[]::new))
            .inCategories(names.categories().toArray(String[]::new))
            .with(Trait.CUSTOM, Trait.GENERATION, Trait.VERSION_REQUIRED);
    this.type = typeOf(definition, version);
    this.traits = version.served() ? usual : usual.with(Trait.HIDDEN);
    this.version = version;
    this.versions = versions;
    this.isGoing = isGoing;
    this.replicas = Optional.ofNullable(version.subresourcesOrEmpty().scale()).map(Replicas::new);
    this.merging = Suppliers.memoize(() -> MergeSchemas.of(names.kind(), root()));
  }

  static ResourceType<AnyResource> typeOf(
      CustomResourceDefinition definition, CustomResourceDefinitionVersion version) {
    CustomResourceDefinitionSpec spec = definition.spec();
    return ResourceType.dynamic(
        spec.group(),
        version.name(),
        spec.names().kind(),
        spec.names().plural(),
        spec.scope().equals("Namespaced"));
  }

  @Override
  public ResourceType<AnyResource> type() {
    return type;
  }

  @Override
  public Traits traits() {
    return traits;
  }

  @Override
  public Schema.Struct schema() {
    return merging.get();
  }

  @Override
  public Optional<JsonObject> openApiSchema() {
    return Optional.of(DefinitionRules.schemaOf(version));
  }

  @Override
  public Optional<String> deprecation() {
    return version.deprecated()
        ? Optional.of(
            version.deprecationWarningOr(
                type.apiVersion()
                    + " "
                    + type.kind()
                    + " is deprecated"
                    + versions
                        .successorOf(version.name())
                        .map(newer -> "; use " + newer + " " + type.kind())
                        .orElse("")))
        : Optional.empty();
  }

  @Override
  public JsonObject normalize(JsonObject body, Consumer<String> unknownFields) {
    return (JsonObject) Pruning.prune(body, root(), unknownFields);
  }

  @Override
  public AnyResource withDefaults(AnyResource object) {
    return type.view((JsonObject) Defaulting.fill(object.json(), root()));
  }

  /// The status was cleared, and may have a default.
  @Override
  public AnyResource prepareCreate(AnyResource object, WriteContext context) {
    if (isGoing.getAsBoolean()) {
      throw ApiException.forbidden(
          type,
          object.name(),
          "create not allowed while custom resource definition is terminating");
    }
    return withDefaults(object);
  }

  /// A write through `scale` may have made objects that have defaults of their own.
  @Override
  public AnyResource prepareUpdate(AnyResource object, AnyResource old, WriteContext context) {
    return withDefaults(object);
  }

  @Override
  public void validateCreate(AnyResource object, FieldErrors errors) {
    check(object, null, errors);
  }

  @Override
  public void validateUpdate(AnyResource object, AnyResource old, FieldErrors errors) {
    check(object, old.json(), errors);
  }

  private void check(AnyResource object, @Nullable JsonObject old, FieldErrors errors) {
    replicas.ifPresent(paths -> paths.validate(object.json(), errors));
    Validation.check(object.json(), old, root(), errors);
  }

  @Override
  public boolean isNewGeneration(AnyResource object, AnyResource old) {
    return !object.json().without("metadata").equals(old.json().without("metadata"));
  }

  @Override
  public List<Subresource<AnyResource>> subresources() {
    List<Subresource<AnyResource>> all = new ArrayList<>();
    if (version.subresourcesOrEmpty().status() != null) {
      all.add(
          new Subresource.Part<AnyResource>(
              "status", Set.of("status"), (object, _, _) -> object, this::validateUpdate));
    }
    replicas.ifPresent(
        paths ->
            all.add(new Subresource.Scaling<AnyResource>(paths::scaleOf, paths::withReplicas)));
    return all;
  }

  @Override
  public List<Column<AnyResource>> columns() {
    return PrinterColumns.of(version.additionalPrinterColumns());
  }

  @Override
  public Map<String, Function<AnyResource, String>> selectableFields() {
    Map<String, Function<AnyResource, String>> fields = new HashMap<>();
    for (SelectableField field : version.selectableFields()) {
      JsonPath.parse(field.jsonPath())
          .ifPresent(
              path ->
                  fields.put(
                      field.jsonPath().substring(1),
                      object ->
                          path.first(object.json())
                              .filter(value -> !(value instanceof JsonNull))
                              .map(JsonPath::text)
                              .orElse("")));
    }
    return fields;
  }

  @Override
  public Optional<Conversion> conversion() {
    return versions.conversionFor(type);
  }

  private SchemaNode root() {
    return versions.schemaOf(type.apiVersion());
  }
}
