package kemudi.server.kinds.devices;

import java.util.ArrayList;
import java.util.List;
import kemudi.model.api.resource.ResourceClaim;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The ResourceClaim kind.
record ResourceClaimRules(AdminAccess admin) implements KindRules<ResourceClaim> {
  @Override
  public ResourceType<ResourceClaim> type() {
    return ResourceClaim.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.with(Trait.RETURNS_DELETED, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public ResourceClaim withDefaults(ResourceClaim claim) {
    return claim.editSpec(ClaimSpecs::withDefaults);
  }

  @Override
  public ResourceClaim prepareCreate(ResourceClaim claim, WriteContext context) {
    return claim.editSpec(ClaimSpecs::withoutAlphaFields);
  }

  @Override
  public ResourceClaim prepareUpdate(ResourceClaim claim, ResourceClaim old, WriteContext context) {
    return prepareCreate(claim, context);
  }

  @Override
  public void validate(ResourceClaim claim, FieldErrors errors) {
    ClaimSpecs.validate(claim.spec(), errors.at("spec"));
  }

  @Override
  public void validateCreate(ResourceClaim claim, FieldErrors errors) {
    admin.validate(claim.spec(), claim.namespace(), errors);
  }

  @Override
  public void validateUpdate(ResourceClaim claim, ResourceClaim old, FieldErrors errors) {
    errors.at("spec").requireUnchanged(claim.spec(), old.spec());
  }

  @Override
  public List<String> warnings(ResourceClaim claim) {
    return DeviceChecks.warning(type());
  }

  @Override
  public List<Subresource<ResourceClaim>> subresources() {
    return List.of(
        Subresource.<ResourceClaim>status(
                (claim, old, errors) ->
                    Allocations.validate(claim, old, admin, errors.at("status")))
            .merging((claim, _, _) -> claim.editStatus(Allocations::withoutAlphaFields)));
  }

  @Override
  public List<Column<ResourceClaim>> columns() {
    return List.of(
        Column.objectName(), Column.text("State", ResourceClaimRules::state), Column.age());
  }

  private static String state(ResourceClaim claim) {
    List<String> states = new ArrayList<>();
    if (claim.isDeleting()) {
      states.add("deleted");
    }
    if (claim.status().allocation() != null) {
      states.add(claim.status().reservedFor().isEmpty() ? "allocated" : "allocated,reserved");
    }
    return states.isEmpty() ? "pending" : String.join(",", states);
  }
}
