package kemudi.server.validation;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.api.meta.OwnerReference;
import kemudi.model.value.NameRule;

/// Checks an object's `metadata`. The write path does this for every kind.
public final class MetadataChecks {
  private static final Set<String> STANDARD_FINALIZERS =
      Set.of("kubernetes", "orphan", "foregroundDeletion");

  private MetadataChecks() {}

  /// Checks the names of a new object. A generated name has been filled in by now.
  public static void names(
      ObjectMeta metadata, NameRule rule, boolean namespaced, FieldErrors errors) {
    String prefix = metadata.generateName();
    if (!prefix.isEmpty()) {
      boolean dangling = prefix.length() > 1 && prefix.endsWith("-");
      rule.problems(dangling ? prefix.substring(0, prefix.length() - 1) + "a" : prefix)
          .forEach(problem -> errors.at("generateName").invalid(prefix, problem));
    }
    if (metadata.name().isEmpty()) {
      errors.at("name").required("name or generateName is required");
    } else if (errors.at("name").requireName(metadata.name(), rule)) {
      errors.at("name").requireName(metadata.name(), NameRule.PATH_SEGMENT);
    }
    if (namespaced && errors.at("namespace").requireSet(metadata.namespace())) {
      errors.at("namespace").requireName(metadata.namespace(), NameRule.DNS_LABEL);
    }
  }

  /// Checks what any write may set.
  public static void content(ObjectMeta metadata, FieldErrors errors) {
    errors.at("generation").requireNonNegative(metadata.generation());
    LabelChecks.labels(metadata.labels(), errors.at("labels"));
    LabelChecks.annotations(metadata.annotations(), errors.at("annotations"));
    owners(metadata.ownerReferences(), errors.at("ownerReferences"));
    List<String> finalizers = metadata.finalizers();
    finalizers.forEach(name -> errors.at("finalizers").requireName(name, NameRule.QUALIFIED_NAME));
    errors
        .at("finalizers")
        .require(
            !finalizers.containsAll(List.of("orphan", "foregroundDeletion")),
            finalizers,
            "finalizer orphan and foregroundDeletion cannot be both set");
  }

  /// The further rule of the oldest kinds: a finalizer is one of Kubernetes' own, or has a domain.
  public static void qualifiedFinalizers(List<String> finalizers, FieldErrors errors) {
    errors.each(
        finalizers,
        (name, at) ->
            at.require(
                isQualifiedFinalizer(name),
                name,
                "name is neither a standard finalizer name nor is it fully qualified"));
  }

  public static boolean isQualifiedFinalizer(String name) {
    return name.contains("/") || STANDARD_FINALIZERS.contains(name);
  }

  /// Checks what an update may not change.
  public static void update(ObjectMeta metadata, ObjectMeta old, FieldErrors errors) {
    if (old.deletionTimestamp() != null) {
      List<String> added =
          metadata.finalizers().stream()
              .filter(name -> !old.finalizers().contains(name))
              .sorted()
              .toList();
      if (!added.isEmpty()) {
        errors
            .at("finalizers")
            .forbidden(
                "no new finalizers can be added if the object is being deleted, found new finalizers "
                    + added.stream()
                        .map(FieldErrors::shown)
                        .collect(joining(", ", "[]string{", "}")));
      }
    }
    errors.at("uid").requireUnchanged(metadata.uid(), old.uid());
    errors
        .at("deletionTimestamp")
        .requireUnchanged(metadata.deletionTimestamp(), old.deletionTimestamp());
    errors
        .at("deletionGracePeriodSeconds")
        .requireUnchanged(metadata.deletionGracePeriodSeconds(), old.deletionGracePeriodSeconds());
  }

  private static void owners(List<OwnerReference> owners, FieldErrors errors) {
    for (OwnerReference owner : owners) {
      errors
          .at("apiVersion")
          .require(
              owner.apiVersion().matches("([^/]*/)?[^/]+"),
              owner.apiVersion(),
              "version must not be empty");
      errors.at("kind").require(!owner.kind().isEmpty(), "", "must not be empty");
      errors.at("name").require(!owner.name().isEmpty(), "", "must not be empty");
      errors.at("uid").require(!owner.uid().isEmpty(), "", "must not be empty");
      errors.require(
          !(owner.apiVersion().equals("v1") && owner.kind().equals("Event")),
          owner,
          "/v1, Kind=Event is disallowed from being an owner");
    }
    List<String> controllers =
        owners.stream()
            .filter(owner -> owner.controllerOr(false))
            .map(owner -> owner.kind() + "/" + owner.name())
            .toList();
    if (controllers.size() > 1) {
      errors.invalid(
          owners,
          "Only one reference can have Controller set to true. Found \"true\" in references for "
              + controllers.get(0)
              + " and "
              + controllers.get(1));
    }
  }
}
