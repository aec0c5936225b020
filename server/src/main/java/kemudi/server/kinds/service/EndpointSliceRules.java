package kemudi.server.kinds.service;

import java.util.List;
import java.util.Map;
import kemudi.model.api.discovery.EndpointPort;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The EndpointSlice kind.
final class EndpointSliceRules implements KindRules<EndpointSlice> {
  @Override
  public ResourceType<EndpointSlice> type() {
    return EndpointSlice.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.with(Trait.GENERATION);
  }

  @Override
  public EndpointSlice withDefaults(EndpointSlice slice) {
    return slice.editEachOfPorts(
        port -> port.withName(port.nameOr("")).withProtocol(port.protocolOr("TCP")));
  }

  /// `deprecatedTopology` cannot be written through this version.
  @Override
  public EndpointSlice prepareCreate(EndpointSlice slice, WriteContext context) {
    return slice.editEachOfEndpoints(endpoint -> endpoint.withDeprecatedTopology(Map.of()));
  }

  @Override
  public EndpointSlice prepareUpdate(EndpointSlice slice, EndpointSlice old, WriteContext context) {
    return prepareCreate(slice, context);
  }

  @Override
  public void validateUpdate(EndpointSlice slice, EndpointSlice old, FieldErrors errors) {
    errors.at("addressType").requireUnchanged(slice.addressType(), old.addressType());
  }

  /// Labels count, because one of them says which Service the slice belongs to.
  @Override
  public boolean isNewGeneration(EndpointSlice slice, EndpointSlice old) {
    return KindRules.super.isNewGeneration(slice, old) || !slice.labels().equals(old.labels());
  }

  @Override
  public List<Column<EndpointSlice>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("AddressType", EndpointSlice::addressType),
        Column.text(
            "Ports",
            slice ->
                Abridged.of(
                    slice.ports().stream().map(EndpointSliceRules::shown).toList(), "<unset>")),
        Column.text(
            "Endpoints",
            slice ->
                Abridged.of(
                    slice.endpoints().stream().flatMap(each -> each.addresses().stream()).toList(),
                    "<unset>")),
        Column.age());
  }

  private static String shown(EndpointPort port) {
    return port.port() == null ? port.nameOr("*") : String.valueOf(port.port());
  }
}
