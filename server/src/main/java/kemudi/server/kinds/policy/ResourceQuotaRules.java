package kemudi.server.kinds.policy;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import kemudi.model.api.core.ResourceQuota;
import kemudi.model.api.core.ResourceQuotaStatus;
import kemudi.model.object.ResourceType;
import kemudi.model.value.Quantity;
import kemudi.model.workload.defaults.VolumeDefaults;
import kemudi.server.kinds.pod.spec.ResourceNames;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.validation.FieldErrors;

/// The ResourceQuota kind.
final class ResourceQuotaRules implements KindRules<ResourceQuota> {
  @Override
  public ResourceType<ResourceQuota> type() {
    return ResourceQuota.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.shortNames("quota").with(Trait.RETURNS_DELETED, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public ResourceQuota withDefaults(ResourceQuota quota) {
    return quota
        .editSpec(spec -> spec.withHard(VolumeDefaults.rounded(spec.hard())))
        .editStatus(
            status ->
                status
                    .withHard(VolumeDefaults.rounded(status.hard()))
                    .withUsed(VolumeDefaults.rounded(status.used())));
  }

  @Override
  public void validate(ResourceQuota quota, FieldErrors errors) {
    amounts(quota.spec().hard(), errors.at("spec", "hard"));
    QuotaScopes.validate(quota.spec(), errors.at("spec"));
  }

  @Override
  public void validateUpdate(ResourceQuota quota, ResourceQuota old, FieldErrors errors) {
    List<String> scopes = quota.spec().scopes();
    errors
        .at("spec", "scopes")
        .require(
            Set.copyOf(scopes).equals(Set.copyOf(old.spec().scopes())),
            scopes,
            "field is immutable");
  }

  private static void amounts(Map<String, Quantity> amounts, FieldErrors errors) {
    amounts.forEach(
        (name, amount) -> {
          FieldErrors at = errors.key(name);
          ResourceNames.check(name, at);
          at.require(
              name.contains("/") || ResourceNames.isForQuotas(name),
              name,
              "must be a standard resource for quota");
          ResourceNames.checkAmount(name, amount, at);
        });
  }

  @Override
  public List<Subresource<ResourceQuota>> subresources() {
    return List.of(
        Subresource.status(
            (quota, _, errors) -> {
              amounts(quota.status().hard(), errors.at("status", "hard"));
              amounts(quota.status().used(), errors.at("status", "used"));
            }));
  }

  @Override
  public List<Column<ResourceQuota>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("Request", quota -> usage(quota.status(), name -> !name.startsWith("limits."))),
        Column.text("Limit", quota -> usage(quota.status(), name -> name.startsWith("limits."))),
        Column.age());
  }

  private static String usage(ResourceQuotaStatus status, Predicate<String> shown) {
    return status.hard().keySet().stream()
        .filter(shown)
        .sorted()
        .map(
            name ->
                name
                    + ": "
                    + status.used().getOrDefault(name, Quantity.ZERO)
                    + "/"
                    + status.hard().get(name))
        .collect(joining(", "));
  }
}
