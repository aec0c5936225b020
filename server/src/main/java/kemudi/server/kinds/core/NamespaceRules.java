package kemudi.server.kinds.core;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import kemudi.model.api.core.Namespace;
import kemudi.model.client.Verb;
import kemudi.model.object.ResourceType;
import kemudi.model.value.NameRule;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.MetadataChecks;

/// A namespace outlives its DELETE until `spec.finalizers` is empty, which the namespace controller
/// brings about once it has deleted everything inside.
final class NamespaceRules implements KindRules<Namespace> {
  private static final String FINALIZER = "kubernetes";
  private static final Traits TRAITS =
      Traits.USUAL
          .named(NameRule.DNS_LABEL)
          .shortNames("ns")
          .only(Verb.CREATE, Verb.DELETE, Verb.GET, Verb.LIST, Verb.PATCH, Verb.UPDATE, Verb.WATCH)
          .with(Trait.RETURNS_DELETED, Trait.QUALIFIED_FINALIZERS);

  @Override
  public ResourceType<Namespace> type() {
    return Namespace.TYPE;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public Namespace withDefaults(Namespace namespace) {
    Namespace labelled =
        namespace.name().isEmpty()
            ? namespace
            : namespace.editMetadata(
                metadata -> metadata.putInLabels("kubernetes.io/metadata.name", namespace.name()));
    return labelled.status().phase().isEmpty()
        ? labelled.editStatus(status -> status.withPhase("Active"))
        : labelled;
  }

  @Override
  public Namespace prepareCreate(Namespace namespace, WriteContext context) {
    return withDefaults(namespace)
        .editSpec(
            spec -> spec.finalizers().contains(FINALIZER) ? spec : spec.addToFinalizers(FINALIZER));
  }

  @Override
  public Namespace prepareUpdate(Namespace namespace, Namespace old, WriteContext context) {
    return namespace.withSpec(old.spec());
  }

  @Override
  public void validate(Namespace namespace, FieldErrors errors) {
    FieldErrors at = errors.at("spec", "finalizers");
    namespace.spec().finalizers().forEach(name -> at.requireName(name, NameRule.QUALIFIED_NAME));
    for (String name : namespace.spec().finalizers()) {
      at.require(
          MetadataChecks.isQualifiedFinalizer(name),
          name,
          "name is neither a standard finalizer name nor is it fully qualified");
    }
  }

  @Override
  public Namespace beginDeletion(Namespace namespace, WriteContext context) {
    return namespace.editStatus(status -> status.withPhase("Terminating"));
  }

  @Override
  public boolean holdsDeletion(Namespace namespace) {
    return !namespace.spec().finalizers().isEmpty();
  }

  @Override
  public List<Subresource<Namespace>> subresources() {
    return List.of(
        Subresource.status(NamespaceRules::validatePhase),
        new Subresource.Part<>(
            "finalize",
            Set.of("metadata", "spec"),
            (sent, _, _) -> sent,
            (sent, _, errors) -> validate(sent, errors),
            Set.of(Verb.UPDATE)));
  }

  private static void validatePhase(Namespace namespace, Namespace old, FieldErrors errors) {
    String phase = namespace.status().phase();
    if (namespace.isDeleting()) {
      errors
          .at("status", "Phase")
          .require(
              phase.equals("Terminating"),
              phase,
              "may only be 'Terminating' if `deletionTimestamp` is not empty");
    } else {
      errors
          .at("status", "Phase")
          .require(
              phase.equals("Active"),
              phase,
              "may only be 'Active' if `deletionTimestamp` is empty");
    }
  }

  @Override
  public List<Column<Namespace>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("Status", namespace -> namespace.status().phase()),
        Column.age());
  }

  @Override
  public Map<String, Function<Namespace, String>> selectableFields() {
    return Map.of("status.phase", namespace -> namespace.status().phase());
  }
}
