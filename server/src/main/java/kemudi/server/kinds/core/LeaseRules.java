package kemudi.server.kinds.core;

import java.util.List;
import kemudi.model.api.coordination.Lease;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// Leases, for nodes' heartbeats and leader election.
final class LeaseRules implements KindRules<Lease> {
  private static final Traits TRAITS =
      Traits.USUAL.with(Trait.CREATED_BY_UPDATE, Trait.VERSION_REQUIRED);

  @Override
  public ResourceType<Lease> type() {
    return Lease.TYPE;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public Lease prepareCreate(Lease lease, WriteContext context) {
    return lease.editSpec(spec -> spec.withStrategy(null).withPreferredHolder(null)); // off in 1.34
  }

  @Override
  public Lease prepareUpdate(Lease lease, Lease old, WriteContext context) {
    return prepareCreate(lease, context);
  }

  @Override
  public void validate(Lease lease, FieldErrors errors) {
    int duration = lease.spec().leaseDurationSecondsOr(1);
    errors
        .at("spec", "leaseDurationSeconds")
        .require(duration > 0, duration, "must be greater than 0");
    errors.at("spec", "leaseTransitions").requireNonNegative(lease.spec().leaseTransitions());
  }

  @Override
  public List<Column<Lease>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("Holder", lease -> lease.spec().holderIdentityOr("")),
        Column.age());
  }
}
