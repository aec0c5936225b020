package kemudi.server.kinds.autoscaling;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.autoscalingv1.HorizontalPodAutoscaler;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Column;
import kemudi.server.rules.Conversion;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.OtherVersion;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The HorizontalPodAutoscaler kind in `autoscaling/v1`. Every rule is that of `v2`, applied to the
/// converted object.
final class V1AutoscalerRules implements KindRules<HorizontalPodAutoscaler>, Conversion {
  private final AutoscalerRules v2 = new AutoscalerRules();

  @Override
  public ResourceType<HorizontalPodAutoscaler> type() {
    return HorizontalPodAutoscaler.TYPE;
  }

  @Override
  public Traits traits() {
    return v2.traits();
  }

  @Override
  public HorizontalPodAutoscaler withDefaults(HorizontalPodAutoscaler scaler) {
    return scaler.editSpec(spec -> spec.withMinReplicas(spec.minReplicasOr(1)));
  }

  @Override
  public HorizontalPodAutoscaler prepareCreate(
      HorizontalPodAutoscaler scaler, WriteContext context) {
    var converted = v2.withDefaults(V1Form.read(scaler));
    return V1Form.write(
        v2.prepareCreate(v2.type().view(converted.json().without("status")), context));
  }

  /// Annotations carry parts of both spec and status, so each door puts back the other's part.
  @Override
  public HorizontalPodAutoscaler prepareUpdate(
      HorizontalPodAutoscaler scaler, HorizontalPodAutoscaler old, WriteContext context) {
    var before = V1Form.read(old);
    return V1Form.write(
        v2.prepareUpdate(
            v2.withDefaults(V1Form.read(scaler)).withStatus(before.status()), before, context));
  }

  @Override
  public List<Subresource<HorizontalPodAutoscaler>> subresources() {
    return List.of(
        Subresource.<HorizontalPodAutoscaler>status(
                (scaler, _, errors) -> AutoscalerRules.validateStatus(V1Form.read(scaler), errors))
            .merging(
                (scaler, old, _) ->
                    V1Form.write(V1Form.read(scaler).withSpec(V1Form.read(old).spec()))));
  }

  @Override
  public void validate(HorizontalPodAutoscaler scaler, FieldErrors errors) {
    v2.validate(V1Form.read(scaler), errors);
  }

  @Override
  public List<Column<HorizontalPodAutoscaler>> columns() {
    return v2.columns().stream().map(column -> column.of(V1Form::read)).toList();
  }

  @Override
  public Optional<Conversion> conversion() {
    return Optional.of(this);
  }

  @Override
  public String groupResource() {
    return v2.type().groupResource();
  }

  @Override
  public JsonObject toStored(JsonObject served) {
    return V1Form.read(type().view(served)).json();
  }

  @Override
  public List<JsonObject> fromStored(List<JsonObject> stored) {
    return stored.stream().map(each -> V1Form.write(v2.type().view(each)).json()).toList();
  }

  @Override
  public List<OtherVersion> otherVersions() {
    return List.of(new OtherVersion(v2.type(), this::toStored));
  }
}
